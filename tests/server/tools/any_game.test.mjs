// record, level, explain and runner-check on games that only their runners can play.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  binary,
  readJson,
  record,
  root,
  run,
  runJson,
  startService,
  succeed,
  temporaryFolder,
  writeFile,
} from '../../support/runproof.mjs';

const games = temporaryFolder();
const scratch = temporaryFolder();
const node = (script, ...args) => [process.execPath, join(root, script), ...args];
const faults = ['none', 'frames', 'clamps', 'unbounded', 'open', 'late', 'misnamed', 'boastful'];
writeFile(join(games, 'lax/game.json'), {
  latest: 'none',
  runners: Object.fromEntries(
    faults.map((each) => [each, node('tests/server/tools/lax_runner.mjs', each)]),
  ),
});
writeFile(join(games, 'lax/levels/flat.json'), {});
writeFile(join(games, 'probe/game.json'), {
  latest: '1',
  runners: { 1: node('tests/kits/js/runner.js'), 2: node('tests/kits/js/runner.js') },
  levels: 'levels/*',
  replays: '*.steps',
});
// The game ends when as many pushes as its level has bytes are spent.
const yard = writeFile(join(games, 'probe/levels/yard.txt'), 'x'.repeat(50));
writeFile(join(games, 'probe/levels/walk.steps'), 'x'.repeat(20));
writeFile(join(games, 'drift/game.json'), {
  runners: { 4: [join(root, 'build/tests/games/drift'), '4'] },
});
writeFile(join(games, 'drift/levels/flat.json'), {});

const ask = (...args) => runJson([...args, '--games', games]);
const text = (...args) => run([...args, '--games', games]);
const probe = { games, game: 'probe', level: 'yard' };
const recordFails = (...args) => text('record', '-o', join(scratch, 'no.json'), ...args);

test('record presses the declared inputs at random from the seed, until the run ends', () => {
  const demo = record({ ...probe, seed: 5 });
  const { json } = ask('verify', demo);
  assert.deepEqual([json.verdict, json.result.state], ['verified', 'complete']);
  assert.equal(json.steps, json.result.endStep);
  const { tape } = readJson(demo);
  assert.deepEqual(Object.keys(tape.tracks), ['push', 'turn', 'big']);
  assert.deepEqual(readJson(record({ ...probe, seed: 5 })).tape, tape);
  assert.notDeepEqual(readJson(record({ ...probe, seed: 6 })).tape.tracks.turn, tape.tracks.turn);
});

test("a game's rate is that of game.json, or else the one that its runner states", async () => {
  for (const [stepsPerSecond, expected] of [
    [undefined, 50],
    [25, 25],
  ]) {
    const folder = temporaryFolder();
    const runners = { 1: node('tests/server/tools/sparks.mjs') };
    writeFile(join(folder, 'game.json'), { name: 'sparks', runners, stepsPerSecond });
    writeFile(join(folder, 'levels/forge.json'), {});
    const demo = record({ games: folder, game: 'sparks', level: 'forge', poke: '10:world.age=1' });
    assert.equal(runJson(['explain', '--games', folder, demo]).json.seconds, 10 / expected);

    const service = await startService(['--games', folder, '--no-builtin', '--store', 'none']);
    const listed = await (await fetch(`${service.url}/v1/games`)).json();
    await service.stop();
    assert.equal(listed.games[0].stepsPerSecond, expected);
  }
});

test('a poke diverges at its step, and explain shows the tracks and the field', () => {
  const tape = writeFile(join(scratch, 'tape.json'), {
    seed: 7,
    steps: 12,
    tracks: { push: [1, 1, 4, 0], turn: [3, -3] },
  });
  const client = join(scratch, 'client.json');
  const poke = ['9:world.score=77', '8:ship.fuel=900'];
  const demo = record({
    ...probe,
    tape,
    poke,
    state: `8:${client}`,
    output: join(scratch, 'a.demo.zst'),
  });
  const { json } = ask('explain', demo, '--client-state', client);
  assert.deepEqual([json.verdict, json.step, json.edit], ['diverged', 8, null]);
  assert.deepEqual(json.fields, [{ path: 'ship.fuel', replay: 46, client: 900 }]);
  assert.match(
    text('explain', demo).stdout,
    /1-2: push 1\n {2}3-4: push 1, turn -3\n {2}5-8: turn -3\n/,
  );
});

