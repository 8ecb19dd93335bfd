// What only a SQLite store, or having none, can go through.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Client, assertRefused, demoOf, eventually } from './client.mjs';
import { description } from './contract.mjs';
import { sqlite } from './databases.mjs';
import { killUnderLoad } from './load.mjs';
import {
  root,
  run,
  startService,
  succeed,
  temporaryFolder,
  writeFile,
} from '../../support/runproof.mjs';

test('with no set-up the store is runproof.db, which only its owner can read', async () => {
  const { folder, stop } = await startService();
  assert.equal(statSync(join(folder, 'runproof.db')).mode & 0o777, 0o600);
  assert.equal((await stop()).status, 0);
  assert.deepEqual(readdirSync(folder), ['runproof.db']);
});

test('without a store the boards say so, and verifying works', async (t) => {
  const api = await Client.startFor(t, 'none');
  assertRefused(await api.putBoard('daily', {}), 404, 'no_store');
  assertRefused(await api.call('GET', '/v1/boards', { key: 'other' }), 404, 'no_store');
  await api.expect(200, 'POST', '/v1/verify', { body: demoOf() });
  assert.deepEqual(readdirSync(api.service.folder), []);
});

test('what is not a store is refused untouched, and a password is never shown', () => {
  const foreign = sqlite.create();
  foreign.sql('CREATE TABLE recipes (name)');
  const text = writeFile(join(temporaryFolder(), 'notes.txt'), 'not a database '.repeat(20));
  for (const [location, cause] of [
    [foreign.location, /not a runproof store/],
    [text, /not a database/],
    [join(temporaryFolder(), 'absent/runproof.db'), /No such file/],
    [':memory:', /path of its file/],
    ['mysql://ann:hunter2@/scores', /path or a postgres:\/\/ URL/],
    ['postgres://ann:hunter2%zz@/scores', /percent-encode/],
    ['postgres://ann:hunter2/x@/scores', /percent-encode/],
    ['postgres://ann:x@:hunter2@/scores', /percent-encode/],
    ['dbname=scores password=hunter2', /path or a postgres:\/\/ URL/],
    [`postgres://ann:hunter2@/scores?host=${temporaryFolder()}`, /No such file/],
  ]) {
    const content = existsSync(location) && readFileSync(location);
    const { status, stderr } = run(['serve', '--listen', '127.0.0.1:0', '--store', location]);
    assert.equal(status, 2);
    assert.match(stderr, /--store/);
    assert.match(stderr, cause);
    assert.doesNotMatch(stderr, /hunter2/);
    assert.deepEqual(existsSync(location) && readFileSync(location), content);
  }
});

test('a full disk gives 503 and spends nothing, and the service recovers by itself', async (t) => {
  const api = await Client.startFor(t, sqlite.create().location);
  const limitFiles = (size) =>
    succeed('prlimit', ['--pid', api.service.child.pid, `--fsize=${size}:`]);
  const board = await api.board({ seed: 1, clockSlack: 1000 });
  await api.rank(board, 'ann');
  const ticket = await api.ticket(board, 'bob');
  const demo = demoOf({ note: randomBytes(50_000).toString('hex') });

  limitFiles(40_000);
  const refusal = await api.submit(board, ticket, demo);
  assertRefused(refusal, 503, 'busy');
  assert.ok(refusal.headers.has('retry-after'));
  assertRefused(await api.call('GET', '/readyz'), 503, 'busy');
  assert.deepEqual(await api.standings(board), ['1 ann 1']);

  limitFiles('unlimited');
  await eventually(async () => (await api.call('GET', '/readyz')).status === 200);
  assert.equal((await api.submit(board, ticket, demo)).body.rank, 2);
});

/** Leaves a transaction of another process open, and resolves to the function that ends it. */
async function holdOpen(t, { location }, begin) {
  const shell = spawn('sqlite3', ['-cmd', '.timeout 9000', location]);
  t.after(() => shell.kill());
  shell.stdin.write(`${begin}; SELECT count(*) FROM runs;\n`);
  await once(shell.stdout, 'data');
  return () => shell.stdin.end();
}

test('a log that grew while it had readers is emptied', async (t) => {
  const store = sqlite.create();
  const api = await Client.startFor(t, store.location);
  const logSize = () => statSync(`${store.location}-wal`).size;
  const board = await api.board();
  const release = await holdOpen(t, store, 'BEGIN');
  for (const player of 'abc') {
    await api.submit(board, player, demoOf({ note: 'x'.repeat(12e6) }));
  }
  assert.ok(logSize() > 36e6);
  release();
  await eventually(() => logSize() < 1e6);
});

test('a crowd of probes leaves a replica ready, and a stuck store does not', async (t) => {
  const store = sqlite.create();
  const api = await Client.startFor(t, store.location, ['--queue=1', '--store-threads=1']);
  const probe = async () => (await api.call('GET', '/readyz')).status;
  await eventually(async () => (await probe()) === 200);
  const statuses = await Promise.all(Array.from({ length: 100 }, probe));
  assert.deepEqual(new Set(statuses), new Set([200]));

  const release = await holdOpen(t, store, 'BEGIN IMMEDIATE');
  const stuck = api.putBoard('stuck');
  await eventually(async () => (await probe()) === 503);
  assert.equal(await probe(), 503);
  release();
  await stuck;
  await eventually(async () => (await probe()) === 200);
});

test('a backup of a running service restores its ranks, keys and tickets', async (t) => {
  const [store, backup] = [sqlite.create(), sqlite.create()];
  const api = await Client.startFor(t, store.location);
  const board = await api.board({ clockSlack: 1000 });
  const ranked = await api.rank(board, 'ann');
  const ticket = await api.ticket(board, 'bob');
  store.sql(`.backup ${backup.location}`);
  const restored = await Client.startFor(t, backup.location);
  assert.deepEqual(await restored.get(`/v1/runs/${ranked.id}`), ranked);
  assert.equal((await restored.rank(board, ticket)).rank, 2);
});

test('every run that was acknowledged before kill -9 ranks exactly once', (t) =>
  killUnderLoad(t, sqlite.create().location, { replicaCount: 1, kills: 3 }));

test('the description is served, and has exactly the routes of the service', async (t) => {
  const api = await Client.startFor(t, sqlite.create().location);
  const { bytes } = await api.call('GET', '/openapi.yaml');
  assert.deepEqual(bytes, readFileSync(join(root, 'proto/openapi.yaml')));
  await Promise.all(['/v1/games', '/healthz', '/readyz', '/metrics'].map((path) => api.get(path)));
  await api.call('GET', '/');
  assertRefused(await api.call('POST', '/v1/verify', { body: '{' }), 400, 'malformed');

  const source = readFileSync(join(root, 'server/api/routes.c'), 'utf8');
  const served = [...source.matchAll(/\{"([A-Z]+)", "(\/[^"]*)"/g)].map(
    (row) => `${row[1]} ${row[2]}`,
  );
  const described = Object.entries(description.paths).flatMap(([path, operations]) =>
    Object.keys(operations)
      .filter((method) => method !== 'parameters')
      .map((method) => `${method.toUpperCase()} ${path}`),
  );
  assert.deepEqual(described.sort(), served.sort());
});
