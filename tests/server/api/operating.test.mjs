// Running the service: settings, signals, readiness, the log and the metrics.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  ADMIN_KEY,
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
import { run, temporaryFolder, writeFile } from '../../support/runproof.mjs';

const logged = (service, pattern) =>
  eventually(() => service.log.find(({ message }) => pattern.test(message)));

test('a wrong setting stops the start, and is named', async (t) => {
  const { listen } = await serve(t);
  for (const [env, message] of [
    [{ RUNPROOF_LISTEN: '8080' }, /RUNPROOF_LISTEN.*HOST:PORT/],
    [{ RUNPROOF_LISTEN: '127.0.0.1:65536' }, /RUNPROOF_LISTEN/],
    [{ RUNPROOF_LISTEN: listen }, /cannot listen on .*already in use/],
    [{ RUNPROOF_QUEUE: 'many' }, /RUNPROOF_QUEUE/],
    [{ RUNPROOF_CORS: 'https://game.example/' }, /RUNPROOF_CORS/],
    [{ RUNPROOF_TRUST_HEADER: 'X-Real-IP:' }, /RUNPROOF_TRUST_HEADER/],
    [{ RUNPROOF_LOG_LEVEL: 'loud' }, /RUNPROOF_LOG_LEVEL/],
    [{ RUNPROOF_ADMIN_KEY_FILE: 'absent' }, /RUNPROOF_ADMIN_KEY_FILE/],
    [{ RUNPROOF_REQUIRE_KEYS: '1' }, /RUNPROOF_REQUIRE_KEYS.*did you mean RUNPROOF_REQUIRE_KEY/],
  ]) {
    const options = { env: { RUNPROOF_LISTEN: '127.0.0.1:0', ...env }, cwd: temporaryFolder() };
    const { status, stderr } = run(['serve'], options);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test('the variables that Kubernetes injects are not taken for settings', async (t) => {
  const service = await serve(t, [], {
    RUNPROOF_PORT: 'tcp://192.0.2.1:80',
    RUNPROOF_PORT_80_TCP_ADDR: '192.0.2.1',
    RUNPROOF_SERVICE_HOST: '192.0.2.1',
    RUNPROOF_DB_SERVICE_PORT: '5432',
    RUNPROOF_SOMETHING_ELSE: '1',
  });
  assert.deepEqual(
    service.log.map(({ message }) => message).filter((message) => /RUNPROOF_/.test(message)),
    ['RUNPROOF_SOMETHING_ELSE is not a setting, and is ignored'],
  );
});

test('SIGTERM finishes accepted work, and takes no more', async (t) => {
  const service = await serveHeld(t, ['--jobs', '1', '--read-timeout', '100']);
  const idle = await open(service);
  const uploading = await open(service, post(heldDemo()).slice(0, -1));
  service.hold();
  const answers = [verify(service, heldDemo()), verify(service, heldDemo())];
  await eventually(() => service.started().length === 1);
  await eventually(() => metric(service, 'runproof_queue_depth{lane="replay"}'));

  service.child.kill('SIGTERM');
  await idle.closed;
  await assert.rejects(open(service), { code: 'ECONNREFUSED' });
  uploading.socket.write('}');
  service.release();
  for (const { json, headers } of await Promise.all(answers)) {
    assert.deepEqual([json.verdict, headers.connection], ['verified', 'close']);
  }
  await uploading.closed;
  assert.deepEqual(uploading.statuses(), [200]);
  await service.exited;
});

test('a replay that outlasts --stop-timeout is answered with 503', async (t) => {
  const service = await serveHeld(t, ['--stop-timeout', '0']);
  service.hold();
  const answer = verify(service, heldDemo());
  await eventually(() => service.started().length === 1);
  service.child.kill('SIGTERM');
  assert.equal((await answer).status, 503);
  await service.exited;
});

test('SIGHUP adds levels without dropping a request, and survives a broken catalog', async (t) => {
  const service = await serveHeld(t, ['--jobs', '2']);
  const onNewLevel = heldDemo(2, { levelHash: '0b' });
  assert.equal((await verify(service, onNewLevel)).json.code, 'unknown_level');
  service.hold();
  const inFlight = verify(service, heldDemo());
  await eventually(() => service.started().length === 1);

  writeFile(join(service.games, 'held/levels/0b.json'), {});
  service.child.kill('SIGHUP');
  await logged(service, /reloaded/);
  service.release();
  assert.equal((await inFlight).json.verdict, 'verified');

  writeFile(join(service.games, 'held/game.json'), '{');
  service.child.kill('SIGHUP');
  await logged(service, /kept the old catalog.*game\.json/);
  assert.equal((await verify(service, onNewLevel)).json.verdict, 'verified');
});

test('a runner that cannot start makes the service alive but not ready', async (t) => {
  const games = temporaryFolder();
  writeFile(join(games, 'broken/game.json'), { name: 'broken', runners: { 1: ['false'] } });
  writeFile(join(games, 'broken/levels/first.json'), {});
  const service = await serve(t, ['--games', games]);
  await eventually(async () => /broken/.test((await call(service, '/readyz')).json.detail));
  assert.equal((await call(service, '/readyz')).status, 503);
  assert.equal((await call(service, '/healthz')).status, 200);
  await eventually(async () => (await call(service, '/readyz?partial')).status === 200);
  assert.equal(await metric(service, 'runproof_broken_versions'), 1);

  const alone = await serve(t, ['--games', games, '--no-builtin']);
  assert.equal((await call(alone, '/readyz?partial')).status, 503);
  assert.equal((await call(alone, '/v1/games/climb/levels/tower')).status, 404);
});

test('an upload that is no demo is told so, with the type that it declared', async (t) => {
  const service = await serve(t);
  const body = new FormData();
  body.set('demo', new Blob([heldDemo()]));
  const { status, json } = await verify(service, body, { 'content-encoding': 'br' });
  assert.equal(status, 400);
  assert.match(json.detail, /no demo.*Content-Type: multipart\/form-data and Content-Encoding: br/);
});

test('each request is one line of the log, with its id and without secrets', async (t) => {
  const service = await serveHeld(t);
  const headers = { ...keyed, 'x-request-id': 'from-the-proxy' };
  await call(service, '/v1/verify?secret=query', { method: 'POST', body: heldDemo(), headers });
  const odd = await call(service, '/nothing', { headers: { 'x-request-id': '"a b"' } });
  const lineOf = (id) => eventually(() => service.log.find(({ requestId }) => requestId === id));

  const { method, path, status, verdict, client } = await lineOf('from-the-proxy');
  assert.deepEqual(
    [method, path, status, verdict, client],
    ['POST', '/v1/verify', 200, 'verified', '127.0.0.1'],
  );
  assert.match(odd.headers['x-request-id'], /^[0-9a-f]{16}$/);
  assert.equal((await lineOf(odd.headers['x-request-id'])).code, 'not_found');
  assert.doesNotMatch(JSON.stringify(service.log), new RegExp(`${ADMIN_KEY}|secret`));
});

test('a log that nobody reads loses lines, not requests', async (t) => {
  const service = await serve(t);
  service.child.stderr.pause();
  service.release = () => service.child.stderr.resume();
  const client = await open(service);
  client.socket.end('GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n'.repeat(15_000));
  await client.closed;
  assert.equal(client.statuses().length, 15_000);
  assert.ok((await metric(service, 'runproof_log_lines_lost_total')) > 0);
});

test('metrics count verdicts, and clients cannot make labels without end', async (t) => {
  const service = await serveHeld(t, ['--rate-limit', '0']);
  const checkpoints = { every: 25, steps: [1], digests: ['bb'] };
  await verify(service, heldDemo(1, { platform: 'arm', buildStamp: '1.5', checkpoints }));
  for (let index = 0; index < 100; index++) {
    await verify(service, heldDemo(1, { platform: `made-up-${index}` }));
    await verify(service, heldDemo(1, { game: `game-${index}` }));
    await verify(
      service,
      heldDemo(1, { game: undefined, gameVersion: `version-${index}`, levelHash: 'ff' }),
    );
    await verify(service, heldDemo(1, { gameVersion: `version-${index}` }));
  }
  const held = 'game="held",version="1",verdict=';
  for (const [series, value] of [
    [`verdicts_total{${held}"diverged",reason="none",platform="arm"}`, 1],
    [`verdicts_total{${held}"verified",reason="none",platform="other"}`, 69],
    [`build_verdicts_total{${held}"diverged",build="1.5"}`, 1],
    ['http_requests_total{method="POST",route="/v1/verify",status="422"}', 300],
    ['http_request_duration_seconds_count{method="POST",route="/v1/verify"}', 401],
  ]) {
    assert.equal(await metric(service, `runproof_${series}`), value, series);
  }
  assert.doesNotMatch((await call(service, '/metrics')).text, /game-\d|version-\d/);
});

test('a store that a confined runner could read stops the start, and is not made', () => {
  const games = temporaryFolder();
  const store = join(games, 'boxed/runs.db');
  writeFile(join(games, 'boxed/game.json'), {
    name: 'boxed',
    confine: true,
    runners: { 1: ['true'] },
  });
  const { status, stderr } = run([
    'serve',
    '--listen',
    '127.0.0.1:0',
    '--games',
    games,
    '--store',
    store,
  ]);
  assert.equal(status, 2);
  assert.match(stderr, /--store.*runs\.db/);
  assert.ok(!existsSync(store));
});
