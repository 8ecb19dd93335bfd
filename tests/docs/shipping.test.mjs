// Follows docs/adopting/shipping.md word for word, but on a free port and in this week. Discord is a
// stand-in on loopback.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join, relative } from 'node:path';
import { test } from 'node:test';
import { freePort } from '../server/boards/databases.mjs';
import { eventually } from '../support/http.mjs';
import { binary, root, succeed, temporaryFolder, writeFile } from '../support/runproof.mjs';
import { standIn } from '../support/stand_in.mjs';
import { followPage } from './follow_page.mjs';

test('a starter game gets accounts, boards, a ghost and a record message', async (t) => {
  const discord = await standIn(t, () => ({ status: 204 }));
  const cwd = temporaryFolder();
  const pidFile = join(cwd, 'serve.pid');
  const text = readFileSync(join(root, 'docs/adopting/shipping.md'), 'utf8')
    .replaceAll('127.0.0.1:8080', `127.0.0.1:${await freePort()}`)
    .replaceAll('2026-W52', succeed('date', ['-u', '+%G-W%V']).trim());
  const page = relative(root, writeFile(join(temporaryFolder(), 'shipping.md'), text));
  const env = {
    PATH: dirname(binary) + delimiter + process.env.PATH,
    DISCORD_WEBHOOK: discord.url,
  };

  try {
    assert.equal(followPage(page, { cwd, env }), 4);
    const messages = () => [
      ...new Set(discord.requests.map(({ text }) => JSON.parse(text).content)),
    ];
    await eventually(() => messages().length === 2);
    assert.deepEqual(messages(), text.match(/(?<=^> ).*/gm));
  } finally {
    if (existsSync(pidFile)) {
      process.kill(Number(readFileSync(pidFile, 'utf8')));
    }
  }
});
