// examples/dart: flutter3d's digest, and a runner for its runs.
import assert from 'node:assert/strict';
import { delimiter, dirname, join } from 'node:path';
import { before, describe, test } from 'node:test';
import { binary, fixture, readJson, root, succeed, temporaryFolder } from '../support/runproof.mjs';
import {
  assertEditedLevelIsAnError,
  assertRunnerPasses,
  brief,
  edited,
  verdictsOf,
} from './support.mjs';

const example = join(root, 'examples/dart');
const dart = succeed(join(root, 'scripts/dart'), [], { timeout: 0 }).trim();
const skip = !dart && 'needs dart or micromamba on PATH';
process.env.PATH = dart ? dirname(dart) + delimiter + process.env.PATH : process.env.PATH;

function assertAnswers(pairs) {
  const input = JSON.stringify(pairs.map(([question]) => question));
  const answers = succeed(dart, [join(root, 'tests/examples/digests.dart')], { input });
  assert.deepEqual(
    answers.trim().split('\n'),
    pairs.map(([, answer]) => String(answer)),
  );
}

// The first two answers are from flutter3d's own tests (github.com/pleiondev/flutter3d, MIT).
test('the digest and the generator give the known answers', { skip }, () => {
  const allShapes = String.raw`{"nothing": null, "yes": true, "no": false, "whole": 3,
    "fraction": 0.1, "tiny": 5e-324, "huge": 1.7976931348623157e308, "negativeZero": -0.0,
    "text": "a wall, a door, and a monster called \u042b\u0434\u0440\u0430 \ud83d\udf01",
    "empty": [], "list": [1, 2.5, "three", null, true],
    "nested": {"at": [1.5, -2.25, 0.125], "deeper": {"still": [[]]}}}`;
  assertAnswers([
    [{ digest: allShapes }, 'e5dc6238'],
    [{ sweep: 1 }, 3731598178],
    [{ digest: 'null' }, '050c5d1f'],
    [{ digest: '{"a":null}' }, 'e46300c8'],
    [{ digest: '{"10":1,"2":2}' }, 'c09e7eb4'],
    [{ digest: '{"\uff5e":1,"\ud83d\ude00":2}' }, '1701141a'],
    [{ digest: '"RjNEUwgAAQAqAAAABAAAAAAAAAAA"' }, '1524abd9'],
    [{ digest: '"RjNEUwgAAQAAAAAABAAAAAAAAAAA"' }, '1524abd9'],
    [{ random: 1 }, 270369],
    [{ random: 0 }, 1359758873],
    [{ random: -1 }, 253983],
  ]);
});

const samples = fixture('flutter3d');
test("flutter3d's own files hash as it hashes them", { skip: skip || samples.skip }, () => {
  const read = (name) => readJson(join(samples.path, name));
  const shooter = read('runs/shooter.f3drun');
  assertAnswers([
    [{ level: read('v3/first.level.json') }, 'a4e2e16c'],
    [{ level: read('v4/first.level.json') }, '989172bc'],
    [{ digest: JSON.stringify(read('levels/crypt.json')) }, shooter.levelHash],
    [{ snapshot: shooter.run, old: true }, '7440821f'],
    [{ snapshot: shooter.run, old: false }, '6808719c'],
  ]);
});

describe('a recorded .f3drun', { skip }, () => {
  const path = join(temporaryFolder(), 'coins.f3drun');
  before(() => succeed(dart, [join(example, 'client.dart'), path, 7]));

  test('verifies, and each edit of it gets its own verdict', () => {
    const honest = readJson(path);
    const turned = edited(honest, (run) => (run.tape.frames[59] = {}));
    const verdicts = verdictsOf(example, [
      honest,
      edited(honest, (run) => (run.tape.frames[3].tunes = { gravity: 0 })),
      turned,
      edited(turned, (run) => delete run.checkpoints.trail),
      edited(honest, (run) => (run.tape.frames[9].sy = 3)),
      edited(honest, (run) => (run.tape.frames[9].sx = 'fast')),
      edited(honest, (run) => (run.run.score = 99)),
    ]);
    const edits = ['diverged at 60', 'diverged at 75', 'bad_input', 'bad_input', 'bad_start'];
    assert.deepEqual(verdicts.map(brief), ['verified', 'verified', ...edits]);
    const result = { state: 'complete', endStep: honest.tape.frames.length, score: 3 };
    assert.deepEqual(verdicts[0].result, result);
    assert.deepEqual(verdicts[1].result, { ...result, unranked: true });
  });

  test("ranks with a player's orders, and not with a tuning variable beside them", () => {
    const tuned = (tunes) => edited(readJson(path), (run) => (run.tape.frames[3].tunes = tunes));
    const order = { 'order.move': 1, 'order.move.x': 4 };
    const verdicts = verdictsOf(example, [{}, order, { ...order, gravity: 0 }].map(tuned));
    assert.deepEqual(
      verdicts.map(({ result }) => result.unranked),
      [undefined, undefined, true],
    );
  });

  test('from other physics or another simulation is refused by name, and is no desync', () => {
    const changes = [
      (run) => (run.physics = 'native'),
      (run) => (run.simulation.engine = 2),
      (run) => (run.simulation.genre = 'shooter'),
      (run) => (run.simulation.plugins = { water: 1 }),
      (run) => Object.assign(run.simulation, { plugins: {}, profile: 'deterministic' }),
      (run) => Object.assign(run, { physics: undefined, simulation: undefined }),
    ];
    const verdicts = verdictsOf(
      example,
      changes.map((change) => edited(readJson(path), change)),
    );
    const other = 'unknown_game_version';
    assert.deepEqual(verdicts.map(brief), [
      'unsupported_feature',
      other,
      other,
      other,
      'verified',
      'verified',
    ]);
    assert.match(verdicts[0].reason.message, /recorded on the native physics/);
    assert.match(verdicts[1].reason.message, /simulation.engine is 2 in the run and 1 in this/);
  });

  test('verifies within a telemetry upload or a share bundle', () => {
    const run = readJson(path);
    const level = readJson(join(example, 'levels/yard.json'));
    const upload = { version: 1, game: 'coins', consent: { policy: 'p' }, run };
    const share = { format: 'f3d.share', version: 1, game: 'coins', level, run };
    assert.deepEqual(verdictsOf(example, [upload, share]).map(brief), ['verified', 'verified']);
  });

  test('is refused if its tape feeds the state from outside', () => {
    const fed = edited(readJson(path), (run) => (run.tape.externalInputs = [{ step: 0 }]));
    assert.deepEqual(verdictsOf(example, [fed]).map(brief), ['unsupported_feature']);
  });

  test('from a build that wrote no envelope is hashed without one', () => {
    const old = edited(readJson(path), (run) => {
      for (const key of ['format', 'requires', 'generator']) {
        [run, run.run, run.tape].forEach((document) => delete document[key]);
      }
      delete run.checkpoints.trail;
    });
    const [{ divergence }] = verdictsOf(example, [old]);
    const state = succeed(binary, ['state', '--games', example, '--step', 25, path]);
    assertAnswers([[{ snapshot: JSON.parse(state), old: true }, divergence.computed]]);
  });

  test('shows the runner to keep to the protocol', () => assertRunnerPasses(example, path));
});

test('a level that has changed on disk is no fault of the demo', { skip }, () =>
  assertEditedLevelIsAnError(example, 'levels/yard.json'),
);
