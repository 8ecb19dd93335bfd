// What anonymous callers with the costliest legal tapes do to a keyed run's time, on loopback.
// Quiet and loaded rounds take turns, so that both meet the same machine.
// Usage: node tests/bench/service_shares.mjs [ROUNDS]
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { Agent } from 'node:http';
import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { ADMIN_KEY, eventually, keyed, metric } from '../support/http.mjs';
import { exchange, knownDemos } from '../support/load.mjs';
import { record, runJson, startService } from '../support/runproof.mjs';

const rounds = Number(process.argv[2] ?? 5);
const RUNS_A_ROUND = 100;
const MOST_STEPS = 2_000_000;
const TARGET = 3;

const { levelHash } = runJson(['verify', record({ game: 'delve', level: 'town', steps: 1 })]).json;

/** The longest tape, in the dearest level. */
function costlyDemo(tape) {
  const checkpoints = { every: MOST_STEPS, steps: [MOST_STEPS], digests: ['00'] };
  const head = { format: 'runproof.demo', version: 1, game: 'delve', levelHash };
  return gzipSync(JSON.stringify({ ...head, tape: { seed: 7, ...tape }, checkpoints }));
}

const loads = {
  'two million idle steps': costlyDemo({ steps: MOST_STEPS, tracks: {} }),
  'two million frames, 60 MB uncompressed': costlyDemo({
    frames: Array(MOST_STEPS).fill({ sx: 0.125, sy: 0.5, lx: 0.1 }),
  }),
};

const service = await startService(['--rate-limit', '0'], {
  env: { RUNPROOF_ADMIN_KEY: ADMIN_KEY },
});
const agent = new Agent({ keepAlive: true });
const send = (method, path, body) =>
  exchange({ port: service.port, agent, method, path, headers: keyed }, body);
const [{ path: honestPath, verdict }] = knownDemos();
const honest = readFileSync(honestPath);
let players = 0;

async function timeKeyedRuns(times) {
  for (let run = 0; run < RUNS_A_ROUND; run++) {
    const start = performance.now();
    const { status, text } = await send('POST', `/v1/boards/b/runs?player=p${players++}`, honest);
    times.push(performance.now() - start);
    assert.equal(status, 201, text);
    await sleep(5);
  }
}

/** Keeps four anonymous uploads a processor in flight until the returned function is called. */
async function startLoad(body) {
  const anonymous = new Agent();
  const options = { port: service.port, agent: anonymous, method: 'POST', path: '/v1/verify' };
  let stopped = false;
  const client = async () => {
    while (!stopped) {
      const answer = await exchange(options, body).catch((error) => assert.ok(stopped, error));
      assert.ok(stopped || answer.status === 200, answer?.text);
    }
  };
  const clients = Array.from({ length: 4 * availableParallelism() }, client);
  const busy = () => metric(service, 'runproof_runners{state="busy"}');
  await eventually(async () => (await busy()) > 0);
  return async () => {
    stopped = true;
    anonymous.destroy();
    await Promise.all(clients);
    await eventually(async () => (await metric(service, 'runproof_in_flight_bytes')) === 0);
  };
}

const percentile = (times, share) =>
  times.sort((a, b) => a - b)[Math.floor(share * (times.length - 1))];

const board = { game: 'climb', levelHash: verdict.levelHash, rankBy: 'endStep', order: 'asc' };
await send('PUT', '/v1/boards/b', JSON.stringify({ ...board, allowDuplicates: true }));
await timeKeyedRuns([]);
for (const [name, body] of Object.entries(loads)) {
  const quiet = [];
  const loaded = [];
  for (let round = 0; round < rounds; round++) {
    await timeKeyedRuns(quiet);
    const stop = await startLoad(body);
    await timeKeyedRuns(loaded);
    await stop();
  }
  const both = (share) => [loaded, quiet].map((times) => percentile(times, share));
  const show = (share) =>
    both(share)
      .map((ms) => `${ms.toFixed(1)} ms`)
      .join(' against ');
  const ratio = both(0.99)[0] / both(0.99)[1];
  console.log(
    `${name} (${body.length} bytes as sent): 99th percentile ${show(0.99)}, ` +
      `${ratio.toFixed(2)} times (${ratio <= TARGET ? 'within' : 'MISSES'} ${TARGET}); median ${show(0.5)}`,
  );
}
agent.destroy();
await service.stop();
