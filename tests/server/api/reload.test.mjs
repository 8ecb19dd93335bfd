// Reloading the games: what it says that it did, and what it refuses to do to an open board.
import assert from 'node:assert/strict';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { call, eventually, heldDemo, keyed, serveHeld, verify } from '../../support/http.mjs';
import { writeFile } from '../../support/runproof.mjs';

const reload = (service, headers = keyed) =>
  call(service, '/v1/reload', { method: 'POST', headers });

async function putBoard(service, name, more) {
  const board = { game: 'held', levelHash: '0a', rankBy: 'endStep', order: 'asc', ...more };
  const options = { method: 'PUT', headers: keyed, body: JSON.stringify(board) };
  const { status, text } = await call(service, `/v1/boards/${name}`, options);
  assert.ok(status < 300, text);
}

test('a reload says what came and went, with or without a store', async (t) => {
  const service = await serveHeld(t, ['--store', 'none']);
  assert.equal((await reload(service, {})).status, 401);
  assert.deepEqual((await reload(service)).json, { added: [], removed: [] });

  const levels = join(service.games, 'held/levels');
  renameSync(join(levels, '0a.json'), join(levels, '0b.json'));
  const { added, removed } = (await reload(service)).json;
  const brief = ({ game, version, levelHash }) => `${game} ${version} ${levelHash}`;
  assert.deepEqual([added.map(brief), removed.map(brief)], [['held 1 0b'], ['held 1 0a']]);

  writeFile(join(service.games, 'held/game.json'), '{');
  const { status, json } = await reload(service);
  assert.deepEqual([status, json.code, json.boards], [409, 'conflict', []]);
  assert.match(json.detail, /game\.json/);
});

test('a reload that would strand open boards is refused, and names them', async (t) => {
  const service = await serveHeld(t);
  const level = join(service.games, 'held/levels/0a.json');
  await putBoard(service, 'one');
  await putBoard(service, 'two');
  await putBoard(service, 'over', { closesAt: '2001-01-01T00:00:00Z' });

  writeFile(join(service.games, 'held/levels/0b.json'), {});
  rmSync(level);
  const { status, json } = await reload(service);
  assert.deepEqual([status, json.boards], [409, ['one', 'two']]);
  service.child.kill('SIGHUP');
  await eventually(
    () => service.log.filter(({ message }) => /kept the old.*one, two/.test(message)).length === 2,
  );

  writeFile(level, {});
  writeFile(join(service.games, 'held/game.json'), { name: 'held', runners: { 1: ['false'] } });
  assert.deepEqual((await reload(service)).json.boards, ['one', 'two']);
  assert.equal((await verify(service, heldDemo())).json.verdict, 'verified');
});
