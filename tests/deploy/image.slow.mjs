// Builds the Dockerfile with buildah, which needs no engine, and runs the image's own entry point.
// The base is made by mmdebstrap, so no registry is needed either; RUNPROOF_TEST_BASE names a
// tarball that was made before. buildah shares the host's network, so the service is on loopback.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, open, post, verify } from '../support/http.mjs';
import {
  environment,
  record,
  root,
  succeed,
  temporaryFolder,
  writeFile,
} from '../support/runproof.mjs';
import { childrenOf } from '../support/load.mjs';

const storage = temporaryFolder();
const globalOptions = [
  ...['--storage-driver', 'vfs'],
  ...['--root', join(storage, 'root'), '--runroot', join(storage, 'run')],
];
const slow = { timeout: 1_800_000, env: { BUILDAH_ISOLATION: 'chroot' } };
const buildah = (...args) => succeed('buildah', [...globalOptions, ...args], slow).trim();
const build = (tag, folder) => buildah('bud', '--pull-never', '--format=docker', '-t', tag, folder);

function makeBase() {
  const tarball = process.env.RUNPROOF_TEST_BASE ?? join(storage, 'base.tar');
  if (!existsSync(tarball)) {
    succeed('mmdebstrap', ['--variant=minbase', 'trixie', tarball], slow);
  }
  const container = buildah('from', 'scratch');
  buildah('add', container, tarball, '/');
  buildah('config', '--env', 'PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin', container);
  // npm runs in the build, and must trust what it trusts here, such as a company's proxy.
  if (process.env.NODE_EXTRA_CA_CERTS) {
    buildah('copy', container, process.env.NODE_EXTRA_CA_CERTS, '/etc/extra-ca.pem');
    buildah('config', '--env', 'NODE_EXTRA_CA_CERTS=/etc/extra-ca.pem', container);
  }
  buildah('commit', '--rm', container, 'debian:trixie-slim');
}

/** A studio's image, as docs/running/deploy.md shows it. Its game here is one more level for climb. */
function buildStudioImage() {
  const folder = temporaryFolder();
  const level = JSON.parse(readFileSync(join(root, 'games/climb/levels/tower.json'), 'utf8'));
  level.brushes.push({ ...level.brushes[0], at: [500, 0, 500] });
  const levelFile = writeFile(join(folder, 'games/climb/levels/taller.json'), level);
  writeFile(join(folder, 'Dockerfile'), 'FROM runproof\nCOPY games/ /games/\n');
  build('studio', folder);
  return levelFile;
}

/** The image has a newer llhttp and libuv than the other tests may have. */
async function checkFraming(port) {
  const head = (lines) => `POST /v1/verify HTTP/1.1\r\nHost: a\r\n${lines}\r\n\r\n`;
  const client = await open({ port });
  client.socket.end(
    post('{', 'Expect: 100-continue\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n') +
      `${head('Transfer-Encoding: chunked')}1\r\n{\r\n0\r\n\r\n` +
      'GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n' +
      head('Content-Length: 99999999'),
  );
  await client.closed;
  assert.deepEqual(client.statuses(), [100, 400, 400, 200, 413]);
}

const descendants = (pid) => childrenOf(pid).flatMap((child) => [child, ...descendants(child)]);

test('the image verifies demos as a plain user, and writes only to its volume', async () => {
  makeBase();
  build('runproof', root);
  const studioLevel = buildStudioImage();
  const { config } = JSON.parse(buildah('inspect', '--type=image', 'studio')).Docker;
  const container = buildah('from', '--pull-never', 'studio');
  // With a webhook, the service starts only if libcurl loads. No event is made, so none is sent.
  const webhook = '--env=RUNPROOF_WEBHOOK=http://127.0.0.1:1';
  const inside = (listen) => ['run', `--env=RUNPROOF_LISTEN=${listen}`, webhook, container, '--'];

  const command = [...globalOptions, ...inside('127.0.0.1:0'), ...config.Entrypoint, ...config.Cmd];
  const child = spawn('buildah', command, { env: environment(slow.env) });
  const exited = once(child, 'close');
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  try {
    const [, listen] = await eventually(() => {
      assert.equal(child.exitCode, null, log);
      return log.match(/"listen":"([^"]+)"/);
    });
    for (const [options, verdict] of [
      [{ level: 'tower' }, 'verified'],
      [{ level: 'tower', poke: '300:random.state=5' }, 'diverged'],
      [{ level: studioLevel, steps: 200 }, 'verified'],
    ]) {
      const demo = readFileSync(record({ game: 'climb', ...options }));
      const { json } = await verify({ url: `http://${listen}` }, demo);
      assert.equal(json.verdict, verdict, log);
    }
    assert.equal((await fetch(`http://${listen}/simulation.wasm`)).status, 200);
    await checkFraming(Number(listen.split(':')[1]));
    buildah(...inside(listen), ...config.Healthcheck.Test.slice(1));
    assert.equal(buildah(...inside(listen), 'id', '-u'), '10001');
  } finally {
    const isInit = (pid) => readFileSync(`/proc/${pid}/comm`, 'utf8') === 'tini\n';
    process.kill(descendants(child.pid).find(isInit) ?? child.pid, 'SIGTERM');
  }
  assert.deepEqual(await exited, [0, null], log);
  buildah(...inside(''), 'test', '-s', '/data/runproof.db');
  const inImage = (script) => buildah(...inside(''), 'sh', '-ec', script);
  inImage('test -s /etc/ssl/certs/ca-certificates.crt');
  inImage('runproof backup --store runproof.db -o copy.db; test -s copy.db');
  inImage('runproof record --game climb --level tower -o a.demo.zst; tar cf a.tar a.demo.zst');
  assert.match(inImage('runproof verify --json a.tar'), /"verified"/);
  const owned = succeed('find', [buildah('mount', container), '-uid', '10001', '-type', 'f']);
  assert.equal(owned, '');
});
