// What must not rank, on either database.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { Client, assertRefused, demoOf, diverging, eventually, withTape } from './client.mjs';

const padded = (demo, steps) =>
  withTape(demo, { ...demo.tape, frames: [...demo.tape.frames, ...Array(steps).fill({})] });

export default (database) =>
  describe('refusals', () => {
    let api;
    before(async () => (api = await Client.start(database.create().location)));
    after(() => api.service.stop());

    const refusals = [
      ['a consistent demo with a head start', 'not_fresh', { start: { score: 50 } }],
      ['a false claim', 'claim_mismatch', { claim: { score: 99 } }],
      ['an unfinished run', 'not_finished', { end: null }],
      ['a run that ends in death', 'not_finished', { end: 'dead' }],
      ['a run with an unranked command', 'unranked', { first: { cheat: true } }],
      ['a run of another level', 'wrong_board', { level: 'slate' }],
      ['a run of a level that nobody knows', 'unknown_level', { level: 'napkin' }],
      ['a run of another version', 'wrong_board', { version: '2' }],
      ["a run with another seed than the board's", 'wrong_board', { seed: 8 }, { seed: 7 }],
      ['a result without the channel', 'unranked', {}, { rankBy: 'coins' }],
    ];
    for (const [what, code, options, settings] of refusals) {
      test(`${what} is stored as ${code}`, async () => {
        const board = await api.board(settings);
        const answer = await api.submit(board, 'ann', demoOf(options));
        assertRefused(answer, 422, code);
        const stored = await api.get(`/v1/runs/${answer.body.id}`);
        assert.deepEqual([stored.verdict, stored.reason.code], ['rejected', code]);
        assert.deepEqual([answer.body.token, stored.token], [undefined, undefined]);
        assert.deepEqual(await api.standings(board), []);
      });
    }

    test('a board may rank other end states', async () => {
      await api.rank(await api.board({ endStates: ['dead'] }), 'ann', { end: 'dead' });
    });

    test("a run with another seed than its ticket's is wrong_board", async () => {
      const board = await api.board();
      const ticket = await api.ticket(board, 'ann');
      const demo = demoOf({ seed: (ticket.seed ^ 1) >>> 0 });
      assertRefused(await api.submit(board, ticket, demo), 422, 'wrong_board');
    });

    test('a ticket works once, on its own board, even when raced', async () => {
      const [board, other] = [await api.board(), await api.board()];
      const ticket = await api.ticket(board, 'ann');
      const submit = (to) => api.submit(to, ticket, demoOf({ seed: ticket.seed }));
      assertRefused(await submit(other), 403, 'bad_ticket');
      const answers = await Promise.all([...'123456'].map(() => submit(board)));
      const codes = answers.map(({ body }) => body.code ?? body.verdict).sort();
      assert.deepEqual(codes, [...Array(5).fill('bad_ticket'), 'verified']);
    });

    test('a made-up ticket, or none where one is required, is bad_ticket', async () => {
      const board = await api.board({ tickets: 'required' });
      for (const sender of [{ ticket: 'mine' }, { ticket: `rpt_${'0'.repeat(48)}` }, 'ann']) {
        assertRefused(await api.submit(board, sender, demoOf()), 403, 'bad_ticket');
      }
      assert.deepEqual((await api.get(`/v1/runs?board=${board}`)).runs, []);
    });

    test('a refusal spends its ticket, but an upload that was cut short does not', async () => {
      const board = await api.board();
      const ticket = await api.ticket(board, 'ann');
      const { seed } = ticket;
      const cut = JSON.stringify(demoOf({ seed })).slice(0, -9);
      assertRefused(await api.submit(board, ticket, cut), 400, 'malformed');
      const died = demoOf({ seed, end: 'dead' });
      assertRefused(await api.submit(board, ticket, died), 422, 'not_finished');
      assertRefused(await api.submit(board, ticket, demoOf({ seed })), 403, 'bad_ticket');
    });

    test('tickets and unranked demos expire, and ranked demos stay', async (t) => {
      const expiry = ['--ticket-lifetime', 1, '--keep-unranked', 0];
      const brief = await Client.startFor(t, database.create().location, expiry);
      const board = await brief.board();
      const ticket = await brief.ticket(board, 'ann');
      const kept = [await brief.rank(board, 'bob'), await brief.rank(board, 'bob')];
      const { id } = (await brief.submit(board, 'bob', diverging(demoOf()))).body;
      await eventually(async () => (await brief.call('GET', `/v1/runs/${id}/demo`)).status === 410);
      assert.equal((await brief.get(`/v1/runs/${id}`)).verdict, 'diverged');
      await Promise.all(kept.map((run) => brief.get(`/v1/runs/${run.id}/demo`)));
      await sleep(Date.parse(ticket.expiresAt) + 10 - Date.now());
      const late = await brief.submit(board, ticket, demoOf({ seed: ticket.seed }));
      assertRefused(late, 403, 'bad_ticket');
      assert.match(late.body.detail, /expired/);
    });

    test('a run that came back sooner than it takes to play is bad_timing', async () => {
      const board = await api.board({ clockSlack: 1000 });
      const ticket = await api.ticket(board, 'ann');
      const fiveMinutes = demoOf({ seed: ticket.seed, steps: 30_000 });
      assertRefused(await api.submit(board, ticket, fiveMinutes), 422, 'bad_timing');
    });

    test('slow motion is bad_timing, however the tape is padded', async () => {
      const board = await api.board({ clockSlack: 0.01 });
      for (const padding of [0, 5, 3000]) {
        const ticket = await api.ticket(board, 'ann');
        const demo = padded(demoOf({ seed: ticket.seed }), padding);
        const answer = await api.submit(board, ticket, demo);
        assertRefused(answer, 422, 'bad_timing');
        assert.match(answer.body.detail, /takes 0.02 s to play/);
      }
    });

    test("another player's run is duplicate, however it is dressed", async () => {
      const board = await api.board();
      const demo = demoOf();
      await api.submit(board, 'ann', demo);
      const copies = [
        demo,
        gzipSync(JSON.stringify(demo)),
        JSON.stringify({ ...demo, platform: 'mine' }, null, 2),
        padded(demo, 9),
        withTape(demo, { ...demo.tape, seed: 99 }),
      ];
      for (const [index, copy] of copies.entries()) {
        assertRefused(await api.submit(board, `thief ${index}`, copy), 409, 'duplicate');
      }
      assert.equal((await api.submit(board, 'ann', padded(demo, 1))).status, 201);
      assert.deepEqual(await api.standings(board), ['1 ann 1']);
    });

    test('of one run sent by many players at once, one ranks unless the board allows', async () => {
      for (const [allowDuplicates, ranked] of [
        [false, 1],
        [true, 6],
      ]) {
        const [board, demo] = [await api.board({ allowDuplicates }), demoOf()];
        await Promise.all([...'abcdef'].map((player) => api.submit(board, player, demo)));
        assert.equal((await api.standings(board)).length, ranked);
      }
    });

    test('a diverged run is stored unranked, and listed by platform and build', async () => {
      const board = await api.board();
      const send = async (platform, buildStamp) =>
        (await api.submit(board, 'ann', diverging(demoOf({ platform, buildStamp })))).body;
      const runs = [await send('arm', '1+a'), await send('arm', '2'), await send('x86', '2')];
      const honest = await api.rank(board, 'bob', { platform: 'arm' });
      assert.deepEqual([runs[0].verdict, runs[0].rank], ['diverged', undefined]);
      const list = async (query) =>
        (await api.all(`/v1/runs?board=${board}&limit=1&${query}`, 'runs')).map(({ id }) => id);
      const [first, second, third] = runs.map(({ id }) => id);
      assert.deepEqual(await list('verdict=diverged&platform=arm'), [first, second]);
      assert.deepEqual(await list('buildStamp=2'), [second, third]);
      assert.deepEqual(await list('buildStamp=1%2Ba&player=ann'), [first]);
      assert.deepEqual(await list('player=bob&verdict='), [honest.id]);
      assert.deepEqual(await api.standings(board), ['1 bob 1']);
    });
  });
