// The C kit's board client against the real service, through the starter's libcurl transport.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { call, eventually, keyed, serve } from '../support/http.mjs';
import { binary, succeed, temporaryFolder, writeFile } from '../support/runproof.mjs';

// A short level, since the client takes as long over a run as a person would.
const cwd = join(temporaryFolder(), 'lander');
succeed(binary, ['init', '--kit', 'c', cwd]);
writeFile(join(cwd, 'levels/first.json'), { height: 1, fuel: 200, pad: 0, padWidth: 4 });
const make = () => succeed('make', ['-s', 'CFLAGS=-Wall -Werror', 'runner', 'online'], { cwd });
const online = (service, ...args) => succeed('./online', [service.url, ...args], { cwd });
make();

async function put(service, path, settings) {
  const body = JSON.stringify({ game: 'lander', rankBy: 'score', order: 'desc', ...settings });
  const { status, text } = await call(service, path, { method: 'PUT', headers: keyed, body });
  assert.ok(status < 300, text);
}

async function serveGuestBoard(t) {
  const service = await serve(t, ['--games', cwd]);
  await eventually(async () => (await call(service, '/readyz')).status === 200);
  const { games } = (await call(service, '/v1/games')).json;
  const [{ levelHash }] = games.find(({ name }) => name === 'lander').levels;
  await put(service, '/v1/boards/open', { levelHash, guests: true, demos: 'public' });
  return service;
}

test('a guest ranks and plays the top ghost', async (t) => {
  const service = await serveGuestBoard(t);
  assert.match(
    online(service, '--board', 'open', 'Åda'),
    /^complete after (\d+ steps, score \d+)\nopen: rank 1\nghost: \1\n$/,
  );
  assert.equal((await call(service, '/v1/boards/open')).json.entries[0].player, 'Åda');
});

test('an account ranks on a series, and is the same player after a restart', async (t) => {
  const service = await serve(t, ['--games', cwd, '--accounts', 'device']);
  await eventually(async () => (await call(service, '/readyz')).status === 200);
  const periods = ['all', 'week'];
  await put(service, '/v1/series/main', { levels: '*', periods, accounts: true, publicTop: 1 });
  const ranked = /^main:first:all: rank 1\nmain:first:\d{4}-W\d\d: rank 1\nghost: \d+ steps/m;
  assert.match(online(service, '--series', 'main', 'Åda'), ranked);
  assert.match(online(service, '--series', 'main', 'Åda'), ranked);
  const { entries } = (await call(service, '/v1/boards/main:first:all')).json;
  assert.deepEqual(
    entries.map(({ name }) => name),
    ['Åda'],
  );
});

test('a client that draws from the generator while drawing has the field named', async (t) => {
  const bot = join(cwd, 'bot.c');
  const sound = readFileSync(bot, 'utf8');
  const draw = '((world *)rpk_recorder_world(run))->random += rpk_recorder_steps(run) == 9;';
  writeFile(bot, sound.replace('read_controls(rpk_recorder_world', `${draw} $&`));
  make();
  const service = await serveGuestBoard(t);
  assert.match(online(service, '--board', 'open', 'Bo'), /^diverged$/m);
  // Only the live state shows it: a second replay would differ in no field at all.
  const { desyncs } = (await call(service, '/v1/desyncs?game=lander', { headers: keyed })).json;
  assert.deepEqual(
    desyncs.map(({ field, runs }) => [field, runs]),
    [['wind.random', 1]],
  );
});
