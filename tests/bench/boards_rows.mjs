// What ranking a run costs, on both databases, beside release 1.0.0. Each turn has a new store, and
// sends different bot runs of `tower` with a backend key, each under another player's name.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { relayTo, sqlite, startPostgres } from '../server/boards/databases.mjs';
import { binary, startService, succeed } from '../support/runproof.mjs';
import { alternate, baseline, figure, folder, median, milliseconds } from './harness.mjs';
import { cpuOf } from './serving.mjs';

const ADMIN_KEY = 'the-admin-key-of-the-benchmark';
const CLIENTS = 16;
const WARM_UP = 32;
const RUNS = 160;
const SHORT = 120;
const recorded = {};

/** Whole bot runs, or with `steps` their beginnings, which cost next to nothing to replay. */
function botRuns(steps) {
  recorded[steps] ??= Array.from({ length: WARM_UP + RUNS }, (_, seed) => {
    const path = join(folder, `ranked-${steps}-${seed}.demo.zst`);
    const flags = ['--seed', seed, '-o', path, ...(steps ? ['--steps', steps] : [])];
    succeed(baseline, ['record', '--game', 'climb', '--level', 'tower', ...flags]);
    return readFileSync(path);
  });
  return recorded[steps];
}

/** Starts replicas on a store with some boards, and calls `use` with {services, rank, verify}. */
async function withBoards({ program, location, direct = location, replicas = 1, boards = 1 }, use) {
  const flags = ['--store', location, '--rate-limit', 0, '--log-level', 'error'];
  const services = [];
  const agent = new Agent({ keepAlive: true });
  const send = async (index, method, path, key, body) => {
    const options = { method, agent, headers: key ? { authorization: `Bearer ${key}` } : {} };
    const response = await new Promise((answered, failed) =>
      request(services[index % replicas].url + path, options, answered)
        .on('error', failed)
        .end(body),
    );
    const text = Buffer.concat(await response.toArray()).toString();
    assert.ok(response.statusCode <= 201, text);
    return JSON.parse(text);
  };
  try {
    while (services.length < replicas) {
      services.push(await startService(flags, { program, env: { RUNPROOF_ADMIN_KEY: ADMIN_KEY } }));
    }
    const { key } = JSON.parse(succeed(program, ['keys', 'create', '--json', '--store', direct]));
    const levelHash = succeed(program, ['level', 'hash', '--game', 'climb', 'tower']).trim();
    const settings = {
      game: 'climb',
      levelHash,
      rankBy: 'score',
      order: 'desc',
      endStates: ['playing', 'dead', 'complete'],
      allowDuplicates: true, // bots often play alike, and a refused run would cost less
    };
    for (let board = 0; board < boards; board++) {
      await send(0, 'PUT', `/v1/boards/b${board}`, ADMIN_KEY, JSON.stringify(settings));
    }
    const rank = async (demo, index) => {
      const path = `/v1/boards/b${(index >> 1) % boards}/runs?player=p${index}`;
      assert.ok((await send(index, 'POST', path, key, demo)).rank > 0);
    };
    const verify = (demo, index) => send(index, 'POST', '/v1/verify', null, demo);
    return await use({ services, rank, verify });
  } finally {
    agent.destroy();
    await Promise.all(services.map((service) => service.stop()));
  }
}

/** Sends the demos from so many clients. Resolves to what `gauge` gains for each, after a warm-up. */
async function gainFrom(demos, clients, post, gauge) {
  const sendAll = (from, to) => {
    let next = from;
    const client = async () => {
      for (let index = next++; index < to; index = next++) {
        await post(demos[index], index);
      }
    };
    return Promise.all(Array.from({ length: clients }, client));
  };
  await sendAll(0, WARM_UP);
  const before = gauge();
  await sendAll(WARM_UP, demos.length);
  return (gauge() - before) / (demos.length - WARM_UP);
}

const cpuDetail = ({ a, b }) => `${milliseconds(a)} of CPU against ${milliseconds(b)}`;

/** The CPU seconds of a submission, in the service and in its backends together. */
function costOnPostgres(postgres, program) {
  const store = postgres.create();
  const backends =
    "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'runproof'";
  return withBoards({ program, location: store.location }, ({ services, rank }) => {
    const gauge = () =>
      [services[0].child.pid, ...store.sql(backends).split('\n')].reduce(
        (sum, pid) => sum + cpuOf(pid),
        0,
      );
    return gainFrom(botRuns(SHORT), 1, rank, gauge);
  });
}

/** Calls `use` with the location of a new store behind a relay, and the relay. */
async function throughRelay(postgres, delayMs, use) {
  const direct = postgres.create().location;
  const relay = await relayTo(direct, delayMs);
  try {
    return await use({ location: relay.location, direct }, relay);
  } finally {
    relay.close();
  }
}

export const boardsRows = {
  async *ranked(rounds) {
    const cost = (program, action) => () =>
      withBoards({ program, location: sqlite.create().location }, (boards) =>
        gainFrom(botRuns(), CLIENTS, boards[action], () => cpuOf(boards.services[0].child.pid)),
      );
    const turns = await alternate(rounds, cost(binary, 'rank'), cost(baseline, 'verify'));
    yield {
      work: "a ranked `tower` run on SQLite from 16 clients, against 1.0.0's `/v1/verify`",
      unit: 'times the CPU',
      values: turns.values,
      atMost: 1,
      detail: cpuDetail(turns),
    };
  },

  async *postgres(rounds) {
    const postgres = await startPostgres({ fsync: 'on' });
    const turns = await alternate(
      rounds,
      () => costOnPostgres(postgres, binary),
      () => costOnPostgres(postgres, baseline),
    );
    yield {
      work: 'a short submission on PostgreSQL, service and database together, against 1.0.0',
      unit: 'times the CPU',
      values: turns.values,
      atMost: 1 / 3,
      detail: cpuDetail(turns),
    };

    // The median leaves out the upkeep that a service does each second.
    const trips = (program) =>
      throughRelay(postgres, 0, (store, relay) =>
        withBoards({ program, ...store }, async ({ rank }) => {
          const counts = [];
          for (const [index, demo] of botRuns(SHORT).slice(0, WARM_UP).entries()) {
            const before = relay.sent.length;
            await rank(demo, index);
            counts.push(relay.sent.length - before);
          }
          return median(counts);
        }),
      );
    yield {
      work: 'round trips to PostgreSQL for a submission, with the check of its key',
      unit: 'round trips',
      values: [await trips(binary)],
      atMost: 4,
      detail: `1.0.0 takes ${figure(await trips(baseline))}`,
    };

    const crowd = Array(3).fill(botRuns(SHORT)).flat(); // enough that the one board's spans are cut
    const rate = (boards) => () =>
      throughRelay(postgres, 2, (store) =>
        withBoards(
          { program: binary, ...store, replicas: 2, boards },
          async ({ rank }) =>
            1000 / (await gainFrom(crowd, CLIENTS, rank, () => performance.now())),
        ),
      );
    const rates = await alternate(rounds, rate(1), rate(16));
    yield {
      work: 'runs a second on one board against sixteen, with two replicas and 2 ms to PostgreSQL',
      unit: 'times the rate',
      values: rates.values,
      atLeast: 0.8,
      detail: `${figure(rates.a)} against ${figure(rates.b)} a second`,
    };
    postgres.stop();
  },
};
