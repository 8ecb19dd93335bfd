// The boards on a PostgreSQL server that this test starts: the suite that SQLite passes too, and
// what only replicas and a separate database can go through.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { TLSSocket } from 'node:tls';
import { Client, assertRefused, demoOf, eventually } from './client.mjs';
import { freePort, poolerFor, relayTo, startPostgres } from './databases.mjs';
import { crowdOneBoard, killUnderLoad } from './load.mjs';
import { describeBoards } from './suite.mjs';
import { binary, root, run, succeed, temporaryFolder, writeFile } from '../../support/runproof.mjs';

const READY_FOR_QUERY = Buffer.from('Z\0\0\0\x05');
const postgres = await startPostgres();

/**
 * The URL of a new database behind a relay, which falls silent on a connection once the client sends
 * `mark`. It listens on a Unix socket, where no timeout of TCP helps.
 */
async function silencedBy(t, mark) {
  const { port, pathname } = new URL(postgres.create().location);
  const folder = temporaryFolder();
  const relay = createServer((client) => {
    const server = connect(Number(port), '127.0.0.1');
    [client, server].forEach((socket) => socket.unref().on('error', () => {}));
    client.on('data', (data) => (data.includes(mark) ? client.pause() : server.write(data)));
    client.on('end', () => server.end());
    server.pipe(client);
  });
  await once(relay.listen(join(folder, '.s.PGSQL.5432')), 'listening');
  t.after(() => void relay.close());
  return `postgres://runproof@${pathname}?host=${folder}&port=5432`;
}

/** The store's URL behind a relay that speaks TLS, and sends each whole answer in full records. */
async function behindTls(t, location) {
  const [url, folder] = [new URL(location), temporaryFolder()];
  const request = 'req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout key -out cert';
  succeed('openssl', request.split(' '), { cwd: folder });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(folder, name)));
  const port = Number(url.port);
  const relay = createServer({ noDelay: true }, async (plain) => {
    await once(plain.unref(), 'data');
    plain.write('S');
    const client = new TLSSocket(plain, { isServer: true, key, cert });
    const server = connect({ port, host: '127.0.0.1', noDelay: true }).unref();
    [client, server].forEach((socket) => socket.on('error', () => {}));
    let held = Buffer.alloc(0);
    server.on('data', (data) => {
      held = Buffer.concat([held, data]);
      if (held.subarray(-6, -1).equals(READY_FOR_QUERY)) {
        client.write(held);
        held = Buffer.alloc(0);
      }
    });
    client.pipe(server);
  });
  url.port = await freePort();
  await once(relay.listen({ port: Number(url.port), host: '127.0.0.1' }), 'listening');
  t.after(() => void relay.close());
  return `${url.href}?sslmode=require`;
}

describeBoards(postgres);

