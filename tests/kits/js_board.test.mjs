// kits/js: the board client, against a scripted stand-in.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { boardClient, fileStorage, record } from '../../kits/js/src/node.js';
import { temporaryFolder, writeFile } from '../support/runproof.mjs';
import { ACCOUNT_EXCHANGES, assertDelivered, DELIVERIES, scriptedService } from './board_mock.mjs';
import { play, probe } from './js/probe.js';
import { bytesOf, vectors } from './vectors.mjs';

const [, playing] = vectors.runs;
const ticket = { ticket: 't', seed: 7, board: 'b' };
const verified = [201, { id: 'r', verdict: 'verified' }];
const recorded = (options) =>
  play(record(probe(), bytesOf(playing.level), 7, options), playing.plays);

function clientOf(url, folder = temporaryFolder(), more = {}) {
  const waits = [];
  const sleep = async (milliseconds) => void waits.push(milliseconds / 1000);
  return {
    client: boardClient({ url, storage: fileStorage(folder), sleep, ...more }),
    waits,
    folder,
  };
}

for (const [name, delivery] of Object.entries(DELIVERIES)) {
  test(`the client ${name}`, (t) =>
    assertDelivered(t, delivery, async (url, folder) => {
      const { client, waits } = clientOf(url, folder);
      return { answer: await client.submit(ticket, recorded()), waits };
    }));
}

test('an unsent run outlives the program with its ticket, beside a damaged record', async (t) => {
  const diverged = { id: 'r', verdict: 'diverged', divergence: { step: 2 } };
  const { url, requests } = await scriptedService(t, ['drop', [201, diverged], [200, diverged]]);
  const { client, folder } = clientOf(url);
  const quit = new AbortController();
  const options = { note: 'mine', signal: quit.signal, onProgress: () => quit.abort() };
  await assert.rejects(client.submit(ticket, new Uint8Array([40, 181, 0]), options), {
    name: 'AbortError',
  });
  writeFile(join(folder, 'run-0.json'), '{"ticket"');

  const snapshot = (run, step) => ({ json: `[${run.demo.length},${step}]`, source: 'replayed' });
  const restarted = clientOf(url, folder, { snapshot }).client;
  const [[{ run, answer }]] = await Promise.all([restarted.resume(), restarted.resume()]);
  assert.deepEqual([run.note, answer.verdict], ['mine', 'diverged']);
  assert.deepEqual(requests.slice(1), [
    requests[0],
    { line: 'PUT /v1/runs/r/snapshot?step=2&source=replayed', bearer: 't', body: '[3,2]' },
  ]);
  assert.deepEqual(await restarted.kept(), []);
});

test('a run that cannot be stored is sent all the same', async (t) => {
  const { url } = await scriptedService(t, [verified]);
  const { client } = clientOf(url, writeFile(join(temporaryFolder(), 'a file'), ''));
  const states = [];
  const answer = await client.submit(ticket, recorded(), {
    onProgress: ({ state }) => states.push(state),
  });
  assert.deepEqual([answer.verdict, states], ['verified', ['unsaved']]);
});

test('a player signs in once, plays a series, reads and leaves', async (t) => {
  const { url, requests } = await scriptedService(
    t,
    ACCOUNT_EXCHANGES.map(([, , reply]) => reply),
  );
  const { client, folder } = clientOf(`${url}/`);
  await Promise.all([client.signIn({ name: 'Åda' }), client.signIn({ name: 'Åda' })]);
  assert.equal((await clientOf(url, folder).client.signIn({ name: 'other' })).player, 'p1');
  await client.submit(
    await client.ticket({ series: 'main', level: 'a', gameVersion: '1' }),
    recorded(),
  );
  const { entries } = await client.read('b', { limit: 5, players: ['a&b', 'é'] });
  assert.equal(Buffer.from(await client.ghost(entries[0].run)).toString(), 'bytes');
  await client.entries('p1');
  await client.rename('Bo');
  assert.equal((await client.account()).name, 'Bo');
  await client.erase();
  await assert.rejects(client.ticket({ board: 'b' }), /nobody is signed in/);
  await assert.rejects(client.read('b'), { status: 400, code: 'unscripted' });
  assert.deepEqual(
    requests.slice(0, -1).map(({ line, bearer }) => [line, bearer]),
    ACCOUNT_EXCHANGES.map(([line, bearer]) => [line, bearer]),
  );
  assert.deepEqual(JSON.parse(requests[1].body), { level: 'a', gameVersion: '1' });
});
