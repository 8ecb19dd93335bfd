// Our time is not the player's, on either database. A run of tally takes 10 ms a step.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '../../support/runproof.mjs';
import { Client, assertRefused, demoOf, eventually, games, newFlag } from './client.mjs';

const START = Date.parse('2030-01-01T00:00:00Z');
const after = (seconds) => new Date(START + seconds * 1000).toISOString();

export default (database) =>
  describe('outages', { concurrency: 2 }, () => {
    /** Starts a service whose clock reads so many seconds after START. */
    const startAt = (t, store, seconds, ...flags) =>
      Client.startFor(t, store.location, ['--clock', after(seconds), ...flags]);

    test('the time that the service was stopped counts against no slack, life or close', async (t) => {
      const store = database.create();
      const before = await startAt(t, store, 0, '--ticket-lifetime', 100);
      const open = await before.board({ seed: 1 });
      const closing = await before.board({ seed: 1, closesAt: after(60) });
      const tickets = [await before.ticket(open, 'ann'), await before.ticket(closing, 'ann')];
      const [tooLong, pastClose] = [
        await before.ticket(open, 'bob'),
        await before.ticket(closing, 'bob'),
      ];
      await before.service.stop('SIGKILL');

      const api = await startAt(t, store, 600);
      for (const ticket of tickets) {
        const { excusedSeconds } = await api.rank(ticket.board, ticket);
        assert.ok(excusedSeconds > 570 && excusedSeconds < 640, `${excusedSeconds} s were excused`);
      }
      await api.rank(closing, 'sent by a backend');
      assertRefused(await api.submit(open, tooLong, demoOf({ steps: 20_000 })), 403, 'bad_ticket');
      assertRefused(
        await api.submit(closing, pastClose, demoOf({ steps: 9000 })),
        403,
        'board_closed',
      );
      const { status, stdout } = run(['reverify', '--store', store.location, '--games', games]);
      assert.deepEqual([status, stdout], [0, '']);
    });

    test('an outage excuses neither haste, nor slow motion before it or after its grace', async (t) => {
      const store = database.create();
      const before = await startAt(t, store, 0);
      const board = await before.board({ seed: 1, clockSlack: 0.5 });
      const [slow, hasty] = [await before.ticket(board, 'ann'), await before.ticket(board, 'bob')];
      const aliveAt = () => store.sql("SELECT value FROM counters WHERE name = 'alive_at'");
      const lateFrom = Date.parse(hasty.expiresAt) - 43_200_000 + 1000;
      await eventually(() => aliveAt() > lateFrom);
      await before.service.stop('SIGKILL');

      const api = await startAt(t, store, 100);
      assertRefused(await api.submit(board, slow, demoOf()), 422, 'bad_timing');
      const early = await api.submit(board, hasty, demoOf({ steps: 20_000 }));
      assertRefused(early, 422, 'bad_timing');
      const later = await api.ticket(board, 'cy');
      await sleep(600);
      assertRefused(await api.submit(board, later, demoOf()), 422, 'bad_timing');
    });

    test('a replica that starts beside one that stayed up excuses nothing', async (t) => {
      const store = database.create();
      const steady = await Client.startFor(t, store.location);
      const board = await steady.board({ seed: 1, clockSlack: 0.5 });
      const ticket = await steady.ticket(board, 'ann');
      const joining = await Client.startFor(t, store.location);
      await joining.rank(board, 'bob');
      const since = Date.parse(ticket.expiresAt) - 43_200_000;
      await eventually(
        () => store.sql(`SELECT count(*) FROM outages WHERE ends_at > ${since}`) === '0',
      );
      await sleep(600);
      assertRefused(await joining.submit(board, ticket, demoOf()), 422, 'bad_timing');
    });

    test('runs wait in the store behind a full queue, and one that is turned away is excused', async (t) => {
      const cramped = ['--jobs=1', '--queue=1', '--max-pending=5', '--answer-wait=0'];
      const api = await Client.startFor(t, database.create().location, cramped);
      const [board, stall] = [await api.board({ seed: 1, clockSlack: 1 }), newFlag()];
      const waiting = [];
      for (const player of 'abbbe') {
        const { status, body } = await api.submit(board, player, demoOf({ first: { stall } }));
        assert.equal(status, 202);
        waiting.push(body.id);
      }
      assertRefused(await api.submit(board, 'f', demoOf()), 503, 'busy');
      const [idle, ticket, demo] = [
        await api.ticket(board, 'bob'),
        await api.ticket(board, 'a'),
        demoOf(),
      ];
      assertRefused(await api.submit(board, ticket, demo), 503, 'busy');
      const greedy = await api.ticket(board, 'b');
      assertRefused(await api.submit(board, greedy, demo), 503, 'busy');
      await sleep(1200);
      rmSync(stall);
      for (const id of waiting) {
        assert.equal((await api.verdictOf(id)).verdict, 'verified');
      }
      const resent = await api.verdictOf((await api.submit(board, ticket, demo)).body.id);
      assert.ok(resent.rank > 0 && resent.excusedSeconds >= 1.2, JSON.stringify(resent));
      for (const late of [idle, greedy]) {
        const { reason } = await api.verdictOf((await api.submit(board, late, demoOf())).body.id);
        assert.equal(reason.code, 'bad_timing');
      }
    });

    test('a tape that crashes the runner buys its ticket no time', async (t) => {
      const api = await Client.startFor(t, database.create().location);
      const board = await api.board({ seed: 1, clockSlack: 0.5 });
      const ticket = await api.ticket(board, 'ann');
      assertRefused(
        await api.submit(board, ticket, demoOf({ first: { crash: newFlag() } })),
        503,
        'runner_crashed',
      );
      await sleep(600);
      assertRefused(await api.submit(board, ticket, demoOf()), 422, 'bad_timing');
    });

    test('a run that ended in error ranks long after the close, sent again or reverified', async (t) => {
      const store = database.create();
      const before = await startAt(t, store, 0);
      const [board, crash] = [
        await before.board({ seed: 1, closesAt: after(60), attempts: 1 }),
        newFlag(),
      ];
      const senders = [await before.ticket(board, 'ann'), 'bob', await before.ticket(board, 'cy')];
      const demo = demoOf({ first: { crash } });
      for (const sender of senders) {
        assertRefused(await before.submit(board, sender, demo), 503, 'runner_crashed');
      }
      await before.service.stop();
      rmSync(crash);

      const api = await startAt(t, store, 864_000, '--resend-grace', 0);
      assert.equal((await api.submit(board, 'bob', demo)).status, 201);
      assert.equal((await api.submit(board, senders[0], demo)).status, 201);
      assert.equal(
        run(['reverify', '--store', store.location, '--games', games, '--apply']).status,
        0,
      );
      assert.deepEqual(await api.standings(board), ['1 ann 1', '2 bob 1', '3 cy 1']);
      assertRefused(await api.submit(board, senders[2], demoOf()), 403, 'bad_ticket');
    });
  });
