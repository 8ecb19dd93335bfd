// Freezes a release's store on both databases, for tests/server/boards/frozen.mjs to open ever after:
//
//     node tests/release/freeze_store.mjs 1.0.0
//
// Each is SQL text, with a file of what the service answered about it. The keys in them were made
// for this and guard nothing.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Client, demoOf, diverging } from '../server/boards/client.mjs';
import { sqlite, startPostgres } from '../server/boards/databases.mjs';
import { FOR_EVER } from '../server/boards/frozen.mjs';
import { runJson, temporaryFolder, writeFile } from '../support/runproof.mjs';
import { folderOf } from './release.mjs';

async function fill({ location }) {
  const keys = (...args) => runJson(['keys', ...args, '--store', location]).json;
  const api = await Client.start(location, FOR_EVER);
  await api.board({ seed: 1, attempts: 2, clockSlack: 3e9, closesAt: 4e9 }, 'daily');
  await api.board({ rankBy: 'endStep', order: 'asc', demos: 'public' }, 'fastest');
  const { token } = await api.rank('daily', await api.ticket('daily', 'zoë'), { score: 2.5 });
  keys('rotate');
  await api.rank('daily', 'bob', { score: -4 });
  await api.rank('daily', 'bob', { score: 2.5 });
  await api.rank('daily', 'banned', { score: 99 });
  await api.expect(204, 'PUT', '/v1/players/banned/ban');
  await api.submit('fastest', 'ann', gzipSync(JSON.stringify(demoOf({ steps: 3 }))));
  await api.submit('fastest', 'ann', diverging(demoOf({ platform: 'arm64' })));
  await api.submit('fastest', 'ann', demoOf({ end: 'dead' }));
  await api.expect(204, 'DELETE', `/v1/runs/${(await api.rank('fastest', 'cy')).id}`);
  const ticket = await api.ticket('daily', 'zoë');
  const answers = {};
  const paths = ['boards/daily', 'boards/fastest', 'runs/1', 'runs/6', 'runs/7', 'events?limit=9'];
  for (const path of paths.map((rest) => `/v1/${rest}`)) {
    answers[path] = await api.get(path);
  }
  await api.service.stop();

  const doomed = await Client.start(location, [...FOR_EVER, '--answer-wait=0', '--lease=1']);
  await doomed.board({}, 'interrupted');
  const stall = writeFile(join(temporaryFolder(), 'flag'), '');
  const pending = (await doomed.submit('interrupted', 'dan', demoOf({ first: { stall } }))).body.id;
  doomed.service.child.kill('SIGKILL');
  await new Promise((exited) => doomed.service.child.on('exit', exited));
  rmSync(stall);
  return { key: keys('create').key, ticket, token, pending, answers };
}

const dumps = {
  sqlite: ({ sql }) =>
    ['application_id', 'user_version']
      .map((name) => `PRAGMA ${name} = ${sql(`PRAGMA ${name}`)};\n`)
      .join('') + `${sql('.dump')}\n`,
  postgres: ({ dump }) => dump('--inserts').replaceAll(/^(--.*)?\n/gm, ''),
};

const folder = join(folderOf(process.argv[2]), 'store');
mkdirSync(folder);
for (const database of [sqlite, await startPostgres()]) {
  const store = database.create();
  const facts = await fill(store);
  writeFile(join(folder, `${database.name}.json`), `${JSON.stringify(facts, null, 2)}\n`);
  writeFile(join(folder, `${database.name}.sql`), dumps[database.name](store));
}
