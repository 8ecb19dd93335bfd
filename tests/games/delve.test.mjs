// delve through the command line: its levels, its bot, and runs that start anywhere.
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { countMonsters, writeHorde } from '../bench/horde.mjs';
import {
  fixture,
  readJson,
  record,
  root,
  run,
  runJson,
  succeed,
  binary,
  temporaryFolder,
  writeFile,
} from '../support/runproof.mjs';

const LEVELS = join(root, 'games/delve/levels');

const recordBot = (level, options) => record({ game: 'delve', level, seed: 3, ...options });
const stateAt = (demo, step, ...flags) =>
  succeed(binary, ['state', demo, '--step', step, ...flags]);

for (const level of ['vault', 'town']) {
  test(`the bot's run of ${level} verifies as complete`, () => {
    const { json } = runJson(['verify', recordBot(level)]);
    assert.equal(json.verdict, 'verified');
    assert.equal(json.result.state, 'complete');
    assert.ok(json.fresh && json.result.score > 0 && json.result.kills > 0);
  });

  test(`level check finds nothing wrong with ${level}`, () => {
    const { status, stdout, stderr } = run([
      'level',
      'check',
      '--game',
      'delve',
      join(LEVELS, `${level}.json`),
    ]);
    assert.equal(status, 0);
    assert.match(stdout + stderr, /\b0 errors, 0 warnings/);
  });
}

const crypt = fixture('flutter3d/levels/crypt.json');

test("the bot finishes flutter3d's crypt, with its monsters, key and door", crypt, () => {
  const games = temporaryFolder();
  writeFile(join(games, 'delve/levels/crypt.json'), readFileSync(crypt.path));
  const { json } = runJson(['verify', '--games', games, recordBot(crypt.path)]);
  assert.equal(json.verdict, 'verified');
  assert.deepEqual([json.result.state, json.result.kills, json.result.keys], ['complete', 2, 1]);
});

test("the town's mesh is what its script writes", () => {
  const written = join(temporaryFolder(), 'town.glb');
  succeed(process.execPath, [join(root, 'scripts/town-mesh.mjs'), written]);
  assert.ok(readFileSync(written).equals(readFileSync(join(LEVELS, 'town.glb'))));
});

test("the town's hash covers its second scene", () => {
  const folder = temporaryFolder();
  cpSync(join(root, 'games/delve'), folder, { recursive: true });
  const hash = () =>
    succeed(binary, ['level', 'hash', '--game', 'delve', join(folder, 'levels/town.json')]);
  const before = hash();
  const cellar = readJson(join(folder, 'scenes/cellar.json'));
  cellar.brushes[0].at[0] += 0.25;
  writeFile(join(folder, 'scenes/cellar.json'), cellar);
  assert.notEqual(hash(), before);
});

/** The rest of a readable demo from one of its checkpoints on, with the client's own digests. */
function remainder(path, step) {
  const demo = readJson(path);
  const { every, steps, digests, trail } = demo.checkpoints;
  const rest = JSON.stringify({
    ...demo,
    start: 'START',
    claim: undefined,
    tape: { ...demo.tape, frames: demo.tape.frames.slice(step) },
    checkpoints: {
      every,
      steps: steps.slice(step / every).map((each) => each - step),
      digests: digests.slice(step / every),
      trail: Buffer.from(trail, 'base64')
        .subarray(2 * step)
        .toString('base64'),
    },
  });
  // As text, since JSON.stringify would lose a negative zero.
  return rest.replace('"START"', () => stateAt(path, step));
}

test('demos that start from snapshots of a busy run verify, and are not fresh', () => {
  const whole = recordBot('town', { readable: true });
  const { result, steps } = runJson(['verify', whole]).json;
  const folder = temporaryFolder();
  const starts = [];
  for (let step = 100; step < steps; step += 100) {
    const text = remainder(whole, step);
    starts.push(JSON.parse(text).start);
    writeFile(join(folder, `${step}.demo.json`), text);
  }
  assert.ok(starts.some((start) => start.run.scene === 1 && start.actors.deaths > 0));
  assert.ok(starts.some((start) => start.breaches.holes.length > 0));

  const { lines } = runJson(['verify', folder]);
  assert.equal(lines.length, starts.length);
  for (const line of lines) {
    assert.deepEqual(
      [line.verdict, line.fresh, line.result.score],
      ['verified', false, result.score],
    );
  }
});

test('one runner gives a demo the same verdict after other demos and a failure as a new one', () => {
  const folder = temporaryFolder();
  const first = readFileSync(recordBot('town'));
  const broken = readJson(recordBot('town', { seed: 4, readable: true }));
  broken.tape.frames[1000].sx = 3;
  const demos = [first, readFileSync(recordBot('vault')), broken, first];
  demos.forEach((demo, index) => writeFile(join(folder, `${index}.demo.json`), demo));

  const { lines } = runJson(['verify', '-j', 1, folder]);
  const alone = runJson(['verify', join(folder, '3.demo.json')]).json;
  assert.deepEqual(
    lines.map((line) => line.reason?.code ?? line.verdict),
    ['verified', 'verified', 'bad_input', 'verified'],
  );
  assert.deepEqual(lines[3], alone);
  assert.deepEqual({ ...lines[0], file: alone.file }, alone);
});

test('an edit to a monster is named by its step and its section', () => {
  const demo = recordBot('vault', { poke: '150:soldiers.items[0].actor.health=1' });
  const { divergence } = runJson(['verify', demo]).json;
  assert.deepEqual([divergence.step, divergence.sections], [150, ['soldiers']]);
});

test('in the benchmark scene the player lives on, and 50 of 150 monsters stay awake', () => {
  const games = temporaryFolder();
  const demo = record({ game: 'delve', ...writeHorde(games, 3000) });
  const snapshot = JSON.parse(stateAt(demo, 3000, '--games', games));
  const { monsters, awake, running } = countMonsters(snapshot);
  assert.deepEqual([snapshot.run.state, monsters, awake], ['playing', 150, 50]);
  assert.ok(running > 30);
});
