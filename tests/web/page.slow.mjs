// The page in headless Chromium, against the real service.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { ADMIN_KEY, call, eventually, heldDemo, serve, serveHeld } from '../support/http.mjs';
import {
  binary,
  record,
  runJson,
  succeed,
  temporaryFolder,
  writeFile,
} from '../support/runproof.mjs';
import {
  createBoard,
  downloaded,
  drop,
  launchBrowser,
  levelHashOf,
  press,
  reading,
  signIn,
  start,
  stepOf,
  submitAs,
  visit,
} from './support.mjs';

const HOSTILE_NAME = '<img src=x onerror=alert(1)>';
const folder = temporaryFolder();
const tower = (options) => record({ game: 'climb', level: 'tower', seed: 7, ...options });
const stateAt = (demo, step) => succeed(binary, ['state', demo, '--step', step]);

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

/** In delve, the quickest way to end a run. */
async function aimLauncherAtOwnFeet(page) {
  await page.keyboard.down('PageDown');
  await page.keyboard.press('4');
  await reading(page, 'weapon', 'launcher');
  const secondsOf = (clock) => 60 * clock.split(':')[0] + Number(clock.split(':')[1]);
  const now = async () => secondsOf(await page.locator('.clock').innerText());
  const aimedAt = (await now()) + 1.5;
  await eventually(async () => (await now()) >= aimedAt);
}

async function createVaultBoard(service, name, settings) {
  const levelHash = await levelHashOf(service, 'vault');
  await createBoard(service, name, { game: 'delve', levelHash, clockSlack: 3600, ...settings });
}

test('a run played with keys is verified, ranked under a name that stays text, and kept', async (t) => {
  const service = await serve(t);
  await createVaultBoard(service, 'endless', { endStates: ['dead'] });
  const page = await visit(t, browser, service, 'play');
  await page.getByRole('link', { name: 'Play for highest score' }).click();
  await start(page, ` ${HOSTILE_NAME} `);

  await aimLauncherAtOwnFeet(page);
  await Promise.all([
    page.waitForFunction(() =>
      document.querySelector('.clock').textContent.includes('Kill camera'),
    ),
    page.keyboard.down('f'),
  ]);
  await page.locator('.clock', { hasNotText: 'Kill camera' }).waitFor();
  const score = Number(
    await page
      .locator('.readings div', { hasText: /^score/ })
      .locator('dd')
      .innerText(),
  );
  assert.match(
    await page.locator('.verdict').innerText(),
    new RegExp(`Verified\\s+Rank 1.*dead.*Score\\s+${score}\\b`, 's'),
  );

  await page.getByRole('link', { name: 'See the board' }).click();
  assert.equal(await page.locator('tr.own .name').textContent(), HOSTILE_NAME);
  await page.locator('tr.own').getByRole('link', { name: 'Watch' }).click();
  await page.locator('.verdict.verified').waitFor();
  assert.equal(await page.locator('h1 bdi').innerText(), HOSTILE_NAME);
  assert.equal(await page.locator('main img').count(), 0);

  await page.goto(`${service.url}/#/watch`);
  await page.reload();
  const { json } = runJson(['verify', await downloaded(page)]);
  assert.deepEqual([json.verdict, json.result.score, json.fresh], ['verified', score, true]);
});

test('a poked demo opens at the exact step, and a client snapshot shows the field', async (t) => {
  const demo = tower({ poke: '1307:random.state=5', output: join(folder, 'poked.demo.zst') });
  const page = await visit(t, browser, await serve(t), 'watch');
  await drop(page, demo);
  assert.match(await page.locator('.verdict').innerText(), /Diverged.*at step 1307.*random/s);
  assert.equal(await stepOf(page).inputValue(), '1307');
  await press(page, 'Last good 1306');
  await page.locator('summary', { hasText: /^run$/ }).click();
  await page.locator('.leaf', { hasText: /^step1306$/ }).waitFor();

  // Edited as text, since JSON.stringify loses the sign of -0.0.
  const native = stateAt(demo, 1307);
  const replayed = JSON.parse(native).random.state;
  const snapshot = native.replace(new RegExp(`("state": *)${replayed}\\b`), (_, key) => `${key}5`);
  await drop(page, writeFile(join(folder, 'client.json'), snapshot));
  await page.locator('.differences').waitFor();
  assert.deepEqual(await page.locator('.differences td').allInnerTexts(), [
    'random.state',
    String(replayed),
    '5',
  ]);
  assert.equal(await stepOf(page).inputValue(), '1307');
});

test('scrubbing either way across scenes gives the native state, and a watcher can take over', async (t) => {
  const demo = record({ game: 'delve', level: 'town', output: join(folder, 'town.demo.gz') });
  const { steps } = runJson(['inspect', demo]).json;
  const page = await visit(t, browser, await serve(t), 'watch', { reducedMotion: 'reduce' });
  await drop(page, demo);
  await page.locator('.verdict.verified').waitFor();
  await page.locator('.automap').waitFor();
  for (const step of [steps, Math.floor(steps / 2), 1]) {
    await drop(page, writeFile(join(folder, 'native.json'), stateAt(demo, step)));
    await page.getByText(`At step ${step} the client’s snapshot equals`).waitFor();
  }
  await page
    .locator('.labels span', { hasText: /rat alive/ })
    .first()
    .waitFor();

  await press(page, 'Take over');
  await page.keyboard.press('3');
  await page.keyboard.down('f');
  await reading(page, 'shells', '(11|10|[0-9])');
  await page.keyboard.press('Escape');
  await press(page, 'End the run');
  assert.match(await page.locator('.verdict').innerText(), /Verified.*mid-game/s);
});

