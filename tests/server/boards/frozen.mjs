// The stores that releases wrote still open, and mean what they meant, on either database.
import { createLocalJWKSet, jwtVerify } from 'jose';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { readJson, run } from '../../support/runproof.mjs';
import { asOf, folderOf, releases } from '../../release/release.mjs';
import { Client, assertRefused, games } from './client.mjs';

/** Under these, nothing in a store expires. */
export const FROZEN_SETTINGS = [
  ...['ticket-lifetime', 'token-lifetime', 'keep-unranked'].map((name) => `--${name}=3000000000`),
  '--accounts=device',
];

async function openFrozen(t, database, path) {
  const store = database.create();
  store.sql(readFileSync(`${path}.sql`));
  const { key, ticket, token, pending, answers, requests = [] } = readJson(`${path}.json`);
  const api = await Client.startFor(t, store.location, FROZEN_SETTINGS);
  for (const [route, answer] of Object.entries(answers)) {
    assert.deepEqual(asOf(answer, await api.get(route, { key })), answer);
  }
  await jwtVerify(token, createLocalJWKSet(await api.get('/.well-known/jwks.json')));
  assert.equal((await api.verdictOf(pending)).rank, 1);
  const { status, stdout } = run(['reverify', '--store', store.location, '--games', games]);
  assert.deepEqual([status, stdout], [0, '']);

  const { bytes } = await api.call('GET', '/v1/runs/5/demo');
  assert.equal((await api.submit('fastest', 'ann', bytes)).status, 200);
  assertRefused(await api.askForTicket('daily', 'zoë'), 403, 'board_closed');
  assertRefused(await api.askForTicket('daily', 'banned'), 403, 'banned');
  await api.rank('daily', ticket, { score: 3, first: { flourish: 'new' } });
  const { bans } = answers['/v1/bans'] ?? { bans: [{ player: 'banned' }] };
  assert.deepEqual(asOf(bans, (await api.get('/v1/bans')).bans), bans);
  await api.expect(204, 'DELETE', '/v1/players/banned/ban');
  assert.deepEqual(await api.standings('daily'), ['1 banned 99', '2 zoë 3', '3 bob 2.5']);

  for (const [request, status, members] of requests) {
    assert.deepEqual(asOf(members, await api.expect(status, ...request)), members);
  }
}

export default (database) =>
  describe('frozen stores', () => {
    for (const release of releases) {
      test(`the store of release ${release} opens and carries on`, (t) =>
        openFrozen(t, database, join(folderOf(release), 'store', database.name)));
    }
  });
