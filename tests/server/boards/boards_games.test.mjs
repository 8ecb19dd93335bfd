// The boards with bot runs of the reference games, whose runner knows what an input did.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, assertRefused } from './client.mjs';
import { sqlite } from './databases.mjs';
import { readJson, record, temporaryFolder, writeFile } from '../../support/runproof.mjs';

const tower = { game: 'climb', level: 'tower', seed: 7 };
const recorded = (options) => readFileSync(record(options));
const tapeFile = (tape) => writeFile(join(temporaryFolder(), 'tape.json'), tape);

describe('boards of the reference games', () => {
  let api;
  let honest;
  before(async () => {
    api = await Client.start(sqlite.create().location);
    honest = readJson(record({ ...tower, readable: true }));
  });
  after(() => api.service.stop());

  const boardFor = ({ game, levelHash }, settings) =>
    api.board({ game, levelHash, rankBy: 'endStep', order: 'asc', ...settings });

  test('a run ranks by the step at which it ends, but not before it could be played', async () => {
    const board = await boardFor(honest, { seed: 7 });
    const early = await api.submit(board, await api.ticket(board, 'bob'), honest);
    assertRefused(early, 422, 'bad_timing');
    const { body } = await api.submit(board, 'ann', honest);
    assert.deepEqual([body.rank, body.value], [1, honest.tape.frames.length]);
    assert.ok(body.inputChangesPerSecond > 0);
  });

  test("a run of a ticket's seed ranks once it has had time to be played", async () => {
    const board = await boardFor(honest, { rankBy: 'health', endStates: ['playing'] });
    const ticket = await api.ticket(board, 'ann');
    const demo = recorded({ ...tower, seed: ticket.seed, steps: 30 });
    await sleep(500);
    assert.equal((await api.submit(board, ticket, demo)).body.rank, 1);
  });

  test('a consistent demo that starts beside the exit is not_fresh', async () => {
    const poke = ['at[0]=0', 'at[1]=23.25', 'at[2]=0'].map((edit) => `0:player.body.${edit}`);
    const demo = recorded({ ...tower, tape: tapeFile({ seed: 7, frames: [{}, {}] }), poke });
    assert.equal((await api.expect(200, 'POST', '/v1/verify', { body: demo })).verdict, 'verified');
    assertRefused(await api.submit(await boardFor(honest), 'ann', demo), 422, 'not_fresh');
  });

  test('a copy is duplicate: recompressed, respelled, padded, or with idle inputs', async () => {
    const board = await boardFor(honest);
    await api.submit(board, 'ann', honest);
    const { frames } = honest.tape;
    const pressing = (action) =>
      frames.map((frame, index) => {
        const edge = { 1: 'pressed', 2: 'released' }[index];
        return edge ? { ...frame, [edge]: [...(frame[edge] ?? []), action] } : frame;
      });
    const replayed = (edited, options) =>
      recorded({ ...tower, tape: tapeFile({ seed: 7, frames: edited }), ...options });
    const copies = {
      recompressed: replayed(frames, { readable: true, output: join(temporaryFolder(), 'a.zst') }),
      respelled: replayed(frames),
      padded: replayed([...frames, { sx: 1 }, { pressed: ['jump'] }]),
      'an unknown action': { ...honest, tape: { seed: 7, frames: pressing('dance') } },
      'a use with nothing to use': replayed(pressing('use')),
    };
    for (const [thief, copy] of Object.entries(copies)) {
      assert.equal((await api.submit(board, thief, copy)).body.code, 'duplicate', thief);
    }
  });

  test("delve's command to spawn a monster makes a run unranked", async () => {
    const play = (commands) =>
      readJson(
        record({
          game: 'delve',
          level: 'vault',
          tape: tapeFile({ seed: 1, frames: [{ commands }, {}] }),
        }),
      );
    const plain = play([]);
    const board = await boardFor(plain, { rankBy: 'health', endStates: ['playing'] });
    assert.equal((await api.submit(board, 'ann', plain)).body.rank, 1);
    const spawning = play([{ name: 'spawn', data: 'AA==' }]); // of the kind with no name
    assertRefused(await api.submit(board, 'bob', spawning), 422, 'unranked');
  });
});
