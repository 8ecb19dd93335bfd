// runproof compare.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  binary,
  execute,
  record,
  runJson,
  temporaryFolder,
  writeFile,
} from '../../support/runproof.mjs';

const folder = temporaryFolder();

function demoWith(name, tape) {
  const checkpoints = { every: tape.steps, steps: [tape.steps], digests: ['00'] };
  const demo = { format: 'runproof.demo', version: 1, levelHash: 'ab', tape, checkpoints };
  return writeFile(join(folder, name), demo);
}

/** Change n, from 1, waits n steps, and so comes at step n (n + 1) / 2. */
const rising = Array.from({ length: 100 }, (_, i) => [i + 1, i + 1]).flat();

test('inserted steps part the tapes there, and the stretches on both sides are shared', () => {
  const original = demoWith('a.json', { seed: 1, steps: 6000, tracks: { turn: rising } });
  const turn = rising.with(2 * 49, 150);
  const copy = demoWith('b.json', { seed: 1, steps: 6100, tracks: { turn } });
  assert.deepEqual(runJson(['compare', copy, original]).json, {
    partsAt: 1275,
    shared: [
      { steps: [1, 1225], otherSteps: [1, 1225] },
      { steps: [1426, 5150], otherSteps: [1326, 5050] },
    ],
    share: 0.958,
    distinctive: true,
  });
  const { status, stdout } = execute(binary, ['compare', copy, original]);
  assert.equal(status, 0);
  assert.match(stdout, /96% of its input.*1426 to 5150 are its 1326 to 5050.*part at step 1275/s);
});

test('a tape is itself in either spelling, and two bot runs are not alike', () => {
  const vault = (seed) =>
    record({ game: 'delve', level: 'vault', seed, output: join(folder, `${seed}.zst`) });
  const [first, second, frames] = [vault(1), vault(2), join(folder, 'frames.json')];
  execute(binary, ['convert', '--readable', first, '-o', frames]);
  const same = runJson(['compare', first, frames]).json;
  assert.deepEqual([same.share, same.partsAt], [1, null]);
  assert.ok(runJson(['compare', first, second]).json.share < 0.3);
});

test('a tape in a game’s own encoding, and a missing file, are refused with the cause', () => {
  const own = demoWith('own.json', { seed: 1, steps: 3, moves: 'lrl' });
  const refused = execute(binary, ['compare', own, own]);
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /the first tape .* own encoding/);
  const plain = demoWith('plain.json', { seed: 1, steps: 3, tracks: {} });
  assert.match(execute(binary, ['compare', plain, own]).stderr, /the second tape/);
  assert.match(execute(binary, ['compare', own, 'absent.zst']).stderr, /absent\.zst/);
});
