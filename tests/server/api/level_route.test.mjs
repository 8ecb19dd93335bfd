// The route that gives the page its levels.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { serve } from '../../support/http.mjs';
import {
  binary,
  readJson,
  root,
  succeed,
  temporaryFolder,
  writeFile,
} from '../../support/runproof.mjs';

const delve = (path) => join(root, 'games/delve', path);

test('a built-in level comes as `level cook` writes it, with its scenes in order', async (t) => {
  const { url } = await serve(t, ['--store', 'none']);
  const block = join(temporaryFolder(), 'town.cooked');
  succeed(binary, ['level', 'cook', '--game', 'delve', delve('levels/town.json'), '-o', block]);

  const { cooked, scenes } = await (await fetch(`${url}/v1/games/delve/levels/town`)).json();
  assert.equal(cooked, readFileSync(block, 'base64'));
  assert.deepEqual(scenes, [
    {
      document: readJson(delve('levels/town.json')),
      mesh: readFileSync(delve('levels/town.glb'), 'base64'),
    },
    { document: readJson(delve('scenes/cellar.json')) },
  ]);
});

test('no other level is sent, not even one of the catalog', async (t) => {
  const games = temporaryFolder();
  writeFile(
    join(games, 'climb/levels/mine.json'),
    readFileSync(join(root, 'games/climb/levels/tower.json')),
  );
  const { url } = await serve(t, ['--store', 'none', '--games', games]);
  for (const path of [
    'climb/levels/mine',
    'climb/levels/town',
    'pong/levels/tower',
    'delve/levels/..%2Fscenes%2Fcellar',
  ]) {
    assert.equal((await fetch(`${url}/v1/games/${path}`)).status, 404, path);
  }
});
