// Watching in headless Chromium, with the files, keys and runs that people really bring.
import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { ADMIN_KEY, Client, demoOf, diverging } from '../server/boards/client.mjs';
import { eventually, serve } from '../support/http.mjs';
import { binary, record, succeed, temporaryFolder, writeFile } from '../support/runproof.mjs';
import { drop, launchBrowser, press, signIn, stepOf, visit } from './support.mjs';

const folder = temporaryFolder();
const file = (name, content) => writeFile(join(folder, name), content);
const tower = (options) =>
  record({ game: 'climb', level: 'tower', seed: 7, steps: 300, ...options });
const stateAt = (demo, step) => succeed(binary, ['state', demo, '--step', step]);
const STILL = { reducedMotion: 'reduce' };

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

test('no dropped file but a demo closes the open demo, and none is ignored', async (t) => {
  const demo = tower();
  const snapshot = file('client.json', stateAt(demo, 200));
  const page = await visit(t, browser, await serve(t), 'watch', STILL);
  await drop(page, snapshot, demo);
  await page.getByText('At step 200 the client’s snapshot equals').waitFor();

  await drop(page, file('cut.json', stateAt(demo, 100).slice(0, 99)));
  await page.getByText('cut.json cannot be read').waitFor();
  await drop(
    page,
    file('delve.json', stateAt(record({ game: 'delve', level: 'vault', steps: 9 }), 5)),
  );
  await page.getByText('it is not a snapshot of this game').waitFor();
  await drop(page, snapshot, snapshot);
  await page.getByText('Drop one demo, one snapshot, or one of each').waitFor();
  assert.equal(await stepOf(page).inputValue(), '200');

  await press(page, 'One step on');
  await page.keyboard.press('Space');
  await page.getByRole('button', { name: 'Pause' }).waitFor();
});

test('a take-over has one clock, takes no snapshot, and leaves the run that it came from', async (t) => {
  const demo = tower();
  const service = await serve(t);
  const page = await visit(t, browser, service, 'watch', STILL);
  const lastRun = {
    level: 'tower',
    demo: readFileSync(demo, 'utf8'),
    steps: 300,
    stepsPerSecond: 60,
  };
  await page.evaluate(
    (run) => localStorage.setItem('runproof.lastRun', JSON.stringify(run)),
    lastRun,
  );
  await page.goto(`${service.url}/#/watch/last`);
  await page.getByText('never sent to a board').waitFor();
  await stepOf(page).fill('240');
  await stepOf(page).blur();
  await press(page, 'Take over');
  await drop(page, file('early.json', stateAt(demo, 10)));
  await page.getByText('A run is being played').waitFor();
  await page.locator('.clock', { hasNotText: '0:00.00' }).waitFor();
  await page.keyboard.press('Escape');
  await press(page, 'End the run');
  await page.locator('.verdict.verified').waitFor();
  const time = await page.locator('.clock').innerText();

  await page.getByRole('navigation').getByRole('link', { name: 'Watch' }).click();
  await page.getByText('An earlier run').waitFor();
  assert.deepEqual(await page.locator('.played p').allInnerTexts(), [
    `Your last run tower, ${time}`,
    'An earlier run tower, 0:05.00',
  ]);
});

test('the replay stops before a step that the game refuses', async (t) => {
  const demo = JSON.parse(readFileSync(tower({ readable: true })));
  demo.tape.frames[99] = { sx: 1, sy: 1 };
  const page = await visit(t, browser, await serve(t), 'watch', STILL);
  await drop(page, file('fast.json', demo));
  await page.getByText('bad_input').waitFor();
  for (const step of ['250', '280']) {
    await stepOf(page).fill(step);
    await stepOf(page).blur();
    await page.getByText('The replay stops here').waitFor();
    assert.equal(await stepOf(page).inputValue(), '99');
  }
});

test('a gzip of several members and a zstd that begins with a skipped frame are drawn', async (t) => {
  const text = readFileSync(tower());
  const skipped = Buffer.from('502a4d180400000000000000', 'hex');
  const files = {
    'two.gz': [gzipSync(text.subarray(0, 500)), gzipSync(text.subarray(500))],
    'parallel.zst': [skipped, readFileSync(tower({ output: join(folder, 'one.zst') }))],
  };
  const page = await visit(t, browser, await serve(t), 'watch', STILL);
  for (const [name, parts] of Object.entries(files)) {
    writeFileSync(join(folder, name), Buffer.concat(parts));
    await drop(page, join(folder, name));
    await page.locator('h1', { hasText: name }).waitFor();
    assert.equal(await page.locator('.verdict.verified, .stage, .timeline').count(), 3);
  }
});

test('a stored run says when its key is wrong, its verdict comes, and its demo is gone', async (t) => {
  const client = await Client.startFor(t, join(temporaryFolder(), 'boards.db'), [
    '--answer-wait=0',
    '--keep-unranked=0',
  ]);
  const board = await client.board();
  const stall = file('stall', '');
  const pending = (await client.submit(board, 'ann', demoOf({ score: 12, first: { stall } }))).body;
  const page = await visit(t, browser, client.service, `watch/run/${pending.id}`);
  await signIn(page, `“${ADMIN_KEY}”`);
  await page.getByText('No key holds the character “').waitFor();
  await signIn(page, 'another-key');
  await page.getByText('The service does not know that key').waitFor();
  await signIn(page, ADMIN_KEY);
  await page.locator('.verdict.pending').waitFor();
  rmSync(stall);
  assert.match(await page.locator('.verdict.verified').innerText(), /Score\s+12/);
  assert.deepEqual(await page.locator('.lanes li').allInnerTexts(), [
    'add',
    'flourish',
    'stall',
    'end',
  ]);

  const { id } = (await client.submit(board, 'bob', diverging(demoOf()))).body;
  await eventually(async () => (await client.call('GET', `/v1/runs/${id}/demo`)).status === 410);
  await page.goto(`${client.service.url}/#/watch/run/${id}`);
  await page.getByText('The demo has expired').waitFor();
  assert.equal(await page.getByRole('button', { name: 'Download' }).count(), 0);
});
