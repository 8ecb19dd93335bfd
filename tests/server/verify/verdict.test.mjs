// What the verdict says about honest, edited and boastful demos, and how a demo finds its level.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { run, runJson, succeed, temporaryFolder, writeFile } from '../../support/runproof.mjs';
import { hash } from '../../support/toy/game.mjs';
import { lane, outcome, runner, toyDemo, toyGames, verifyAll } from '../../support/toy/support.mjs';

const games = toyGames();
const nudge = (at) => (state, step) => (state.walker.x += step === at ? 1 : 0);

test('an honest demo is verified, with the result of the replay', () => {
  const text = JSON.stringify(toyDemo({ platform: 'linux' }));
  const { status, json } = runJson(['verify', '--games', games, '-'], { input: gzipSync(text) });
  assert.equal(status, 0);
  assert.deepEqual(json, {
    file: '-',
    verdict: 'verified',
    game: 'toy',
    gameVersion: '1',
    level: 'lane',
    levelHash: hash(lane),
    platform: 'linux',
    demoHash: succeed('b2sum', ['-l', 256], { input: text }).slice(0, 64),
    steps: 61,
    checkedThrough: 61,
    fresh: true,
    result: { state: 'complete', endStep: 50, score: 50 },
    inputChangesPerSecond: 1.2,
  });
});

test('the trail names the step of an edit, and checkpoints alone its interval', () => {
  const edited = toyDemo({ edit: nudge(31) });
  const { status, lines } = verifyAll(games, [
    edited,
    toyDemo({ edit: nudge(31), trail: false }),
    toyDemo({ edit: nudge(31), fault: 'bare' }),
    toyDemo({ edit: nudge(1) }),
    toyDemo({ edit: nudge(61), trail: false }),
  ]);
  assert.equal(status, 1);
  assert.deepEqual(lines[0].divergence, {
    step: 31,
    lastGoodStep: 30,
    exact: true,
    checkpoint: 50,
    claimed: edited.checkpoints.digests[1],
    computed: toyDemo().checkpoints.digests[1],
    sections: ['walker'],
  });
  assert.deepEqual(
    lines.slice(1).map(({ divergence: d }) => [d.lastGoodStep, d.step, d.exact, d.sections]),
    [
      [25, 50, false, ['walker']],
      [25, 50, false, []],
      [0, 1, true, ['walker']],
      [50, 61, false, ['walker']],
    ],
  );
  assert.equal(lines[2].fresh, false);
});

test('an edit that is undone before the next checkpoint shows in the trail', () => {
  const edit = (state, step) => (state.walker.x += { 30: 1, 31: -1 }[step] ?? 0);
  const { divergence } = verifyAll(games, [toyDemo({ edit })]).json;
  assert.deepEqual([divergence.step, divergence.checkpoint], [30, null]);
  assert.notEqual(divergence.claimed, divergence.computed);
});

