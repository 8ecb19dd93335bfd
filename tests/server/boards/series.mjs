// Series, changing and removing boards, and the ways to read one, on either database.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { runJson, temporaryFolder, writeFile } from '../../support/runproof.mjs';
import { Client, assertRefused, demoOf, distinctiveDemo, eventually, games } from './client.mjs';
import { hash } from './games/tally/tally.mjs';

const SERIES = {
  game: 'tally',
  levels: '*',
  periods: ['week', 'all'],
  rankBy: 'score',
  order: 'desc',
};
const putSeries = (api, name, settings) =>
  api.call('PUT', `/v1/series/${name}`, { body: { ...SERIES, ...settings } });
const askForTicket = (api, name, body) =>
  api.call('POST', `/v1/series/${name}/tickets`, {
    body: { player: 'ann', level: 'abacus', ...body },
  });

async function ticketOf(api, name, body) {
  const answer = await askForTicket(api, name, body);
  assert.equal(answer.status, 201, String(answer.bytes));
  await sleep(50);
  return answer.body;
}

/** Resolves to the answer's body. */
async function rank(api, name, sender, options) {
  const answer = await api.submitTo(
    `/v1/series/${name}`,
    sender,
    demoOf({ seed: sender.seed, ...options }),
  );
  assert.equal(answer.status, 201, String(answer.bytes));
  return answer.body;
}

