// Removing, banning and erasing, and the events that tell of them, on either database.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { Client, assertRefused, demoOf, diverging } from './client.mjs';

export default (database) =>
  describe('moderation', () => {
    let api;
    let store;
    before(async () => {
      store = database.create();
      api = await Client.start(store.location);
    });
    after(() => api.service.stop());

    test("removing a run promotes its player's next best", async () => {
      const board = await api.board();
      const second = await api.rank(board, 'ann', { score: 10 });
      const best = await api.rank(board, 'ann', { score: 30 });
      await api.rank(board, 'bob', { score: 20 });
      await api.expect(204, 'DELETE', `/v1/runs/${best.id}`);
      assert.deepEqual(await api.standings(board), ['1 bob 20', '2 ann 10']);
      await api.expect(404, 'GET', `/v1/runs/${best.id}/demo`);
      await api.expect(404, 'DELETE', `/v1/runs/${best.id}`);
      await api.expect(204, 'DELETE', `/v1/runs/${second.id}`);
      assert.deepEqual(await api.standings(board), ['1 bob 20']);

      const events = (await api.events()).filter((event) => event.board === board);
      assert.deepEqual(
        events.map(({ type, player, value }) => `${type} ${player} ${value ?? ''}`),
        ['verdict ann 10', 'verdict ann 30', 'verdict bob 20', 'removal ann ', 'removal ann '],
      );
      assert.deepEqual(await api.events(events[3].id), [events[4]]);
    });

    test('a removed run does not come back with its ticket', async () => {
      const board = await api.board({ seed: 1 });
      const [ticket, demo] = [await api.ticket(board, 'ann'), demoOf()];
      const { id } = (await api.submit(board, ticket, demo)).body;
      await api.expect(204, 'DELETE', `/v1/runs/${id}`);
      assertRefused(await api.submit(board, ticket, demo), 403, 'bad_ticket');
    });

    test('a ban hides a player everywhere and refuses them, until it is lifted', async () => {
      const boards = [await api.board({ demos: 'public' }), await api.board()];
      const ticket = await api.ticket(boards[0], 'a/b c');
      const runs = [];
      for (const board of boards) {
        runs.push(await api.rank(board, 'a/b c'));
        await api.rank(board, 'bob');
      }
      const standings = () => Promise.all(boards.map((board) => api.standings(board)));
      const beforeBan = await standings();

      await api.expect(204, 'PUT', '/v1/players/a%2Fb%20c/ban');
      await api.expect(204, 'PUT', '/v1/players/a%2Fb%20c/ban');
      assert.deepEqual(await standings(), [['1 bob 1'], ['1 bob 1']]);
      assertRefused(await api.askForTicket(boards[0], 'a/b c'), 403, 'banned');
      assertRefused(await api.submit(boards[0], 'a/b c', demoOf()), 403, 'banned');
      assertRefused(await api.submit(boards[0], ticket, demoOf()), 403, 'banned');
      await api.expect(401, 'GET', `/v1/runs/${runs[0].id}`, { key: null });
      assert.equal((await api.get(`/v1/runs/${runs[0].id}`)).token, undefined);

      await api.expect(204, 'DELETE', '/v1/players/a%2Fb%20c/ban');
      assert.deepEqual(await standings(), beforeBan);
    });

    test('erasing leaves nothing of a player, but for a ban', async () => {
      const [name, mark] = ['forget-me-now', 'a-mark-in-their-demos'];
      const board = await api.board({ attempts: 9 });
      const ranked = await api.rank(board, await api.ticket(board, name), { buildStamp: mark });
      const diverged = (await api.submit(board, name, diverging(demoOf({ note: mark })))).body;
      await api.ticket(board, name);
      await api.rank(board, 'bob');
      await api.expect(204, 'PUT', `/v1/players/${name}/ban`);
      assert.ok(store.dump().includes(name));

      await api.expect(204, 'DELETE', `/v1/players/${name}`);
      const dump = store.dump();
      for (const trace of [name, mark, Buffer.from(mark).toString('hex'), ranked.demoHash]) {
        assert.ok(!dump.includes(trace), `${trace} is still in the store`);
      }
      assert.deepEqual(await api.standings(board), ['1 bob 1']);
      const removals = (await api.events()).slice(-2).map(({ type, run }) => `${type} ${run}`);
      assert.deepEqual(removals, [`removal ${ranked.id}`, `removal ${diverged.id}`]);
      assertRefused(await api.askForTicket(board, name), 403, 'banned');
    });
  });
