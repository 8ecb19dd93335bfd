// examples/box2d: a C++ game on Box2D, with two players on one tape.
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  readJson,
  root,
  run,
  runJson,
  succeed,
  temporaryFolder,
  writeFile,
} from '../support/runproof.mjs';

// The example's own Makefile has built it there.
const game = join(temporaryFolder(), 'dock');
cpSync(join(root, 'build/examples/box2d'), game, { recursive: true });
succeed('./dock', [], { cwd: game });
const demo = join(game, 'run.demo.json');
const verify = (path) => runJson(['verify', '--games', game, path]).json;

test("two bots' run is verified, also with a level that Windows saved", () => {
  const level = join(game, 'levels/dock.txt');
  writeFile(level, `\ufeff${readFileSync(level, 'utf8').replaceAll('\n', '\r\n')}`);
  const { verdict, result } = verify(demo);
  assert.deepEqual([verdict, result.state, result.sunk], ['verified', 'complete', 30]);
});

for (const [input, section] of [
  ['p1Roll', 'left'],
  ['p2Roll', 'right'],
]) {
  test(`an edit of ${input} diverges at its step`, () => {
    const edited = readJson(demo);
    const track = edited.tape.tracks[input];
    track[3] -= Math.sign(track[3]);
    const { divergence } = verify(writeFile(join(game, 'edited.json'), edited));
    assert.equal(divergence.step, track[0] + track[2]);
    assert.ok(divergence.sections.includes(section));
  });
}

test("a poke reaches a crate through Box2D's setters", () => {
  const poked = join(game, 'poked.json');
  const flags = ['--game', 'dock', '--level', 'dock.txt', '--tape', demo, '-o', poked];
  const { stderr, status } = run([
    'record',
    '--games',
    game,
    ...flags,
    '--poke',
    '90:crates.all[4].vy=3',
  ]);
  assert.equal(status, 0, stderr);
  assert.equal(verify(poked).divergence.step, 90);
});

test('the runner passes runner-check', () => {
  const { status, stdout } = run(['runner-check', '--games', game, demo]);
  assert.equal(status, 0, stdout);
});

test('the glue is at most 30 lines', () => {
  assert.ok(readFileSync(join(game, 'main.cpp'), 'utf8').trimEnd().split('\n').length <= 30);
});
