// Who is a copy, on either database.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { writeFile } from '../../support/runproof.mjs';
import {
  Client,
  assertRefused,
  demoOf,
  distinctiveDemo,
  eventually,
  newFlag,
  withTape,
} from './client.mjs';

const withFrames = (demo, frames) => withTape(demo, { ...demo.tape, frames });

export default (database) =>
  describe('copies', () => {
    let api;
    before(async () => (api = await Client.start(database.create().location)));
    after(() => api.service.stop());

    test("another player's run is duplicate, however it is dressed", async () => {
      const [board, demo] = [await api.board(), distinctiveDemo()];
      const { frames } = demo.tape;
      await api.submit(board, 'ann', demo);
      const copies = [
        demo,
        gzipSync(JSON.stringify(demo)),
        JSON.stringify({ ...demo, platform: 'mine' }, null, 2),
        withFrames(demo, [...frames, {}, {}]),
        withFrames(demo, frames.with(3, { ...frames[3], note: 1 })),
        withTape(demo, { ...demo.tape, seed: 99 }),
      ];
      for (const [index, copy] of copies.entries()) {
        assertRefused(await api.submit(board, `thief ${index}`, copy), 409, 'duplicate');
      }
      assert.equal((await api.submit(board, 'ann', withFrames(demo, [...frames, {}]))).status, 201);
      assert.deepEqual(await api.standings(board), ['1 ann 1']);
    });

    test('a run that has not ended is duplicate with both padding and a key that does nothing', async () => {
      const board = await api.board({ endStates: ['playing'] });
      const demo = distinctiveDemo({ end: null });
      const noted = demo.tape.frames.map((frame) => ({ ...frame, note: 1 }));
      await api.submit(board, 'ann', demo);
      for (const padding of [[{}], Array.from({ length: 2000 }, (_, note) => ({ note }))]) {
        const copy = withFrames(demo, [...noted, ...padding]);
        assertRefused(await api.submit(board, 'thief', copy), 409, 'duplicate');
      }
      await api.submit(board, 'bob', withFrames(demo, [...noted, { add: 1 }]));
      await api.submit(board, 'cy', distinctiveDemo({ end: null, steps: 13 }));
      assert.equal((await api.standings(board)).length, 3);
    });

    test('a run with too little play is never a copy', async () => {
      const [board, demo] = [await api.board(), demoOf()];
      await api.submit(board, 'ann', demo);
      assert.equal((await api.submit(board, 'bob', demo)).body.rank, 2);
    });

    test('of one run sent by many players at once, one ranks unless the board allows', async () => {
      for (const [allowDuplicates, ranked] of [
        [false, 1],
        [true, 6],
      ]) {
        const [board, demo] = [await api.board({ allowDuplicates }), distinctiveDemo()];
        const answers = await Promise.all(
          [...'abcdef'].map((player) => api.submit(board, player, demo)),
        );
        const standings = await api.standings(board);
        const first = answers.map(({ body }) => body).sort((a, b) => a.id - b.id)[0];
        assert.deepEqual([standings.length, standings[0]], [ranked, `1 ${first.player} 1`]);
      }
    });

    test('the run that was stored first is the original, though its copy is judged first', async () => {
      const [board, stall, demo] = [await api.board(), newFlag(), distinctiveDemo()];
      const { frames } = demo.tape;
      const original = api.submit(
        board,
        'ann',
        withFrames(demo, frames.with(0, { ...frames[0], stall })),
      );
      await eventually(async () => (await api.get(`/v1/runs?board=${board}`)).runs.length > 0);
      const copy = (await api.submit(board, 'thief', demo)).body;
      rmSync(stall);
      assert.equal((await original).body.rank, 1);
      assert.deepEqual(await api.standings(board), ['1 ann 1']);
      assert.equal((await api.get(`/v1/runs/${copy.id}`)).reason.code, 'duplicate');
      const last = (await api.events()).findLast(({ run }) => run === copy.id);
      assert.equal(last.verdict, 'rejected');
    });

    test('copies of the runs of release 1.0.0 are caught once those are fingerprinted', async (t) => {
      const [store, stall] = [database.create(), newFlag()];
      const old = await Client.startFor(t, store.location);
      const board = await old.board();
      const [stuck, plain] = [distinctiveDemo({ first: { stall } }), distinctiveDemo()];
      rmSync(stall);
      await old.submit(board, 'ann', stuck);
      await old.submit(board, 'bob', plain);
      await old.service.stop();
      // As that release left them.
      store.sql(
        `UPDATE runs SET inputs_fingerprint = NULL, effects_fingerprint = NULL, fingerprint = 'old'`,
      );

      writeFile(stall, '');
      const api = await Client.startFor(t, store.location);
      const disguised = withFrames(
        plain,
        plain.tape.frames.with(3, { ...plain.tape.frames[3], note: 1 }),
      );
      const { id } = (await api.submit(board, 'thief', disguised)).body;
      assert.equal((await api.standings(board)).length, 3);
      rmSync(stall);
      await eventually(async () => (await api.get(`/v1/runs/${id}`)).reason?.code === 'duplicate');
      assertRefused(await api.submit(board, 'another thief', stuck), 409, 'duplicate');
      assert.deepEqual(await api.standings(board), ['1 ann 1', '2 bob 1']);
    });

    test("neither a refused run nor a banned player's blocks its owner", async () => {
      const [board, demo] = [await api.board(), distinctiveDemo()];
      assert.equal((await api.submit(board, 'liar', { ...demo, claim: { score: 9 } })).status, 422);
      await api.submit(board, 'robber', demo);
      assertRefused(await api.submit(board, 'ann', demo), 409, 'duplicate');
      assert.equal((await api.submit(board, 'ann', demo)).status, 200);
      await api.expect(204, 'PUT', '/v1/players/robber/ban');
      const { id, verdict, heldFor } = (await api.submit(board, 'ann', demo)).body;
      assert.deepEqual([verdict, heldFor], ['verified', ['hidden_match']]);
      await api.expect(200, 'PUT', `/v1/runs/${id}/standing`, { body: { standing: 'ranked' } });
      assert.deepEqual(await api.standings(board), ['1 ann 1']);
      assertRefused(await api.submit(board, 'another robber', demo), 409, 'duplicate');
    });
  });
