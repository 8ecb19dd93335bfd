// Who gets in, and in what order: rate limits, keys, queues, memory and CORS.
import assert from 'node:assert/strict';
import { test } from 'node:test';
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

const madeUp = { authorization: 'Bearer made-up' };
const TIGHT = ['--rate-limit', '1', '--rate-burst', '2'];

/** How many of 40 requests get through. Two do at once, and one more each second. */
async function admitted(service, headersOf) {
  const calls = Array.from({ length: 40 }, (_, index) => verify(service, '{', headersOf(index)));
  const answers = await Promise.all(calls);
  const limited = answers.filter(({ status }) => status === 429);
  for (const { json, headers } of limited) {
    assert.deepEqual([json.code, headers['retry-after']], ['rate_limited', '1']);
  }
  return answers.length - limited.length;
}

test('by default an address may send a burst of 100', async (t) => {
  const service = await serve(t);
  const client = await open(service);
  client.socket.end('GET /v1/games HTTP/1.1\r\nHost: a\r\n\r\n'.repeat(1000));
  await client.closed;
  assert.ok(client.statuses().indexOf(429) >= 100);
});

test('only a real key lifts the rate limit, and probes are outside it', async (t) => {
  const service = await serve(t, TIGHT);
  assert.ok((await admitted(service, (n) => ({ authorization: `Bearer made-up-${n}` }))) < 20);
  assert.ok((await admitted(service, (n) => ({ 'x-forwarded-for': `192.0.2.${n}` }))) < 20);
  assert.equal(await admitted(service, () => keyed), 40);
  assert.equal((await call(service, '/healthz')).status, 200);
});

test('behind a proxy the limit follows the entry that the proxy added', async (t) => {
  const service = await serve(t, [...TIGHT, '--trust-header', 'X-Forwarded-For']);
  const from = (address) => (n) => ({ 'x-forwarded-for': address(n) });
  const distinct = from((n) => `192.0.2.${n}`);
  const forged = from((n) => `192.0.2.${n}, 198.51.100.1`);
  const oneNetwork = from((n) => `2001:db8::${n}`);
  assert.equal(await admitted(service, distinct), 40);
  assert.ok((await admitted(service, forged)) < 20);
  assert.ok((await admitted(service, oneNetwork)) < 20);
});

test('--require-key closes /v1/verify', async (t) => {
  const service = await serveHeld(t, ['--require-key']);
  for (const [headers, challenge] of [
    [{}, 'Bearer'],
    [madeUp, 'Bearer error="invalid_token"'],
  ]) {
    const answer = await verify(service, heldDemo(), headers);
    assert.deepEqual([answer.status, answer.headers['www-authenticate']], [401, challenge]);
  }
  assert.equal((await verify(service, heldDemo(), keyed)).status, 200);
});

test('a full queue answers 503, keyed work does not wait, and the store carries on', async (t) => {
  const service = await serveHeld(t, ['--jobs', '1', '--queue', '2']);
  const depth = () => metric(service, 'runproof_queue_depth{lane="replay"}');
  service.hold();
  const answers = [verify(service, heldDemo(0))];
  await eventually(() => service.started().length === 1);
  for (const headers of [{}, madeUp]) {
    answers.push(verify(service, heldDemo(answers.length), headers));
    await eventually(async () => (await depth()) === answers.length - 1);
  }

  const { status, json, headers } = await verify(service, heldDemo(9));
  assert.deepEqual([status, json.code, headers['retry-after']], [503, 'busy', '1']);
  for (const path of ['/healthz', '/readyz', '/v1/games', '/v1/boards']) {
    assert.equal((await call(service, path)).status, 200, path);
  }
  answers.push(verify(service, heldDemo(3), keyed));
  await eventually(() => service.started().length === 2);
  service.release();
  for (const answer of await Promise.all(answers)) {
    assert.equal(answer.json.verdict, 'verified');
  }
  assert.deepEqual(service.started(), [0, 3, 1, 2]);
});

test('uploads without a key cannot take the memory that keyed ones need', async (t) => {
  const limits = ['--max-size', '1MiB', '--max-uncompressed', '1MiB', '--max-memory', '4MiB'];
  const service = await serveHeld(t, [...limits, '--read-timeout', '100']);
  const large = heldDemo().padEnd(900_000);
  const hog = await open(service, post(large).slice(0, -1));
  await eventually(async () => (await metric(service, 'runproof_in_flight_bytes')) === 899_999);
  assert.equal((await verify(service, large)).status, 503);
  assert.equal((await verify(service, large, keyed)).status, 200);
  hog.socket.end(' ');
  await hog.closed;
  assert.deepEqual(hog.statuses(), [200]);
  assert.equal(await metric(service, 'runproof_in_flight_bytes'), 0);
});

test('CORS opens public routes and submission to the listed origins only', async (t) => {
  const origin = 'https://game.example';
  const closed = await serve(t);
  const opened = await serve(t, ['--cors', `https://other.example, ${origin}`]);
  const allowed = ({ headers }) => headers['access-control-allow-origin'];
  const ask = (service, method, path, from = origin) =>
    call(service, path, {
      method: 'OPTIONS',
      headers: { origin: from, 'access-control-request-method': method },
    });

  const preflight = await ask(opened, 'POST', '/v1/boards/daily/runs');
  assert.deepEqual([preflight.status, allowed(preflight)], [204, origin]);
  assert.match(preflight.headers['access-control-allow-headers'], /Authorization/);
  assert.equal(allowed(await verify(opened, '{', { origin })), origin);

  assert.equal(allowed(await ask(opened, 'PUT', '/v1/boards/daily')), undefined);
  assert.equal(allowed(await ask(opened, 'POST', '/v1/verify', `${origin}.test`)), undefined);
  assert.equal(allowed(await call(opened, '/metrics', { headers: { origin } })), undefined);
  assert.equal(allowed(await ask(closed, 'POST', '/v1/verify')), undefined);
  assert.equal(allowed(await verify(closed, '{', { origin })), undefined);
});

test('a query parameter that had no effect is named in the answer', async (t) => {
  const service = await serveHeld(t);
  const warnings = async (path) => (await call(service, path)).json.warnings;
  assert.equal(await warnings('/v1/boards?limit=1&'), undefined);
  assert.deepEqual(await warnings('/v1/boards?limt=1&page=2&page=3&limit=1&limit=2'), [
    'the query parameter "limt" is unknown, and was ignored; did you mean "limit"?',
    'the query parameter "page" is unknown, and was ignored; this route takes: limit cursor',
    'the query parameter "limit" is given again, and only its first value was used',
  ]);
  assert.match((await warnings('/v1/boards/none?%22%ff'))[0], /""\ufffd" is unknown/);
  const many = Array.from({ length: 50 }, (_, index) => `p${index}`).join('&');
  assert.equal((await warnings(`/v1/games?${many}`)).length, 8);

  const { json } = await call(service, '/v1/verify?gam=x', { method: 'POST', body: heldDemo() });
  assert.equal(json.verdict, 'verified');
  assert.match(json.warnings.at(-1), /did you mean "game"/);
});
