// What must not rank, on either database.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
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

    test('a run that came too soon is judged afresh with a new ticket', async () => {
      const board = await api.board({ seed: 1 });
      const demo = demoOf({ steps: 150 });
      const [hasty, patient] = [await api.ticket(board, 'ann'), await api.ticket(board, 'ann')];
      assertRefused(await api.submit(board, hasty, demo), 422, 'bad_timing');
      await sleep(1500);
      assert.equal((await api.submit(board, hasty, demo)).body.code, 'bad_timing');
      assert.equal((await api.submit(board, patient, demo)).body.rank, 1);
    });

    test("a ticket follows its board's close, wherever that moves", async () => {
      const closesAt = Date.now() / 1000 + 1.5;
      const board = await api.board({ seed: 1, closesAt });
      const [first, second] = [await api.ticket(board, 'ann'), await api.ticket(board, 'bob')];
      await sleep(closesAt * 1000 + 20 - Date.now());
      assertRefused(await api.submit(board, first, demoOf()), 403, 'board_closed');
      await api.putBoard(board, { seed: 1, closesAt: 4e9 });
      await api.rank(board, first);
      await api.putBoard(board, { seed: 1, closesAt: 1 });
      assertRefused(await api.submit(board, second, demoOf()), 403, 'board_closed');
    });

    test('a setting that the game does not have is refused with the near name', async () => {
      const climb = { game: 'climb', level: 'tower', levelHash: null };
      for (const [settings, hint] of [
        [{ rankBy: 'Score' }, /rankBy.*did you mean "score"/],
        [{ rankBy: 'endstep' }, /did you mean "endStep"/],
        [{ endStates: ['completed'] }, /endStates.*did you mean "complete"/],
        [{ closeAt: 1 }, /did you mean "closesAt"/],
      ]) {
        const answer = await api.putBoard('typo', { ...climb, ...settings });
        assertRefused(answer, 400, 'malformed');
        assert.match(answer.body.detail, hint);
      }
    });

    test('a typo that only a run can show costs no attempt, and the run ranks once it is mended', async () => {
      for (const typo of [{ rankBy: 'Score' }, { endStates: ['completed'] }]) {
        const board = await api.board({ seed: 1, attempts: 1, ...typo });
        const [ticket, demo] = [await api.ticket(board, 'ann'), demoOf()];
        assert.equal((await api.submit(board, ticket, demo)).status, 422);
        assert.equal((await api.submit(board, await api.ticket(board, 'bob'), demo)).status, 422);
        await api.ticket(board, 'bob');
        await api.putBoard(board, { seed: 1, attempts: 1 });
        assert.equal((await api.submit(board, ticket, demo)).body.rank, 1);
        assertRefused(await api.askForTicket(board, 'ann'), 403, 'board_closed');
      }
    });

    test("a guest's name is held to the bans in any spelling, and must be one that can be seen", async () => {
      const board = await api.board({ guests: true });
      await api.expect(204, 'PUT', `/v1/players/${encodeURIComponent('Zoe\u0301')}/ban`);
      for (const name of ['Zoé', 'Zoe\u0301', 'Zoé ', '\u00a0Z\u200boé\u202e', 'Ｚoé']) {
        assertRefused(await api.askForTicket(board, name, null), 403, 'banned');
      }
      for (const name of ['.', '..', ' ', '\u3164', '\u2800\t']) {
        assertRefused(await api.askForTicket(board, name, null), 400, 'malformed');
      }
      assertRefused(await api.askForTicket(board, ' steam:1', null), 403, 'forbidden');
      assert.equal((await api.ticket(board, 'Zoé ')).player, 'Zoé ');
      assert.equal((await api.ticket(board, ' Zoe ', null)).player, ' Zoe ');
    });

    test("with --keep-beaten only the demo of a player's best run stays", async (t) => {
      const frugal = await Client.startFor(t, database.create().location, ['--keep-beaten', 0]);
      const board = await frugal.board();
      const statusOf = async ({ id }) => (await frugal.call('GET', `/v1/runs/${id}/demo`)).status;
      const runs = [];
      for (const score of [2, 3, 1]) {
        runs.push(await frugal.rank(board, 'ann', { score }));
      }
      await eventually(async () => (await statusOf(runs[2])) === 410);
      assert.deepEqual(await Promise.all(runs.map(statusOf)), [410, 200, 410]);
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