export default (database) =>
  describe('series', () => {
    let api;
    let store;
    before(async () => {
      store = database.create();
      api = await Client.start(store.location, ['--clock', '2026-12-25T12:00:00Z']);
    });
    after(() => api.service.stop());

    test('one upload ranks on every period, and each board tells of its record', async () => {
      assert.equal((await putSeries(api, 'main')).status, 201);
      const empty = await api.get('/v1/boards/main:slate:week');
      assert.deepEqual(
        [empty.board, empty.period, empty.opensAt, empty.closesAt, empty.entries],
        ['main:slate:2026-W52', 'week', '2026-12-21T00:00:00.000Z', '2026-12-28T00:00:00.000Z', []],
      );
      const first = await rank(api, 'main', await ticketOf(api, 'main'), { score: 5 });
      assert.deepEqual(first.boards, [
        { board: 'main:abacus:all', rank: 1, best: true },
        { board: 'main:abacus:2026-W52', rank: 1, best: true },
      ]);
      await rank(api, 'main', 'bob', { score: 4 });
      await rank(api, 'main', 'bob', { score: 6 });
      await rank(api, 'main', 'bob', { score: 7 });
      await rank(api, 'main', 'bob', { score: 1 });
      await rank(api, 'main', 'bob', { level: 'slate' });
      assert.deepEqual(await api.standings('main:abacus:week'), ['1 bob 7', '2 ann 5']);
      assert.equal(
        (await api.all('/v1/runs?board=main:abacus:2026-W52&limit=2', 'runs')).length,
        5,
      );
      const told = async () =>
        (await api.events())
          .filter(({ board, type }) => board === 'main:abacus:2026-W52' && type === 'verdict')
          .map(({ best, record, formerHolder }) => `${best} ${record} ${formerHolder}`);
      assert.deepEqual(await told(), [
        'true true undefined',
        'true false undefined',
        'true true ann',
        'true true bob',
        'false false undefined',
      ]);
      const entries = await api.all('/v1/players/bob/entries?limit=2', 'entries');
      assert.deepEqual(entries.map(({ board, rank: place }) => `${board} ${place}`).sort(), [
        'main:abacus:2026-W52 1',
        'main:abacus:all 1',
        'main:slate:2026-W52 1',
        'main:slate:all 1',
      ]);

      await api.expect(204, 'DELETE', '/v1/players/ann');
      assert.ok(!(await told()).includes('true true ann'));
      assert.deepEqual(await api.standings('main:abacus:week'), ['1 bob 7']);
    });

    test('the ticket fixes the periods at the turn of a day, a month, an ISO week and a year', async (t) => {
      const { location } = database.create();
      const at = (time) => Client.startFor(t, location, ['--clock', time]);
      const boardsOf = (run) => run.boards.map(({ board }) => board.split(':')[2]);
      const eve = await at('2026-12-31T23:59:00Z');
      await putSeries(eve, 'main', {
        periods: ['all', 'month', 'week', 'day'],
        seed: 1,
        clockSlack: 1e6,
      });
      const [lastYear, copied] = [await ticketOf(eve, 'main'), distinctiveDemo({ score: 9 })];
      await eve.submitTo('/v1/series/main', 'bob', copied);
      await eve.service.stop();

      const newYear = await at('2027-01-01T00:00:01Z');
      assert.deepEqual(boardsOf(await rank(newYear, 'main', lastYear)), [
        'all',
        '2026-12',
        '2026-W53',
        '2026-12-31',
      ]);
      assert.deepEqual(boardsOf(await rank(newYear, 'main', 'cy')), [
        'all',
        '2027-01',
        '2026-W53',
        '2027-01-01',
      ]);
      assertRefused(
        await newYear.askForTicket('main:abacus:2026-12-31', 'ann'),
        403,
        'board_closed',
      );
      await newYear.service.stop();

      const monday = await at('2027-01-04T00:00:01Z');
      const slower = await monday.rank(
        'main:abacus:week',
        await monday.ticket('main:abacus:week', 'bob'),
      );
      assert.deepEqual(boardsOf(slower), ['all', '2027-01', '2027-W01', '2027-01-04']);
      assert.deepEqual(
        slower.boards.map(({ best }) => best),
        [false, true, true, true],
      );
      assert.deepEqual(await monday.standings('main:abacus:2026-W53'), [
        '1 bob 9',
        '2 ann 1',
        '3 cy 1',
      ]);
    });

    test('a daily challenge has a seed and attempts for each day, and copies are caught across days', async (t) => {
      const { location } = database.create();
      const [seeds, demo] = [[], distinctiveDemo()];
      for (const day of ['2028-02-28', '2028-02-29']) {
        const today = await Client.startFor(t, location, ['--clock', `${day}T10:00:00Z`]);
        await putSeries(today, 'daily', { periods: ['day'], seed: 'period', attempts: 1 });
        await putSeries(today, 'free', { periods: ['day'] });
        const { seed } = await ticketOf(today, 'daily');
        assert.equal((await ticketOf(today, 'daily', { player: 'bob' })).seed, seed);
        assertRefused(await askForTicket(today, 'daily'), 403, 'board_closed');
        const { status } = await today.submitTo('/v1/series/free', day, demo);
        assert.equal(status, seeds.length === 0 ? 201 : 409);
        seeds.push(seed);
        await today.service.stop();
      }
      assert.notEqual(seeds[0], seeds[1]);
    });

    test('what cannot work is refused when it is defined, or with the ticket', async () => {
      await api.board({}, 'taken:abacus:2020-W01');
      assertRefused(await putSeries(api, 'taken'), 409, 'conflict');
      for (const settings of [
        { attempts: 1 },
        { seed: 'period' },
        { periods: ['year'] },
        { levels: [] },
        { levelHash: 'aa' },
      ]) {
        assertRefused(await putSeries(api, 'bad', settings), 400, 'malformed');
      }
      assertRefused(await putSeries(api, 'bad', { levels: ['napkin'] }), 422, 'unknown_level');
      await putSeries(api, 'one', { levels: ['abacus'] });
      assertRefused(await api.putBoard('one:slate:day'), 409, 'conflict');
      assertRefused(await askForTicket(api, 'one', { level: 'slate' }), 422, 'wrong_board');
      assertRefused(await askForTicket(api, 'one', { level: null }), 400, 'malformed');
      assertRefused(await askForTicket(api, 'none'), 404, 'not_found');
      await api.expect(404, 'GET', '/v1/boards/one:abacus:day');
      await api.expect(404, 'GET', '/v1/boards/one:abacus:2026-W54');
    });

    test('one PATCH admits a version on every board, and leaves the rest as it was', async () => {
      await putSeries(api, 'patched', { clockSlack: 77, closesAt: 4e9 });
      await rank(api, 'patched', 'ann');
      assertRefused(await askForTicket(api, 'patched', { gameVersion: '2' }), 422, 'wrong_board');
      const patch = (path, body) => api.call('PATCH', `/v1/${path}`, { body });
      assert.equal(
        (await patch('series/patched', { gameVersions: ['1', '2'], closesAt: null })).status,
        200,
      );
      await rank(api, 'patched', await ticketOf(api, 'patched', { gameVersion: '2' }), {
        version: '2',
      });
      const { gameVersions, clockSlack, closesAt } = await api.get('/v1/boards/patched:abacus:all');
      assert.deepEqual([gameVersions, clockSlack, closesAt], [['1', '2'], 77, undefined]);
      assertRefused(await patch('series/patched', { order: 'asc' }), 409, 'conflict');
      assertRefused(await patch('boards/patched:abacus:all', { guests: true }), 409, 'conflict');

      const board = await api.board({ guests: true });
      const { body } = await patch(`boards/${board}`, { level: 'slate' });
      assert.deepEqual([body.levelHash, body.guests], [hash('slate'), true]);
      assertRefused(await patch('boards/nowhere', {}), 404, 'not_found');
    });

    test('reverify, a removal and a ban reach every period', async () => {
      await putSeries(api, 'every');
      await rank(api, 'every', 'dee', { score: 500 });
      const { id } = await rank(api, 'every', 'eli', { score: 600 });
      await rank(api, 'every', 'eli', { score: 2 });
      await api.expect(204, 'DELETE', `/v1/runs/${id}`);
      const flags = ['--store', store.location, '--games', games, '--as-version=2', '--apply'];
      runJson(['reverify', '--board', 'every:abacus:2026-W52', ...flags]);
      for (const period of ['all', 'week']) {
        assert.deepEqual(await api.standings(`every:abacus:${period}`), ['1 dee 100', '2 eli 2']);
      }
      await api.expect(204, 'PUT', '/v1/players/dee/ban');
      assert.deepEqual(await api.standings('every:abacus:week'), ['1 eli 2']);
    });

    test('removing a board or a series takes only its own runs along', async () => {
      const board = await api.board();
      await putSeries(api, 'brief', { periods: ['all', 'week', 'day'] });
      const [own, shared] = [await api.rank(board, 'ann'), await rank(api, 'brief', 'ann')];
      await api.expect(204, 'DELETE', `/v1/boards/${board}`);
      await api.expect(404, 'GET', `/v1/runs/${own.id}`);
      await api.expect(404, 'DELETE', `/v1/boards/${board}`);
      await api.expect(204, 'DELETE', '/v1/boards/brief:abacus:all');
      const { boards } = await api.get(`/v1/runs/${shared.id}`);
      assert.deepEqual(
        boards.map((on) => on.board),
        ['brief:abacus:2026-W52', 'brief:abacus:2026-12-25'],
      );
      await api.expect(204, 'DELETE', '/v1/series/brief');
      await api.expect(404, 'GET', `/v1/runs/${shared.id}`);
      await api.expect(404, 'GET', '/v1/boards/brief:abacus:2026-W52');
      assert.equal((await putSeries(api, 'brief')).status, 201);
    });

    test('a level keeps its edition until it is moved, and any name makes a board', async (t) => {
      const [folder, { location }] = [temporaryFolder(), database.create()];
      cpSync(games, folder, { recursive: true });
      const level = (file, name) =>
        writeFile(join(folder, 'tally/levels', `${file}.json`), { name });
      const odd = { 'the end: é': 'the.20end.3A.20.C3.A9', 'a.20b': 'a.2E20b', 'v1.x': 'v1.x' };
      [...Object.keys(odd), 'ü'.repeat(50)].forEach((name) => level(name, name));
      const first = await Client.startFor(t, location, [], { folder });
      await putSeries(first, 'main', { periods: ['all'], seed: 1 });
      for (const [name, slug] of Object.entries(odd)) {
        assert.equal((await first.get(`/v1/boards/main:${slug}:all`)).level, name);
      }
      const long = await ticketOf(first, 'main', { level: 'ü'.repeat(50) });
      assert.equal((await first.get(`/v1/boards/${long.board}`)).level, 'ü'.repeat(50));
      await rank(first, 'main', 'ann');
      await first.service.stop();

      level('old/abacus', 'abacus');
      level('abacus', 'abacus 2');
      const second = await Client.startFor(t, location, [], { folder });
      const old = await ticketOf(second, 'main', { player: 'bob' });
      assert.equal(old.levelHash, hash('abacus'));
      const moved = await second.expect(200, 'POST', '/v1/series/main/editions', {
        body: { level: 'abacus' },
      });
      assert.deepEqual([moved.edition, moved.oldBoards], [2, ['main:abacus:all:edition-1']]);
      await rank(second, 'main', old);
      await rank(second, 'main', await ticketOf(second, 'main', { player: 'cy' }), {
        level: 'abacus 2',
      });
      assert.deepEqual(await second.standings('main:abacus:all'), ['1 cy 1']);
      assert.deepEqual(await second.standings('main:abacus:all:edition-1'), ['1 ann 1', '2 bob 1']);
    });

    test('a board whose level is missing at the start is logged, issues no tickets and can be closed', async (t) => {
      const { location } = database.create();
      const whole = await Client.startFor(t, location);
      const board = await whole.board();
      const lacking = await Client.startFor(t, location, [], { folder: temporaryFolder() });
      assertRefused(await lacking.askForTicket(board, 'ann'), 503, 'busy');
      await eventually(() =>
        lacking.service.log.some(({ message }) => message.startsWith(`${board} issues no`)),
      );
      await lacking.expect(200, 'PATCH', `/v1/boards/${board}`, { body: { closesAt: 1 } });
    });

    test('friends have their true ranks, pages go back, and the top demos are public', async () => {
      const board = await api.board({ publicTop: 2 });
      const runs = [];
      for (let score = 7; score > 0; score--) {
        runs.push(await api.rank(board, `p "${score}"`, { score }));
      }
      const friends = ['p "2"', 'nobody', 'p "6"', 'p "2"'].map(
        (name) => `player=${encodeURIComponent(name)}`,
      );
      assert.deepEqual(await api.standings(board, friends.join('&')), ['2 p "6" 6', '6 p "2" 2']);
      assert.deepEqual(await api.standings(board, 'name=p%20%223%22'), ['5 p "3" 3']);
      await api.get(`/v1/boards/${board}?${'player=x&'.repeat(500)}`);
      await api.expect(400, 'GET', `/v1/boards/${board}?${'player=x&'.repeat(501)}`);

      const pages = [];
      for (let query = 'around=p%20%221%22'; query;) {
        const { entries, previous } = await api.get(`/v1/boards/${board}?limit=3&${query}`);
        pages.push(entries.map((entry) => entry.rank));
        query = previous && `cursor=${previous}`;
      }
      assert.deepEqual(pages, [[5, 6, 7], [2, 3, 4], [1]]);

      const statusOf = async ({ id }) =>
        (await api.call('GET', `/v1/runs/${id}/demo`, { key: null })).status;
      assert.deepEqual(await Promise.all(runs.slice(0, 3).map(statusOf)), [200, 200, 401]);
      const newest = await api.all(`/v1/runs?board=${board}&order=desc&limit=4`, 'runs');
      assert.deepEqual(
        newest.map(({ id }) => id),
        runs.map(({ id }) => id).reverse(),
      );
    });
  });
