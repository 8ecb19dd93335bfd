// --webhook, on a store of either kind, to an endpoint on loopback.
import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { test } from 'node:test';
import { metric } from '../../support/http.mjs';
import { standIn } from '../../support/stand_in.mjs';
import { Client, eventually } from '../boards/client.mjs';

const KEY = Buffer.from('thirty-two bytes for the tests..');
const FAILED = 'runproof_webhook_deliveries_total{outcome="failed"}';

const taken = ({ requests }) =>
  requests.filter(({ status }) => status < 300).map(({ text }) => JSON.parse(text));
const idsTaken = (endpoint) => taken(endpoint).map(({ id }) => id);

export default function describeWebhook(database) {
  test('each new event is posted in order, signed, and again until it is taken', async (t) => {
    const { location } = database.create();
    const earlier = await Client.startFor(t, location);
    const board = await earlier.board();
    await earlier.rank(board, 'before', { score: 1 });

    const failures = [{ status: 500 }, 'reset'];
    const endpoint = await standIn(t, () => failures.shift() ?? { status: 204 });
    const secret = ['--webhook-secret', `whsec_${KEY.toString('base64')}`];
    const api = await Client.startFor(t, location, ['--webhook', endpoint.url, ...secret]);
    for (const score of [2, 3, 4]) {
      await api.rank(board, `p${score}`, { score });
    }
    await eventually(() => taken(endpoint).length === 3);
    assert.deepEqual(taken(endpoint), await api.events(1));

    for (const { method, headers, text } of endpoint.requests) {
      const { 'webhook-id': id, 'webhook-timestamp': timestamp } = headers;
      const mac = createHmac('sha256', KEY).update(`${id}.${timestamp}.${text}`).digest('base64');
      assert.deepEqual([method, headers['webhook-signature']], ['POST', `v1,${mac}`]);
      assert.equal(id, `event_${JSON.parse(text).id}`);
      assert.ok(Math.abs(timestamp - Date.now() / 1000) < 300);
    }
    assert.ok((await metric(api.service, FAILED)) > 0);
  });

  test('an endpoint that hangs holds up nothing, and a replica that dies loses nothing', async (t) => {
    const { location } = database.create();
    const dead = await standIn(t, () => 'hang');
    const first = await Client.startFor(t, location, ['--webhook', dead.url, '--lease', 1]);
    const board = await first.board();
    for (const score of [1, 2, 3]) {
      await first.rank(board, `p${score}`, { score });
    }
    await eventually(() => dead.requests.length > 0);
    await eventually(async () => (await metric(first.service, 'runproof_webhook_backlog')) === 3);
    await first.service.stop('SIGKILL');

    const endpoint = await standIn(t);
    const start = () => Client.startFor(t, location, ['--webhook', endpoint.url, '--lease', 60]);
    const replicas = [await start(), await start()];
    for (let score = 4; score <= 12; score++) {
      await replicas[score % 2].rank(board, `p${score}`, { score });
    }
    await eventually(() => idsTaken(endpoint).includes(12));
    assert.deepEqual(
      idsTaken(endpoint),
      Array.from({ length: 12 }, (_, index) => index + 1),
    );

    endpoint.reply = () => 'hang';
    await replicas[0].rank(board, 'last', { score: 13 });
    await eventually(() => endpoint.requests.length === 13);
    for (const { service } of replicas) {
      assert.equal((await service.stop()).status, 0);
    }
  });

  test('Discord gets only records, in which a name is plain text', async (t) => {
    const endpoint = await standIn(t);
    const flags = [
      '--webhook',
      endpoint.url,
      '--webhook-format',
      'discord',
      '--accounts',
      'device',
    ];
    const api = await Client.startFor(t, database.create().location, flags);
    const board = await api.board({}, 'the_board');
    const body = { name: '**Ann** <@1>' };
    const ann = await api.expect(201, 'POST', '/v1/accounts', { key: null, body });
    await api.rank(board, ann.player, { score: 10 });
    await api.rank(board, 'slower', { score: 5 });
    await api.rank(board, '@everyone\n[a](b)\u202e', { score: 20 });

    await eventually(() => taken(endpoint).length === 2);
    const shown = '\\*\\*Ann\\*\\* \\<\\@\u200b1\\>';
    assert.equal(taken(endpoint)[0].content, `New record on \`the_board\`: ${shown} with 10`);
    const { content, allowed_mentions: mentions } = taken(endpoint)[1];
    assert.equal(
      content.replace('everyone ', 'everyone'),
      `New record on \`the_board\`: \\@\u200beveryone\\[a\\]\\(b\\) with 20, ahead of ${shown}`,
    );
    assert.deepEqual(mentions, { parse: [] });
  });
}