test('--steps cuts a tape of tracks, or lets it go on idle, and --seed replaces its seed', () => {
  const tape = writeFile(join(scratch, 'short.json'), {
    seed: 7,
    steps: 6,
    tracks: { push: [1, 1, 2, 0, 2, 1] },
  });
  const tapeOf = (options) => readJson(record({ ...probe, tape, ...options })).tape;
  assert.deepEqual(tapeOf({ steps: 4 }), { seed: 7, steps: 4, tracks: { push: [1, 1, 2, 0] } });
  assert.deepEqual(tapeOf({ steps: 9, seed: 3 }), {
    seed: 3,
    steps: 9,
    tracks: { push: [1, 1, 2, 0, 2, 1, 2, 0] },
  });
});

test('an edit is recovered in a game on the C core that is not built in', () => {
  const demo = record({
    games,
    game: 'drift',
    level: 'flat',
    steps: 200,
    poke: '33:point.score=4321',
  });
  const { edit } = ask('explain', demo).json;
  assert.deepEqual([edit.path, edit.client, edit.holdsThrough], ['point.score', 4321, 200]);
});

test('a cell of an array of arrays is named by its row and column', () => {
  const client = join(scratch, 'walls.json');
  const demo = record({
    games,
    game: 'drift',
    level: 'flat',
    steps: 50,
    poke: '20:walls[2][1]=7',
    state: `20:${client}`,
  });
  const { edit, fields } = ask('explain', demo, '--client-state', client).json;
  assert.deepEqual(fields, [{ path: 'walls[2][1]', replay: 0, client: 7 }]);
  assert.equal(edit.path, 'walls[2][1]');
});

test('explain tells the rest when the search for an edit fails', () => {
  const demo = record({
    games,
    game: 'lax',
    'game-version': 'boastful',
    level: 'flat',
    steps: 30,
    poke: '5:x=99',
  });
  const { status, json } = ask('explain', demo);
  assert.deepEqual(
    [status, json.step, json.edit, json.searchError.code],
    [1, 25, null, 'runner_crashed'],
  );
});

test('record says why it cannot record', () => {
  const frames = ['--game', 'lax', '--game-version', 'frames', '--level', 'flat'];
  const tape = writeFile(join(scratch, 'frames.json'), { seed: 1, frames: [{ a: 1 }] });
  const onYard = ['--game', 'probe', '--level', 'yard'];
  for (const [args, message] of [
    [frames, /declares no "inputs".*--tape/],
    [[...frames, '--tape', tape, '--poke', '1:x=5'], /does not list "pokes"/],
    [[...onYard, '--poke', '3:ship.feul=1'], /ship\.feul/],
    [[...onYard, '--steps', 5, '--poke', '6:ship.fuel=1'], /has only 5 steps/],
    [['--game', 'probe', '--level', 'yrad'], /yrad/],
    [['--game', 'prob', '--level', 'yard'], /no game "prob"; the games are .*probe/],
    [['--level', 'yard'], /say which game with --game/],
  ]) {
    const { status, stderr } = recordFails(...args);
    assert.equal(status, 2, stderr);
    assert.match(stderr, message);
  }
});

test('record and level cook leave a level, and a demo, that a slip names as their output', () => {
  const demo = record({ game: 'climb', level: 'tower', steps: 5 });
  const level = join(games, 'lax/levels/flat.json');
  const climb = ['--game', 'climb', '--level', 'tower', '--steps', 5];
  for (const [victim, args] of [
    [yard, ['record', '--game', 'probe', '--level', 'yard', '-o', yard]],
    [level, ['record', ...climb, '-o', level]],
    [demo, ['record', ...climb, '--state', `1:${demo}`, '-o', join(scratch, 'other.json')]],
    [demo, ['level', 'cook', '--game', 'climb', 'tower', '-o', demo]],
  ]) {
    const before = readFileSync(victim, 'utf8');
    assert.equal(text(...args).status, 2, args.join(' '));
    assert.equal(readFileSync(victim, 'utf8'), before);
  }
});

