// kits/js: the recorder, the self-check and the runner.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { hashWords, toHex } from '../../kits/js/src/digest.js';
import { createRunner, defineGame, playback, record, selfCheck } from '../../kits/js/src/index.js';
import { root } from '../support/runproof.mjs';
import { play, probe } from './js/probe.js';
import { bytesOf, testRunner, vectors } from './vectors.mjs';

testRunner('JavaScript', [process.execPath, join(root, 'tests/kits/js/runner.js')]);

const [, playing, ended] = vectors.runs;
const begun = ({ level, seed }, options, game = probe()) =>
  record(game, bytesOf(level), seed, options);
const recorded = (vector, options) => play(begun(vector, options), vector.plays);
const fileOf = (run) => JSON.parse(JSON.stringify(run.demo()));
const snapshotOf = (run, step) => JSON.parse(run.snapshot(step).json);

/** A game of one number, with other parts as given. */
const counter = (parts) =>
  defineGame({
    name: 'counter',
    version: '1',
    inputs: { add: [-5, 5] },
    begin: () => ({ sum: 0 }),
    step: (world, { add }) => (world.sum += add),
    state: (world, io) => void (world.sum = io.f64('sum', world.sum)),
    result: () => ({ state: 'playing' }),
    ...parts,
  });

function counted(game, steps, options, between = () => {}) {
  const run = record(game, '', 1, options);
  while (run.steps < steps) {
    run.step({ add: 1 });
    between(run);
  }
  return run;
}

test('digests are those of the vectors', () => {
  for (const { words, digest } of vectors.digests) {
    const found = new Int32Array(2);
    hashWords(Int32Array.from([9, ...words, 9]), 1, words.length + 1, found);
    assert.equal(toHex(...found), digest);
  }
});

test('recordings give the demos and snapshots of the vectors', () => {
  for (const vector of vectors.runs.filter(({ pokes }) => !pokes)) {
    const run = recorded(vector);
    assert.deepEqual(fileOf(run), vector.demo);
    for (const [step, state] of Object.entries(vector.states)) {
      assert.deepEqual(snapshotOf(run, Number(step)), state);
    }
  }
});

test('a bad input is refused before it is played, and the run goes on', () => {
  const run = begun(playing);
  assert.throws(
    () => run.step({ push: 1, turn: 128 }),
    /step 1: turn is 128, not a whole number from -127 to 127/,
  );
  assert.throws(() => run.step({ turn: 0.5 }), /turn is 0.5/);
  assert.throws(() => run.step({ turn: NaN }), /turn is NaN/);
  assert.throws(() => run.step({ jump: 1 }), /"jump" is not an input of probe/);
  assert.deepEqual(fileOf(play(run, playing.plays)), playing.demo);
});

test('the live game sees an input as a replay will', () => {
  const seen = [];
  const run = record(counter({ step: (_, input) => seen.push(input) }), '', 1);
  [{ add: true }, { add: -0 }, { add: 2 }, {}].forEach((input) => run.step(input));
  assert.deepEqual(seen, [{ add: 1 }, { add: 0 }, { add: 2 }, { add: 0 }]);
});

test('a rewound run is the run that never went wrong', () => {
  const steps = ended.plays.flatMap(([count, ...inputs]) => Array(count).fill([1, ...inputs]));
  for (const step of [0, 1, 59, 60, 61, ended.demo.claim.endStep, 130]) {
    const run = play(begun(ended), [...steps.slice(0, step), [70, 1, 9, 9]]);
    run.rewind(step);
    assert.deepEqual(fileOf(play(run, steps.slice(step))), ended.demo, `rewound to ${step}`);
    assert.deepEqual(snapshotOf(run, 130), snapshotOf(recorded(ended), 130));
  }
});

test('a cut takes a world that is as it was, and names what is not', () => {
  const run = counted(counter(), 9);
  assert.throws(() => run.cut(4, { sum: 5 }), /not as it was after step 4: state.sum differs/);
  run.cut(4, { sum: 4 });
  assert.deepEqual(run.demo(), counted(counter(), 4).demo());
});

test('NaN names its field, and the steps before it still make a demo', () => {
  const run = begun(playing, {}, probe('nan'));
  assert.throws(() => play(run, playing.plays), { message: 'step 3: ship.body.x is NaN' });
  assert.throws(() => run.step(), /step 3 failed/);
  assert.deepEqual(run.demo(), play(begun(playing), [[2, 1, 0, 0]]).demo());
});

