// state, explain, bisect and synctest: on a built-in game, and on C and Node games with faults.
import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { followPage } from '../../docs/follow_page.mjs';
import {
  binary,
  jsonLines,
  readJson,
  record,
  root,
  run,
  runJson,
  succeed,
  temporaryFolder,
  writeFile,
} from '../../support/runproof.mjs';

const games = temporaryFolder();
const scratch = temporaryFolder();
const runners = {
  drift: [join(root, 'build/tests/games/drift')],
  node: [process.execPath, join(root, 'tests/server/tools/drift_runner.mjs')],
};
const versions = {
  drift: ['1', '2', '3', '4', 'cached', 'static', 'narrow'],
  node: ['1', '2', 'leaky', 'stateless', 'moody'],
};
for (const [name, command] of Object.entries(runners)) {
  const entries = versions[name].map((version) => [version, [...command, version]]);
  writeFile(join(games, name, 'game.json'), {
    name,
    latest: '1',
    runners: Object.fromEntries(entries),
  });
  writeFile(join(games, name, 'levels/flat.json'), {});
}

// A push at every tenth step, so the score rises at steps 30, 60 and 90.
const frames = Array.from({ length: 100 }, (_, index) =>
  index % 10 === 9 ? { pressed: ['push'], released: ['push'] } : {},
);

/** A demo that calls itself `gameVersion`, with the digests of `playedAs`. */
function demoOf(game, gameVersion, playedAs = gameVersion) {
  const [program, ...args] = runners[game];
  const tape = { seed: 1, frames };
  const steps = [25, 50, 75, 100];
  const path = 'levels/flat.json';
  const input = [
    { id: 1, op: 'level', path },
    { id: 2, op: 'replay', path, tape, digestsAt: steps },
  ]
    .map((request) => `${JSON.stringify(request)}\n`)
    .join('');
  const [, { levelHash }, { digests }] = jsonLines(
    succeed(program, [...args, playedAs], { input, cwd: join(games, game) }),
  );
  return writeFile(join(scratch, `${game}-${gameVersion}-${playedAs}.json`), {
    format: 'runproof.demo',
    version: 1,
    game,
    gameVersion,
    level: 'flat',
    levelHash,
    tape,
    checkpoints: { every: 25, steps, digests },
  });
}

const bench = (...args) => runJson([...args, '--games', games]);
const text = (...args) => run([...args, '--games', games]);
const tower = { game: 'climb', level: 'tower', steps: 400 };

test('state gives the start at step 0, the last step by default, and refuses one beyond', () => {
  const demo = record(tower);
  assert.deepEqual(JSON.parse(succeed(binary, ['state', demo, '--step', 0])), readJson(demo).start);
  assert.equal(runJson(['state', demo]).json.run.step, 400);
  const beyond = run(['state', demo, '--step', 401]);
  assert.equal(beyond.status, 2);
  assert.match(beyond.stderr, /--step.*400/);
});

test('explain takes a poked run from its verdict to the one field', () => {
  const client = join(scratch, 'client.json');
  const demo = record({ ...tower, poke: '307:random.state=5', state: `307:${client}` });
  const told = run(['explain', demo]);
  assert.equal(told.status, 1);
  assert.match(told.stdout, /diverged at step 307 of 400, 0:05.12 into the run/);
  assert.match(told.stdout, /checkpoint of step 325: random/);

  const { json } = runJson(['explain', demo, '--client-state', client]);
  const honest = runJson(['state', demo, '--step', 307]).json.random.state;
  assert.deepEqual(json.fields, [{ path: 'random.state', replay: honest, client: 5 }]);
  assert.equal(json.inputs.at(-1).step, 307);

  const misplaced = run(['explain', demo, '--client-state', client, '--step', 300]);
  assert.match(misplaced.stdout, /seems to be of another step/);
});

test('explain measures floats in last bits, however the client spells them', () => {
  const demo = demoOf('drift', '1', '2');
  const state = bench('state', demo, '--step', 40).json;
  const fieldsWith = (x) => {
    const client = JSON.stringify({ ...state, point: { ...state.point, x: 'X' } }).replace(
      '"X"',
      x,
    );
    const path = writeFile(join(scratch, 'x.json'), `\uFEFF${client}\r\n`);
    return bench('explain', demo, '--step', 40, '--client-state', path).json.fields;
  };
  const ulpsTo = (x) => fieldsWith(x).map(({ ulps, precision }) => [ulps, precision]);
  assert.deepEqual(ulpsTo('1e1'), []);
  assert.deepEqual(ulpsTo('10.000001'), [[1, 32]]);
  assert.deepEqual(ulpsTo(String(10 - 3 * 2 ** -20)), [[3, 32]]);
  assert.deepEqual(ulpsTo('20'), [[2 ** 23, 32]]);
  assert.deepEqual(ulpsTo(String(10 + 2 ** -49)), [[1, 64]]);
  assert.deepEqual(fieldsWith('[1]'), [{ path: 'point.x', replay: 10, client: [1] }]);
});

test('explain gives no distance in last bits for an integer that is written with a point', () => {
  const demo = demoOf('drift', '1');
  const state = text('state', demo, '--step', 40, '--json').stdout;
  const client = state.replace('"pushes":4', '"pushes":5.0').replace('"score":1', '"score":1.0');
  const path = writeFile(join(scratch, 'points.json'), client);
  const { fields } = bench('explain', demo, '--step', 40, '--client-state', path).json;
  assert.deepEqual(fields, [{ path: 'point.pushes', replay: 4, client: 5 }]);
});

