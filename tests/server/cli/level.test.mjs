// runproof level, on built-in levels, real levels, and meshes from real exporters.
import assert from 'node:assert/strict';
import { copyFileSync, cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  binary,
  fixture,
  readJson,
  record,
  root,
  run,
  runJson,
  succeed,
  temporaryFolder,
  writeFile,
} from '../../support/runproof.mjs';

const hashOf = (game, level, options) =>
  succeed(binary, ['level', 'hash', '--game', game, level], options).trim();
const check = (game, level) => runJson(['level', 'check', '--game', game, level]);
const fixtures = fixture('flutter3d');

test('the built-in levels have no findings, and the hash of their files from any folder', () => {
  for (const [game, name] of [
    ['climb', 'tower'],
    ['delve', 'vault'],
    ['delve', 'town'],
  ]) {
    const { status, json } = check(game, name);
    assert.deepEqual([status, json.findings], [0, []]);
    assert.match(json.levelHash, /^[0-9a-f]{32}$/);
    const cwd = join(root, 'games', game, 'levels');
    assert.equal(hashOf(game, `${name}.json`, { cwd }), json.levelHash);
    assert.equal(hashOf(game, join(cwd, `${name}.json`)), json.levelHash);
  }
});

test('a runner gives an edited scene the hash that the client gave it', () => {
  const games = temporaryFolder();
  cpSync(join(root, 'games/delve'), join(games, 'delve'), { recursive: true });
  const cellar = join(games, 'delve/scenes/cellar.json');
  const edited = JSON.stringify({ ...readJson(cellar), world: { gravity: 11 } });
  writeFile(cellar, edited.replace('../levels/', '../../delve/levels/'));
  const level = join(games, 'delve/levels/town.json');
  assert.notEqual(hashOf('delve', level), hashOf('delve', 'town'));
  const demo = record({ game: 'delve', level, steps: 30 });
  assert.equal(runJson(['verify', demo, '--games', games]).json.verdict, 'verified');
});

test('check prints each finding with its place and exits 1, and cook then writes nothing', () => {
  const folder = temporaryFolder();
  const level = writeFile(
    join(folder, 'bad.json'),
    '{"entities": [{"type": "player_spawn"},\n {"type": "button", "target": "\\u001b[2Jgate"}]}',
  );
  const { status, stdout } = run(['level', 'check', '--game', 'climb', level]);
  assert.equal(status, 1);
  assert.match(stdout, /bad\.json:1:1: error: there is nothing to stand on/);
  assert.match(stdout, /bad\.json:1:1: warning: there is nothing to see by/);
  assert.match(stdout, /bad\.json:2:31: error: entities\[1\]\.target \(button\): "\\x1b\[2Jgate"/);
  const { line, column, path } = check('climb', level).json.findings.at(-1);
  assert.deepEqual([line, column, path], [2, 31, 'entities[1].target']);

  const block = join(folder, 'bad.level');
  assert.equal(run(['level', 'cook', '--game', 'climb', level, '-o', block]).status, 1);
  assert.ok(!existsSync(block));
});

test('cook writes one block to a file or a pipe', () => {
  const block = join(temporaryFolder(), 'tower.level');
  const words = ['level', 'cook', '--game', 'climb', 'tower'];
  assert.ok(succeed(binary, [...words, '-o', block]).includes(hashOf('climb', 'tower')));
  assert.deepEqual(succeed(binary, words, { encoding: 'buffer' }), readFileSync(block));
  assert.equal(readFileSync(block, 'latin1').slice(0, 4), 'RPLV');
});

test('a level that is not there lists those that are', () => {
  const { status, stderr } = run(['level', 'hash', '--game', 'delve', 'valut']);
  assert.equal(status, 2);
  assert.match(stderr, /neither a file nor a level of delve, which has town, vault/);
});

test(
  'real levels of every version cook, and their art is not hashed',
  { skip: fixtures.skip },
  () => {
    const [v2, v3, v4, v5] = [2, 3, 4, 5].map((version) =>
      hashOf('delve', join(fixtures.path, `v${version}/first.level.json`)),
    );
    assert.equal(v2, v3);
    assert.notEqual(v3, v4, 'version 4 adds gravity');
    assert.equal(v4, v5);

    for (const [game, name] of [
      ['climb', 'first_steps'],
      ['delve', 'crypt'],
    ]) {
      const path = join(fixtures.path, `levels/${name}.json`);
      const level = readJson(path);
      const hashWith = (changes) =>
        hashOf(game, writeFile(join(temporaryFolder(), 'other.json'), { ...level, ...changes }));
      const [first, ...rest] = level.brushes;
      assert.equal(hashWith({ name: 'Other', fogDensity: 1, materials: {} }), hashOf(game, path));
      assert.notEqual(
        hashWith({ brushes: [{ ...first, at: [0, 0, 1] }, ...rest] }),
        hashOf(game, path),
      );
    }
  },
);

const models = '/usr/share/assimp/models';
const outcomes = {
  'glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb': null,
  'glTF2/BoxBadNormals-glTF-Binary/BoxBadNormals.glb': null,
  'glTF2/BoxTextured-glTF-Binary/BoxTextured.glb': null,
  'glTF2/BoxWithInfinites-glTF-Binary/BoxWithInfinites.glb': /vertex is not a finite number/,
  'glTF/BoxTextured-glTF-Binary/BoxTextured.glb': /glTF version 1 is not supported/,
  'glTF2/BoxTextured-glTF/BoxTextured.gltf': /not binary glTF/,
};

test(
  "each of assimp's .glb files cooks, or is refused with its cause",
  { skip: !existsSync(models) && 'needs the package assimp-testmodels' },
  () => {
    const folder = temporaryFolder();
    const level = writeFile(join(folder, 'mesh.json'), { entities: [{ type: 'player_spawn' }] });
    for (const [model, cause] of Object.entries(outcomes)) {
      copyFileSync(join(models, model), join(folder, 'mesh.glb'));
      const errors = check('climb', level).json.findings.filter((it) => it.severity === 'error');
      assert.equal(errors.length, cause ? 1 : 0, model);
      assert.match(errors[0]?.message ?? '', cause ?? /^$/);
    }
  },
);
