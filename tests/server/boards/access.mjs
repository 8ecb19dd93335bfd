// Keys, signed results and who may see what, on either database.
import { createRemoteJWKSet, decodeProtectedHeader, jwtVerify } from 'jose';
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { run, runJson } from '../../support/runproof.mjs';
import { ADMIN_KEY, Client, assertRefused, demoOf } from './client.mjs';
import { description } from './contract.mjs';

export default (database) =>
  describe('access', () => {
    let api;
    let store;
    before(async () => {
      store = database.create();
      api = await Client.start(store.location);
    });
    after(() => api.service.stop());

    const keys = (...args) => runJson(['keys', ...args, '--store', store.location]);
    const check = (token, { service } = api) =>
      jwtVerify(token, createRemoteJWKSet(new URL('/.well-known/jwks.json', service.url)));

    test('a token checks against the key set of any replica, unless it is altered', async (t) => {
      const board = await api.board();
      const { token, id, demoHash } = await api.rank(board, 'zoë "z"', { score: 0.1 });
      const { payload } = await check(token, await Client.startFor(t, store.location));
      const { iat, exp, ...claims } = payload;
      assert.deepEqual(claims, { sub: 'zoë "z"', board, run: id, value: 0.1, demoHash });
      assert.equal(exp - iat, 30 * 24 * 3600);
      const forged = Buffer.from(JSON.stringify({ ...payload, value: 9 })).toString('base64url');
      await assert.rejects(check(token.replace(/\..*\./, `.${forged}.`)), /signature/);
    });

    test('earlier tokens check after a rotation, until their key is revoked', async () => {
      const board = await api.board();
      const earlier = (await api.rank(board, 'ann')).token;
      const earlierKey = decodeProtectedHeader(earlier).kid;
      assert.match(keys('revoke', earlierKey).stderr, /still signs/);
      const { id } = keys('rotate').json;
      const later = (await api.rank(board, 'bob')).token;
      assert.equal((await check(later)).protectedHeader.kid, id);
      await check(earlier);
      assert.equal(keys('revoke', earlierKey).status, 0);
      await assert.rejects(check(earlier), /no applicable key/);
    });

    test('each route that needs a key refuses anyone below its role', async () => {
      const board = await api.board();
      const { ticket } = await api.ticket(board, 'ann');
      const backend = keys('create').json.key;
      let checked = 0;
      for (const [template, operations] of Object.entries(description.paths)) {
        for (const [method, { security = [] }] of Object.entries(operations)) {
          const needs = security.length === 1 && Object.keys(security[0])[0];
          const path = template.replaceAll(/\{\w+\}/g, board);
          const call = (key) => api.call(method.toUpperCase(), path, { key });
          for (const key of needs ? [null, 'wrong', ticket, `${backend}0`] : []) {
            assertRefused(await call(key), 401, 'unauthorized');
          }
          if (needs) {
            assert.equal((await call(backend)).status === 403, needs !== 'backendKey', template);
            checked++;
          }
        }
      }
      assert.ok(checked >= 13);
    });

    test('tickets and runs need a key, but a guest board gives anyone a ticket', async () => {
      const board = await api.board();
      const { ticket } = await api.ticket(board, 'ann');
      for (const key of [null, 'wrong']) {
        const path = `/v1/boards/${board}/runs?player=ann`;
        assertRefused(await api.call('POST', path, { key, body: demoOf() }), 401, 'unauthorized');
        assertRefused(await api.askForTicket(board, 'ann', key), 401, 'unauthorized');
      }
      assertRefused(await api.askForTicket(board, 'ann', ticket), 401, 'unauthorized');
      const open = await api.board({ guests: true });
      await api.rank(open, await api.ticket(open, 'guest', null));
    });

    test('a key works from its creation to its revocation, and is kept nowhere', async () => {
      const { id, key } = keys('create', '--role', 'admin', '--name', 'moderators').json;
      await api.expect(204, 'PUT', '/v1/players/nobody/ban', { key });
      const board = await api.board();
      const ticket = await api.ticket(board, 'ann', key);
      await api.rank(board, ticket);
      const send = () =>
        api.call('POST', `/v1/boards/${board}/runs?player=bob`, { key, body: demoOf() });
      assert.equal((await send()).status, 201);
      assert.equal(keys('revoke', id).status, 0);
      assertRefused(await send(), 401, 'unauthorized');
      assertRefused(await api.call('GET', '/v1/events', { key }), 401, 'unauthorized');
      const listed = keys('list');
      const { role, name, revokedAt } = listed.lines.find((line) => line.id === id);
      assert.deepEqual([role, name, typeof revokedAt], ['admin', 'moderators', 'string']);
      for (const secret of [key.split('_')[2], ticket.ticket, ADMIN_KEY]) {
        for (const kept of [store.dump(), JSON.stringify(api.service.log), listed.stdout]) {
          assert.ok(!kept.includes(secret));
        }
      }
    });

    test('keys refuses what it does not know', () => {
      for (const args of [['mint'], ['revoke'], ['revoke', 'ab'], ['create', '--role', 'root']]) {
        const { status, stdout } = keys(...args);
        assert.deepEqual([status, stdout], [2, '']);
      }
      assert.equal(run(['keys', 'list', '--store', database.create().location]).status, 2);
    });

    test('with no admin key set, no token is one', async (t) => {
      const bare = await Client.startFor(t, store.location, [], {
        env: { RUNPROOF_ADMIN_KEY: '' },
      });
      for (const key of [ADMIN_KEY, '', null]) {
        assertRefused(await bare.call('GET', '/v1/events', { key }), 401, 'unauthorized');
      }
    });

    test('a demo comes back as it was sent, to those whom its board allows', async () => {
      const board = await api.board({ seed: 1 });
      const [ticket, other] = [await api.ticket(board, 'ann'), await api.ticket(board, 'ann')];
      const sent = gzipSync(JSON.stringify(demoOf()));
      const { id } = (await api.submit(board, ticket, sent)).body;
      const statuses = async (key) => {
        const demo = await api.call('GET', `/v1/runs/${id}/demo`, { key });
        assert.equal(demo.bytes.equals(sent), demo.status === 200);
        assert.equal((await api.call('GET', `/v1/runs/${id}`, { key })).status, demo.status);
        return demo.status;
      };
      const callers = [ADMIN_KEY, ticket.ticket, other.ticket, null];
      assert.deepEqual(await Promise.all(callers.map(statuses)), [200, 200, 403, 401]);
      for (const [settings, status] of [
        [{ demos: 'afterClose' }, 401],
        [{ demos: 'afterClose', closesAt: 4e9 }, 401],
        [{ demos: 'afterClose', closesAt: 1 }, 200],
        [{ demos: 'public' }, 200],
      ]) {
        await api.putBoard(board, { seed: 1, ...settings });
        assert.equal(await statuses(null), status);
      }
      const { rank, token } = await api.get(`/v1/runs/${id}`, { key: null });
      assert.deepEqual([rank, token], [1, undefined]);
    });
  });