test('mistakes in a description are named', () => {
  const mistakes = [
    [{ version: 1 }, /version must be a string/],
    [{ inputs: { gear: [1, 5] } }, /inputs.gear must be .* include 0/],
    [{ state: (world, io) => io.i32('sum', world.total) }, /state.sum is undefined, not an i32/],
    [
      { state: (_, io) => io.each('all', [1, 1.5], (n) => io.i32('n', n)) },
      /state.all\[1\].n is 1.5/,
    ],
    [{ state: (_, io) => [1, 2].map((n) => io.i32('n', n)) }, /state.n: it is named twice/],
    [{ state: (_, io) => io.i32('a.b', 1) }, /"a.b" cannot be a name/],
    [{ state: (_, io) => io.group('open') }, /without its end/],
    [{ state: (_, io) => io.end(io.list('all', 2)) }, /length is 2, but 0 items/],
    [{ state: ({ sum }, io) => io.section(`s${sum}`) }, /step 1: section "s1" came, went or moved/],
    [{ state() {} }, /names no value/],
    [{ result: () => ({ state: 'won' }) }, /result.state is "won"/],
    [{ result: () => ({ state: 'dead', score: NaN }) }, /result.score is NaN/],
  ];
  for (const [parts, message] of mistakes) {
    assert.throws(() => counted(counter(parts), 1), message);
  }
});

test('the history gives every step of a state that changes its shape', () => {
  let random = 5;
  const draw = (below) => (random = (random * 48271) % 2147483647) % below;
  const types = { number: 'f64', string: 'text', boolean: 'bool' };
  const game = counter({
    begin: () => ({ items: [] }),
    step({ items }) {
      const value = [draw(9) / 2, '✓'.repeat(draw(40)), draw(2) === 0][draw(3)];
      items.splice(draw(items.length + 1), draw(3), ...Array(draw(4)).fill({ value }));
    },
    state: ({ items }, io) =>
      io.each('items', items, ({ value }) => io[types[typeof value]]('value', value)),
  });
  const seen = [];
  const run = counted(game, 200, {}, ({ world }) => seen.push(structuredClone(world)));
  seen.forEach((state, i) => assert.deepEqual(snapshotOf(run, i + 1), { state }));
});

test('the history keeps to its budget, and past it the tape is played again', () => {
  const edit = (run) => (run.world.sum += run.steps === 3 ? 100 : 0);
  const run = counted(counter(), 500, { historyBytes: 1000 }, edit);
  assert.ok(run.history.log.byteLength <= 1000);
  assert.deepEqual(run.snapshot(4), { json: '{"state":{"sum":104}}', source: 'live' });
  assert.deepEqual(run.snapshot(400), { json: '{"state":{"sum":400}}', source: 'replayed' });
});

test('the self-check tells a write from outside from a step that is not deterministic', () => {
  const brief = ({ cause, step, path }) => [cause, step, path];
  assert.equal(selfCheck(recorded(ended)), null);

  const edit = (run) => (run.world.sum += run.steps === 6 ? 1 : 0);
  const written = selfCheck(counted(counter(), 20, {}, edit));
  assert.deepEqual(brief(written), ['outside_write', 7, 'state.sum']);
  assert.match(written.message, /state.sum is 8 in the live game and 7 in a replay/);
  const unheld = selfCheck(counted(counter(), 20, { historyBytes: 0 }, edit));
  assert.deepEqual(brief(unheld), ['outside_write', 7, null]);

  let shared = 0;
  const leaky = counter({ step: (world) => (world.sum += world.sum === 4 ? ++shared : 1) });
  assert.deepEqual(brief(selfCheck(counted(leaky, 20))), ['nondeterminism', 5, 'state.sum']);

  const unnamed = counter({ result: ({ bonus = 0 }) => ({ state: 'playing', bonus }) });
  const boosted = counted(unnamed, 5, {}, ({ world }) => (world.bonus = 1));
  assert.deepEqual(brief(selfCheck(boosted)), ['outside_write', 5, 'result.bonus']);
});

test('a ghost plays a demo on its own level only', () => {
  const ghost = playback(probe(), bytesOf(ended.level), Buffer.from(JSON.stringify(ended.demo)));
  while (ghost.step());
  assert.deepEqual([ghost.steps, ghost.world.x], [131, ended.states[131].ship.body.x]);
  assert.throws(() => playback(probe(), 'other', ended.demo), /another level/);
});

test('a poke that the game does not store is refused, and every world is disposed of', () => {
  let worlds = 0;
  const game = counter({
    begin: () => ({ sum: worlds++ * 0 }),
    dispose: () => worlds--,
    state: (world, io) => io.f64('sum', world.sum),
    restores: true,
  });
  const runner = createRunner(game, () => new Uint8Array());
  const ask = (more) =>
    JSON.parse(
      runner.answer(JSON.stringify({ op: 'replay', tape: counted(counter(), 3).tape, ...more })),
    );
  assert.match(
    ask({ pokes: [{ step: 1, path: 'state.sum', value: 9 }] }).error.message,
    /did not change/,
  );
  assert.equal(ask({ synctest: true }).synctest.step, 2);
  assert.equal(worlds, 0);
});

test('an imported replay needs steps, but no seed', () => {
  const game = counter({ import: (file) => ({ tape: { steps: Number(file), tracks: {} } }) });
  const runner = createRunner(game, () => new Uint8Array());
  const ask = (file) => JSON.parse(runner.answer(JSON.stringify({ op: 'import', file, data: '' })));
  assert.deepEqual(ask('2').demo.tape, { seed: 0, steps: 2, tracks: {} });
  assert.equal(ask('0').error.code, 'malformed');
});
