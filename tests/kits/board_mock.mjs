// A stand-in for the service on loopback, which answers from a script, and the scripts that every
// kit's board client must get through.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { temporaryFolder } from '../support/runproof.mjs';
import { vectors } from './vectors.mjs';

/**
 * Answers each request with the next of `script`: [status, body, headers], or "drop" to close the
 * connection. Resolves to {url, requests}, each of which is {line, bearer, body}.
 */
export async function scriptedService(t, script) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = String(await buffer(request));
    const bearer = request.headers.authorization?.replace('Bearer ', '');
    const next = script[requests.length] ?? [400, { code: 'unscripted' }];
    requests.push({ line: `${request.method} ${request.url}`, bearer, body });
    if (next === 'drop') {
      request.socket.destroy();
      return;
    }
    const [status, answer, headers] = next;
    response.writeHead(status, { connection: 'close', ...headers });
    response.end(typeof answer === 'object' ? JSON.stringify(answer) : answer);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

const SUBMIT = 'POST /v1/boards/b/runs';
const POLL = 'GET /v1/runs/r';
const SNAPSHOT = 'PUT /v1/runs/r/snapshot?step=2';
const busy = [503, { code: 'busy' }];
const pending = [202, { id: 'r', verdict: 'pending' }];
const verified = { id: 'r', verdict: 'verified' };
const diverged = { id: 'r', verdict: 'diverged', divergence: { step: 2 } };
const explained = { ...diverged, divergence: { step: 2, fields: [] } };
const refusal = { id: 'r', verdict: 'rejected', reason: { code: 'duplicate', message: 'a copy' } };

/**
 * Each has `exchanges` of a request's line and its answer, members of the final `answer`, and
 * perhaps the least and most seconds of its `waits`.
 */
export const DELIVERIES = {
  'outlasts an outage, a proxy and a log-in page': {
    exchanges: [
      'drop',
      busy,
      [429, { code: 'rate_limited' }, { 'retry-after': '3600' }],
      [404, '<h1>No such host</h1>'],
      [200, '<h1>Welcome to the hotel</h1>'],
      [408, { code: 'timeout' }],
      [201, verified],
    ].map((answer) => [SUBMIT, answer]),
    waits: [
      [0.5, 1],
      [1, 2],
      [10, 10],
      [4, 8],
      [5, 10],
      [5, 10],
    ],
    answer: verified,
  },
  'polls a pending run': {
    exchanges: [
      [SUBMIT, pending],
      [POLL, busy],
      [POLL, [200, pending[1]]],
      [POLL, [200, verified]],
    ],
    answer: verified,
  },
  'sends a run again that ended in error or cannot be read': {
    exchanges: [
      [SUBMIT, pending],
      [POLL, [200, { id: 'r', verdict: 'error' }]],
      [SUBMIT, pending],
      [POLL, [401, { code: 'unauthorized' }]],
      [SUBMIT, [200, refusal]],
    ],
    answer: { code: 'duplicate', detail: 'a copy' },
  },
  'takes a refusal as final': {
    exchanges: [[SUBMIT, [403, { code: 'bad_ticket' }]]],
    answer: { code: 'bad_ticket', status: 403 },
  },
  'sends the snapshot of a diverged run': {
    exchanges: [
      [SUBMIT, [201, diverged]],
      [SNAPSHOT, busy],
      [SNAPSHOT, [200, explained]],
    ],
    answer: explained,
  },
  'keeps the verdict if the snapshot is refused': {
    exchanges: [
      [SUBMIT, [201, diverged]],
      [SNAPSHOT, [410, { code: 'expired' }]],
    ],
    answer: diverged,
  },
};

/**
 * Plays one of DELIVERIES. `submit(url, folder)` sends the second run of the vectors to the board
 * "b" with the ticket "t", and resolves to {answer, waits}.
 */
export async function assertDelivered(t, { exchanges, answer, waits = [] }, submit) {
  const { url, requests } = await scriptedService(
    t,
    exchanges.map(([, reply]) => reply),
  );
  const folder = temporaryFolder();
  const found = await submit(url, folder);
  assert.deepEqual(found.answer, { ...found.answer, ...answer });
  assert.deepEqual(
    requests.map(({ line }) => line),
    exchanges.map(([line]) => line),
  );
  const { demo, states } = vectors.runs[1];
  for (const { line, bearer, body } of requests) {
    const expected = { POST: demo, PUT: states[2], GET: '' }[line.split(' ')[0]];
    assert.deepEqual([bearer, body && JSON.parse(body)], ['t', expected]);
  }
  waits.forEach(([least, most], i) =>
    assert.ok(found.waits[i] >= least && found.waits[i] <= most, String(found.waits)),
  );
  assert.deepEqual(readdirSync(folder), []);
}

/** Signing in, a series' ticket and run, friends, a ghost, renaming and erasure: [line, bearer, answer]. */
export const ACCOUNT_EXCHANGES = [
  ['POST /v1/accounts', undefined, [201, { player: 'p1', name: 'Åda', secret: 's' }]],
  ['POST /v1/series/main/tickets', 's', [201, { ticket: 't', seed: 7, boards: ['main:a:all'] }]],
  ['POST /v1/series/main/runs', 't', [201, verified]],
  [
    'GET /v1/boards/b?limit=5&player=a%26b&player=%C3%A9',
    undefined,
    [200, { entries: [{ run: 'r' }] }],
  ],
  ['GET /v1/runs/r/demo', undefined, [200, 'bytes']],
  ['GET /v1/players/p1/entries', undefined, [200, { entries: [] }]],
  ['PATCH /v1/me', 's', [200, { player: 'p1', name: 'Bo' }]],
  ['DELETE /v1/me', 's', [204]],
];