test('explain lists fields that one side lacks, whatever the order of keys', () => {
  const demo = demoOf('node', '1', '2');
  const client = writeFile(join(scratch, 'keys.json'), {
    mood: 'calm',
    point: { pushes: 5, x: 0.1 + 0.2 },
    step: 50,
  });
  const { json } = bench('explain', demo, '--client-state', client);
  assert.deepEqual(json.fields, [
    { path: 'point.x', replay: 0.3, client: 0.1 + 0.2, ulps: 1, precision: 64 },
    { path: 'point.score', replay: 1 },
    { path: 'mood', client: 'calm' },
  ]);
  assert.deepEqual(json.inputs.at(-1), { step: 50, ...frames[49] });
  const told = text('explain', demo, '--client-state', client).stdout;
  assert.match(told, /somewhere from step 26 to 50/);
  assert.match(told, /point\.x +0\.3 +0\.30000000000000004 +1 last bit apart: like rounding/);
});

test('explain shows the events and inputs before the step', () => {
  const told = text('explain', demoOf('drift', '1'), '--step', 62);
  assert.equal(told.status, 0);
  assert.match(told.stdout, /60: pressed push, released push\n {2}61-62: nothing/);
  assert.match(told.stdout, /60: scored, source point, value 2/);
});

test('explain counts the equal events of one step', () => {
  const demo = record({ game: 'delve', level: 'vault', seed: 3, steps: 300 });
  const { stdout } = text('explain', demo, '--step', 300);
  assert.match(stdout, /\n {2}300: struck, source shotgun, value 0 \(\d times\)\n/);
});

test('explain names the place in a client state that is not JSON', () => {
  const client = writeFile(join(scratch, 'cut.json'), '{\n"point": ');
  const { status, stderr } = text('explain', demoOf('node', '1', '2'), '--client-state', client);
  assert.equal(status, 2);
  assert.match(stderr, /cut\.json:2:/);
});

test('bisect finds a difference that lasts one step, between checkpoints', () => {
  const { status, json } = bench('bisect', demoOf('drift', '1'), '--a', 1, '--b', 2);
  assert.equal(status, 1);
  assert.equal(json.step, 40);
  assert.deepEqual(json.fields, [{ path: 'point.x', a: 10, b: 10.000001, ulps: 1, precision: 32 }]);
});

test('bisect looks past a field that only one version has', () => {
  const demo = demoOf('drift', '1');
  const parted = bench('bisect', demo, '--b', 3).json;
  assert.equal(parted.step, 90);
  assert.deepEqual(parted.fields, [{ path: 'point.score', a: 3, b: 4 }]);

  const { status, json } = bench('bisect', demo, '--b', 4);
  assert.deepEqual([status, json.step, json.fields, json.sharedFieldsOnly], [0, null, [], true]);
});

test('bisect works on a Node game, and gives the step even without snapshots', () => {
  const demo = demoOf('node', '1');
  assert.match(text('bisect', demo, '--b', 2).stdout, /part at step 40 of 100\n.*\n {2}point\.x /);
  assert.match(text('bisect', demo, '--b', 'stateless').stdout, /step 40.*\n.*no snapshots/);
  const unknown = text('bisect', demo, '--b', 9);
  assert.equal(unknown.status, 2);
  assert.match(unknown.stderr, /version "9"/);
});

test('bisect says that a runner does not repeat itself, and names no step of the versions', () => {
  const { status, stdout, stderr } = text('bisect', demoOf('node', '1'), '--b', 'moody');
  assert.deepEqual([status, stdout], [2, '']);
  assert.match(stderr, /version moody does not repeat itself.* differ at step 70/);
});

test('runner-check skips what it cannot try on a runner that gives no states', () => {
  const { lines } = bench('runner-check', 'node', '--game-version', 'stateless');
  const statusOf = (name) => lines.find((each) => each.check === name)?.status;
  assert.deepEqual(['start', 'ranges', 'pokes'].map(statusOf), ['skipped', 'skipped', undefined]);
});

for (const [game, version] of [
  ['drift', 'cached'],
  ['drift', 'static'],
  ['node', 'leaky'],
]) {
  test(`synctest finds the step at which ${game}'s ${version} counter first matters`, () => {
    const { status, json } = bench('synctest', demoOf(game, version));
    assert.deepEqual([status, json.step], [1, 30]);
    assert.deepEqual(json.fields, [{ path: 'point.score', expected: 1, found: 0 }]);
  });
}

test('synctest reports a game that refuses its own snapshot', () => {
  const { status, stdout } = text('synctest', demoOf('drift', 'narrow'));
  assert.equal(status, 1);
  assert.match(stdout, /refuses its own snapshot of step 60: .*point\.score/);
});

test('synctest passes games that keep everything in their snapshot', () => {
  for (const demo of [demoOf('drift', '1'), demoOf('node', '1'), record(tower)]) {
    const { status, json } = bench('synctest', demo);
    assert.deepEqual([status, json.step], [0, null]);
    assert.ok(json.restores >= json.steps - 1);
  }
});

test('a runner without snapshots is told what it must answer', () => {
  for (const command of ['state', 'synctest']) {
    const { status, stderr } = text(command, demoOf('node', 'stateless'));
    assert.equal(status, 2);
    assert.match(stderr, /must answer "statesAt"/);
  }
  const told = text('explain', demoOf('node', 'stateless'), '--step', 5);
  assert.match(told.stdout, /must answer "statesAt"/);
});

test('the commands of docs/adopting/desync.md print what it shows', () => {
  const cwd = temporaryFolder();
  symlinkSync(games, join(cwd, 'games'));
  symlinkSync(demoOf('drift', '1'), join(cwd, 'drift.demo.json'));
  symlinkSync(demoOf('drift', 'cached'), join(cwd, 'cached.demo.json'));
  assert.equal(followPage('docs/adopting/desync.md', { cwd }), 5);
});
