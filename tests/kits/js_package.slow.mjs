// kits/js as a user meets it: installed from `npm pack`, with the README's game, in Node and in a
// browser, against the service.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { call, keyed, serve } from '../support/http.mjs';
import {
  execute,
  root,
  runJson,
  succeed,
  temporaryFolder,
  writeFile,
} from '../support/runproof.mjs';
import { launchBrowser } from '../web/support.mjs';
import { converse } from './vectors.mjs';

const folder = join(temporaryFolder(), 'hover');
const inFolder = { cwd: folder };
const write = (name, content) => writeFile(join(folder, name), content);
const [, described] = /```js\n([^]*?)```/.exec(
  readFileSync(join(root, 'kits/js/README.md'), 'utf8'),
);

const WORLD = `
class World {
  fuel = 5;
  at = 0;
  body = { x: () => this.at, setX: (x = 0) => (this.at = x) };
  constructor(level = { length: 0 }, seed = 0) { this.at = level.length + seed; }
  step(input = { thrust: 0, turn: 0 }) { this.fuel -= input.thrust; this.at += input.turn / 7; }
  get outcome() { return this.fuel > 0 ? 'playing' : 'complete'; }
  get score() { return Math.round(this.at); }
}
`;

write('package.json', { type: 'module' });
const archive = succeed('npm', ['pack', '--silent', join(root, 'kits/js')], inFolder).trim();
succeed('npm', ['install', '--offline', '--no-audit', '--no-fund', `./${archive}`], inFolder);
write('game.js', `${WORLD}console.log({ loaded: true });\n${described}`);
write('runner.js', "import { serve } from 'runproof';\nawait serve(import('./game.js'));");
write('game.json', { runners: { 1: ['node', 'runner.js'] }, confine: true });
write('levels/first.json', '{\r\n}\r\n');

test("the README's game greets, and a run recorded on LF verifies on CR LF", () => {
  const [greeting] = converse(['node', 'runner.js'], [], inFolder);
  assert.deepEqual(greeting.channels, ['score']);
  write(
    'client.js',
    `import { writeFileSync } from 'node:fs';
     import { record } from 'runproof';
     import game from './game.js';
     const run = record(game, '{\\n}\\n', 3);
     while (run.result.state === 'playing') run.step({ thrust: 1, turn: 7 });
     writeFileSync('run.demo.json', JSON.stringify(run.demo()));`,
  );
  succeed('node', ['client.js'], inFolder);
  const { json } = runJson(['verify', '--games', folder, join(folder, 'run.demo.json')]);
  assert.deepEqual(
    [json.verdict, json.result],
    ['verified', { state: 'complete', endStep: 5, score: 12 }],
  );
});

test('its types accept that game, and catch a misspelt input', () => {
  write(
    'typed.ts',
    `import { record } from 'runproof';\nimport game from './game.js';\nrecord(game, '', 1).step({ trust: 1 });`,
  );
  const flags =
    '--noEmit --strict --checkJs --target esnext --module esnext --moduleResolution bundler';
  const tsc = join(root, 'node_modules/.bin/tsc');
  const { stdout } = execute(tsc, [...flags.split(' '), 'typed.ts'], inFolder);
  assert.match(stdout, /^typed.ts\(3,.*'trust'.*\n$/);
});

/** Serves the folder, and at / an empty page that can import the kit by its name. */
async function servePage(t) {
  const imports = { runproof: '/node_modules/runproof/src/index.js' };
  const server = createServer(({ url }, response) => {
    const isScript = url.endsWith('.js');
    response.setHeader('content-type', isScript ? 'text/javascript' : 'text/html');
    response.end(
      isScript
        ? readFileSync(join(folder, url))
        : `<script type="importmap">${JSON.stringify({ imports })}</script>`,
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Runs in the page. With `isEdited`, something writes to the world between two steps. */
async function playInPage({ url, player, isEdited }) {
  const { boardClient, record } = await import('runproof');
  const { default: game } = await import('/game.js');
  const ticket = await boardClient({ url }).ticket({ board: 'b', player });
  const run = record(game, '{\n}\n', ticket.seed);
  while (run.result.state === 'playing') {
    run.step({ thrust: 1, turn: 7 });
    run.world.fuel += isEdited && run.steps === 2 ? 1 : 0;
  }
  await new Promise((played) => setTimeout(played, run.steps * 20));
  if (isEdited) {
    return boardClient({ url }).submit(ticket, run);
  }
  const offline = boardClient({ url, fetch: () => Promise.reject(new Error('offline')) });
  return new Promise((kept) => offline.submit(ticket, run, { onProgress: () => kept() }));
}

test('in a browser, an unsent run ranks after a reload, and a diverged one explains itself', async (t) => {
  const origin = await servePage(t);
  const service = await serve(t, ['--games', folder, '--cors', origin]);
  const { games } = (await call(service, '/v1/games')).json;
  const [{ levelHash }] = games.find(({ name }) => name === 'hover').levels;
  const board = {
    game: 'hover',
    levelHash,
    rankBy: 'score',
    order: 'desc',
    guests: true,
    seed: 3,
    clockSlack: 600,
  };
  await call(service, '/v1/boards/b', {
    method: 'PUT',
    headers: keyed,
    body: JSON.stringify(board),
  });

  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(origin);
  await page.evaluate(playInPage, { url: service.url, player: 'ada' });
  await page.reload();
  const [answers, kept, entries] = await page.evaluate(async (url) => {
    const client = (await import('runproof')).boardClient({ url });
    return [await client.resume(), await client.kept(), (await client.read('b')).entries];
  }, service.url);
  assert.deepEqual([answers.map(({ answer }) => answer.verdict), kept], [['verified'], []]);
  assert.deepEqual(
    entries.map(({ player, value }) => [player, value]),
    [['ada', 12]],
  );

  const { divergence } = await page.evaluate(playInPage, {
    url: service.url,
    player: 'bo',
    isEdited: true,
  });
  assert.deepEqual([divergence.step, divergence.source], [3, 'live']);
  assert.deepEqual(divergence.fields, [{ path: 'ship.fuel', replay: 2, client: 3 }]);
});
