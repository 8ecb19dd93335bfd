// Each kit's starter, from `runproof init` to a verdict, with a binary that is outside the checkout.
import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import {
  binary,
  execute,
  readJson,
  root,
  succeed,
  temporaryFolder,
  writeFile,
} from '../support/runproof.mjs';

const installed = join(temporaryFolder(), 'runproof');
copyFileSync(binary, installed);

/** Each value of a snapshot, as [path, value]. */
function valuesOf(node, path = '') {
  if (typeof node !== 'object') {
    return [[path.slice(1), node]];
  }
  return Object.entries(node).flatMap(([key, part]) =>
    valuesOf(part, Array.isArray(node) ? `${path}[${key}]` : `${path}.${key}`),
  );
}

const dotnet = succeed(join(root, 'scripts/dotnet'), []).trim();
const STARTERS = [
  { name: 'C', kit: 'c' },
  { name: 'JavaScript', kit: 'js' },
  { name: 'Mono', kit: 'csharp', makeFlags: ['RUNTIME=mono'] },
  {
    name: '.NET',
    kit: 'csharp',
    env: { PATH: `${dirname(dotnet)}:${process.env.PATH}` },
    skip: !dotnet && 'needs dotnet or micromamba',
  },
];

for (const { name, kit, makeFlags = [], env, skip } of STARTERS) {
  test(`the ${name} starter`, { skip }, async (t) => {
    const cwd = temporaryFolder();
    const runproof = (...args) => execute(installed, [...args, '--games', 'my game'], { cwd });
    const json = (...args) => JSON.parse(runproof(...args, '--json').stdout);
    const make = (...targets) =>
      succeed('make', ['-s', '-C', 'my game', ...makeFlags, ...targets], { cwd, env });
    const demo = 'my game/run.demo.json';
    succeed(installed, ['init', '--kit', kit, 'my game'], { cwd });
    make();
    make('run');

    await t.test('records a run that is verified, confined and without a warning', () => {
      const { stdout, stderr } = runproof('verify', '--json', demo);
      const { verdict, game, level, result, warnings } = JSON.parse(stdout);
      assert.deepEqual(
        [verdict, game, level, result.state, warnings, stderr],
        ['verified', 'my game', 'first', 'complete', undefined, ''],
      );
      assert.equal(readJson(join(cwd, 'my game/game.json')).confine, true);
    });

    await t.test('has an edited input caught at its step', () => {
      const edited = readJson(join(cwd, demo));
      const step = --edited.tape.tracks.thrust[0];
      const { verdict, divergence } = json('verify', writeFile(join(cwd, 'edited.json'), edited));
      assert.deepEqual([verdict, divergence.step], ['diverged', step]);
    });

    await t.test('takes a poke of any of its values', () => {
      const values = valuesOf(json('state', demo, '--step', 20));
      assert.ok(values.length >= 6);
      for (const [path, value] of values) {
        const poke = `20:${path}=${typeof value === 'boolean' ? !value : Number(value) + 1}`;
        const flags = ['--game', 'my game', '--level', 'first', '--tape', demo, '--poke', poke];
        const { status, stderr } = runproof('record', ...flags, '-o', 'poked.json');
        assert.equal(status, 0, stderr);
        assert.equal(json('verify', 'poked.json').divergence?.step, 20, path);
      }
    });

    await t.test('has a level that it cannot begin found by level check', () => {
      assert.equal(runproof('level', 'check', 'first').status, 0);
      const level = writeFile(join(cwd, 'cut.json'), '{"height": 20, "fu');
      const { errors, findings } = json('level', 'check', level);
      assert.equal(errors, 1);
      assert.match(findings[0].message, /cut\.json|could not begin/);
    });

    await t.test('passes its self-check, runner-check and synctest', () => {
      assert.match(make('check'), /the replay matches at every step/);
      for (const args of [['runner-check'], ['synctest', demo]]) {
        const { status, stdout, stderr } = runproof(...args);
        assert.equal(status, 0, stdout + stderr);
      }
    });
  });
}
