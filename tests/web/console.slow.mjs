// The moderator's console in headless Chromium, on a game made with the JavaScript kit.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { call, eventually, keyed, serve } from '../support/http.mjs';
import { binary, record, succeed, temporaryFolder, writeFile } from '../support/runproof.mjs';
import {
  createBoard,
  launchBrowser,
  levelHashOf,
  press,
  signIn,
  stepOf,
  submitAs,
  visit,
} from './support.mjs';

const HOSTILE_NAME = '<img src=x onerror=alert(1)>';
const games = join(temporaryFolder(), 'hover');

let browser;
before(async () => {
  succeed(binary, ['init', '--kit', 'js', games]);
  writeFile(join(games, 'levels/first.json'), { height: 1e6, fuel: 5000, pad: 0, padWidth: 9 });
  browser = await launchBrowser();
});
after(() => browser.close());

const hover = (options) => record({ games, game: 'hover', level: 'first', seed: 7, ...options });

/** A service with the board "open", and a moderator's key. */
async function moderated(t, settings) {
  const store = join(temporaryFolder(), 'boards.db');
  const service = await serve(t, ['--games', games, '--store', store]);
  const levelHash = await levelHashOf(service, 'first');
  const board = { game: 'hover', levelHash, endStates: ['playing'], demos: 'private' };
  await createBoard(service, 'open', { ...board, ...settings });
  const create = [
    'keys',
    'create',
    '--store',
    store,
    '--role',
    'moderator',
    '--name',
    'night shift',
  ];
  return { service, key: succeed(binary, create).trim() };
}

const playersOn = async (service) =>
  (await call(service, '/v1/boards/open')).json.entries.map(({ player }) => player);

test('an altered copy is held, compared, hidden and restored, by keyboard', async (t) => {
  const { service, key } = await moderated(t, { review: { similar: true } });
  const original = hover();
  const { tape } = JSON.parse(readFileSync(original));
  tape.tracks.turn[41] = -tape.tracks.turn[41] || 1;
  const first = await submitAs(service, 'open', 'ada', original);
  const altered = hover({ tape: writeFile(join(temporaryFolder(), 'tape.json'), tape) });
  const copy = await submitAs(service, 'open', HOSTILE_NAME, altered);

  const page = await visit(t, browser, service, 'console');
  await signIn(page, key);
  assert.match(
    await page.locator('.runs').innerText(),
    new RegExp(`<img.*held.*\\d+% of its inputs are those of run ${first.id}`, 's'),
  );
  assert.equal(await page.locator('main img').count(), 0);

  await page.keyboard.press('c');
  await page.getByText(/The tapes part at step \d+/).waitFor();
  assert.deepEqual(await page.locator('.inputs li').allInnerTexts(), [
    'thrust',
    'turn',
    'thrust',
    'turn',
  ]);
  assert.equal(await page.locator('.shared').count(), 4);

  const said = (text) => page.locator('#toast').getByText(text).waitFor();
  const decide = async (key, text, shown) => {
    await page.keyboard.press(key);
    await said(text);
    await page.getByRole('button', { name: shown, exact: true }).waitFor();
  };
  await page.keyboard.press('n');
  await page.keyboard.type('a bad hash\n');
  await decide('h', `Run ${copy.id} is now hidden.`, 'Restore');
  assert.deepEqual(await playersOn(service), ['ada']);
  await decide('a', `Run ${copy.id} is now ranked.`, 'Hide');
  assert.deepEqual(await playersOn(service), ['ada', HOSTILE_NAME]);
  await decide('b', 'Banned', 'Lift the ban');
  assert.deepEqual(await playersOn(service), ['ada']);

  await page.getByRole('link', { name: 'Bans' }).click();
  await page.getByRole('link', { name: HOSTILE_NAME }).waitFor();
  await press(page, 'Undo');
  await page.getByText('Nobody is banned').waitFor();
  assert.deepEqual(await playersOn(service), ['ada', HOSTILE_NAME]);

  await page.getByRole('link', { name: 'Audit' }).click();
  await page.getByRole('heading', { name: 'Audit trail' }).waitFor();
  assert.match(
    await page.locator('tbody').innerText(),
    /night shift.*unban.*ban.*approve.*hide\s+a bad hash/s,
  );
  await page.getByRole('link', { name: 'Queue' }).click();
  await page.getByText('No run is waiting').waitFor();
});

