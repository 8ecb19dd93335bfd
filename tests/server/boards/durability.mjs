// Nothing lost and nothing doubled, on either database.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { metric } from '../../support/http.mjs';
import { run, temporaryFolder } from '../../support/runproof.mjs';
import { ADMIN_KEY, Client, assertRefused, demoOf, eventually, newFlag } from './client.mjs';

const IMPATIENT = ['--answer-wait', 0, '--lease', 1];

export default (database) =>
  describe('durability', () => {
    test('the same demo sent eight times at once to two replicas is one run', async (t) => {
      const { location } = database.create();
      const replicas = await Promise.all([...'ab'].map(() => Client.startFor(t, location)));
      const [api] = replicas;
      const board = await api.board({ seed: 1 });
      for (const sender of ['ann', await api.ticket(board, 'bob')]) {
        const demo = demoOf();
        const answers = await Promise.all(
          [...Array(8).keys()].map((index) => replicas[index % 2].submit(board, sender, demo)),
        );
        assert.deepEqual(answers.map(({ status }) => status).sort(), [...Array(7).fill(200), 201]);
        answers.forEach(({ body }) => assert.deepEqual(body, answers[0].body));
      }
      assert.equal((await api.get('/v1/runs')).runs.length, 2);
      assert.equal((await api.events()).length, 2);
    });

    test('a repeat gets the first answer, recompressed, overtaken or too late', async (t) => {
      const api = await Client.startFor(t, database.create().location);
      const board = await api.board({ seed: 1 });
      const [ticket, demo, died] = [
        await api.ticket(board, 'ann'),
        demoOf(),
        demoOf({ end: 'dead' }),
      ];
      const first = await api.submit(board, ticket, demo);
      const refusal = await api.submit(board, 'ann', died);
      await api.rank(board, 'bob', { score: 9 });
      await api.rank(board, 'ann', { score: 2 });
      await api.putBoard(board, { seed: 1, closesAt: 1 });
      for (const [sent, { body }] of [
        [gzipSync(JSON.stringify(demo)), first],
        [died, refusal],
      ]) {
        const again = await api.submit(board, ticket, sent);
        assert.deepEqual([again.status, again.body], [200, body]);
      }
      const now = await api.get(`/v1/runs/${first.body.id}`);
      assert.deepEqual([now.rank, now.best], [2, false]);
    });

    test('a run that waits for memory holds up no reader, and is not late for that', async (t) => {
      const cramped = [
        '--max-size=1M',
        '--max-uncompressed=4M',
        '--max-memory=5M',
        '--store-threads=1',
      ];
      const api = await Client.startFor(t, database.create().location, [...cramped, ...IMPATIENT]);
      const [board, stall] = [await api.board(), newFlag()];
      const bulky = (first) => gzipSync(JSON.stringify(demoOf({ first, note: 'x'.repeat(3e6) })));
      const holds = (size) =>
        eventually(async () => (await metric(api.service, 'runproof_in_flight_bytes')) >= size);
      const upload = request(`${api.service.url}/v1/boards/${board}/runs?player=bob`, {
        method: 'POST',
        headers: { authorization: `Bearer ${ADMIN_KEY}` },
      });
      const answered = once(upload, 'response');
      upload.write(bulky());
      await holds(1);
      await api.submit(board, 'ann', bulky({ stall }));
      await holds(3e6);

      upload.end();
      await sleep(1000);
      assert.equal((await api.get('/v1/runs')).runs.length, 1);
      const freedAt = Date.now();
      rmSync(stall);
      const { id } = await json((await answered)[0]);
      const { verdict, receivedAt } = await api.verdictOf(id);
      assert.equal(verdict, 'verified');
      assert.ok(Date.parse(receivedAt) < freedAt);
    });

    test('a slow replay gets 202, keeps its lease and holds up no reader', async (t) => {
      const store = database.create();
      const api = await Client.startFor(t, store.location, ['--answer-wait', 0, '--lease', 2]);
      const board = await api.board({ seed: 1, demos: 'public' });
      const [ticket, stall] = [await api.ticket(board, 'ann'), newFlag()];
      const demo = demoOf({ first: { stall } });
      const { status, headers, body } = await api.submit(board, ticket, demo);
      assert.deepEqual([status, headers.get('location')], [202, `/v1/runs/${body.id}`]);
      const again = await api.submit(board, ticket, demo);
      assert.deepEqual([again.status, again.body], [202, body]);
      assert.deepEqual(await api.standings(board), []);
      await api.expect(401, 'GET', `/v1/runs/${body.id}/demo`, { key: null });
      const leaseEnd = () => Number(store.sql('SELECT ends_at FROM leases WHERE takeovers = 0'));
      const firstEnd = leaseEnd();
      await eventually(() => leaseEnd() > firstEnd);
      rmSync(stall);
      const { rank, token } = await api.verdictOf(body.id, ticket.ticket);
      assert.deepEqual([rank, typeof token], [1, 'string']);
    });

    test('a run that was pending at kill -9 is finished by another replica', async (t) => {
      const { location } = database.create();
      const doomed = await Client.startFor(t, location, IMPATIENT);
      const [board, stall] = [await doomed.board(), newFlag()];
      const { body } = await doomed.submit(board, 'ann', demoOf({ first: { stall } }));
      const erased = (await doomed.submit(board, 'bob', demoOf({ first: { stall } }))).body;
      await doomed.expect(204, 'DELETE', '/v1/players/bob');
      doomed.service.child.kill('SIGKILL');
      await eventually(() => doomed.service.child.signalCode);
      rmSync(stall);
      const heir = await Client.startFor(t, location);
      assert.equal((await heir.verdictOf(body.id)).rank, 1);
      const events = (await heir.events()).map(({ type, run }) => `${type} ${run}`);
      assert.deepEqual(events, [`removal ${erased.id}`, `verdict ${body.id}`]);
    });

    test('three crashes end as error, which costs no ticket, attempt, time or rank', async (t) => {
      const api = await Client.startFor(t, database.create().location, ['--answer-wait', 60]);
      const board = await api.board({ seed: 1, attempts: 3 });
      await api.rank(board, 'ann', { score: 1 });
      const ticket = await api.ticket(board, 'ann');
      for (const [score, sender] of [ticket, 'ann'].entries()) {
        const crash = newFlag();
        const demo = demoOf({ score: score + 2, first: { crash } });
        const failure = await api.submit(board, sender, demo);
        assertRefused(failure, 503, 'runner_crashed');
        assert.equal(readFileSync(crash, 'utf8'), 'crashed\n'.repeat(3));
        assert.equal((await api.get(`/v1/runs/${failure.body.id}`)).verdict, 'error');
        assert.deepEqual(await api.standings(board), [`1 ann ${score + 1}`]);
        rmSync(crash);
        await sleep(5);
        const { status, body } = await api.submit(board, sender, demo);
        assert.equal(status, 201, JSON.stringify(body));
        assert.deepEqual([body.id, body.receivedAt], [failure.body.id, failure.body.receivedAt]);
      }
    });

    test("a replica that lacks a board's game blames itself", async (t) => {
      const { location } = database.create();
      const api = await Client.startFor(t, location);
      const lacking = await Client.startFor(t, location, [], { folder: temporaryFolder() });
      const board = await api.board({ seed: 1 });
      const [ticket, demo] = [await api.ticket(board, 'ann'), demoOf()];
      assertRefused(await lacking.submit(board, ticket, demo), 500, 'unreadable');
      assert.equal((await api.submit(board, ticket, demo)).status, 201);
    });

    test('a store of a newer schema is refused untouched', () => {
      const store = database.create();
      assert.equal(run(['keys', 'create', '--store', store.location]).status, 0);
      store.setVersion(99);
      const untouched = store.dump();
      for (const command of [
        ['serve', '--listen', '127.0.0.1:0'],
        ['keys', 'rotate'],
        ['reverify'],
      ]) {
        const { status, stderr } = run([...command, '--store', store.location]);
        assert.equal(status, 2);
        assert.match(stderr, /--store.*version 99, which is newer/);
      }
      assert.deepEqual(store.dump(), untouched);
    });
  });
