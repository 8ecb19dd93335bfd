// Playing for a rank in headless Chromium: accounts, series, and a service that fails meanwhile.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { call, eventually, keyed, serve } from '../support/http.mjs';
import { runJson, temporaryFolder } from '../support/runproof.mjs';
import {
  createBoard,
  createSeries,
  downloaded,
  launchBrowser,
  press,
  reading,
  start,
  visit,
} from './support.mjs';

// Ending a run by hand is the quickest way to finish one.
const ANY_END = { endStates: ['playing'], clockSlack: 3600 };

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

async function takeACoin(page) {
  await page.keyboard.down('w');
  await reading(page, 'score', '[1-9]');
  await page.keyboard.up('w');
  await page.keyboard.press('Escape');
}

const entriesOf = async (service, board) =>
  (await call(service, `/v1/boards/${board}`)).json.entries;

test('a run finished while the service is down ranks after a restart and a reload', async (t) => {
  const flags = ['--accounts', 'device', '--store', join(temporaryFolder(), 'boards.db')];
  const service = await serve(t, flags);
  await createSeries(service, 'main', { ...ANY_END, periods: ['all', 'week'], accounts: true });
  const page = await visit(t, browser, service, 'play');
  await page.getByRole('link', { name: 'Play for highest score on main' }).click();
  await start(page, 'Ada');
  await takeACoin(page);
  await service.stop();
  await press(page, 'End the run');
  await page.locator('.dialog').getByText('The last try failed').waitFor();

  await page.getByRole('link', { name: 'Boards' }).click();
  await page.locator('#unsent').getByText('Your run of tower has no answer yet').waitFor();
  const demo = runJson(['verify', await downloaded(page, page.locator('#unsent'))]).json;

  // Until the reload, this visit must not be the one that delivers it.
  await page.route('**/runs', (request) => request.abort());
  const restarted = await serve(t, [...flags, '--listen', service.listen]);
  await page.goto(`${service.url}/#/watch/last`);
  assert.match(await page.locator('.verdict').innerText(), /^Not sent yet/);
  await page.goto('about:blank');
  await page.unroute('**/runs');
  assert.equal((await call(restarted, '/v1/runs', { headers: keyed })).json.runs.length, 0);

  await page.goto(`${service.url}/#/boards`);
  await page.getByRole('link', { name: 'See it' }).click();
  assert.match(await page.locator('.verdict').innerText(), /Verified.*Rank 1 on main:tower:all/s);
  assert.equal(await page.locator('#unsent').innerText(), '');
  for (const period of ['all', 'week']) {
    const entries = await entriesOf(restarted, `main:tower:${period}`);
    assert.deepEqual(
      entries.map(({ name, value }) => [name, value]),
      [['Ada', demo.result.score]],
    );
  }
  await page.goto(`${service.url}/#/boards/show/main:tower:week`);
  await page.getByRole('link', { name: 'My rank' }).click();
  assert.equal(await page.locator('tr.own .name').textContent(), 'Ada');

  // A service that was started without its accounts does not cost the player theirs.
  await restarted.stop();
  await serve(t, [...flags.slice(2), '--listen', service.listen]);
  await page.locator('main').getByRole('link', { name: 'Play' }).click();
  await press(page, 'Start');
  await page.getByRole('button', { name: 'Start with a new account' }).waitFor();
  await page.goBack();
  await page.locator('tr.own').waitFor();
});

test('a failing or hanging service leaves the player choices, and the run ranks by itself', async (t) => {
  const service = await serve(t);
  await createBoard(service, 'any', ANY_END);
  const page = await visit(t, browser, service, 'play/board/any');
  // On a busy machine the client may give a try up and make another, so every try is treated alike.
  const uploads = [];
  let treat = (upload) => uploads.push(upload);
  await page.route('**/runs', (upload) => treat(upload));
  await start(page, 'Ada');
  await takeACoin(page);
  await press(page, 'End the run');

  await eventually(() => uploads.length > 0);
  assert.deepEqual(await page.locator('.dialog button').allInnerTexts(), [
    'Play again',
    'Download',
  ]);
  const reason = { code: 'runner_crashed', message: 'the runner died' };
  const json = { verdict: 'error', reason, code: reason.code, detail: reason.message };
  treat = (upload) => upload.fulfill({ status: 503, json });
  await Promise.all(uploads.map(treat));
  await page.locator('.dialog').getByText('The last try failed: the runner died').waitFor();

  await press(page, 'Play again');
  await start(page, 'Ada');
  await takeACoin(page);
  treat = (upload) => upload.continue();
  await page.getByText('The board has answered for your run of tower').waitFor();
  assert.equal((await entriesOf(service, 'any')).length, 1);
  await page.getByRole('link', { name: 'Watch' }).first().click();
  await page.getByText('An earlier run').waitFor();
});

test('a run that diverges sends the snapshot of its live state by itself', async (t) => {
  const service = await serve(t);
  await createBoard(service, 'any', ANY_END);
  const page = await visit(t, browser, service, 'play/board/any');
  // The upload has lost its inputs, so the replay's player stands still.
  await page.route('**/runs', (upload) => {
    const demo = upload.request().postDataJSON();
    demo.tape = { seed: demo.tape.seed, frames: Array(demo.tape.steps).fill({}) };
    return upload.continue({ postData: JSON.stringify(demo) });
  });
  await start(page, 'Ada');
  await takeACoin(page);
  await press(page, 'End the run');
  await page.locator('.verdict.diverged').waitFor();
  const [run] = (await call(service, '/v1/runs', { headers: keyed })).json.runs;
  const { divergence } = (await call(service, `/v1/runs/${run.id}`, { headers: keyed })).json;
  assert.equal(divergence.source, 'live');
  assert.ok(divergence.fields.some(({ path }) => path.startsWith('player.')));
});

test('boards on one level are told apart, and a closed one cannot be played', async (t) => {
  const service = await serve(t);
  await createBoard(service, 'spring');
  await createBoard(service, 'summer');
  await createBoard(service, 'winter', { closesAt: '2020-01-01T00:00:00Z' });
  const page = await visit(t, browser, service, 'play');
  await page.locator('.ways').first().waitFor();
  assert.deepEqual(await page.locator('.ways span a').allInnerTexts(), ['spring', 'summer']);
  await page.goto(`${service.url}/#/boards/show/winter`);
  await page.getByText(/closed .*20(19|20)/).waitFor();
  assert.equal(await page.locator('main').getByRole('link', { name: 'Play' }).count(), 0);
  await page.goto(`${service.url}/#/play/board/winter`);
  await page.getByText('This board is not open').waitFor();
});

test('a slow ticket costs no slack, and some of the slack is kept for the upload', async (t) => {
  const service = await serve(t);
  await createBoard(service, 'any', { clockSlack: 3600 });
  const page = await visit(t, browser, service, 'play/board/any');
  // By the page's clock the ticket takes an hour to come.
  await page.route('**/tickets', async (request) => {
    await page.evaluate(() => {
      const { now } = Date;
      Date.now = () => now() + 3_600_000;
    });
    await request.continue();
  });
  await start(page, 'Ada');
  await page.keyboard.press('Escape');
  const left = Number(/allows (\d+) more/.exec(await page.locator('.slack').innerText())[1]);
  assert.ok(left > 3000 && left <= 3596, `${left} seconds`);
});
