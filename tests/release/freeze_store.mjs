// Freezes a release's store on both databases, for tests/server/boards/frozen.mjs to open ever after:
//
//     node tests/release/freeze_store.mjs VERSION
//
// Each is SQL text, with a file of what the service answered about it. The keys in them were made
// for this and guard nothing.
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Client, demoOf, diverging, withTape } from '../server/boards/client.mjs';
import { sqlite, startPostgres } from '../server/boards/databases.mjs';
import { FROZEN_SETTINGS } from '../server/boards/frozen.mjs';
import { hash } from '../server/boards/games/tally/tally.mjs';
import { readJson, record, runJson, temporaryFolder, writeFile } from '../support/runproof.mjs';
import { folderOf } from './release.mjs';

/** 400 steps of varied play, the same for one name, with a step put in if it is `altered`. */
function longDemo(name, { altered } = {}) {
  const frames = Array.from({ length: 400 }, (_, step) => ({
    add: parseInt(hash(`${name} ${step >> 2}`).slice(0, 2), 16),
  }));
  const played = altered ? frames.toSpliced(200, 0, { add: 1 }) : frames;
  return withTape(demoOf(), { seed: 1, frames: [...played, { end: 'complete' }] });
}

// Each of these adds to the store. It resolves to `routes`, whose answers must stay as they are, and
// `requests` that a later release must answer with that status and those members.

async function addSeries(api) {
  const { player, secret } = await api.expect(201, 'POST', '/v1/accounts', {
    key: null,
    body: { name: 'Åda' },
  });
  const body = {
    game: 'tally',
    levels: '*',
    periods: ['all', 'day'],
    rankBy: 'score',
    order: 'desc',
  };
  await api.expect(201, 'PUT', '/v1/series/main', { body: { ...body, accounts: true } });
  await api.submitTo('/v1/series/main', player, demoOf({ score: 8 }));
  return {
    routes: ['series/main', 'boards/main:abacus:all', `players/${player}/entries`],
    requests: [
      [['GET', '/v1/me', { key: secret }], 200, { player, name: 'Åda' }],
      [['POST', '/v1/series/main/tickets', { key: secret, body: { level: 'abacus' } }], 201, {}],
    ],
  };
}

async function addModeration(api, key) {
  await api.board({ review: { similar: true } }, 'reviewed');
  const send = async (player, demo) => (await api.submit('reviewed', player, demo)).body.id;
  const original = await send('eve', longDemo('first'));
  const other = await send('fay', longDemo('second'));
  const held = await send('gus', longDemo('second', { altered: true }));
  const body = { standing: 'hidden', note: 'a bot' };
  await api.expect(200, 'PUT', `/v1/runs/${other}/standing`, { key, body });
  const submission = (demo) => [
    'POST',
    '/v1/boards/reviewed/runs?player=thief',
    { body: JSON.stringify(demo) },
  ];
  return {
    routes: ['boards/reviewed', `runs/${other}`, 'runs?standing=held', 'bans', 'audit'],
    requests: [
      [submission(longDemo('first')), 409, { code: 'duplicate' }],
      [submission(longDemo('first', { altered: true })), 201, { similarTo: { run: original } }],
      [
        ['PUT', `/v1/runs/${held}/standing`, { key, body: { standing: 'ranked' } }],
        200,
        { standing: 'ranked' },
      ],
    ],
  };
}

async function addDesync(api) {
  const state = join(temporaryFolder(), 'state.json');
  const level = { game: 'climb', level: 'tower' };
  const demo = record({ ...level, steps: 60, poke: '37:player.coins=9000', state: `37:${state}` });
  await api.board({ ...level, levelHash: undefined, rankBy: 'endStep' }, 'tower');
  const { id } = (await api.submit('tower', 'hal', readFileSync(demo))).body;
  await api.expect(200, 'PUT', `/v1/runs/${id}/snapshot?step=37`, { body: readJson(state) });
  return { routes: [`runs/${id}`, 'desyncs'], requests: [] };
}

async function fill({ location }) {
  const keys = (...args) => runJson(['keys', ...args, '--store', location]).json;
  const api = await Client.start(location, FROZEN_SETTINGS);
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
  const added = [
    await addSeries(api),
    await addModeration(api, keys('create', '--role', 'moderator', '--name', 'mo').key),
    await addDesync(api),
  ];
  const answers = {};
  const paths = ['boards/daily', 'boards/fastest', 'runs/1', 'runs/6', 'runs/7', 'events?limit=9'];
  paths.push(...added.flatMap(({ routes }) => routes));
  for (const path of paths.map((rest) => `/v1/${rest}`)) {
    answers[path] = await api.get(path);
  }
  await api.service.stop();

  const doomed = await Client.start(location, [...FROZEN_SETTINGS, '--answer-wait=0', '--lease=1']);
  await doomed.board({}, 'interrupted');
  const stall = writeFile(join(temporaryFolder(), 'flag'), '');
  const pending = (await doomed.submit('interrupted', 'dan', demoOf({ first: { stall } }))).body.id;
  doomed.service.child.kill('SIGKILL');
  await new Promise((exited) => doomed.service.child.on('exit', exited));
  rmSync(stall);
  const requests = added.flatMap((each) => each.requests);
  return { key: keys('create', '--role', 'admin').key, ticket, token, pending, answers, requests };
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
