// A service and a headless Chromium for the page's tests.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { chromium } from 'playwright-core';
import { keyed } from '../support/http.mjs';
import { succeed } from '../support/runproof.mjs';

// Only there to end a hang: WebGL in software is slow on a busy machine.
const TIMEOUT_MS = 120_000;
// A phone's layout, in few pixels.
const SCREEN = { viewport: { width: 480, height: 640 }, deviceScaleFactor: 0.5 };

export function launchBrowser() {
  const executablePath = succeed('sh', ['-c', 'command -v chromium']).trim();
  const args = ['--enable-unsafe-swiftshader', '--disable-gpu-compositing'];
  return chromium.launch({ executablePath, args });
}

/** Opens an address of the page. Test `t` fails on a script's error, a dialog, or a request elsewhere. */
export async function visit(t, browser, service, address, options = {}) {
  const page = await browser.newPage({ ...SCREEN, ...options });
  const faults = [];
  page.setDefaultTimeout(TIMEOUT_MS);
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('dialog', (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on(
    'console',
    (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()),
  );
  page.on(
    'request',
    (request) => new URL(request.url()).origin !== service.url && faults.push(request.url()),
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`${service.url}/#/${address}`);
  return page;
}

export async function levelHashOf(service, level) {
  const { games } = await (await fetch(`${service.url}/v1/games`)).json();
  return games.flatMap(({ levels }) => levels).find(({ name }) => name === level).levelHash;
}

/** A guest board for the tower's score, with public demos. */
export async function createBoard(service, name, settings = {}) {
  const board = {
    game: 'climb',
    levelHash: await levelHashOf(service, 'tower'),
    rankBy: 'score',
    order: 'desc',
    guests: true,
    demos: 'public',
    ...settings,
  };
  const answer = await fetch(`${service.url}/v1/boards/${name}`, {
    method: 'PUT',
    headers: keyed,
    body: JSON.stringify(board),
  });
  assert.equal(answer.status, 201, await answer.text());
}

export async function createSeries(service, name, settings = {}) {
  const series = { game: 'climb', levels: '*', rankBy: 'score', order: 'desc', ...settings };
  const answer = await fetch(`${service.url}/v1/series/${name}`, {
    method: 'PUT',
    headers: keyed,
    body: JSON.stringify(series),
  });
  assert.equal(answer.status, 201, await answer.text());
}

export async function submitAs(service, board, player, path) {
  const url = `${service.url}/v1/boards/${board}/runs?player=${encodeURIComponent(player)}`;
  const run = await (
    await fetch(url, { method: 'POST', headers: keyed, body: readFileSync(path) })
  ).json();
  assert.ok(run.id, JSON.stringify(run));
  return run;
}

/** Drops files on the window, as from a file manager. */
export function drop(page, ...paths) {
  return page.evaluate(
    (files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of files) {
        const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
        dataTransfer.items.add(new File([bytes], name));
      }
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    },
    paths.map((path) => [basename(path), readFileSync(path).toString('base64')]),
  );
}

/** Starts a ranked run from its dialog. */
export async function start(page, name) {
  await page.getByLabel('Your name').fill(name);
  await page.keyboard.press('Enter');
  await page.locator('.cover').waitFor({ state: 'hidden' });
}

export async function signIn(page, key) {
  await page.locator('input[type=password]').fill(key);
  await press(page, 'Sign in');
}

export const stepOf = (page) => page.getByRole('spinbutton', { name: 'Step' });

export async function downloaded(page, place = page) {
  const save = place.getByRole('button', { name: 'Download' }).first();
  const [download] = await Promise.all([page.waitForEvent('download'), save.click()]);
  return download.path();
}

export function press(page, name) {
  return page.getByRole('button', { name, exact: true }).click();
}

/** Waits until the HUD's reading of that name matches. */
export function reading(page, name, value) {
  return page.locator('.readings div', { hasText: new RegExp(`^${name}${value}$`) }).waitFor();
}