describe('PostgreSQL', () => {
  for (const name of ['store', 'ranking']) {
    test(`the unit tests of the ${name} pass`, () => {
      const env = { TEST_POSTGRES: postgres.create().location };
      succeed(join(root, 'build/tests/asan', name), [], { env });
    });
  }

  test('replicas that are killed under load rank every acknowledged run exactly once', (t) =>
    killUnderLoad(t, postgres.create().location, { replicaCount: 2, kills: 8 }));

  test('runs that crowd one board get the ranks, records and originals of runs in turn', async (t) => {
    const relay = await relayTo(postgres.create().location, 2);
    t.after(relay.close);
    await crowdOneBoard(t, relay.location);
  });

  test('a submission takes four round trips, with a key or with a ticket', async (t) => {
    const { location } = postgres.create();
    const relay = await relayTo(location);
    t.after(relay.close);
    const api = await Client.startFor(t, relay.location);
    const board = await api.board({ seed: 1 });
    const { key } = JSON.parse(succeed(binary, ['keys', 'create', '--json', '--store', location]));
    const senders = [
      (player) => ({ key, query: `?player=${player}` }),
      async (player) => ({ key: (await api.ticket(board, player)).ticket, query: '' }),
    ];
    for (const sender of senders) {
      // The service's upkeep sends messages too, so the quietest of some submissions counts.
      const counts = [];
      for (const player of 'abcdefgh') {
        const { key, query } = await sender(player);
        const before = relay.sent.length;
        await api.expect(201, 'POST', `/v1/boards/${board}/runs${query}`, { key, body: demoOf() });
        counts.push(relay.sent.length - before);
      }
      assert.equal(Math.min(...counts), 4);
    }
  });

  test('a run that waits for a slow connection to the database arrived before that wait', async (t) => {
    let delayMs = 0;
    const relay = await relayTo(postgres.create().location, () => delayMs);
    t.after(relay.close);
    const api = await Client.startFor(t, relay.location);
    const board = await api.board();
    await api.rank(board, 'ann');
    delayMs = 1500;
    const answer = api.rank(board, 'bob');
    await eventually(() => relay.sent.some((data) => data.includes('bob')));
    const storingAt = Date.now();
    delayMs = 0;
    assert.ok(Date.parse((await answer).receivedAt) <= storingAt + 100);
  });

  test('an event that commits slowly is not overtaken by a later one', async (t) => {
    const store = postgres.create();
    const api = await Client.startFor(t, store.location);
    const [slow, quick] = [await api.board(), await api.board()];
    store.sql(`
      CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_sleep(1); RETURN NEW; END';
      CREATE TRIGGER dawdle AFTER INSERT ON events FOR EACH ROW
        WHEN (NEW.player = 'slow') EXECUTE FUNCTION dawdle()`);
    const first = api.rank(slow, 'slow');
    const sleepers = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    await eventually(async () => store.sql(sleepers) === '1' || (await api.events()).length > 0);
    await api.rank(quick, 'quick');
    assert.deepEqual(
      (await api.events()).map(({ player }) => player),
      ['slow', 'quick'],
    );
    await first;
  });

  test('a database that is down gives 503, and the service recovers by itself', async (t) => {
    const api = await Client.startFor(t, postgres.create().location, ['--lease', 1]);
    const board = await api.board({ seed: 1, clockSlack: 1000 });
    const [ticket, demo] = [await api.ticket(board, 'bob'), demoOf()];
    const stall = writeFile(join(temporaryFolder(), 'flag'), '');
    const caught = api.submit(board, 'ann', demoOf({ first: { stall } }));
    await eventually(async () => (await api.get('/v1/runs')).runs.length === 1);

    postgres.stop();
    rmSync(stall);
    const { status, body } = await caught;
    assert.equal(status, 202);
    assertRefused(await api.submit(board, ticket, demo), 503, 'busy');
    assertRefused(await api.call('GET', `/v1/boards/${board}`), 503, 'busy');
    assertRefused(await api.call('GET', '/readyz'), 503, 'busy');
    await api.expect(200, 'POST', '/v1/verify', { body: demo });

    postgres.start();
    await api.get('/readyz');
    assert.equal((await api.verdictOf(body.id)).rank, 1);
    assert.equal((await api.submit(board, ticket, demo)).body.rank, 2);
  });

  test('a database that falls silent is given up, after the login or amid a demo', async (t) => {
    const api = await Client.startFor(t, await silencedBy(t, 'x'.repeat(100)));
    const [board, mute] = [await api.board(), await silencedBy(t, 'synchronous_commit')];
    const [answer] = await Promise.all([
      api.submit(board, 'ann', demoOf({ note: 'x'.repeat(4e6) })),
      assert.rejects(Client.start(mute), /PostgreSQL has not answered/),
    ]);
    assertRefused(answer, 503, 'busy');
    assert.equal((await api.rank(board, 'bob')).rank, 1);
  });

  test('behind PgBouncer in transaction mode runs rank, and no setting is left behind', async (t) => {
    const store = postgres.create();
    const pooled = await poolerFor(t, store.location);
    const api = await Client.startFor(t, pooled);
    const board = await api.board();
    await Promise.all(
      [...'abcdefgh'].map(async (player) => api.rank(board, await api.ticket(board, player))),
    );
    assert.equal((await api.standings(board)).length, 8);
    const leftovers = 'SHOW enable_seqscan; SELECT count(*) FROM pg_prepared_statements';
    assert.equal(store.sql(leftovers, pooled), 'on\n0');
  });

  test('a host that takes no writes is passed over, though it is listed first', async (t) => {
    const standby = await startPostgres();
    t.after(() => standby.stop());
    const { host } = new URL(postgres.create().location);
    const readOnly = standby.create();
    readOnly.sql('ALTER ROLE runproof SET default_transaction_read_only = on');
    const both = `postgres://runproof@${new URL(readOnly.location).host},${host}/postgres`;
    const api = await Client.startFor(t, both);
    await api.rank(await api.board(), 'ann');
  });

  test('no size of answer stalls behind TLS with records of 16 kB', async (t) => {
    const api = await Client.startFor(t, await behindTls(t, postgres.create().location));
    const board = await api.board();
    for (let limit = 1; limit <= 70; limit++) {
      await api.rank(board, `player ${limit}`);
      assert.equal((await api.get(`/v1/runs?limit=${limit}`)).runs.length, limit);
    }
  });

  test('a database whose encoding cannot hold every name is refused', () => {
    const { location, sql } = postgres.create();
    sql("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
    const { status, stderr } = run(['keys', 'create', '--store', new URL('latin', location).href]);
    assert.equal(status, 2);
    assert.match(stderr, /encoding is LATIN1/);
  });

  test('a dump restores ranks, keys and the numbering of runs', async (t) => {
    const [store, backup] = [postgres.create(), postgres.create()];
    const api = await Client.startFor(t, store.location);
    const board = await api.board();
    const ranked = await api.rank(board, 'ann');
    backup.sql(store.dump());
    const restored = await Client.startFor(t, backup.location);
    assert.deepEqual(await restored.get(`/v1/runs/${ranked.id}`), ranked);
    assert.equal((await restored.rank(board, 'bob')).rank, 2);
  });
});
