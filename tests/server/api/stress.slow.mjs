// Whatever is done to the service, each request gets its own right answer or a 503.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, eventually, keyed, metric, open, post, serve } from '../../support/http.mjs';
import { childrenOf, flood, knownDemos } from '../../support/load.mjs';

const demos = knownDemos();
const SMALL = ['--jobs', '2', '--queue', '4', '--rate-limit', '0'];

test('ten times more clients than there are places get a verdict or a 503', async (t) => {
  const service = await serve(t, SMALL);
  const counts = await flood(service, demos, { clients: 100, until: (done) => done >= 2000 });
  assert.ok(counts.right > 0 && counts.busy > 0, JSON.stringify(counts));
  assert.equal((await call(service, '/readyz')).status, 200);
});

test('a thousand silent and slow connections keep nobody out', async (t) => {
  const service = await serve(t, [...SMALL, '--read-timeout', '100']);
  const starts = ['', 'POST /v1/ver', post('x'.repeat(9999)).slice(0, 999)];
  const idlers = [];
  for (let index = 0; index < 1000; index++) {
    idlers.push(await open(service, starts[index % starts.length]));
  }
  await eventually(async () => (await metric(service, 'runproof_connections')) > 1000);
  const counts = await flood(service, demos, { clients: 4, until: (done) => done >= 100 });
  assert.equal(counts.busy, 0);
  idlers.forEach(({ socket }) => socket.destroy());
  await eventually(async () => (await metric(service, 'runproof_in_flight_bytes')) === 0);
});

test('killed runners and reloads never give a wrong verdict', async (t) => {
  const service = await serve(t, SMALL);
  let kills = 0;
  const killer = setInterval(() => {
    const runners = childrenOf(service.child.pid);
    try {
      process.kill(runners[kills % runners.length], 'SIGKILL');
      if (++kills % 10 === 0) {
        service.child.kill('SIGHUP');
      }
    } catch {
      // There is none just now.
    }
  }, 40);
  const until = (done) => kills >= 30 && done >= 300;
  await flood(service, demos, { clients: 4, until }).finally(() => clearInterval(killer));

  assert.ok((await metric(service, 'runproof_runner_restarts_total')) > 0);
  await eventually(async () => (await call(service, '/readyz')).status === 200);
  await eventually(async () => {
    const counts = await flood(service, demos, { clients: 2, until: (done) => done >= 20 });
    return counts.busy === 0;
  });
});

test('runs are stored and ranked while everything else goes on', async (t) => {
  const service = await serve(t, ['--rate-limit', '0']);
  const [{ body, verdict }] = demos;
  const board = { game: 'climb', levelHash: verdict.levelHash, rankBy: 'endStep', order: 'asc' };
  const send = (method, path, content) =>
    call(service, `/v1/boards/stress${path}`, { method, body: content, headers: keyed });
  await send('PUT', '', JSON.stringify({ ...board, tickets: 'optional', allowDuplicates: true }));

  const players = Array.from({ length: 40 }, (_, index) => `player-${index}`);
  await Promise.all([
    flood(service, demos, { clients: 4, until: (done) => done >= 100 }),
    ...players.map((player) => send('POST', `/runs?player=${player}`, body)),
  ]);
  await eventually(async () => (await send('GET', '?limit=100')).json.entries.length === 40);
});