test('a hidden tab pauses, and a pause past the slack is told', async (t) => {
  const service = await serve(t);
  await createBoard(service, 'strict', { clockSlack: 1 });
  const page = await visit(t, browser, service, 'play/board/strict');
  await start(page, 'Ada');
  await page.keyboard.down('w');
  await reading(page, 'score', '[1-9]');
  // Headless Chromium shows every tab.
  await page.evaluate(() => {
    Object.defineProperty(document, 'hidden', { value: true });
    document.dispatchEvent(new Event('visibilitychange'));
  });
  const pausedAt = await page.locator('.clock').innerText();
  await page.locator('.dialog').getByText('Pausing has used up the ticket’s slack').waitFor();
  assert.equal(await page.locator('.clock').innerText(), pausedAt);
  await press(page, 'End the run');
  assert.match(
    await page.locator('.verdict').innerText(),
    /Verified.*not ranked, because the run did not reach its end/s,
  );
});

test('a death by the mouse, on a board for finished runs, is verified and told why it has no rank', async (t) => {
  const service = await serve(t);
  await createVaultBoard(service, 'finish');
  const page = await visit(t, browser, service, 'play/board/finish');
  await start(page, 'Ada');
  await page.waitForFunction(() => document.pointerLockElement);
  await aimLauncherAtOwnFeet(page);
  await page.mouse.down();
  assert.match(
    await page.locator('.verdict').innerText(),
    /Verified.*dead.*only runs that end complete/s,
  );
});

test('a game that the page cannot draw has its verdict, timeline and inputs', async (t) => {
  const page = await visit(t, browser, await serveHeld(t), 'watch');
  const tape = { seed: 1, steps: 1, frames: [{ pressed: [HOSTILE_NAME], sx: 1 }] };
  const checkpoints = { every: 25, steps: [1], digests: ['bb'] };
  await drop(page, writeFile(join(folder, 'held.json'), heldDemo(1, { tape, checkpoints })));
  await page.locator('.verdict.diverged').waitFor();
  await page.getByText('This run cannot be drawn here').waitFor();
  assert.deepEqual(await page.locator('.lanes li.on').allInnerTexts(), ['right', HOSTILE_NAME]);
  for (const mark of ['Last good 0', 'First bad 1']) {
    const { x, width } = await page.getByRole('button', { name: mark }).boundingBox();
    assert.ok(x >= 0 && x + width <= page.viewportSize().width, `${mark} is off the screen`);
  }

  await drop(page, writeFile(join(folder, 'cut.json'), '{"format": "runproof.de'));
  await press(page, 'Send it as a demo');
  assert.match(await page.locator('.verdict.rejected').innerText(), /malformed/);
});

test('boards are paged both ways and searched, and a private run opens only with a key', async (t) => {
  const service = await serve(t);
  await createBoard(service, 'private', { demos: 'private', allowDuplicates: true });
  const page = await visit(t, browser, service, 'boards');
  await page.getByRole('link', { name: 'private' }).click();
  await page.getByText('Nobody has ranked here yet').waitFor();

  const runs = [];
  for (let seed = 0; seed < 21; seed++) {
    runs.push(await submitAs(service, 'private', `bot ${seed}`, tower({ seed })));
  }
  await page.reload();
  await page.getByRole('link', { name: 'Next page' }).click();
  await page.getByRole('link', { name: 'First page' }).waitFor();
  assert.deepEqual(await page.locator('td.rank').allInnerTexts(), ['21']);
  assert.equal(await page.locator('table a').count(), 0);
  const last = await page.locator('td.name').innerText();
  await page.reload();
  await page.getByRole('link', { name: 'Previous page' }).click();
  await page.locator('td.rank', { hasText: /^20$/ }).waitFor();
  assert.match(await page.locator('td.faint').first().textContent(), /20\d\d/);
  for (const [name, found] of [
    [last, page.locator('td.rank', { hasText: /^21$/ })],
    ['nobody', page.getByText('Nobody of that name ranks here')],
  ]) {
    await page.getByLabel('Find a player').fill(name);
    await press(page, 'Find');
    await found.waitFor();
  }

  await page.goto(`${service.url}/#/watch/run/${runs[0].id}`);
  await signIn(page, ADMIN_KEY);
  await page.locator('.verdict.verified').waitFor();
});

test('without a store the levels can be practised, and the boards say why there are none', async (t) => {
  const service = await serve(t, ['--store', 'none']);
  const page = await visit(t, browser, service, 'boards');
  assert.match(await page.locator('.notice').innerText(), /store/);
  await page.goto(`${service.url}/#/play/level/${await levelHashOf(service, 'vault')}`);
  await press(page, 'Start');
  await page.keyboard.down('f');
  await reading(page, 'bullets', '[1-8]?[0-9]');
});

test('the page has a policy and its notices, and says what is missing', async (t) => {
  const service = await serve(t);
  const { headers } = await call(service, '/');
  assert.match(headers['content-security-policy'], /^default-src 'none'; script-src 'self'/);
  assert.match((await call(service, '/licences.txt')).text, /Copyright.*three\.js authors/);

  const page = await visit(t, browser, service, 'boards/show/absent');
  assert.match(await page.locator('.notice').innerText(), /Not found.*no board absent/s);
  await page.evaluate(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind) {
      return kind === '2d' ? getContext.call(this, kind) : null;
    };
  });
  await drop(page, tower({ steps: 60 }));
  await page.locator('.verdict.verified').waitFor();
  assert.match(await page.locator('.notice').innerText(), /needs WebGL 2/);
});
