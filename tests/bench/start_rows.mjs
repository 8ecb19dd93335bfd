// A cold start, beside release 1.0.0 and beside dsda-doom loading the level of each demo of Freedoom.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder, writeFile } from '../support/runproof.mjs';
import { alternate, baseline, baselineRun, measure, milliseconds, verify } from './harness.mjs';

const DOOM = process.env.DSDA_DOOM ?? '/usr/games/dsda-doom';
const WADS = process.env.DOOMWADDIR ?? '/usr/share/games/doom';

// A Doom demo is a header, four bytes a tic, and an end mark.
const HEADER_SIZE = 13;
const TIC_SIZE = 4;
const END = Buffer.of(0x80);

function demoLumps(wad) {
  const entries = Array.from({ length: wad.readInt32LE(4) }, (_, i) => wad.readInt32LE(8) + 16 * i);
  return entries
    .filter((at) => /^DEMO\d\0/.test(wad.toString('latin1', at + 8, at + 16)))
    .map((at) => wad.subarray(wad.readInt32LE(at)).subarray(0, wad.readInt32LE(at + 4)));
}

/** For each demo, a function that times its first tic. */
function doomDemos() {
  const home = temporaryFolder();
  const env = { HOME: home, SDL_VIDEODRIVER: 'dummy', SDL_AUDIODRIVER: 'dummy' };
  const quiet = ['-nodraw', '-nosound', '-nomusic', '-assign', 'dsda_auto_key_frame_depth=0'];
  return ['freedoom1.wad', 'freedoom2.wad'].flatMap((name) => {
    const wad = join(WADS, name);
    return demoLumps(readFileSync(wad)).map((lump, i) => {
      const firstTic = Buffer.concat([lump.subarray(0, HEADER_SIZE + TIC_SIZE), END]);
      const path = writeFile(join(home, `${name}-${i}.lmp`), firstTic);
      return () => measure(DOOM, ['-iwad', wad, '-timedemo', path, ...quiet], { env, cwd: home });
    });
  });
}

export const startRows = {
  async *start(rounds) {
    const demos = doomDemos();
    const demo = baselineRun('climb', 'tower');
    const starting = (verifier) => async () => (await verify(demo, undefined, 1, verifier)).cpu;
    const against = async (peer) => {
      const { values, a, b } = await alternate(rounds * demos.length, starting(), peer);
      return { values, detail: `${milliseconds(a)} of CPU against ${milliseconds(b)}` };
    };
    let turn = 0;
    const doom = async () => (await demos[turn++ % demos.length]()).cpu;
    yield {
      work: 'first verdict from a cold start',
      unit: "times 1.0.0's",
      atMost: 1,
      ...(await against(starting(baseline))),
    };
    yield {
      work: 'the same',
      unit: "of dsda-doom's start-up",
      atMost: 1 / 3,
      ...(await against(doom)),
    };
  },
};
