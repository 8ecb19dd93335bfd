// Held, ranked and hidden runs, the list of bans and the audit trail, on either database.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { runJson } from '../../support/runproof.mjs';
import {
  Client,
  assertRefused,
  demoOf,
  distinctiveDemo,
  diverging,
  eventually,
  games,
  withTape,
} from './client.mjs';
import { hash } from './games/tally/tally.mjs';

export default (database) =>
  describe('standing', () => {
    let api;
    let store;
    let key;
    const createKey = (...flags) =>
      runJson(['keys', 'create', '--store', store.location, ...flags]).json.key;
    before(async () => {
      store = database.create();
      api = await Client.start(store.location, ['--keep-beaten', 0]);
      key = createKey('--role', 'moderator', '--name', 'mo');
    });
    after(() => api.service.stop());

    const decide = ({ id }, standing, note) =>
      api.expect(200, 'PUT', `/v1/runs/${id}/standing`, { key, body: { standing, note } });
    const send = async (board, player, demo) => (await api.submit(board, player, demo)).body;
    const eventsOf = async ({ id }) => (await api.events()).filter(({ run }) => run === id);
    const queueOf = async (board) =>
      (await api.get(`/v1/runs?standing=held&board=${board}`, { key })).runs.map(({ id }) => id);

    test('a run that would enter the top waits, and approving keeps its turn in a tie', async () => {
      const board = await api.board({ review: { top: 1 }, demos: 'public' });
      const held = await send(board, 'ann', demoOf({ score: 5 }));
      assert.deepEqual(
        [held.verdict, held.standing, held.heldFor, held.rank, held.token],
        ['verified', 'held', ['top'], undefined, undefined],
      );
      assert.deepEqual([await eventsOf(held), await api.standings(board)], [[], []]);
      await api.expect(401, 'GET', `/v1/runs/${held.id}/demo`, { key: null });
      await decide(await send(board, 'bob', demoOf({ score: 5 })), 'ranked');
      assert.equal((await api.rank(board, 'cy', { score: 4 })).standing, 'ranked');
      assert.deepEqual(await queueOf(board), [held.id]);

      assert.equal((await decide(held, 'ranked')).rank, 1);
      assert.deepEqual(await api.standings(board), ['1 ann 5', '2 bob 5', '3 cy 4']);
      const [{ record, formerHolder }] = await eventsOf(held);
      assert.deepEqual([record, formerHolder, await queueOf(board)], [true, 'bob', []]);
      assert.equal(typeof (await api.get(`/v1/runs/${held.id}`)).token, 'string');
    });

    test('a hidden run keeps its demo, stays hidden when it is sent again, and can be restored', async () => {
      const [board, demo] = [await api.board(), distinctiveDemo({ score: 9 })];
      const best = await send(board, 'dee', demo);
      const beaten = await api.rank(board, 'dee', { score: 2 });
      assert.equal((await decide(best, 'hidden', 'a bot')).note, 'a bot');
      assert.deepEqual(await api.standings(board), ['1 dee 2']);
      const padded = withTape(demo, { ...demo.tape, frames: [...demo.tape.frames, {}] });
      for (const again of [demo, padded]) {
        assert.equal((await send(board, 'dee', again)).standing, 'hidden');
      }
      assert.deepEqual((await send(await api.board(), 'alias', demo)).heldFor, ['hidden_match']);
      runJson([
        'reverify',
        '--store',
        store.location,
        '--games',
        games,
        '--as-version=2',
        '--apply',
      ]);
      await api.rank(board, 'dee', { score: 3 });
      await eventually(
        async () => (await api.call('GET', `/v1/runs/${beaten.id}/demo`)).status === 410,
      );
      await api.get(`/v1/runs/${best.id}/demo`, { key });

      await decide(best, 'ranked');
      assert.deepEqual(await api.standings(board), ['1 dee 9']);
      const told = (await eventsOf(best)).map(({ type, standing }) => standing ?? type);
      assert.deepEqual(told, ['verdict', 'hidden', 'verdict']);
    });

    test('an altered copy is similar to its original, and an independent run is not', async () => {
      const board = await api.board({ review: { similar: true } });
      const playOf = (seed) =>
        Array.from({ length: 400 }, (_, step) => ({
          add: parseInt(hash(`${seed} ${step >> 2}`).slice(0, 2), 16),
        }));
      const demoWith = (frames) =>
        withTape(demoOf(), { seed: 1, frames: [...frames, { end: 'complete' }] });
      const original = await send(board, 'ann', demoWith(playOf(1)));
      const other = await send(board, 'bob', demoWith(playOf(2)));
      assert.deepEqual([other.standing, other.similarTo], ['ranked', undefined]);
      const copy = await send(board, 'cy', demoWith(playOf(1).toSpliced(200, 0, { add: 1 })));
      assert.deepEqual([copy.heldFor, copy.similarTo.run], [['similar'], original.id]);
      assert.ok(copy.similarTo.share > 0.8);

      await decide(other, 'hidden');
      const retry = await send(board, 'bob', demoWith(playOf(2).with(5, { add: 0 })));
      assert.deepEqual([retry.heldFor, retry.similarTo], [['hidden_match'], undefined]);
      assert.equal((await send(board, 'bob', demoWith(playOf(3)))).standing, 'ranked');
      const lax = await api.board();
      const alias = await send(lax, 'bob 2', demoWith(playOf(2).with(9, { add: 0 })));
      assert.deepEqual(alias.heldFor, ['hidden_match']);
      await api.expect(204, 'DELETE', `/v1/boards/${board}`);
      await api.expect(204, 'DELETE', '/v1/players/bob%202');
      assert.equal(store.sql('SELECT count(*) FROM sketch_index'), '0');
    });

    test('in a series the longest period decides, and the run is held on all', async () => {
      const body = {
        game: 'tally',
        levels: '*',
        periods: ['all', 'week'],
        rankBy: 'score',
        order: 'desc',
        review: { top: 1 },
      };
      await api.expect(201, 'PUT', '/v1/series/main', { body });
      const held = (await api.submitTo('/v1/series/main', 'ann', demoOf())).body;
      assert.deepEqual(await api.standings('main:abacus:week'), []);
      assert.deepEqual(await queueOf('main:abacus:week'), [held.id]);
      assert.deepEqual(
        (await decide(held, 'ranked')).boards.map(({ rank }) => rank),
        [1, 1],
      );
    });

    test('a moderator moderates and nothing else, and a backend does not', async () => {
      const [board, backend] = [await api.board(), createKey()];
      const refused = await send(board, 'ann', diverging(demoOf()));
      const path = `/v1/runs/${refused.id}/standing`;
      assertRefused(
        await api.call('PUT', path, { key, body: { standing: 'hidden' } }),
        409,
        'conflict',
      );
      for (const [target, body] of [
        [path, { standing: 'gone' }],
        [path, { standing: 'hidden', notes: 'a bot' }],
        ['/v1/players/ann/ban', { Note: 'a bot' }],
      ]) {
        assertRefused(await api.call('PUT', target, { key, body }), 400, 'malformed');
      }
      for (const [caller, method, target] of [
        [backend, 'PUT', path],
        [backend, 'PUT', '/v1/players/ann/ban'],
        [backend, 'GET', '/v1/audit'],
        [key, 'DELETE', '/v1/players/ann'],
        [key, 'DELETE', `/v1/boards/${board}`],
      ]) {
        assertRefused(await api.call(method, target, { key: caller }), 403, 'forbidden');
      }
      assert.ok((await api.askForTicket(board, 'ann', key)).status >= 400);
    });

    test('bans and the audit trail say who did what and why, and outlast an erasure without the name', async () => {
      const [board, name] = [await api.board({ review: { top: 9 } }), 'trouble-maker'];
      const run = await send(board, name, demoOf());
      await api.expect(204, 'PUT', `/v1/players/${name}/ban`, {
        key,
        body: { note: `${name} cheats` },
      });
      await api.expect(204, 'PUT', '/v1/players/other/ban');
      assert.deepEqual(
        [await queueOf(board), (await api.get(`/v1/runs/${run.id}`)).banned],
        [[], true],
      );
      const bans = async () =>
        (await api.all('/v1/bans?limit=1', 'bans'))
          .map(({ player, by, note }) => `${player} ${by} ${note}`)
          .sort();
      assert.deepEqual(await bans(), ['other admin-key undefined', `${name} mo ${name} cheats`]);
      await decide(run, 'hidden', 'seen');
      await api.expect(204, 'DELETE', `/v1/players/${name}`);

      assert.deepEqual(await bans(), ['null mo [erased] cheats', 'other admin-key undefined']);
      const { actions } = await api.get('/v1/audit?order=desc&limit=4', { key });
      assert.deepEqual(
        actions.map(({ action, by, player, note }) => [action, by, player, note]),
        [
          ['erase', 'admin-key', undefined, undefined],
          ['hide', 'mo', undefined, 'seen'],
          ['ban', 'admin-key', 'other', undefined],
          ['ban', 'mo', undefined, '[erased] cheats'],
        ],
      );
      assert.ok(!store.dump().includes(name));
    });
  });
