// The service as an HTTP server: framing, limits and slow clients.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  call,
  eventually,
  heldDemo,
  keyed,
  metric,
  open,
  post,
  serve,
  serveHeld,
  verify,
} from '../../support/http.mjs';

const HEALTH = 'GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n';
const CHUNKED = 'POST /v1/verify HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n';
const chunk = (text) => `${text.length.toString(16)}\r\n${text}\r\n`;

test('framing', async (t) => {
  const service = await serveHeld(t, ['--max-size', '4096', '--rate-limit', '0']);

  await t.test('pipelined requests are answered in order, even after a half close', async () => {
    const key = `Authorization: ${keyed.authorization}\r\n`;
    const round = post(heldDemo()) + HEALTH + post('{', key) + post('x'.repeat(5000));
    const client = await open(service);
    client.socket.end(round.repeat(30));
    await client.closed;
    assert.deepEqual(client.statuses(), Array(30).fill([200, 200, 400, 413]).flat());
  });

  await t.test('a blank line after a body is no request', async () => {
    const client = await open(service);
    client.socket.end(`${post(heldDemo())}\r\n`.repeat(2));
    await client.closed;
    assert.deepEqual(client.statuses(), [200, 200]);
  });

  await t.test('a body may come in chunks of one byte', async () => {
    const client = await open(service);
    client.socket.end(CHUNKED + [...heldDemo(), ''].map(chunk).join(''));
    await client.closed;
    assert.match(client.received(), /"verdict":"verified"/);
  });

  await t.test('a client that asks first is told to go on, or why not', async () => {
    const [head, body] = post(heldDemo(), 'Expect: 100-continue\r\n').split(/(?<=\r\n\r\n)/);
    const client = await open(service, head);
    await eventually(() => client.statuses().length === 1);
    client.socket.write(body + head.replace(/Length: \d+/, 'Length: 4097'));
    await client.closed;
    assert.deepEqual(client.statuses(), [100, 200, 413]);
  });

  await t.test('a body may fill its limit and no more, however it is sent', async () => {
    for (const [size, status] of [
      [4096, 200],
      [4097, 413],
    ]) {
      const body = heldDemo().padEnd(size);
      assert.equal((await verify(service, body)).status, status);
      const client = await open(service);
      client.socket.end(CHUNKED + chunk(body) + chunk(''));
      await client.closed;
      assert.deepEqual(client.statuses(), [status]);
    }
  });

  await t.test('a client that sends all of a huge body before it reads gets its 413', async () => {
    const body = 'x'.repeat(24 << 20);
    for (const request of [post(body), CHUNKED + chunk(body)]) {
      const client = await open(service, '', { allowHalfOpen: true });
      client.socket.pause();
      assert.ifError(await new Promise((done) => client.socket.write(request, done)));
      client.socket.resume().end();
      await client.closed;
      assert.match(client.received(), /^HTTP\/1.1 413 .*"code":"too_large"/s);
    }
  });

  await t.test('a broken request gets one problem, and nothing after it is read', async () => {
    for (const [request, status] of [
      ['\x16\x03\x01 a TLS hello\r\n\r\n', 400],
      [`POST /v1/verify HTTP/1.1\r\nA: b\r\n Content-Length: ${HEALTH.length}\r\n\r\n`, 400],
      [`GET /healthz HTTP/1.1\r\nA: ${'a'.repeat(17000)}\r\n\r\n`, 431],
      [`${CHUNKED}zz\r\n`, 400],
    ]) {
      const client = await open(service, request + HEALTH);
      await client.closed;
      assert.deepEqual(client.statuses(), [status]);
      assert.match(client.received(), /application\/problem\+json/);
    }
  });

  await t.test('HEAD has no body, and HTTP/1.0 is closed after one answer', async () => {
    const client = await open(service, 'HEAD /healthz HTTP/1.0\r\n\r\n');
    await client.closed;
    assert.match(client.received(), /^HTTP\/1.1 200 .*Content-Length: 16\r\n.*\r\n\r\n$/s);
  });

  await t.test('an unknown path, method or escape is named', async () => {
    assert.equal((await call(service, '/v1/nothing')).json.code, 'not_found');
    assert.equal((await call(service, '/v1/games?a=%zz')).json.code, 'malformed');
    const { status, headers } = await call(service, '/v1/verify');
    assert.deepEqual([status, headers.allow], [405, 'POST']);
  });

  await t.test('clients that vanish at any point leave nothing behind', async () => {
    const request = post(heldDemo(), `Authorization: ${keyed.authorization}\r\n`);
    for (const size of [5, request.indexOf('{'), request.length - 1, request.length]) {
      const client = await open(service, request.slice(0, size));
      client.socket.resetAndDestroy();
    }
    await eventually(async () => (await metric(service, 'runproof_in_flight_bytes')) === 0);
    assert.equal((await verify(service, heldDemo())).status, 200);
  });
});

test('silent, idle and dripping clients are dropped', async (t) => {
  const service = await serve(t, ['--read-timeout', '1', '--idle-timeout', '1']);
  const starts = ['', HEALTH, 'GET /healthz HTTP/1.1\r\nA: ', post('x'.repeat(9999)).slice(0, 99)];
  const clients = await Promise.all(starts.map((start) => open(service, start)));
  const drip = setInterval(() => clients.slice(2).forEach(({ socket }) => socket.write('x')), 50);
  await Promise.all(clients.map(({ closed }) => closed));
  clearInterval(drip);
  assert.deepEqual(
    clients.map((client) => client.statuses()),
    [[], [200], [408], [408]],
  );
});

test('at the limit on connections newcomers get 503, until a silent one gives way', async (t) => {
  const service = await serve(t, ['--max-connections', '1', '--read-timeout', '100']);
  const games = 'GET /v1/games HTTP/1.0\r\n\r\n';
  const talker = await open(service, HEALTH.repeat(2));
  const talk = setInterval(() => talker.socket.write(HEALTH), 20);
  const [refused, probe] = [await open(service, games), await open(service, HEALTH)];
  await Promise.all([refused.closed, probe.closed]);
  clearInterval(talk);
  assert.deepEqual([refused.statuses(), probe.statuses()], [[503], [200]]);

  await sleep(1500);
  const newcomer = await open(service, games);
  await Promise.all([talker.closed, newcomer.closed]);
  assert.deepEqual(newcomer.statuses(), [200]);
});

test('the API description is served with an ETag', async (t) => {
  const service = await serve(t);
  const { text, headers } = await call(service, '/openapi.yaml');
  assert.match(text, /^openapi: /m);
  const again = await call(service, '/openapi.yaml', {
    headers: { 'if-none-match': headers.etag },
  });
  assert.deepEqual([again.status, again.text], [304, '']);
});
