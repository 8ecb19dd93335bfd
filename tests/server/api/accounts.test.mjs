// Accounts and the webhook on SQLite, and their settings. accounts.slow.mjs runs the same on PostgreSQL.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run, temporaryFolder } from '../../support/runproof.mjs';
import { sqlite } from '../boards/databases.mjs';
import describeAccounts from './accounts.mjs';
import describeWebhook from './webhook.mjs';

describeAccounts(sqlite);
describeWebhook(sqlite);

test('a wrong setting stops the start, and a secret in it is not shown', () => {
  const loopback = 'http://127.0.0.1:1';
  for (const [flags, message] of [
    [['--accounts', 'device,stem'], /--accounts .* takes device, steam/],
    [['--accounts', 'steam', '--steam-url', loopback], /needs --steam-app and --steam-key/],
    [['--accounts', 'device', '--store', 'none'], /need a store/],
    [['--webhook', '127.0.0.1/hush'], /--webhook .* takes an http/],
    [['--webhook', loopback, '--webhook-secret', 'hush!'], /takes whsec_ and base64/],
    [['--webhook', loopback, '--webhook-format', 'slack'], /takes json or discord/],
  ]) {
    const { status, stderr } = run(['serve', '--listen', '127.0.0.1:0', ...flags], {
      cwd: temporaryFolder(),
    });
    assert.equal(status, 2);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /hush/);
  }
});
