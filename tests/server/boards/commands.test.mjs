// runproof boards and runproof backup, as an admin would use them.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { execFile } from 'node:child_process';
import { folderOf } from '../../release/release.mjs';
import { binary, run, temporaryFolder, writeFile } from '../../support/runproof.mjs';
import { ADMIN_KEY, Client, demoOf } from './client.mjs';
import { sqlite } from './databases.mjs';

test('boards defines, reads, moderates and removes', async (t) => {
  const api = await Client.startFor(t, sqlite.create().location);
  const env = { RUNPROOF_URL: api.service.url, RUNPROOF_ADMIN_KEY: ADMIN_KEY };
  const boards = (...args) => run(['boards', ...args], { env });
  const settings = ['game=tally', 'levels=*', 'periods=all,week', 'rankBy=score', 'order=desc'];
  assert.match(
    boards('put', '--series', 'main', ...settings, 'review={"top":1}').stdout,
    /^series: main$/m,
  );
  const patched = boards('patch', '--series', 'main', 'gameVersions=1,2', 'clockSlack=5', '--json');
  const { gameVersions, clockSlack } = JSON.parse(patched.stdout);
  assert.deepEqual([gameVersions, clockSlack], [['1', '2'], 5]);

  const player = 'a/b\u001b[2J';
  const { id } = (await api.submitTo('/v1/series/main', player, demoOf())).body;
  assert.match(boards('runs', 'standing=held').stdout, /^id=1 .*heldFor=\["top"\]\n$/);
  assert.match(boards('approve', id, 'note=42').stdout, /^note: 42$/m);
  assert.match(
    boards('show', 'main:abacus:week').stdout,
    /^rank=1 {2}value=1 {2}player=a\/b\\x1b\[2J /im,
  );
  assert.equal(boards('ban', player).status, 0);
  assert.deepEqual(await api.standings('main:abacus:all'), []);
  assert.match(boards('audit', 'order=desc', 'limit=1').stdout, /action=ban/);
  assert.equal(boards('reload').status, 0);
  assert.equal(boards('delete', '--series', 'main').status, 0);
  assert.equal(boards('list').stdout, '');

  for (const [args, status, message] of [
    [['put', 'b', 'gaem=tally'], 1, /did you mean "game"/],
    [['put', 'b', 'game'], 2, /expected KEY=VALUE/],
    [['unban', '.'], 2, /needs a name/],
    [['erase'], 2, /needs a name/],
    [['mint'], 2, /no action/],
    [['audit', '--admin-key', 'wrong'], 2, /needs a moderator key/],
  ]) {
    const refused = boards(...args);
    assert.equal(refused.status, status, refused.stderr);
    assert.match(refused.stderr, message);
  }
});

test('backup copies a store that is being written, for its owner only', async (t) => {
  const [{ location }, folder] = [sqlite.create(), temporaryFolder()];
  const api = await Client.startFor(t, location);
  const [board, copy] = [await api.board(), join(folder, 'copy.db')];
  const first = await api.rank(board, 'first', { score: 9 });
  let isDone = false;
  const backup = promisify(execFile)(binary, ['backup', '--store', location, '-o', copy]).finally(
    () => (isDone = true),
  );
  while (!isDone) {
    await api.rank(board, 'busy');
  }
  await backup;
  assert.deepEqual([readdirSync(folder), statSync(copy).mode & 0o777], [['copy.db'], 0o600]);
  const restored = await Client.startFor(t, copy);
  assert.deepEqual(await restored.get(`/v1/runs/${first.id}`), first);
});

test('backup migrates nothing, replaces no file, and leaves none when it fails', () => {
  const [store, folder] = [sqlite.create(), temporaryFolder()];
  store.sql(readFileSync(join(folderOf('1.0.0'), 'store/sqlite.sql')));
  const backup = (from, to) => run(['backup', '--store', from, '-o', to]);
  assert.equal(backup(store.location, join(folder, 'old.db')).status, 0);
  assert.equal(
    store.sql(`PRAGMA user_version; ATTACH '${folder}/old.db' AS copy; PRAGMA copy.user_version`),
    '1\n1',
  );
  const notes = writeFile(
    join(temporaryFolder(), 'notes'),
    'these are only some notes, and no store',
  );
  for (const [from, to, message] of [
    [store.location, store.location, /exists already/],
    [notes, join(folder, 'a.db'), /not a database/],
    [join(folder, 'missing.db'), join(folder, 'a.db'), /No such file/],
    ['postgres://user:secret@127.0.0.1/db', join(folder, 'a.db'), /URL: .*pg_dump/],
  ]) {
    const { status, stderr } = backup(from, to);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
  assert.deepEqual(readdirSync(folder), ['old.db']);
});
