// Honest and faulty clients play beside each other, and the service tells the faults apart. Then
// the routes' refusals. All of it on SQLite and on PostgreSQL.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { boardClient, fileStorage, record as recordKit } from '../../../kits/js/src/node.js';
import {
  readJson,
  record,
  root,
  run,
  runJson,
  temporaryFolder,
  writeFile,
} from '../../support/runproof.mjs';
import { ADMIN_KEY, Client, assertRefused, eventually } from '../boards/client.mjs';
import { sqlite, startPostgres } from '../boards/databases.mjs';
import { draw, sparks } from './sparks.mjs';

const folder = temporaryFolder();
writeFile(join(folder, 'sparks/game.json'), {
  runners: { 1: [process.execPath, join(root, 'tests/server/tools/sparks.mjs')] },
});
const forge = readFileSync(writeFile(join(folder, 'sparks/levels/forge.json'), {}));
const hashOf = (game, level) =>
  run(['level', 'hash', '--games', folder, '--game', game, level]).stdout.trim();
const tower = { game: 'climb', levelHash: hashOf('climb', 'tower') };
const hasFusedMultiplyAdd =
  process.arch !== 'x64' || / fma /.test(readFileSync('/proc/cpuinfo', 'utf8'));

/** A client on the C core plays, and sends its recorder's snapshot if the service says `diverged`. */
async function playTower(
  client,
  board,
  player,
  { program = 'other_rules', rules = 'same', platform, seed },
) {
  const game = spawn(join(root, 'build/bench', program), [
    'climb',
    'tower',
    seed,
    rules,
    platform,
    '-',
  ]);
  const lines = createInterface({ input: game.stdout })[Symbol.asyncIterator]();
  const nextLine = async () => {
    const { value, done } = await lines.next();
    assert.ok(!done, `${program} has ended`);
    return value || nextLine();
  };
  const { id } = (await client.submit(board, player, await nextLine())).body;
  const submitted = await client.verdictOf(id);
  if (submitted.verdict !== 'diverged') {
    game.stdin.end();
    return submitted;
  }
  const { step } = submitted.divergence;
  game.stdin.end(`${step}\n`);
  return client.expect(200, 'PUT', `/v1/runs/${id}/snapshot?step=${step}`, {
    body: await nextLine(),
  });
}

/** The kit's own board client does all the sending. */
async function playSparks(client, board, player, { platform, render = () => {} }) {
  const boards = boardClient({
    url: client.service.url,
    key: ADMIN_KEY,
    storage: fileStorage(temporaryFolder()),
  });
  const ticket = await boards.ticket({ board, player });
  const recording = recordKit(sparks, forge, ticket.seed, { platform, buildStamp: 'b7' });
  for (let step = 1; step <= 12; step++) {
    recording.step({ strike: step % 3 === 0 ? 1 : 0 });
    render(recording.world, step);
    await sleep(1000 / sparks.stepsPerSecond);
  }
  return boards.submit(ticket, recording);
}

/** A run of the tower with an edited score, and its client's snapshot. */
async function submitEdited(client, board, player) {
  const state = join(temporaryFolder(), 'state.json');
  const demo = record({
    game: 'climb',
    level: 'tower',
    steps: 60,
    poke: '37:player.coins=9000',
    state: `37:${state}`,
  });
  const { body } = await client.submit(board, player, readFileSync(demo));
  assert.equal((await client.verdictOf(body.id)).verdict, 'diverged');
  const path = `/v1/runs/${body.id}/snapshot?step=37`;
  return { id: body.id, demo, path, snapshot: readJson(state) };
}

