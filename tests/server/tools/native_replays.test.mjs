// `verify` and `seal` on a game's own replay files.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as e2e from '../../support/runproof.mjs';
import { outcome, toyDemo } from '../../support/toy/support.mjs';

const { run, runJson, succeed, temporaryFolder, writeFile } = e2e;
const game = temporaryFolder();
const games = ['--games', game];

// A replay of this game is a number of steps, for which a pace is held.
writeFile(
  join(game, 'runner.mjs'),
  `import { defineGame, serve } from ${JSON.stringify(join(e2e.root, 'kits/js/src/node.js'))};
  await serve(defineGame({
    name: 'walk', version: process.argv[2], stepsPerSecond: 60, inputs: { pace: [0, 1] },
    begin: () => ({ x: 0 }),
    step: (world, input) => void (world.x += input.pace * Number(process.argv[2])),
    state: (world, io) => void (world.x = io.i32('x', world.x)),
    result: (world) => ({ state: 'playing', x: world.x }),
    import(file, data) {
      const steps = Number(new TextDecoder().decode(data));
      if (!steps) throw new Error('expected a number of steps');
      return { tape: { seed: 1, steps, tracks: { pace: [1, 1] } } };
    },
  }));`,
);
writeFile(join(game, 'game.json'), {
  name: 'walk',
  latest: '1',
  replays: '*.rep',
  runners: Object.fromEntries(
    ['1', '2'].map((each) => [each, [process.execPath, 'runner.mjs', each]]),
  ),
});
['east', 'west'].forEach((name) => writeFile(join(game, `levels/${name}.json`), { name }));

function folderOf(files) {
  const cwd = temporaryFolder();
  Object.entries(files).forEach(([name, content]) => writeFile(join(cwd, name), content));
  return cwd;
}
const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .sort();

test('a native replay is replayed on the level that --level names, and resumed by content', () => {
  const cwd = folderOf({ 't/a.rep': '30', 't/B.REP': '40', 't/notes.txt': '50' });
  const verify = (...flags) => runJson(['verify', ...games, ...flags, 't'], { cwd });
  assert.deepEqual(verify().lines.map(outcome), ['unknown_level', 'unknown_level']);

  const { status, lines, stderr } = verify('--level=west', '--resume=r.jsonl');
  assert.equal(status, 0);
  assert.deepEqual(
    lines.map((each) => `${each.file} ${each.verdict} ${each.level} ${each.result.x}`),
    ['t/B.REP replayed west 40', 't/a.rep replayed west 30'],
  );
  assert.match(stderr, /0 verified, 2 replayed, 0 diverged/);
  assert.match(verify('--resume=r.jsonl').stderr, /2 of the verdicts come from the resumed/);

  const patched = verify('--level=west', '--as-version=2');
  assert.deepEqual([patched.status, patched.json.result.x, patched.json.changed], [1, 80, true]);
});

test('--resume keeps a verdict only if --level still puts the replay on its level', () => {
  const cwd = folderOf({ 't/a.rep': '30', 't/copy.rep': '30' });
  const resume = (...flags) => {
    const { lines, stderr } = runJson(['verify', ...games, '--resume=r.jsonl', ...flags], { cwd });
    const kept = stderr.match(/(\d) of the verdicts/)?.[1] ?? 0;
    return `${lines.map((each) => each.level ?? outcome(each))}, kept ${kept}`;
  };
  assert.equal(resume('t'), 'unknown_level,unknown_level, kept 0');
  assert.equal(resume('--level=west', 't'), 'west,west, kept 0');
  assert.equal(resume('--level=west', 't'), 'west,west, kept 2');
  assert.equal(resume('--level=east', 't/copy.rep'), 'east, kept 0');
  assert.equal(resume('t'), 'west,east, kept 2');
  assert.equal(resume('--level=west', 't'), 'west,west, kept 2');
  assert.equal(resume('--level=north', 't'), 'unknown_level,unknown_level, kept 0');
});

test('a report never replaces a replay or a level that is plain text', () => {
  const cwd = folderOf({ 'a.rep': '30', 'b.rep': '40' });
  const level = writeFile(join(game, 'levels/plain.json'), 'a level in words');
  for (const path of [join(cwd, 'a.rep'), level]) {
    const { stderr } = run(['verify', ...games, '-o', path, 'b.rep'], { cwd });
    assert.match(stderr, /is a game's replay or level/);
  }
  assert.equal(readFileSync(level, 'utf8'), 'a level in words');
});

test('seal mirrors folders and bundles, stays within its folder, and replaces nothing', () => {
  const cwd = folderOf({ 't/a.rep': '30', 't/old/a.rep': '40', 't/bad.rep': 'x', 'a.rep': '50' });
  writeFile(join(cwd, 't/own.demo.json'), toyDemo());
  succeed('tar', ['-cPf', 't/odd.tar', '--transform', 's,^,../../,', 'a.rep'], { cwd });
  const seal = (...paths) =>
    run(['seal', ...games, '--level=east', ...paths, '-o', 'out'], { cwd });
  const { status, stdout, stderr } = seal('t');
  assert.equal(status, 1);
  assert.match(stdout, /^t\/bad.rep: rejected: malformed: .*expected a number of steps\n$/);
  assert.match(stderr, /^sealed 3 of 4 replays into out\nskipped 1 file that is no game's own/);
  const names = ['a.demo.zst', 'odd.tar/_./_./a.demo.zst', 'old/a.demo.zst'];
  assert.deepEqual(filesUnder(join(cwd, 'out')), names);

  seal('t');
  assert.deepEqual(filesUnder(join(cwd, 'out')), names);
  assert.equal(seal('a.rep').status, 0);
  const { lines } = runJson(['verify', ...games, 'out'], { cwd });
  assert.match(lines[0].file, /^out\/a-[0-9a-f]{8}\.demo\.zst$/);
  assert.deepEqual(
    lines.map((each) => `${each.verdict} ${each.sealed} ${each.steps}`),
    [50, 30, 50, 40].map((steps) => `verified true ${steps}`),
  );
});

test('seal says what it lacks', () => {
  const cwd = folderOf({ 'a.rep': '30' });
  for (const [flags, message] of [
    [[...games, '.'], /needs -o DIR/],
    [[...games, '.', '-o', 'a.rep'], /a.rep is a file/],
    [['.', '-o', 'out'], /is --games given/],
  ]) {
    const { status, stderr } = run(['seal', ...flags], { cwd });
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});
