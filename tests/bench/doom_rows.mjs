// `delve` and a cold start, beside dsda-doom playing the eight demos of Freedoom.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { binary, record, succeed, temporaryFolder, writeFile } from '../support/runproof.mjs';
import {
  STEPS_A_MINUTE,
  alternate,
  figure,
  folder,
  games,
  measure,
  median,
  milliseconds,
  verify,
  verifying,
} from './harness.mjs';
import { countMonsters, writeHorde } from './horde.mjs';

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

/** For each demo, functions that time it whole and cut to its first tic. */
function doomDemos() {
  const home = temporaryFolder();
  const env = { HOME: home, SDL_VIDEODRIVER: 'dummy', SDL_AUDIODRIVER: 'dummy' };
  const quiet = ['-nodraw', '-nosound', '-nomusic', '-assign', 'dsda_auto_key_frame_depth=0'];
  return ['freedoom1.wad', 'freedoom2.wad'].flatMap((name) => {
    const wad = join(WADS, name);
    const playing = (label, lump) => {
      const path = writeFile(join(home, `${name}-${label}.lmp`), lump);
      return () => measure(DOOM, ['-iwad', wad, '-timedemo', path, ...quiet], { env, cwd: home });
    };
    return demoLumps(readFileSync(wad)).map((lump, i) => ({
      tics: (lump.length - HEADER_SIZE - END.length) / TIC_SIZE,
      whole: playing(`${i}`, lump),
      start: playing(`${i}-start`, Buffer.concat([lump.subarray(0, HEADER_SIZE + TIC_SIZE), END])),
    }));
  });
}

/** CPU seconds a tic over all the demos, with start-up taken off. */
async function doomTicCost(demos) {
  let [cpu, tics] = [0, 0];
  for (const demo of demos) {
    const whole = await demo.whole();
    assert.match(whole.stdout + whole.stderr, new RegExp(`Timed ${demo.tics} gametics`));
    cpu += whole.cpu - (await demo.start()).cpu;
    tics += demo.tics - 1;
  }
  return cpu / tics;
}

/** Ten minutes of the horde, and what its monsters were doing at each minute. */
function recordHorde() {
  const catalog = games('horde');
  const output = join(folder, 'horde.demo.zst');
  const demo = record({ game: 'delve', ...writeHorde(catalog), output });
  const counts = Array.from({ length: 10 }, (_, minute) => {
    const step = (minute + 1) * STEPS_A_MINUTE;
    const snapshot = JSON.parse(
      succeed(binary, ['state', demo, '--games', catalog, '--step', step]),
    );
    assert.equal(snapshot.run.state, 'playing');
    return countMonsters(snapshot);
  });
  assert.ok(counts.every(({ monsters, awake }) => monsters === 150 && awake === 50));
  const [running, speed] = ['running', 'speed'].map((key) => median(counts.map((at) => at[key])));
  assert.ok(running >= 40 && speed > 1.5, `${running} monsters run, at ${speed} m/s`);
  const note =
    `150 monsters alive and 50 awake at every minute; typically ${running} are running rather ` +
    `than striking or aiming, and the 50 make ${speed.toFixed(1)} m/s`;
  return { catalog, demo, note };
}

export const doomRows = {
  async *delve(rounds) {
    const demos = doomDemos();
    const { note, ...recording } = recordHorde();
    const doom = () => doomTicCost(demos);
    const { values, a, b } = await alternate(rounds, doom, verifying(recording, 5));
    yield {
      work: '`delve`: 150 monsters, 50 of them chasing',
      unit: 'times dsda-doom',
      atLeast: 2,
      values,
      detail: `${figure(1 / b)} steps a CPU second against ${figure(1 / a)}`,
      note,
    };
  },

  async *start(rounds) {
    const demos = doomDemos();
    const demo = record({ game: 'climb', level: 'tower', seed: 1 });
    let turn = 0;
    const { values, a, b } = await alternate(
      rounds * demos.length,
      async () => (await verify(demo)).cpu,
      async () => (await demos[turn++ % demos.length].start()).cpu,
    );
    yield {
      work: 'first verdict from a cold start',
      unit: "of dsda-doom's start-up",
      atMost: 1 / 3,
      values,
      detail: `${milliseconds(a)} of CPU against ${milliseconds(b)}`,
    };
  },
};
