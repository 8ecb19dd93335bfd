// What a bundle costs beside loose files, and Doom beside its engine alone.
import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ENGINE, engineCall, freedoom, wadOf } from '../examples/doom_support.mjs';
import { binary, record, succeed, temporaryFolder } from '../support/runproof.mjs';
import { alternate, folder, measure, milliseconds, verify } from './harness.mjs';

const DEMOS = 10_000;
const BOT_RUNS = 200;

export const archiveRows = {
  async *bundle(rounds) {
    const loose = temporaryFolder();
    const pathOf = (index) => join(loose, `${index}.demo.zst`);
    for (let index = 0; index < DEMOS; index++) {
      if (index < BOT_RUNS) {
        record({ game: 'climb', level: 'tower', steps: 300, seed: index, output: pathOf(index) });
      } else {
        copyFileSync(pathOf(index % BOT_RUNS), pathOf(index));
      }
    }
    const bundle = join(folder, 'week.tar.zst');
    succeed('tar', ['--zstd', '-cf', bundle, '-C', loose, '.']);
    const cost = (path) => async () => {
      const { cpu, steps } = await verify(path);
      assert.equal(steps, DEMOS * 300);
      return cpu;
    };
    const { values, a, b } = await alternate(rounds, cost(bundle), cost(loose));
    yield {
      work: 'a `tar.zst` of 10,000 bot runs of 300 steps',
      unit: 'times the loose files',
      atMost: 1.1,
      values,
      detail: `${milliseconds(a)} of CPU against ${milliseconds(b)}`,
    };
  },

  async *doom(rounds) {
    const { game, demos } = freedoom();
    const sealed = temporaryFolder();
    succeed(binary, ['seal', '--games', game, dirname(demos[0]), '-o', sealed]);
    const zip = join(folder, 'demos.zip');
    succeed('zip', ['-qj', zip, ...demos]);
    const home = temporaryFolder();
    const engineAlone = async () => {
      let cpu = 0;
      for (const demo of demos) {
        cpu += (await measure(ENGINE, ...engineCall(wadOf(demo), demo, home))).cpu;
      }
      return cpu;
    };
    await engineAlone(); // Its first start in a new HOME fills a cache.
    for (const [form, path] of Object.entries({ zipped: zip, sealed })) {
      const flags = ['verify', '-j1', '--games', game, path];
      const verifying = async () => (await measure(binary, flags)).cpu;
      const { values, a, b } = await alternate(rounds, verifying, engineAlone);
      yield {
        work: `Freedoom's eight demos, ${form}`,
        unit: 'times dsda-doom alone',
        atMost: 1.15,
        values,
        detail: `${milliseconds(a)} of CPU against ${milliseconds(b)}`,
      };
    }
  },
};