test('digests are compared whole, in either case', () => {
  const respelled = (change) => {
    const demo = toyDemo();
    demo.checkpoints.digests = demo.checkpoints.digests.map(change);
    return demo;
  };
  const escaped = JSON.stringify(toyDemo()).replace(
    /"digests":\["(.)/,
    (all, digit) => `"digests":["\\u00${digit.charCodeAt(0).toString(16)}`,
  );
  const { lines } = verifyAll(games, [
    respelled((digest) => digest.toUpperCase()),
    escaped,
    respelled((digest) => digest.slice(0, -1)),
    respelled((digest) => digest + '0'.repeat(100000)),
  ]);
  assert.ok(lines[3].divergence.claimed.length < 2000);
  assert.deepEqual(lines.map(outcome), ['verified', 'verified', 'diverged', 'diverged']);
});

test('a claim is compared with the result, after the digests', () => {
  const { lines } = verifyAll(games, [
    toyDemo({ claim: { score: 99 } }),
    toyDemo({ claim: { gold: 1 } }),
    toyDemo({ claim: { score: '50' } }),
    toyDemo({ claim: { score: 99 }, edit: nudge(3) }),
    JSON.stringify(toyDemo({ claim: { score: 50 } })).replace('"score":50', '"score":5.0e1'),
    toyDemo({ claim: undefined }),
  ]);
  const mismatches = Array(3).fill('claim_mismatch');
  assert.deepEqual(lines.map(outcome), [...mismatches, 'diverged', 'verified', 'verified']);
  assert.equal(lines[0].reason.message, 'claim.score is 99, but the replay gives 50');
  assert.equal(lines[0].result.score, 50);
});

test('a runner gets start and tape as they were sent, and no digest', () => {
  const start = { walker: { x: 3 }, random: { state: 1 } };
  const demo = toyDemo({ start, fault: 'echo', claim: undefined });
  const odd = '[0.30000000000000004,\r\n-0.0, 9007199254740993]';
  const text = JSON.stringify(demo).replace('"seed"', `"odd":${odd},"seed"`);
  const { json } = verifyAll(games, [text]);
  assert.ok(json.result.line.includes(odd.replace('\r\n', '  ')));
  assert.deepEqual(JSON.parse(json.result.line).start, start);
  assert.ok(!json.result.line.includes(demo.checkpoints.digests[0]));
  assert.deepEqual([json.verdict, json.fresh, json.result.endStep], ['verified', false, null]);
});

test('the hash picks the level, and the name only says where to look', () => {
  const editions = toyGames();
  writeFile(join(editions, 'toy/levels/old/deep/lane.json'), { goal: 9 });
  writeFile(join(editions, 'toy/levels/broken.json'), {});
  const { lines, stderr } = verifyAll(editions, [
    toyDemo({ on: { goal: 9 } }),
    toyDemo({ level: '../../nowhere' }),
    toyDemo({ game: undefined, gameVersion: undefined }),
    toyDemo({ on: { goal: 10 } }),
    toyDemo({ on: { goal: 10 }, game: undefined }),
    toyDemo({ game: 'pong' }),
    toyDemo({ gameVersion: '9' }),
    toyDemo({ gameVersion: '9', game: undefined }),
  ]);
  assert.deepEqual(lines.map(outcome), [
    ...Array(3).fill('verified'),
    ...Array(2).fill('unknown_level'),
    'unknown_game',
    ...Array(2).fill('unknown_game_version'),
  ]);
  assert.equal(lines[0].result.endStep, 9);
  assert.deepEqual([lines[2].game, lines[2].gameVersion], ['toy', '1']);
  assert.match(lines[3].reason.message, new RegExp(`"lane" has hash ${hash(lane)}`));
  assert.match(stderr, /broken.json is passed over: it has no goal/);
});

test('a demo that two games could own needs --game', () => {
  const both = toyGames({ name: 'twin' }, toyGames());
  const demos = [toyDemo({ game: undefined })];
  assert.match(verifyAll(both, demos).json.reason.message, /both toy and twin.*--game/);
  assert.equal(verifyAll(both, demos, ['--game', 'twin']).json.game, 'twin');
});

test('versions run side by side, and --as-version reports whose results change', () => {
  const both = toyGames({ latest: '1', runners: { 1: runner(), 2: runner('fast') } });
  const idle = toyDemo({ tape: { seed: 1, frames: [{}] }, checkpoints: undefined });
  const { status, lines } = verifyAll(
    both,
    [toyDemo({ edit: nudge(2) }), idle],
    ['--as-version=2'],
  );
  assert.equal(status, 1);
  assert.deepEqual(
    lines.map((each) => [each.changed, each.previousResult.endStep, each.result.endStep]),
    [
      [true, 50, 25],
      [false, null, null],
    ],
  );
  assert.equal(verifyAll(both, [idle], ['--as-version=2']).status, 0);
  assert.equal(outcome(verifyAll(both, [idle], ['--as-version=3']).json), 'unknown_game_version');
});

test('--as-version falls back on the claim when the recorded version is gone', () => {
  const demos = [toyDemo({ gameVersion: '0', claim: { score: 49 } })];
  const { json } = verifyAll(games, demos, ['--as-version=1']);
  assert.deepEqual([json.changed, json.previousResult], [true, { score: 49 }]);
});

test('a person gets the verdict in a few lines', () => {
  const path = writeFile(join(temporaryFolder(), 'run.json'), toyDemo({ edit: nudge(31) }));
  assert.equal(
    run(['verify', '--games', games, path]).stdout,
    `${path}: diverged at step 31, in walker\n` +
      '  toy 1, level lane, 61 steps from a new game\n' +
      '  result: complete at step 50, score 50\n',
  );
});

test('a level pattern picks the files', () => {
  const elsewhere = toyGames({ levels: 'maps/*/*.map' });
  rmSync(join(elsewhere, 'toy/levels'), { recursive: true });
  writeFile(join(elsewhere, 'toy/maps/a/lane.map'), lane);
  writeFile(join(elsewhere, 'toy/maps/other.map'), { goal: 9 });
  const { lines } = verifyAll(elsewhere, [toyDemo(), toyDemo({ on: { goal: 9 } })]);
  assert.deepEqual(lines.map(outcome), ['verified', 'unknown_level']);
});

test('a faulty game.json stops the command, naming the place and the cause', () => {
  for (const [text, message] of [
    ['{"name": "toy",\n "runners": {"1": "./toy"}}', /game.json:2:13: runners: expected a list/],
    ['{"name": "toy",}', /game.json:1:\d+: .*comma/],
    ['{"name": "toy"}', /runners: missing/],
    ['{"runners": {"1": ["a"], "2": ["b"]}}', /latest: expected one of/],
    ['{"runners": {"1": ["a"]}, "stepsPerSecond": 0}', /stepsPerSecond: expected a number above/],
  ]) {
    const faulty = toyGames();
    writeFile(join(faulty, 'toy/game.json'), text);
    const { status, stderr } = verifyAll(faulty, [toyDemo()]);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test('--no-builtin leaves only the games of the folders', () => {
  const demos = [toyDemo(), toyDemo({ game: 'climb' })];
  const { lines } = verifyAll(toyGames(), demos, ['--no-builtin']);
  assert.deepEqual(lines.map(outcome), ['verified', 'unknown_game']);
  assert.match(lines[1].reason.message, /only toy;/);
});
