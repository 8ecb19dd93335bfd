// Each allocation fails in turn, in the real binary, its runner and their libraries. Leaks are for
// tests/server/verify/verifier_test.c and runner_memory_test.c, which run under ASan.
import assert from 'node:assert/strict';
import { openSync, readSync, writeSync } from 'node:fs';
import { Agent } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, metric, serve } from '../../support/http.mjs';
import { binary, root, run, temporaryFolder, writeFile } from '../../support/runproof.mjs';
import { exchange } from '../../support/load.mjs';
import { games, yardDemo } from '../../support/short_run.mjs';

const counterPath = writeFile(join(temporaryFolder(), 'counter'), Buffer.alloc(8));
const counter = openSync(counterPath, 'r+');
const env = {
  LD_PRELOAD: join(root, 'build/tests/failing_malloc.so'),
  FAILING_MALLOC: counterPath,
};
writeFile(join(games, 'climb/game.json'), { env, runners: { 1: [binary, 'runner', 'climb'] } });

/** Sets the counter, and returns what it was. */
function countDownFrom(count) {
  const before = new BigInt64Array(1);
  readSync(counter, before, 0, 8, 0);
  writeSync(counter, BigInt64Array.of(BigInt(count)), 0, 8, 0);
  return before[0];
}

/**
 * Calls `attempt` once for each allocation that it makes, each time after `prepare`. It resolves to
 * "error", or else to an answer, which must be the one it gives when nothing fails.
 */
async function failEach(t, name, attempt, prepare = () => {}) {
  await prepare();
  const right = await attempt();
  const wrong = [];
  let answer;
  let errors = 0;
  let failing = 0;
  do {
    await prepare();
    countDownFrom(++failing);
    answer = await attempt();
    errors += answer === 'error';
    if (answer !== 'error' && answer !== right) {
      wrong.push(`allocation ${failing}: ${answer}`);
    }
  } while (countDownFrom(0) <= 0);
  t.diagnostic(`${name}: ${failing - 1} allocations, ${errors} gave an error`);
  assert.deepEqual(wrong, []);
  assert.equal(answer, right);
  assert.ok(errors > 0 && right.includes(name === 'rejected' ? 'claim_mismatch' : name), right);
}

const boastful = JSON.parse(yardDemo('json', { readable: true }));
boastful.claim.score++;
const demos = {
  verified: yardDemo('zst'),
  diverged: yardDemo('gz', { poke: '30:random.state=5' }),
  rejected: JSON.stringify(boastful),
};

test('the command gives the right verdict, or exits with 2 and says why', async (t) => {
  const path = writeFile(join(temporaryFolder(), 'run.demo.zst'), demos.verified);
  await failEach(t, 'verified', () => {
    const { status, signal, stdout, stderr } = run(
      ['verify', '--json', '-j1', '--games', games, join(path, '..')],
      { env },
    );
    if (status === 2 && (stdout === '' ? stderr !== '' : JSON.parse(stdout).verdict === 'error')) {
      return 'error';
    }
    const lostOnlySummary = status === 2 && /Cannot allocate memory/.test(stderr);
    return `${lostOnlySummary ? 0 : (status ?? signal)} ${stdout}`;
  });
});

test('the service gives the right verdict or none, and carries on', async (t) => {
  const service = await serve(t, ['--games', games, '--jobs', 1, '--rate-limit', 0], env);
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  const ask = (method, path, body) => exchange({ port: service.port, agent, method, path }, body);
  for (const [name, body] of Object.entries(demos)) {
    const attempt = () =>
      ask('POST', '/v1/verify', body).then(
        ({ status, text }) =>
          status >= 500 ? 'error' : `${status} ${text.replace(/"requestId":"\w*"/, '')}`,
        ({ code }) => (/ECONNRESET|EPIPE/.test(code) ? 'error' : code),
      );
    // Each attempt finds a warm runner and an open connection: with no memory even to accept one,
    // the service exits for its supervisor to restart it.
    await failEach(t, name, attempt, () => eventually(async () => (await attempt()) !== 'error'));
  }
  agent.destroy();
  await eventually(async () => (await metric(service, 'runproof_in_flight_bytes')) === 0);
});
