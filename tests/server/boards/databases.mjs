// The two databases, as the tests need them. `create()` gives an empty store: {location, sql(text),
// dump(), setVersion(n)}.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, readFileSync, readdirSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { execute, succeed, temporaryFolder, writeFile } from '../../support/runproof.mjs';

const SLOWEST_MS = 900_000; // the benchmark copies a million rows

export const sqlite = {
  name: 'sqlite',
  create() {
    const location = join(temporaryFolder(), 'runproof.db');
    const sql = (input) =>
      succeed('sqlite3', ['-bail', '-cmd', '.timeout 9000', location], {
        input,
        timeout: SLOWEST_MS,
      }).trim();
    const files = [location, `${location}-wal`];
    return {
      location,
      sql,
      // The files themselves, so that what was deleted but not overwritten shows too.
      dump: () => Buffer.concat(files.filter(existsSync).map((file) => readFileSync(file))),
      setVersion: (version) => sql(`PRAGMA user_version = ${version}`),
    };
  },
};

// Debian keeps the server's programs off PATH.
function postgresProgram(name) {
  const versions = '/usr/lib/postgresql';
  const newest = existsSync(versions) && Math.max(...readdirSync(versions).map(Number));
  return newest ? join(versions, String(newest), 'bin', name) : name;
}

export function freePort() {
  return new Promise((found) => {
    const probe = createServer().listen(0, '127.0.0.1', () => {
      const { port } = probe.address();
      probe.close(() => found(port));
    });
  });
}

// PostgreSQL refuses to run as root.
function serverAccount(folder) {
  if (process.getuid() !== 0) {
    return { cwd: folder };
  }
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(succeed('id', [flag, 'nobody'])));
  chownSync(folder, uid, gid);
  return { cwd: folder, uid, gid };
}

/**
 * Starts a PostgreSQL server of its own on loopback, which ends with the process. Only a power cut
 * would show whether it syncs, so by default it does not.
 */
export async function startPostgres({ fsync = 'off' } = {}) {
  const folder = temporaryFolder();
  const account = serverAccount(folder);
  const port = await freePort();
  const control = (...args) => [postgresProgram('pg_ctl'), ['-D', 'data', '-w', ...args], account];
  const settings = `-c listen_addresses=127.0.0.1 -p ${port} -k '' -c fsync=${fsync}`;
  const start = () => succeed(...control('-l', 'log', '-o', settings, 'start'));
  const stop = () => execute(...control('-m', 'immediate', 'stop'));
  const initial = ['-D', 'data', '-U', 'runproof', '-A', 'trust', '-E', 'UTF8', '--locale=C', '-N'];
  succeed(postgresProgram('initdb'), initial, account);
  process.prependListener('exit', stop);
  start();

  const urlOf = (name) => `postgres://runproof@127.0.0.1:${port}/${name}`;
  const psql = (url, input) =>
    succeed(postgresProgram('psql'), ['-XAtq', '-v', 'ON_ERROR_STOP=1', url], {
      input,
      timeout: SLOWEST_MS,
    }).trim();
  let count = 0;
  const create = () => {
    const name = `store${++count}`;
    const location = urlOf(name);
    psql(urlOf('postgres'), `CREATE DATABASE ${name}`);
    return {
      location,
      sql: (text, through = location) => psql(through, text),
      // Without the random key with which newer releases bracket a dump.
      dump: (...flags) =>
        succeed(postgresProgram('pg_dump'), ['--no-owner', ...flags, location]).replaceAll(
          /^\\(un)?restrict .*\n/gm,
          '',
        ),
      setVersion: (version) => psql(location, `UPDATE schema_version SET version = ${version}`),
    };
  };
  return { name: 'postgres', create, start, stop };
}

/**
 * Puts a relay on loopback before a PostgreSQL store, which holds what a client sends for `delayMs`,
 * a number or a function that gives one. Resolves to {location, sent, close}: `sent` has each piece
 * that a client sent.
 */
export async function relayTo(location, delayMs = 0) {
  const url = new URL(location);
  const port = Number(url.port);
  const sent = [];
  const relay = createServer({ noDelay: true }, (client) => {
    const server = connect({ port, host: '127.0.0.1', noDelay: true });
    [client, server].forEach((socket) => socket.unref().on('error', () => {}));
    client.on('data', (data) => {
      sent.push(data);
      const heldMs = typeof delayMs === 'function' ? delayMs() : delayMs;
      return heldMs > 0 ? setTimeout(() => server.write(data), heldMs) : server.write(data);
    });
    client.on('end', () => server.end());
    server.pipe(client);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  url.port = relay.address().port;
  return { location: url.href, sent, close: () => void relay.close() };
}

/** Starts PgBouncer in transaction mode before a store, for one test. Resolves to its URL. */
export async function poolerFor(test, location) {
  const [url, folder, port] = [new URL(location), temporaryFolder(), await freePort()];
  const settings = writeFile(
    join(folder, 'pgbouncer.ini'),
    `[databases]
* = host=127.0.0.1 port=${url.port} user=runproof
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 2
`,
  );
  const program = existsSync('/usr/sbin/pgbouncer') ? '/usr/sbin/pgbouncer' : 'pgbouncer';
  const pooler = spawn(program, [settings], {
    ...serverAccount(folder),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  test.after(() => pooler.kill('SIGKILL'));
  await new Promise((started, failed) => {
    pooler.stderr.on('data', (text) => text.includes('process up') && started());
    pooler.on('exit', () => failed(new Error('pgbouncer ended'))).on('error', failed);
  });
  url.port = port;
  return url.href;
}
