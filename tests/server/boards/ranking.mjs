// Boards and their rankings, on either database.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { Client, abacus, assertRefused, demoOf, withTape } from './client.mjs';

const HOUR_MS = 3_600_000;
const inHours = (hours) => new Date(Date.now() + hours * HOUR_MS).toISOString();

export default (database) =>
  describe('ranking', () => {
    let api;
    before(async () => (api = await Client.start(database.create().location)));
    after(() => api.service.stop());

    test('a board, a ticket and a run give a ranking', async () => {
      const board = await api.board({ rankBy: 'endStep', order: 'asc' });
      const ticket = await api.ticket(board, 'ann');
      const demo = demoOf({ seed: ticket.seed, steps: 3 });
      const { status, headers, body } = await api.submit(board, ticket, demo);
      assert.deepEqual([status, body.verdict, body.rank, body.value], [201, 'verified', 1, 3]);
      assert.equal(typeof body.inputChangesPerSecond, 'number');
      assert.deepEqual(await api.get(headers.get('location'), { key: ticket.ticket }), body);
      const { entries, next } = await api.get(`/v1/boards/${board}`, { key: null });
      assert.deepEqual(entries, [
        { rank: 1, player: 'ann', value: 3, run: body.id, receivedAt: body.receivedAt },
      ]);
      assert.equal(next, null);
    });

    test('any number ranks, in either order', async () => {
      const scores = [2.5, -3, 1e300, 0, -0.25, 9007199254740991];
      for (const [order, sign] of Object.entries({ asc: 1, desc: -1 })) {
        const board = await api.board({ order });
        await Promise.all(scores.map((score) => api.rank(board, `p${score}`, { score })));
        const sorted = [...scores].sort((left, right) => sign * (left - right));
        const expected = sorted.map((score, index) => `${index + 1} p${score} ${score}`);
        assert.deepEqual(await api.standings(board), expected);
      }
    });

    test("a player's entry is their best run, and their earliest of equals", async () => {
      const board = await api.board();
      await api.rank(board, 'bob', { score: 20 });
      assert.equal((await api.rank(board, 'ann', { score: 10 })).rank, 2);
      const best = await api.rank(board, 'ann', { score: 30 });
      const worse = await api.rank(board, 'ann', { score: 5 });
      await api.rank(board, 'ann', { score: 30 });
      assert.deepEqual([best.best, worse.best, worse.rank, worse.value], [true, false, 1, 5]);
      assert.deepEqual(await api.standings(board), ['1 ann 30', '2 bob 20']);
      assert.equal((await api.get(`/v1/boards/${board}`)).entries[0].run, best.id);
    });

    test('points gained after the end do not count', async () => {
      const demo = demoOf({ score: 4 });
      const padded = withTape(demo, { seed: 1, frames: [...demo.tape.frames, { add: 99 }] });
      assert.equal((await api.submit(await api.board(), 'ann', padded)).body.value, 4);
    });

    test('ties go to the earlier run, across pages and a restart', async (t) => {
      const { location } = database.create();
      const first = await Client.startFor(t, location);
      const board = await first.board();
      const players = [...'mzakbycxd'];
      for (const player of players.slice(0, 5)) {
        await first.rank(board, player, { score: 7 });
      }
      await first.service.stop();
      const second = await Client.startFor(t, location);
      for (const player of players.slice(5)) {
        await second.rank(board, player, { score: 7 });
      }
      const entries = await second.all(`/v1/boards/${board}?limit=2`, 'entries');
      assert.deepEqual(
        entries.map(({ rank, player }) => [rank, player]),
        players.map((player, index) => [index + 1, player]),
      );
    });

    test('a cursor neither skips nor repeats when entries arrive above it', async () => {
      const board = await api.board();
      await Promise.all([1, 2, 3, 4].map((score) => api.rank(board, `p${score}`, { score })));
      const { next } = await api.get(`/v1/boards/${board}?limit=2`);
      await api.rank(board, 'late', { score: 9 });
      assert.deepEqual(await api.standings(board, `cursor=${next}`), ['4 p2 2', '5 p1 1']);
    });

    test('the entries around a player fill the page at the top, middle and end', async () => {
      const board = await api.board({ order: 'asc' });
      await Promise.all([1, 2, 3, 4, 5].map((score) => api.rank(board, `p${score}`, { score })));
      const ranks = async (query) => (await api.standings(board, query)).map((line) => line[0]);
      assert.deepEqual(await ranks('around=p1&limit=3'), [...'123']);
      assert.deepEqual(await ranks('around=p3&limit=3'), [...'234']);
      assert.deepEqual(await ranks('around=p5&limit=3'), [...'345']);
      assert.deepEqual(await ranks('around=p4&limit=1'), ['4']);
      assert.deepEqual(await ranks('around=p5&limit=50'), [...'12345']);
      assertRefused(await api.call('GET', `/v1/boards/${board}?around=nobody`), 404, 'not_found');
    });

    test('a daily challenge shares its seed, once open, for a number of attempts', async () => {
      const daily = { seed: 4294967295, attempts: 2, opensAt: inHours(1), closesAt: inHours(2) };
      const board = await api.board(daily);
      assert.equal((await api.get(`/v1/boards/${board}`, { key: null })).seed, undefined);
      assertRefused(await api.askForTicket(board, 'ann'), 403, 'board_closed');
      assertRefused(await api.submit(board, 'ann', demoOf(daily)), 403, 'board_closed');

      assert.equal((await api.putBoard(board, { ...daily, opensAt: inHours(-1) })).status, 200);
      const ticket = await api.ticket(board, 'ann');
      assert.deepEqual([ticket.seed, ticket.expiresAt], [daily.seed, daily.closesAt]);
      await api.rank(board, 'ann', { seed: daily.seed });
      assertRefused(await api.askForTicket(board, 'ann'), 403, 'board_closed');
      const asked = await Promise.all([...'12345'].map(() => api.askForTicket(board, 'bob')));
      assert.equal(asked.filter(({ status }) => status === 201).length, 2);

      await api.putBoard(board, { ...daily, opensAt: inHours(-2), closesAt: inHours(-1) });
      assertRefused(await api.submit(board, ticket, demoOf(ticket)), 403, 'board_closed');
    });

    test('without a shared seed each ticket has its own', async () => {
      const board = await api.board();
      const tickets = await Promise.all([...'abc'].map(() => api.ticket(board, 'ann')));
      assert.equal(new Set(tickets.map(({ seed }) => seed)).size, 3);
    });

    test('a time may have any offset, or be in seconds', async () => {
      const times = { opensAt: '2030-01-31 19:30:00.25+01:30', closesAt: 2e9 };
      const { opensAt, closesAt } = await api.get(`/v1/boards/${await api.board(times)}`);
      assert.deepEqual([opensAt, closesAt], ['2030-01-31T18:00:00.250Z', new Date(2e12).toJSON()]);
    });

    test('a board keeps its pinned versions when it is sent without them', async () => {
      assert.deepEqual((await api.putBoard('latest', {})).body.gameVersions, ['1']);
      const board = await api.board({ gameVersions: ['2'] });
      assert.deepEqual((await api.putBoard(board, { guests: true })).body.gameVersions, ['2']);
      await api.rank(board, 'ann', { version: '2' });
    });

    test('what a board ranks can change only until it holds runs', async () => {
      const board = await api.board({ order: 'asc' });
      const { status, body } = await api.putBoard(board, {});
      assert.equal(status, 200);
      await api.rank(board, 'ann');
      const changes = [
        { order: 'asc' },
        { rankBy: 'endStep' },
        { seed: 1 },
        { endStates: ['dead'] },
      ];
      for (const change of changes) {
        assertRefused(await api.putBoard(board, change), 409, 'conflict');
      }
      assert.equal((await api.putBoard(board, { ...body, demos: 'public' })).status, 200);
    });

    test('a wrong setting is refused by name', async () => {
      const wrong = [
        { order: 'up' },
        { rankBy: undefined },
        { closeAt: 1 },
        { seed: 2 ** 32 },
        { attempts: 0 },
        { gameVersions: [] },
        { endStates: 'dead' },
        { clockSlack: -1 },
        { guests: 'yes' },
        { opensAt: '2030-04-31T00:00:00Z' },
        { opensAt: '2030-01-01T00:00:00' },
        { opensAt: Date.now() },
        { closesAt: 5, opensAt: 9 },
      ];
      for (const settings of wrong) {
        const answer = await api.putBoard('wrong', settings);
        assertRefused(answer, 400, 'malformed');
        assert.match(answer.body.detail, new RegExp(Object.keys(settings)[0]));
        assert.equal(answer.body.verdict, undefined, 'only a run has a verdict');
      }
      assertRefused(await api.putBoard('wrong', { game: 'chess' }), 422, 'unknown_game');
      assertRefused(await api.putBoard('wrong', { levelHash: 'ab' }), 422, 'unknown_level');
      const future = { gameVersions: ['1', '9'] };
      assertRefused(await api.putBoard('wrong', future), 422, 'unknown_game_version');
      assertRefused(await api.putBoard('a%20b', {}), 400, 'malformed');
      assertRefused(await api.call('GET', '/v1/boards/wrong'), 404, 'not_found');
    });

    test('a wrong query is refused, and never fails the store', async () => {
      const board = await api.board();
      const queries = ['limit=0', 'limit=1001', 'limit=-1', 'cursor=zz', 'cursor=00', 'around=%ff'];
      const paths = ['runs?verdict=fine', 'runs?player=%c0', 'events?after=x', 'boards?cursor=%ff'];
      for (const path of [...paths, ...queries.map((query) => `boards/${board}?${query}`)]) {
        assertRefused(await api.call('GET', `/v1/${path}`), 400, 'malformed');
      }
      for (const path of ['boards/%ff', 'runs/x', 'runs/99999999999999999999', 'runs/0/demo']) {
        assertRefused(await api.call('GET', `/v1/${path}`), 404, 'not_found');
      }
    });

    test('the boards are listed with their settings', async () => {
      const name = await api.board({ guests: true, demos: 'public' });
      await api.rank(name, 'ann');
      const boards = await api.all('/v1/boards?limit=3', 'boards');
      const { game, level, levelHash, guests, demos, size } = boards.find((b) => b.board === name);
      assert.deepEqual(
        [game, level, levelHash, guests, demos, size],
        ['tally', 'abacus', abacus, true, 'public', 1],
      );
      assert.deepEqual(boards, (await api.get('/v1/boards', { key: null })).boards);
    });

    test('a name is any text of up to 128 characters', async () => {
      const board = await api.board({ order: 'asc' });
      const names = ["'); DROP TABLE runs; --", '<img src=x>', 'a/b?c&d=+%', '"\\\n\u001b', '$1'];
      names.push('😀'.repeat(128), 'é', 'e\u0301', 'Ann', 'ann', ' ann');
      for (const [score, name] of names.entries()) {
        await api.rank(board, score % 2 ? name : await api.ticket(board, name), { score });
        const around = `around=${encodeURIComponent(name)}&limit=1`;
        assert.deepEqual(await api.standings(board, around), [`${score + 1} ${name} ${score}`]);
      }
      for (const name of ['', 'x'.repeat(129), '😀'.repeat(129), 'a\0b', '\ud800', 7, undefined]) {
        assertRefused(await api.askForTicket(board, name), 400, 'malformed');
      }
      assertRefused(await api.submit(board, 'x'.repeat(129), demoOf()), 400, 'malformed');
    });
  });
