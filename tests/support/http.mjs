// What the service's tests share: a client that sends exact bytes, and a game that can be held up.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { root, startService, temporaryFolder, writeFile } from './runproof.mjs';

export const ADMIN_KEY = 'an-admin-key-for-tests-0123456789';
export const keyed = { authorization: `Bearer ${ADMIN_KEY}` };

/** Resolves to the first truthy result of `probe`. The deadline is only there to end a hang. */
export async function eventually(probe) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(10)) {
    const result = await probe();
    if (result) {
      return result;
    }
  }
  assert.fail(`never true: ${probe}`);
}

/** Starts a service with the admin key, which the end of test `t` stops and expects to exit well. */
export async function serve(t, args = [], env = {}) {
  const service = await startService(args, { env: { RUNPROOF_ADMIN_KEY: ADMIN_KEY, ...env } });
  t.after(async () => {
    service.release?.();
    const { status } = await service.stop();
    const complaints = service.log.filter((line) => line.unparsed !== undefined);
    assert.deepEqual({ status, complaints }, { status: 0, complaints: [] });
  });
  return service;
}

/** As serve, with the game "held". Adds `games`, `hold()`, `release()` and `started()`. */
export async function serveHeld(t, args = [], env = {}) {
  const games = temporaryFolder();
  const file = (name) => join(games, 'held', name);
  const runners = { 1: [process.execPath, join(root, 'tests/server/api/held_runner.mjs')] };
  writeFile(file('game.json'), { name: 'held', latest: '1', runners, replayTimeoutMs: 120_000 });
  writeFile(file('levels/0a.json'), {});
  const service = await serve(t, ['--games', games, ...args], env);
  await eventually(async () => (await call(service, '/readyz')).status === 200);
  return Object.assign(service, {
    games,
    hold: () => writeFile(file('hold'), ''),
    release: () => rmSync(file('hold'), { force: true }),
    started: () =>
      existsSync(file('started'))
        ? readFileSync(file('started'), 'utf8').trim().split('\n').map(Number)
        : [],
  });
}

/** A demo of the game "held", as text. It verifies unless `changes` say otherwise. */
export function heldDemo(seed = 1, changes = {}) {
  return JSON.stringify({
    format: 'runproof.demo',
    version: 1,
    game: 'held',
    level: 'first',
    levelHash: '0a',
    tape: { seed, steps: 1 },
    checkpoints: { every: 25, steps: [1], digests: ['aa'] },
    ...changes,
  });
}

/** Resolves to {status, headers, text, json}. */
export async function call(service, path, options) {
  const response = await fetch(service.url + path, options);
  const text = await response.text();
  const headers = Object.fromEntries(response.headers);
  const isJson = /json/.test(headers['content-type']) && text !== '';
  return { status: response.status, headers, text, json: isJson ? JSON.parse(text) : undefined };
}

export function verify(service, body, headers = {}) {
  return call(service, '/v1/verify', { method: 'POST', body, headers });
}

/** The value of one series of /metrics, named with its labels exactly as it is printed. */
export async function metric(service, series) {
  const lines = (await call(service, '/metrics')).text.split('\n');
  return Number(lines.find((line) => line.startsWith(`${series} `))?.slice(series.length) ?? 0);
}

export function post(body, headers = '') {
  return `POST /v1/verify HTTP/1.1\r\nHost: a\r\n${headers}Content-Length: ${body.length}\r\n\r\n${body}`;
}

/** Opens a socket: {socket, received(), statuses(), closed}. `closed` resolves when the input ends. */
export async function open(service, firstBytes = '', options = {}) {
  const socket = connect({ host: '127.0.0.1', port: service.port, noDelay: true, ...options });
  let received = '';
  socket.on('data', (data) => (received += data.toString('latin1')));
  socket.on('error', () => {}); // what was received tells the story
  const closed = new Promise((done) => socket.on('end', done).on('close', done));
  await once(socket, 'connect');
  socket.write(firstBytes, 'latin1');
  return {
    socket,
    closed,
    received: () => received,
    statuses: () => [...received.matchAll(/^HTTP\/1\.1 (\d+)/gm)].map((match) => Number(match[1])),
  };
}