test("--state replaces a kit's earlier snapshot, and no other JSON", () => {
  const state = join(scratch, 'again.json');
  record({ ...probe, state: `1:${state}` });
  const first = readJson(state);
  record({ ...probe, state: `9:${state}` });
  assert.notDeepEqual(readJson(state), first);

  writeFile(state, { ...first, more: 1 });
  const refused = recordFails('--game', 'probe', '--level', 'yard', '--state', `1:${state}`);
  assert.match(refused.stderr, /would be overwritten with a snapshot/);
  assert.equal(readJson(state).more, 1);
});

test('level gives the hash that the runner gives, by name or for any file', () => {
  const { levelHash } = readJson(record({ ...probe, steps: 1 }));
  const copy = writeFile(join(scratch, 'copy.txt'), 'x'.repeat(50));
  for (const level of ['yard', 'yard.txt', copy]) {
    assert.equal(text('level', 'hash', '--game', 'probe', level).stdout, `${levelHash}\n`);
  }
  assert.equal(
    run(['level', 'hash', '--games', join(games, 'probe'), 'yard']).stdout,
    `${levelHash}\n`,
  );
  const broken = ask(
    'level',
    'check',
    '--game',
    'lax',
    writeFile(join(scratch, 'broken.json'), {}),
  );
  assert.deepEqual([broken.status, broken.json.levelHash], [1, null]);
  assert.match(broken.json.findings[0].message, /it has no exit/);
  assert.match(text('level', 'cook', '--game', 'probe', 'yard').stderr, /only a built-in game/);
});

test('a confined runner may read the level file that a command names', () => {
  const folder = join(temporaryFolder(), 'hover');
  succeed(binary, ['init', '--kit', 'js', folder]);
  const [first] = readdirSync(join(folder, 'levels'));
  const copy = writeFile(
    join(scratch, 'new-level.txt'),
    readFileSync(join(folder, 'levels', first)),
  );
  const hashOf = (level) => succeed(binary, ['level', 'hash', '--games', folder, level]);
  assert.equal(hashOf(copy), hashOf('first'));
});

test('state, explain and bisect take a native replay', () => {
  const replay = writeFile(join(scratch, 'walk.steps'), '12');
  assert.equal(ask('state', replay, '--step', 5).json.ship.fuel, 15);
  const explained = ask('explain', replay, '--step', 3);
  assert.deepEqual([explained.status, explained.json.verdict], [0, 'replayed']);
  assert.deepEqual(explained.json.inputs.at(-1), { step: 3, push: 1 });
  const { status, json } = ask('bisect', replay, '--b', 2);
  assert.deepEqual([status, json.a, json.steps, json.step], [0, '1', 12, null]);
});

const findings = ({ lines }) => lines.filter((each) => ['failed', 'warning'].includes(each.status));

test("runner-check tries every optional part of a kit's runner", () => {
  const { status, lines } = ask('runner-check', 'probe', '--game-version', 1);
  assert.deepEqual([status, lines.filter((each) => each.status !== 'ok')], [0, []]);
  for (const name of ['ranges', 'declared', 'pokes', 'synctest', 'import']) {
    assert.ok(
      lines.some((each) => each.check === name),
      name,
    );
  }
});

for (const [fault, check, message] of [
  ['unbounded', 'ranges', /plays "a": 2, which is outside the declared range/],
  ['open', 'ranges', /not declared/],
  ['late', 'pokes', /leaves that step's digest as it was/],
  ['misnamed', 'declared', /channel "X"/],
  ['boastful', 'synctest', /does not answer/],
]) {
  test(`runner-check fails the ${fault} runner's ${check}`, () => {
    const checked = ask('runner-check', 'lax', '--game-version', fault);
    assert.deepEqual([checked.status, findings(checked).map((each) => each.check)], [1, [check]]);
    assert.match(findings(checked)[0].message, message);
  });
}

test("runner-check learns a runner's inputs from a demo, and warns if one has no bound", () => {
  const tape = writeFile(join(scratch, 'a.json'), { seed: 1, frames: [{ a: 1 }, { a: 0 }] });
  const rangesOf = (version) => {
    const demo = record({ games, game: 'lax', 'game-version': version, level: 'flat', tape });
    return ask('runner-check', demo).lines.find((each) => each.check === 'ranges');
  };
  const { status, message } = rangesOf('frames');
  assert.equal(status, 'warning');
  assert.match(message, /plays "a": 100000 as it is/);
  assert.equal(rangesOf('clamps').status, 'ok');
});