test('a list gets past pages that decisions have emptied, and keeps the chosen run in sight', async (t) => {
  const { service, key } = await moderated(t, { review: { top: 99 }, allowDuplicates: true });
  const demo = JSON.parse(readFileSync(hover({ steps: 20 })));
  const send = (player, buildStamp) =>
    submitAs(
      service,
      'open',
      player,
      writeFile(join(temporaryFolder(), 'demo.json'), { ...demo, buildStamp }),
    );
  for (let build = 0; build < 25; build++) {
    await send('flood', `b${build}`);
  }
  await send('ada', 'b0');
  await send('bo', 'b0');
  const page = await visit(t, browser, service, 'console');
  const listed = (name) => page.getByRole('link', { name, exact: true }).first().waitFor();
  await signIn(page, key);
  await page.getByRole('link', { name: 'Next page' }).click();
  for (const name of ['ada', 'bo']) {
    await page.locator('.runs > [aria-current]').getByRole('link', { name, exact: true }).waitFor();
    await press(page, 'Approve');
  }
  await listed('flood');

  await send('cy', 'b0');
  await page.getByRole('link', { name: 'Queue' }).click();
  await page.getByRole('link', { name: 'Next page' }).waitFor();
  await press(page, 'Ban the player');
  await listed('cy');

  await page.getByRole('link', { name: 'Runs' }).click();
  await page.getByRole('heading', { name: 'Runs', exact: true }).waitFor();
  await page.locator('.runs > li').nth(20).focus();
  const chosen = page.locator('.runs > [aria-current]');
  const id = await chosen.getByRole('link', { name: /^run \d+$/ }).innerText();
  await send('newcomer', 'b0');
  await page.keyboard.press('h');
  await listed('newcomer');
  assert.match(await chosen.innerText(), new RegExp(`hidden.*${id}\\b`, 's'));
  await eventually(async () => (await chosen.boundingBox()).y < page.viewportSize().height);
});

test('a kit game’s diverged run opens from its group with its lanes, fields and result', async (t) => {
  const { service, key } = await moderated(t);
  const demo = hover({ poke: '90:ship.fuel=4321' });
  const labelled = { ...JSON.parse(readFileSync(demo)), platform: 'toaster', buildStamp: 'b7' };
  const run = await submitAs(service, 'open', 'bo', writeFile(demo, labelled));
  await submitAs(service, 'open', 'cy', hover({ seed: 8 }));
  const snapshot = JSON.parse(succeed(binary, ['state', demo, '--games', games, '--step', 90]));
  const replayed = snapshot.ship.fuel;
  snapshot.ship.fuel = 4321;
  const sent = { method: 'PUT', headers: keyed, body: JSON.stringify(snapshot) };
  assert.equal((await call(service, `/v1/runs/${run.id}/snapshot?step=90`, sent)).status, 200);

  await submitAs(service, 'open', 'silent', demo);
  const equal = await submitAs(service, 'open', 'equal', demo);
  sent.body = JSON.stringify({ ...snapshot, ship: { ...snapshot.ship, fuel: replayed } });
  assert.equal((await call(service, `/v1/runs/${equal.id}/snapshot?step=90`, sent)).status, 200);

  const page = await visit(t, browser, service, 'console/desyncs');
  await signIn(page, key);
  await page.getByRole('row', { name: /Not known.*sent no snapshot/ }).waitFor();
  await page.getByRole('row', { name: new RegExp(`None differs.*run ${equal.id}`) }).waitFor();
  await page
    .getByRole('row', { name: /ship\.fuel.*toaster.*b7/ })
    .getByRole('link', { name: `run ${run.id}` })
    .click();
  await page.locator('.differences').waitFor();
  assert.deepEqual(await page.locator('.differences td').allInnerTexts(), [
    'ship.fuel',
    String(replayed),
    '4321',
  ]);
  assert.equal(await stepOf(page).inputValue(), '90');
  assert.deepEqual(await page.locator('.lanes li').allInnerTexts(), ['thrust', 'turn']);
  assert.match(await page.locator('.verdict').innerText(), /Diverged.*Score\s+0/s);

  await page.goto(`${service.url}/#/console/runs`);
  await page.getByRole('link', { name: 'cy', exact: true }).waitFor();
  await page.getByLabel('Platform').fill('toaster');
  await press(page, 'Find');
  await page.getByRole('link', { name: 'cy', exact: true }).waitFor({ state: 'detached' });
  await page.getByRole('link', { name: 'bo', exact: true }).click();
  await page.getByRole('heading', { name: 'history' }).waitFor();
  assert.equal(await page.locator('.runs > li').count(), 1);
});

test('a diverged run of a game on the core shows its recovered edit', async (t) => {
  const { service, key } = await moderated(t);
  await createBoard(service, 'tower');
  const demo = record({ game: 'climb', level: 'tower', poke: '237:player.coins=9000' });
  const { id } = await submitAs(service, 'tower', 'dee', demo);
  const page = await visit(t, browser, service, 'console');
  await signIn(page, key);
  await page.getByText('No run is waiting').waitFor();
  await page.goto(`${service.url}/#/watch/run/${id}`);
  await page
    .getByText(/player\.coins was 9000 on the client and \d+ in the replay, after step 237/)
    .waitFor();
});
