// examples/js: a game on Rapier, with its state in doubles.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { digest, exactJson, Game, newGame } from '../../examples/js/game.js';
import { readJson, root, succeed, temporaryFolder } from '../support/runproof.mjs';
import {
  assertEditedLevelIsAnError,
  assertRunnerPasses,
  brief,
  edited,
  verdictsOf,
} from './support.mjs';

const example = join(root, 'examples/js');
const level = readJson(join(example, 'levels/green.json'));
const path = join(temporaryFolder(), 'putt.demo.json');
succeed('node', [join(example, 'client.js'), path, 7]);
const honest = readJson(path);

const judge = (...demos) => verdictsOf(example, demos.map(exactJson));

function nextDouble(number) {
  const view = new DataView(new ArrayBuffer(8));
  view.setFloat64(0, number);
  view.setBigUint64(0, view.getBigUint64(0) + 1n);
  return view.getFloat64(0);
}

test('a recorded run verifies, with the result that the client saw', () => {
  const [verdict] = judge(honest);
  assert.deepEqual([verdict.verdict, verdict.fresh], ['verified', true]);
  assert.deepEqual(verdict.result, { ...honest.claim, endStep: honest.tape.frames.length });
  assert.equal(verdict.result.state, 'complete');
});

test('the last bit of one stroke is enough to diverge, at that step', () => {
  const index = honest.tape.frames.findLastIndex((frame) => frame.pressed);
  const nudged = edited(
    honest,
    ({ tape }) => (tape.frames[index].sy = nextDouble(tape.frames[index].sy)),
  );
  assert.deepEqual(judge(nudged).map(brief), [`diverged at ${index + 1}`]);
});

test('numbers that printers and parsers get wrong reach the runner bit for bit', () => {
  const awkward = [0.1 + 0.2, -0, Number.MIN_VALUE, 1 - 2 ** -53, 2.2250738585072014e-308];
  const demoOf = (number, sent) => {
    const start = { ...newGame(level, 1), wind: [number, 0] };
    const game = new Game(level, start);
    game.step({ pressed: ['hit'], sx: number });
    const checkpoints = { every: 1, steps: [1], digests: [digest(game.state)] };
    game.free();
    const tape = { seed: 1, frames: [{ pressed: ['hit'], sx: sent }] };
    return { ...honest, start, tape, checkpoints, claim: undefined };
  };
  const verdicts = judge(...awkward.map((number) => demoOf(number, number)), demoOf(-0, 0));
  assert.deepEqual(verdicts.map(brief), [...awkward.map(() => 'verified'), 'diverged at 1']);
  assert.equal(verdicts[0].fresh, false);
});

test('a bad demo is refused by name and leaves the runner as it was', () => {
  const verdicts = judge(
    edited(honest, (demo) => (demo.tape.frames[0].sx = 3)),
    edited(honest, (demo) => (demo.tape.frames[5] = null)),
    edited(honest, (demo) => demo.start.bodies.pop()),
    edited(honest, (demo) => (demo.start.wind[0] = 1e30)),
    edited(honest, (demo) => (demo.claim.strokes = 1)),
    honest,
  );
  const expected = [
    'bad_input',
    'bad_input',
    'bad_start',
    'bad_start',
    'claim_mismatch',
    'verified',
  ];
  assert.deepEqual(verdicts.map(brief), expected);
});

test('the runner keeps to the protocol', () => assertRunnerPasses(example, path));

test('a level that has changed on disk is no fault of the demo', () =>
  assertEditedLevelIsAnError(example, 'levels/green.json'));
