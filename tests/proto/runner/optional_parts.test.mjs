// The C core's runner, spoken to directly: its greeting, tracks and pokes.
import assert from 'node:assert/strict';
import test from 'node:test';
import { jsonLines, readJson, record, run } from '../../support/runproof.mjs';

const path = 'builtin:games/climb/levels/tower.json';

/** The greeting, and then the answer to each request. */
function ask(...requests) {
  const lines = requests.map((each, id) => JSON.stringify({ id, op: 'replay', path, ...each }));
  return jsonLines(run(['runner', 'climb'], { input: lines.join('\n') }).stdout);
}

test('the greeting declares the inputs, and the channels of a result', () => {
  const [greeting, { result }] = ask({ tape: { seed: 1, frames: [{}] } });
  assert.deepEqual(['state', 'endStep', ...greeting.channels], Object.keys(result));
  assert.deepEqual(greeting.states, ['playing', 'dead', 'complete']);
  assert.deepEqual([greeting.inputs.jump, greeting.inputs.sx].flat(), [0, 1, -1, 1]);
  assert.ok(greeting.ops.includes('pokes'));
});

test('tracks play as the frames that they stand for', () => {
  const diagonal = { sx: -Math.SQRT1_2, sy: Math.SQRT1_2 };
  const frames = [{}, { sy: 1, pressed: ['jump'] }, diagonal, { ...diagonal, released: ['jump'] }];
  const tracks = { sy: [2, 1], sx: [3, -1], jump: [2, 1, 2, 0] };
  const [, first, second] = ask(
    { tape: { seed: 3, frames }, digestsAt: [1, 2, 3, 4] },
    { tape: { seed: 3, steps: 4, tracks }, digestsAt: [1, 2, 3, 4] },
  );
  assert.equal(first.digests.length, 4);
  assert.deepEqual(second.digests, first.digests);
});

test('tracks out of range, undeclared or ill-formed are bad_input', () => {
  const tapes = [{ jump: [2, 2] }, { fly: [] }, { sx: [9, 1] }];
  const [, ...answers] = ask(...tapes.map((tracks) => ({ tape: { seed: 1, steps: 4, tracks } })));
  assert.deepEqual(
    answers.map(({ error }) => error.code),
    Array(3).fill('bad_input'),
  );
  assert.equal(answers[0].error.message, 'step 2: "jump" is 2, outside 0 to 1');
});

test('pokes give what the recorder gives for the same edits', () => {
  const options = { game: 'climb', level: 'tower', steps: 60 };
  const poke = ['25:player.coins=7', '60:player.lives=1'];
  const { tape, checkpoints, claim } = readJson(record({ ...options, poke }));
  const pokes = [
    { step: 60, path: 'player.lives', value: 1 },
    { step: 25, path: 'player.coins', value: 7 },
  ];
  const request = { tape, digestsAt: checkpoints.steps, trail: true };
  const [, poked, plain, unknown, late] = ask(
    { ...request, pokes },
    request,
    { ...request, pokes: [{ step: 3, path: 'player.wings', value: 1 }] },
    { ...request, pokes: [{ step: 61, path: 'player.coins', value: 1 }] },
  );
  assert.deepEqual(
    [poked.digests, poked.trail, poked.result],
    [checkpoints.digests, checkpoints.trail, claim],
  );
  assert.notEqual(plain.trail, poked.trail);
  assert.match(unknown.error.message, /after step 3: player.wings/);
  assert.equal(late.error.code, 'bad_input');
});

test('a path is distinctive only once the player has steered', () => {
  const { tape } = readJson(record({ game: 'climb', level: 'tower', steps: 600 }));
  const still = Array.from({ length: 60 }, (_, step) => ({ lx: step }));
  const [, steered, standing] = ask({ tape }, { tape: { seed: 1, frames: still } });
  assert.deepEqual([steered.distinctive, standing.distinctive], [true, false]);
});
