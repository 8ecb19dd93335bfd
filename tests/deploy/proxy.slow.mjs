// Two replicas on PostgreSQL behind a real nginx, on loopback, with the shipped configuration.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { test } from 'node:test';
import { freePort, startPostgres } from '../server/boards/databases.mjs';
import { eventually, keyed, serve } from '../support/http.mjs';
import { root, succeed, temporaryFolder, writeFile } from '../support/runproof.mjs';
import { exchange, knownDemos } from '../support/load.mjs';

/** Resolves to a function that sends one request through the proxy. */
async function startProxy(t, replicas) {
  const folder = temporaryFolder();
  const port = await freePort();
  const certificate = 'req -x509 -newkey ed25519 -nodes -keyout tls_key -out tls_certificate';
  const names = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'];
  succeed('openssl', [...certificate.split(' '), ...names], { cwd: folder });
  const site = readFileSync(join(root, 'deploy/compose/nginx.conf'), 'utf8')
    .replace(/runproof-(\d):8080/g, (_, number) => replicas[number - 1].listen)
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replace('listen [::]:443 ssl;', '')
    .replaceAll('/run/secrets', folder);
  const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi']
    .map((kind) => `${kind}_temp_path ${kind};`)
    .join(' ');
  const main = `daemon off; master_process off; pid pid; error_log log; events {}`;
  writeFile(join(folder, 'nginx.conf'), `${main} http { access_log off; ${scratch}\n${site} }`);

  const options = ['-p', folder, '-c', 'nginx.conf', '-e', 'log'];
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  succeed('nginx', ['-t', ...options], { env });
  const nginx = spawn('nginx', options, { env, stdio: 'ignore' });
  t.after(() => nginx.kill());

  const ca = readFileSync(join(folder, 'tls_certificate'));
  const send = (method, path, body, headers) =>
    exchange({ port, ca, method, path, headers }, body, request);
  await eventually(() => send('GET', '/healthz').catch(() => false));
  return send;
}

test('two replicas behind nginx', async (t) => {
  const store = (await startPostgres()).create().location;
  const args = ['--store', store, '--trust-header', 'X-Forwarded-For', '--rate-limit', '0'];
  const replicas = [await serve(t, args), await serve(t, args)];
  const send = await startProxy(t, replicas);
  const [{ body, verdict }] = knownDemos();
  const submit = (player) => send('POST', `/v1/boards/b/runs?player=${player}`, body, keyed);
  const submissions = ({ log }) => log.filter(({ path }) => path === '/v1/boards/b/runs');

  const board = { game: 'climb', levelHash: verdict.levelHash, rankBy: 'endStep', order: 'asc' };
  const settings = JSON.stringify({ ...board, tickets: 'optional', allowDuplicates: true });
  assert.ok((await send('PUT', '/v1/boards/b', settings, keyed)).status < 300);

  await t.test('share the work, and lose none when one of them stops', async () => {
    for (let player = 0; player < 10; player++) {
      assert.equal((await submit(player)).status, 201);
    }
    await eventually(() => replicas.every((replica) => submissions(replica).length > 0));
    const later = Array.from({ length: 30 }, (_, index) => submit(10 + index));
    await Promise.race(later);
    await replicas[0].stop();
    for (const { status, text } of await Promise.all(later)) {
      assert.ok(status < 300, text);
    }
    const ranking = async () => JSON.parse((await send('GET', '/v1/boards/b?limit=100')).text);
    await eventually(async () => (await ranking()).entries.length === 40);
  });

  await t.test('see the address that nginx saw, not the one a client claims', async () => {
    const { headers } = await send('GET', '/v1/games', '', { 'x-forwarded-for': '192.0.2.1' });
    const isIt = ({ requestId }) => requestId === headers['x-request-id'];
    assert.equal((await eventually(() => replicas[1].log.find(isIt))).client, '127.0.0.1');
  });

  await t.test('take a demo of the largest size, and keep their metrics private', async () => {
    const { text } = await send('POST', '/v1/verify', Buffer.alloc(16 << 20, '{'));
    assert.equal(JSON.parse(text).verdict, 'rejected');
    assert.equal((await send('GET', '/metrics')).status, 404);
  });

  await t.test("leave refusals to nginx that a game's page can read", async () => {
    const outcome = ({ status, headers, text }) => [
      status,
      JSON.parse(text).code,
      headers['content-type'],
      headers['access-control-allow-origin'],
    ];
    const large = await send('POST', '/v1/verify', '', { 'content-length': (16 << 20) + 1 });
    assert.deepEqual(outcome(large), [413, 'too_large', 'application/problem+json', '*']);
    await replicas[1].stop();
    assert.deepEqual(outcome(await submit('late')), [503, 'busy', 'application/problem+json', '*']);
  });
});
