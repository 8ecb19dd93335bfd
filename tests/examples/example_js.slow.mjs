// examples/js: a game on Rapier, with the JavaScript kit.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { converse } from '../kits/vectors.mjs';
import { readJson, root, succeed, temporaryFolder } from '../support/runproof.mjs';
import { assertRunnerPasses, brief, edited, verdictsOf } from './support.mjs';

const example = join(root, 'examples/js');
const path = join(temporaryFolder(), 'putt.demo.json');
succeed('node', [join(example, 'client.js'), path, 7]);
const honest = readJson(path);

test('a recorded run verifies, and each edit of it is caught', () => {
  const [, , , , secondStroke] = honest.tape.tracks.aimZ;
  const verdicts = verdictsOf(example, [
    edited(honest, ({ tape }) => tape.tracks.aimZ[5]--),
    edited(honest, ({ tape }) => (tape.tracks.aimX[1] = 100_000)),
    edited(honest, ({ claim }) => (claim.strokes = 1)),
    honest,
  ]);
  const expected = [`diverged at ${2 + secondStroke}`, 'bad_input', 'claim_mismatch', 'verified'];
  assert.deepEqual(verdicts.map(brief), expected);
  assert.deepEqual(verdicts[3].result, { ...honest.claim, state: 'complete' });
});

test('a poke reaches into the engine', () => {
  const pokes = [{ step: 9, path: 'crates.all[1].at.x', value: 2.5 }];
  const request = {
    op: 'replay',
    path: 'levels/green.json',
    tape: honest.tape,
    pokes,
    statesAt: [9],
  };
  const [, { states }] = converse(['node', 'runner.js'], [request], { cwd: example });
  assert.equal(states[9].crates.all[1].at.x, 2.5);
});

test('the runner keeps to the protocol', () => assertRunnerPasses(example, path));

test('the glue is at most 30 lines', () => {
  const glue = ['game', 'client', 'runner'].map((name) =>
    readFileSync(join(example, `${name}.js`)),
  );
  assert.ok(glue.join('').trimEnd().split('\n').length <= 30);
});
