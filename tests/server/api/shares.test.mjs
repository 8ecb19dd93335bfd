// Nobody starves the rest: not a slow game, a greedy caller, or one who has left.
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
  serveHeld,
  verify,
} from '../../support/http.mjs';
import { exchange, knownDemos } from '../../support/load.mjs';

const WAITING = 'runproof_queue_depth{lane="replay"}';
const PROXIED = ['--trust-header', 'X-Forwarded-For'];
const from = (number) => ({ 'x-forwarded-for': `192.0.2.${number}` });
const statuses = async (answers) => (await Promise.all(answers)).map(({ status }) => status);

test("one game's slow runner and full queue hold up no other game", async (t) => {
  const service = await serveHeld(t, ['--jobs', '1', '--queue', '2']);
  const [other] = knownDemos({ steps: 30, poke: undefined });
  for (const headers of [keyed, {}]) {
    const before = service.started().length;
    service.hold();
    const held = [verify(service, heldDemo(), headers)];
    await eventually(() => service.started().length === before + 1);
    const more = Array.from({ length: 2 }, () => verify(service, heldDemo(), headers));
    await eventually(async () => (await metric(service, WAITING)) === 2);
    await eventually(async () => (await verify(service, other.body, headers)).status === 200);
    assert.equal((await verify(service, heldDemo(), headers)).status, 503);
    assert.equal(service.started().length, before + 1);
    service.release();
    assert.deepEqual(await statuses([...held, ...more]), [200, 200, 200]);
  }
});

test('an address that fills the queue does not keep out another', async (t) => {
  const service = await serveHeld(t, ['--jobs', '1', '--queue', '1', ...PROXIED]);
  service.hold();
  const answers = [verify(service, heldDemo(1), from(1))];
  await eventually(() => service.started().length === 1);
  answers.push(verify(service, heldDemo(2), from(1)));
  await eventually(async () => (await metric(service, WAITING)) === 1);
  assert.equal((await verify(service, heldDemo(3), from(1))).status, 503);

  answers.push(verify(service, heldDemo(4), from(2)));
  await eventually(() => service.started().length === 2);
  assert.deepEqual(service.started(), [1, 4]);
  service.release();
  assert.deepEqual(await statuses(answers), [200, 200, 200]);
});

test('work for a client that has left is dropped, but not for one that only stopped sending', async (t) => {
  const service = await serveHeld(t, ['--jobs', '1']);
  service.hold();
  const replaying = await open(service, post(heldDemo(1)));
  await eventually(() => service.started().length === 1);
  const waiting = await open(service, post(heldDemo(2)));
  await eventually(async () => (await metric(service, WAITING)) === 1);
  const halfClosed = await open(service);
  halfClosed.socket.end(post(heldDemo(3)));
  await eventually(() => halfClosed.received() === 'H');

  waiting.socket.destroy();
  await eventually(() => service.log.some(({ status }) => status === 499));
  replaying.socket.destroy();
  await eventually(() => service.started().length === 2);
  service.release();
  await halfClosed.closed;
  assert.match(halfClosed.received(), /^HTTP\/1\.1 200 OK\r\n.*"verified"/s);
  assert.deepEqual(service.started(), [1, 3]);
  assert.equal(await metric(service, 'runproof_runner_restarts_total'), 0);
  assert.doesNotMatch((await call(service, '/metrics')).text, /verdict="error"/);
});

test("a guest's ticket keeps to its address's share of memory, and a backend's does not count there", async (t) => {
  const limits = ['--max-size', '1MiB', '--max-uncompressed', '1MiB', '--max-memory', '4MiB'];
  const service = await serveHeld(t, [...limits, '--read-timeout', '100']);
  const send = (path, body, headers, method = 'POST') =>
    call(service, `/v1/boards/b${path}`, { method, body, headers });
  const board = { game: 'held', levelHash: '0a', rankBy: 'endStep', order: 'asc', guests: true };
  await send('', JSON.stringify({ ...board, seed: 1 }), keyed, 'PUT');
  const bearer = async (player, headers) =>
    `Bearer ${(await send('/tickets', JSON.stringify({ player }), headers)).json.ticket}`;

  const large = heldDemo().padEnd(900_000);
  const stalled = post(large, `Authorization: ${await bearer('hog')}\r\n`).slice(0, -1);
  const hog = await open(service, stalled.replace('/v1/verify', '/v1/boards/b/runs'));
  await eventually(async () => (await metric(service, 'runproof_in_flight_bytes')) === 899_999);

  const { status, json } = await send('/runs', large, { authorization: await bearer('guest') });
  assert.deepEqual([status, /uploads of yours/.test(json.detail)], [503, true]);
  assert.equal(
    (await send('/runs', large, { authorization: await bearer('ann', keyed) })).status,
    201,
  );
  hog.socket.destroy();
});

for (const [what, flags] of Object.entries({
  memory: ['--max-size', '1MiB', '--max-uncompressed', '1MiB', '--max-memory', '4MiB'],
  connections: ['--max-connections', '4'],
})) {
  test(`a guest is excused when others use up the ${what}, and not when it does so itself`, async (t) => {
    const service = await serveHeld(t, [...flags, ...PROXIED, '--read-timeout', '100']);
    const send = (path, body, headers, method = 'POST') =>
      exchange(
        { port: service.port, agent: false, method, path: `/v1/boards/b${path}`, headers },
        body,
      );
    const board = { game: 'held', levelHash: '0a', rankBy: 'endStep', order: 'asc', seed: 1 };
    const settings = { ...board, guests: true, allowDuplicates: true, clockSlack: 3 };
    await send('', JSON.stringify(settings), keyed, 'PUT');
    const guestAt = async (number) => {
      const { text } = await send('/tickets', JSON.stringify({ player: `guest ${number}` }));
      return { ...from(number), authorization: `Bearer ${JSON.parse(text).ticket}` };
    };
    const large = heldDemo().padEnd(900_000);
    const submit = (headers) => send('/runs', large, headers);
    await sleep(1100); // after which the idle connection of the start-up gives way to a hog
    const guests = [await guestAt(1), await guestAt(2)];

    service.hold();
    const hogs = [];
    for (const body of what === 'memory' ? [large] : Array(7).fill(heldDemo())) {
      hogs.push(await open(service, post(body, 'X-Forwarded-For: 192.0.2.1\r\n')));
    }
    await eventually(() => service.started().length > 0);
    assert.deepEqual(
      [(await submit(guests[0])).status, (await submit(guests[1])).status],
      [503, 503],
    );
    hogs.forEach(({ socket }) => socket.destroy());
    service.release();

    await sleep(3500);
    assert.equal(JSON.parse((await submit(guests[0])).text).code, 'bad_timing');
    assert.ok(JSON.parse((await submit(guests[1])).text).excusedSeconds > 0);
  });
}
