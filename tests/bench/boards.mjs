// Times requests to a board of a million entries and to one of a thousand, in turns, on both
// databases. Half of each board ties on one score. ENTRIES sets another size.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { ADMIN_KEY, Client, demoOf } from '../server/boards/client.mjs';
import { sqlite, startPostgres } from '../server/boards/databases.mjs';
import { root, succeed, temporaryFolder } from '../support/runproof.mjs';

const sizes = { small: 1000, large: Number(process.env.ENTRIES ?? 1_000_000) };
const SAMPLES = 300;
const TURN = 20;
const TIED_SCORE = 500_000;
const agent = new Agent({ keepAlive: true });

/** Resolves to the milliseconds from sending a request to the end of its answer. */
function time(url, body) {
  const options = { agent, method: body ? 'POST' : 'GET' };
  const headers = body ? { authorization: `Bearer ${ADMIN_KEY}` } : {};
  return new Promise((done, failed) => {
    const started = performance.now();
    const sent = request(url, { ...options, headers }, (response) => {
      assert.equal(response.statusCode, body ? 201 : 200, url);
      response.resume().on('end', () => done(performance.now() - started));
    });
    sent.on('error', failed).end(body);
  });
}

const anyPlayer = (size, sample) => `p${(sample * 2654435761) % size}`;
const run = (score) => JSON.stringify(demoOf({ score }));
const operations = {
  'first page of 100': () => [''],
  'page of 100 around any player': (size, sample) => [`?around=${anyPlayer(size, sample + 7)}`],
  "any player's rank": (size, sample) => [`?limit=1&around=${anyPlayer(size, sample)}`],
  '200 friends': (size, sample) => [
    `?${Array.from({ length: 200 }, (_, friend) => `player=${anyPlayer(size, sample * 200 + friend)}`).join('&')}`,
  ],
  'rank of the last who ties': (size) => [`?limit=1&around=p${size - 1}`],
  'submission that joins the tie': (size, sample) => [`/runs?player=n${sample}`, run(TIED_SCORE)],
  'submission of a new best': (size, sample) => [
    `/runs?player=${anyPlayer(size, sample)}`,
    run(2 * TIED_SCORE + sample),
  ],
};

/** Processor time so far, which a busy machine changes far less than it does the time of day. */
function processorMs(processes) {
  const threads = processes.flatMap((id) =>
    readdirSync(`/proc/${id}/task`).map((task) => `/proc/${id}/task/${task}`),
  );
  return threads.reduce((sum, task) => sum + parseInt(readFileSync(`${task}/schedstat`)) / 1e6, 0);
}

async function compare(service, requestOf, processes) {
  const taken = { small: { times: [], processor: 0 }, large: { times: [], processor: 0 } };
  for (let first = 0; first < SAMPLES; first += TURN) {
    for (const [board, size] of Object.entries(sizes)) {
      taken[board].processor -= processorMs(processes);
      for (let sample = first; sample < first + TURN; sample++) {
        const [path, body] = requestOf(size, sample);
        taken[board].times.push(await time(`${service.url}/v1/boards/${board}${path}`, body));
      }
      taken[board].processor += processorMs(processes);
    }
  }
  const { times, processor } = taken.large;
  times.sort((left, right) => left - right);
  const percentiles = [0.5, 0.99].map((share) => times[Math.floor(SAMPLES * share)]);
  return [...percentiles, processor / SAMPLES, processor / taken.small.processor];
}

async function measure(name, store) {
  const api = await Client.start(store.location, ['--log-level=error', '--store-threads=1']);
  await api.rank('small', 'warm-up');
  const backends = "SELECT pid FROM pg_stat_activity WHERE application_name = 'runproof'";
  const processes = [
    api.service.child.pid,
    ...(name === 'SQLite' ? [] : store.sql(backends).split('\n')),
  ];
  for (const [operation, requestOf] of Object.entries(operations)) {
    const figures = (await compare(api.service, requestOf, processes)).map((n) => n.toFixed(2));
    console.log(`| ${name} | ${operation} | ${figures.join(' | ')} |`);
  }
  await api.service.stop();
}

async function createBoards(location) {
  const api = await Client.start(location);
  await Promise.all(Object.keys(sizes).map((name) => api.board({}, name)));
  await api.service.stop();
}

// A million round trips for each statement would take long, so PostgreSQL gets SQLite's rows.
function copyRows(from, to) {
  const columns = {
    runs: 'id, board, player, demo_hash, inputs_fingerprint, effects_fingerprint, received_at, outcome, verdict, place',
    entries: 'board, player, place',
    spans: 'board, tier, entries, first_place',
  };
  const file = join(temporaryFolder(), 'rows.csv');
  for (const [table, names] of Object.entries(columns)) {
    const selected = names.replace(/\w*place$/, "'\\x' || hex($&)");
    from.sql(`.mode csv\n.output ${file}\nSELECT ${selected} FROM ${table};`);
    to.sql(`TRUNCATE ${table};\n\\copy ${table} (${names}) FROM '${file}' CSV`);
  }
  to.sql("SELECT setval('runs_id_seq', max(id)) FROM runs; VACUUM ANALYZE; CHECKPOINT;");
}

const stores = {
  SQLite: sqlite.create(),
  PostgreSQL: (await startPostgres({ fsync: 'on' })).create(),
};
console.error(`Filling a board of ${sizes.large} entries, which takes a few minutes.`);
await Promise.all(Object.values(stores).map(({ location }) => createBoards(location)));
for (const [board, size] of Object.entries(sizes)) {
  succeed(join(root, 'build/bench/boards'), [stores.SQLite.location, board, size], { timeout: 0 });
}
copyRows(stores.SQLite, stores.PostgreSQL);
console.log('| Store | Request | Median, ms | 99th, ms | CPU, ms | CPU against 1,000 entries |');
console.log('|---|---|---:|---:|---:|---:|');
for (const [name, store] of Object.entries(stores)) {
  await measure(name, store);
}
agent.destroy();