function describeDesyncs(database) {
  const start = async (t, ...args) => {
    const store = database.create();
    const client = await Client.startFor(t, store.location, args, { folder });
    return { store, client, board: await client.board(tower) };
  };

  const skip = !hasFusedMultiplyAdd && 'this processor has no fused multiply-add';
  test('each fault shows under its own platform, with its first field', { skip }, async (t) => {
    const { store, client, board } = await start(t);
    const forges = await client.board({ game: 'sparks', levelHash: hashOf('sparks', 'forge') });
    const render = (world, step) => step === 4 && draw(world);
    const honest = [
      await playTower(client, board, 'ann', { platform: 'honest', seed: 1 }),
      await playSparks(client, forges, 'ann', { platform: 'honest' }),
    ];
    assert.deepEqual(
      honest.map((each) => each.verdict),
      ['verified', 'verified'],
    );
    const fused = await playTower(client, board, 'bob', {
      program: 'fused_client',
      platform: 'fused',
      seed: 2,
    });
    await playTower(client, board, 'cy', { rules: 'edited', platform: 'edited', seed: 3 });
    const edited = await playTower(client, board, 'cy', {
      rules: 'edited',
      platform: 'edited',
      seed: 4,
    });
    for (const player of ['dee', 'eve', 'flo']) {
      await playSparks(client, forges, player, { platform: 'rendering', render });
    }

    const { desyncs } = await client.get('/v1/desyncs');
    assert.deepEqual(
      desyncs.map((each) => [each.platform, each.game, each.kind, each.runs, each.players]),
      [
        ['rendering', 'sparks', 'other', 3, 3],
        ['edited', 'climb', 'other', 2, 1],
        ['fused', 'climb', 'rounding', 1, 1],
      ],
    );
    assert.deepEqual(
      [desyncs[0].field, desyncs[0].buildStamp, desyncs[0].gameVersion],
      ['world.random', 'b7', '1'],
    );
    assert.deepEqual([desyncs[1].field, desyncs[1].example], ['player.coins', edited.id]);
    assert.match(desyncs[2].field, /body\.(at|velocity)\[\]$/);
    const [first] = fused.divergence.fields;
    assert.ok(Math.abs(first.client - first.replay) < 1e-5, JSON.stringify(first));
    assert.deepEqual((await client.get('/v1/desyncs?game=sparks')).desyncs, desyncs.slice(0, 1));

    assert.deepEqual(runJson(['desyncs', '--store', store.location]).json, { desyncs });
    const { stdout } = run(['desyncs', '--store', store.location, '--game', 'climb']);
    assert.match(
      stdout,
      /^player\.coins\n {2}climb 1 on edited, .*\n {2}2 runs of 1 player, such as run \d+\n.*like rounding\n/,
    );

    const { edit, divergence } = await client.get(`/v1/runs/${edited.id}/explanation`);
    assert.deepEqual([edit.path, edit.client, edit.step], ['player.coins', 9000, 238]);
    assert.deepEqual(divergence, edited.divergence);
    assert.equal((await client.get(`/v1/runs/${fused.id}/explanation`)).edit, null);
    assert.equal((await client.get(`/v1/runs/${honest[0].id}/explanation`)).edit, null);
  });

  test('a snapshot is taken once, from the client of that run, and changes no verdict', async (t) => {
    const { client, board } = await start(t);
    const { id, path, snapshot } = await submitEdited(client, board, 'ann');
    const before = await client.get(`/v1/runs/${id}`);
    const put = (to, options) => client.call('PUT', to, { body: snapshot, ...options });
    const stranger = await client.ticket(board, 'bob');
    const padded = JSON.stringify({ ...snapshot, padding: ' '.repeat(4 << 20) });
    assertRefused(await put(path, { key: null }), 401, 'unauthorized');
    assertRefused(await put(path, { key: stranger.ticket }), 403, 'forbidden');
    assertRefused(await put('/v1/runs/999/snapshot?step=37'), 404, 'not_found');
    assertRefused(await put(path, { body: '{"player":' }), 400, 'malformed');
    assertRefused(await put(path, { body: [] }), 400, 'malformed');
    assertRefused(await put(path, { body: gzipSync(padded) }), 413, 'too_large');
    assert.match((await put(path.replace('=37', '=36'))).body.detail, /\?step=37/);
    assertRefused(
      await client.call('GET', `/v1/runs/${id}/explanation`, { key: null }),
      401,
      'unauthorized',
    );
    assertRefused(await client.call('GET', '/v1/desyncs', { key: null }), 401, 'unauthorized');

    const body = gzipSync(JSON.stringify(snapshot));
    const answers = await Promise.all(
      [1, 2, 3].map(() => put(`${path}&source=replayed`, { body })),
    );
    const fields = [{ path: 'player.coins', replay: 0, client: 9000 }];
    const after = {
      ...before,
      divergence: { ...before.divergence, fields, fieldCount: 1, source: 'replayed' },
    };
    for (const answer of answers) {
      assert.deepEqual([answer.status, answer.body], [200, after]);
    }
    assertRefused(await put(path, { body: {} }), 409, 'conflict');
    assert.deepEqual(await client.get(`/v1/runs/${id}`), after);

    const honest = await client.submit(
      board,
      'cy',
      readFileSync(record({ game: 'climb', level: 'tower' })),
    );
    assertRefused(await put(`/v1/runs/${honest.body.id}/snapshot?step=1`), 409, 'conflict');
  });

  test('diverged runs are listed before their snapshots come, or if none does', async (t) => {
    const { store, client, board } = await start(t);
    const runs = [];
    for (const player of ['ann', 'bob', 'cy', 'dee']) {
      runs.push(await submitEdited(client, board, player));
    }
    const [ann, bob, , dee] = runs;
    await client.expect(200, 'PUT', ann.path, { body: ann.snapshot });
    await client.expect(200, 'PUT', bob.path, {
      body: run(['state', bob.demo, '--step', 37]).stdout,
    });
    // A game's result may hold any text.
    store.sql(String.raw`UPDATE runs SET verdict = replace(verdict, 'playing', '\u0000')`);

    const { desyncs } = await client.get('/v1/desyncs?game=climb');
    assert.deepEqual(
      desyncs.map((each) => [each.field, each.kind, each.hasSnapshot, each.runs, each.example]),
      [
        [null, 'other', false, 2, dee.id],
        [null, 'other', true, 1, bob.id],
        ['player.coins', 'other', true, 1, ann.id],
      ],
    );
    assert.deepEqual([desyncs[0].game, desyncs[0].gameVersion], ['climb', '1']);
    assert.deepEqual(await client.get('/v1/desyncs?game=delve'), { desyncs: [] });
    assert.match(
      run(['desyncs', '--store', store.location]).stdout,
      /^\(no snapshot was sent\)\n.*\n {2}2 runs of 2 players.*\n\(the snapshots are equal\)\n/,
    );
  });

  test('a snapshot with odd text in its names is stored, but not a NUL or half a surrogate pair', async (t) => {
    const { client, board } = await start(t);
    const names = ['\x1b[2J', 'é'.repeat(300), ''];
    for (const [index, name] of names.entries()) {
      const { path, snapshot } = await submitEdited(client, board, `player${index}`);
      const named = (key) => ({ body: { ...snapshot, run: { ...snapshot.run, [key]: key } } });
      await client.expect(400, 'PUT', path, named(`${name}\0`));
      await client.expect(400, 'PUT', path, named(`${name}\ud800`));
      const { divergence } = await client.expect(200, 'PUT', path, named(name));
      assert.equal(divergence.fieldCount, 2);
    }
    const { desyncs } = await client.get('/v1/desyncs');
    assert.ok(desyncs.every((each) => each.field.startsWith('run.')));
  });

  test('a snapshot is erased with its player', async (t) => {
    const { store, client, board } = await start(t);
    const { path, snapshot } = await submitEdited(client, board, 'ann');
    await client.expect(200, 'PUT', path, { body: { ...snapshot, 'a-private-note': 1 } });
    assert.equal(
      store.sql("SELECT COUNT(*) FROM snapshots WHERE comparison LIKE '%private%'"),
      '1',
    );
    await client.expect(204, 'DELETE', '/v1/players/ann');
    assert.equal(store.sql('SELECT COUNT(*) FROM snapshots'), '0');
  });

  test('a snapshot expires with its demo', async (t) => {
    const { store, client, board } = await start(t);
    const { id, path, snapshot } = await submitEdited(client, board, 'ann');
    await client.expect(200, 'PUT', path, { body: snapshot });
    await client.service.stop();
    const later = await Client.startFor(t, store.location, ['--keep-unranked', 0], { folder });
    await eventually(async () => (await later.get('/v1/desyncs')).desyncs.length === 0);
    assert.equal((await later.get(`/v1/runs/${id}`)).divergence.fields, undefined);
    assertRefused(await later.call('PUT', path, { body: snapshot }), 410, 'gone');
    assertRefused(await later.call('GET', `/v1/runs/${id}/explanation`), 410, 'gone');
  });
}

for (const database of [sqlite, await startPostgres()]) {
  describe(database.name, () => describeDesyncs(database));
}
