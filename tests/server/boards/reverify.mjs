// runproof reverify, on either database.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { readJson, run, runJson, temporaryFolder, writeFile } from '../../support/runproof.mjs';
import { Client, demoOf, distinctiveDemo, diverging, eventually, games } from './client.mjs';

const summarise = (lines) =>
  lines.map(({ type, player, before: was, after: now }) =>
    type === 'rank'
      ? `rank ${player} ${was} ${now}`
      : `${type} ${player} ${was.value ?? was.verdict} ${now.value ?? now.verdict}`,
  );

export default (database) =>
  describe('reverify', () => {
    let api;
    let store;
    before(async () => {
      store = database.create();
      api = await Client.start(store.location);
    });
    after(() => api.service.stop());

    const flags = (board) => ['reverify', '--store', store.location, '--board', board];
    const reverify = (board, ...args) => runJson([...flags(board), '--games', games, ...args]);

    /** In version 2 no step gives more than 100, which ends ann's and dan's exploit. */
    async function exploitedBoard() {
      const board = await api.board();
      await api.rank(board, 'ann', { score: 5000 });

      await api.rank(board, 'bob', { score: 100 });
      await api.rank(board, 'cy', { score: 90 });
      await api.rank(board, 'dan', { score: 100 });
      await api.rank(board, 'eve', { score: 100 });
      await api.rank(board, 'dan', { score: 900 });
      await api.submit(board, 'fay', demoOf({ start: { score: 1 } }));
      await api.submit(board, 'gus', diverging(demoOf()));
      return board;
    }
    const underVersion2 = ['run ann 5000 100', 'run dan 900 100', 'rank bob 3 2', 'rank dan 2 3'];

    test('an unchanged game changes nothing', async () => {
      const { status, stdout, stderr } = reverify(await exploitedBoard());
      assert.deepEqual([status, stdout], [0, '']);
      assert.match(stderr, /8 replayed; would change: 0 runs, 0 ranks/);
    });

    test('another version is reported, and changes the board only with --apply', async () => {
      const board = await exploitedBoard();
      const [standings, events] = [await api.standings(board), await api.events()];
      assert.deepEqual(summarise(reverify(board, '--as-version', 2).lines), underVersion2);
      const { stdout } = run([...flags(board), '--games', games, '--as-version', 2]);
      assert.match(stdout, /of ann: verified with 5000 -> verified with 100\n[^]*bob: 3 -> 2\n/);
      assert.deepEqual([await api.standings(board), await api.events()], [standings, events]);

      assert.deepEqual(
        summarise(reverify(board, '--as-version', 2, '--apply').lines),
        underVersion2,
      );
      const expected = ['1 ann 100', '2 bob 100', '3 dan 100', '4 eve 100', '5 cy 90'];
      assert.deepEqual(await api.standings(board), expected);
      assert.equal((await api.events(events.at(-1).id)).length, 2);
      assert.equal(reverify(board).stdout, '');
    });

    test('the ranks that are foretold for many runs are those that --apply gives', async () => {
      const board = await api.board();
      const send = async (sender) => {
        for (let index = sender; index < 270; index += 6) {
          await api.rank(board, `p${(index * 7) % 101}`, { score: (index * 37) % 113 });
        }
      };
      await Promise.all([...Array(6).keys()].map(send));
      await api.expect(204, 'PUT', '/v1/players/p3/ban');
      const ranks = async () => {
        const entries = await api.all(`/v1/boards/${board}?limit=1000`, 'entries');
        return Object.fromEntries(entries.map(({ player, rank }) => [player, rank]));
      };
      const foretold = await ranks();
      const { lines, stderr } = reverify(board, '--as-version', 2, '--apply');
      assert.match(stderr, /270 replayed; changed: \d\d runs, \d\d ranks/);
      for (const move of lines.filter(({ type }) => type === 'rank')) {
        assert.equal(move.before, foretold[move.player]);
        foretold[move.player] = move.after;
      }
      assert.deepEqual(await ranks(), foretold);
    });

    test('a copy stays a duplicate after its original is erased', async () => {
      const [board, demo] = [await api.board(), distinctiveDemo()];
      await api.submit(board, 'leaver', demo);
      assert.equal((await api.submit(board, 'thief', demo)).body.code, 'duplicate');
      await api.expect(204, 'DELETE', '/v1/players/leaver');
      assert.deepEqual(reverify(board).lines, []);
      await api.putBoard(board, { allowDuplicates: true });
      assert.deepEqual(summarise(reverify(board).lines), [
        'run thief rejected 1',
        'rank thief null 1',
      ]);
    });

    test('of two copies that a new rule admits, only the first ranks', async () => {
      const [board, demo] = [await api.board(), distinctiveDemo({ end: 'dead' })];
      await api.submit(board, 'ann', demo);
      await api.submit(board, 'thief', demo);
      await api.putBoard(board, { endStates: ['dead'] });
      assert.match(reverify(board, '--apply').stderr, /left unranked[^]*changed: 1 runs/);
      assert.deepEqual(await api.standings(board), ['1 ann 1']);
    });

    test('a changed runner takes ranks away, and the old one gives them back', async () => {
      const board = await exploitedBoard();
      const standings = await api.standings(board);
      const changed = join(temporaryFolder(), 'tally');
      cpSync(join(games, 'tally'), changed, { recursive: true });
      const game = readJson(join(changed, 'game.json'));
      writeFile(join(changed, 'game.json'), { ...game, runners: { 1: game.runners[2] } });
      const { lines } = runJson([...flags(board), '--games', join(changed, '..'), '--apply']);
      assert.deepEqual(summarise(lines), [
        ...['run ann 5000 diverged', 'run dan 900 diverged'],
        ...['rank bob 3 1', 'rank eve 4 3', 'rank cy 5 4', 'rank ann 1 null'],
      ]);
      assert.deepEqual(await api.standings(board), [
        '1 bob 100',
        '2 dan 100',
        '3 eve 100',
        '4 cy 90',
      ]);
      assert.ok(summarise(reverify(board, '--apply').lines).includes('rank ann null 1'));
      assert.deepEqual(await api.standings(board), standings);
    });

    test('a version that refuses every run can be applied, and undone', async (t) => {
      const own = database.create();
      const forgetful = await Client.startFor(t, own.location, ['--keep-unranked', 0]);
      const board = await forgetful.board();
      await forgetful.rank(board, 'ann', { score: 3, first: { oldInput: true } });
      const under = (version) =>
        run([
          'reverify',
          '--store',
          own.location,
          '--games',
          games,
          '--as-version',
          version,
          '--apply',
        ]).stderr;
      assert.match(under(2), /changed: 1 runs/);
      assert.deepEqual(await forgetful.standings(board), []);
      const { id } = (await forgetful.submit(board, 'bob', diverging(demoOf()))).body;
      await eventually(
        async () => (await forgetful.call('GET', `/v1/runs/${id}/demo`)).status === 410,
      );
      assert.match(under(1), /1 replayed; changed: 1 runs/);
      assert.deepEqual(await forgetful.standings(board), ['1 ann 3']);
    });

    test('a crash, a missing game or a missing version removes no rank', async () => {
      const [board, crash] = [await api.board(), join(temporaryFolder(), 'flag')];
      await api.rank(board, 'ann', { first: { crash } });
      writeFile(crash, '');
      const crashed = reverify(board, '--apply');
      rmSync(crash);
      const noGame = runJson([...flags(board), '--apply']);
      for (const { status, lines } of [
        crashed,
        noGame,
        reverify(board, '--as-version=9', '--apply'),
      ]) {
        assert.deepEqual([status, summarise(lines)], [2, ['error ann 1 error']]);
      }
      assert.deepEqual(await api.standings(board), ['1 ann 1']);
    });

    test('it resumes from its progress file, wherever that was cut', async () => {
      const [board, folder] = [await exploitedBoard(), temporaryFolder()];
      const [progress, crash] = [join(folder, 'progress.jsonl'), join(folder, 'flag')];
      const resume = () =>
        summarise(reverify(board, '--as-version', 2, '--progress', progress).lines);
      await api.rank(board, 'hal', { first: { crash } });
      assert.deepEqual(resume(), underVersion2);
      const whole = readFileSync(progress, 'utf8');
      writeFile(progress, whole.slice(0, -5));
      assert.deepEqual(resume(), underVersion2);

      await api.rank(board, 'ivy', { score: 101 });
      writeFile(crash, '');
      assert.ok(resume().includes('run ivy 101 100'));
      assert.equal(readFileSync(crash, 'utf8'), '', "hal's run was replayed again");
      assert.match(reverify(board, '--progress', progress).stderr, /is not the progress of/);
    });
  });
