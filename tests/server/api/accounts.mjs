// Accounts, on a store of either kind. Steam is a stand-in on loopback.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { standIn } from '../../support/stand_in.mjs';
import { Client, assertRefused, eventually } from '../boards/client.mjs';

const ANN = '76561198000000001';
const BOB = '76561198000000002';

const user = (steamid, more) => ({
  body: {
    response: {
      params: { result: 'OK', steamid, ownersteamid: steamid, publisherbanned: false, ...more },
    },
  },
});
const error = (errorcode, errordesc) => ({
  body: { response: { error: { errorcode, errordesc } } },
});

const STEAM_ANSWERS = {
  a1: user(ANN),
  a2: user(ANN, { vacbanned: true }),
  b1: user(BOB, { ownersteamid: ANN }),
  bad0: user(BOB, { publisherbanned: true }),
  e101: error(101, 'Invalid ticket'),
  e003: error(3, 'Invalid parameter'),
  f020: error(20, 'Service unavailable'),
  f403: { status: 403, body: '<html>Forbidden</html>' },
  f500: { status: 500 },
  f302: { status: 302, headers: { location: '/?ticket=a1' } },
  f001: { body: '<html>' },
  f002: user('0'),
  f003: 'reset',
  dead: 'hang',
};

const signIn = (api, body) => api.call('POST', '/v1/accounts', { key: null, body });

async function signUp(api, body) {
  const answer = await signIn(api, body);
  assert.equal(answer.status, 201, String(answer.bytes));
  return answer.body;
}

const askForTicket = (api, board, { secret }) =>
  api.call('POST', `/v1/boards/${board}/tickets`, { key: secret, body: {} });

async function startWithSteam(t, database, flags = []) {
  const steam = await standIn(t, ({ url }) => STEAM_ANSWERS[url.searchParams.get('ticket')]);
  const settings = ['--steam-url', `${steam.url}/`, '--steam-app', 480, '--steam-key', 'k&ey'];
  const { location } = database.create();
  const api = await Client.startFor(t, location, ['--accounts', 'steam', ...settings, ...flags]);
  return { steam, api };
}

export default function describeAccounts(database) {
  test('a device account plays under its id, and is shown by its name', async (t) => {
    const store = database.create();
    const api = await Client.startFor(t, store.location, ['--accounts', 'device']);
    const board = await api.board({ accounts: true, guests: true });
    const ann = await signUp(api, { name: ' Zoe\u0301\u202e\n' });
    const twin = await signUp(api, { name: 'Zoé' });
    assert.deepEqual([ann.name, twin.name], ['Zoé', 'Zoé']);
    assert.notEqual(ann.player, twin.player);
    assert.ok(!store.dump().includes(ann.secret.slice(4)));

    assertRefused(await askForTicket(api, await api.board(), ann), 403, 'forbidden');
    assertRefused(await askForTicket(api, 'absent', ann), 404, 'not_found');
    const { body: ticket } = await askForTicket(api, board, ann);
    await sleep(50);
    const withSecret = { key: ann.secret, body: '{}' };
    const mistaken = await api.expect(403, 'POST', `/v1/boards/${board}/runs`, withSecret);
    assert.match(mistaken.detail, /its ticket, not the account's secret/);
    await api.rank(board, ticket, { score: 5 });
    await api.expect(200, 'PATCH', '/v1/me', { key: ann.secret, body: { name: 'Ann' } });
    assert.equal((await api.get('/v1/me', { key: ann.secret })).name, 'Ann');
    const entries = async () => (await api.get(`/v1/boards/${board}`, { key: null })).entries;
    const [{ player, name }] = await entries();
    assert.deepEqual([player, name], [ann.player, 'Ann']);
    assert.equal((await api.askForTicket(board, ann.player, null)).status, 403);

    await api.expect(204, 'DELETE', '/v1/me', { key: ann.secret });
    assert.deepEqual(await entries(), []);
    const audit = JSON.stringify(await api.get('/v1/audit'));
    assert.ok(audit.includes('"erase"') && !audit.includes(ann.player), audit);
    assertRefused(await api.call('GET', '/v1/me', { key: ann.secret }), 401, 'unauthorized');
    assertRefused(await api.call('GET', '/v1/me'), 403, 'forbidden');
    assertRefused(await api.call('GET', '/v1/runs', { key: twin.secret }), 403, 'forbidden');
  });

  test('a wrong sign-in is told why, and only new accounts count against the limit', async (t) => {
    const { location } = database.create();
    const api = await Client.startFor(t, location, ['--accounts', 'device', '--account-limit', 2]);
    for (const [body, status, cause] of [
      [{}, 400, /name must be text/],
      [{ name: ' \u200b' }, 400, /1 to 64 visible/],
      [{ name: 'x'.repeat(65) }, 400, /1 to 64 visible/],
      [{ name: 'a', steamticket: 'a1' }, 400, /"steamticket" is unknown.*steamTicket/],
      [{ name: 'a', steamTicket: 'a1' }, 403, /no Steam accounts/],
      ['[]', 400, /JSON object/],
    ]) {
      assert.match(
        (await api.expect(status, 'POST', '/v1/accounts', { key: null, body })).detail,
        cause,
      );
    }
    const { secret } = await signUp(api, { name: '😀'.repeat(64) });
    await signUp(api, { name: 'b' });
    const third = await signIn(api, { name: 'c' });
    assertRefused(third, 429, 'rate_limited');
    assert.ok(third.headers.get('retry-after') > 1000);

    const without = await Client.startFor(t, location);
    assertRefused(await signIn(without, { name: 'a' }), 404, 'not_found');
    assertRefused(await without.call('GET', '/v1/me', { key: secret }), 401, 'unauthorized');
  });

  test('a Steam user keeps their id, ban and attempts through new secrets and erasure', async (t) => {
    const { steam, api } = await startWithSteam(t, database, ['--steam-identity', 'my game']);
    const board = await api.board({ accounts: true, attempts: 1 });
    const first = await signUp(api, { name: 'Ann', steamTicket: 'a1' });
    const { pathname, searchParams } = steam.requests[0].url;
    assert.equal(pathname, '/ISteamUserAuth/AuthenticateUserTicket/v1/');
    const query = { appid: '480', ticket: 'a1', key: 'k&ey', identity: 'my game' };
    assert.deepEqual(Object.fromEntries(searchParams), query);

    const second = await signUp(api, { steamTicket: 'a2' });
    assert.deepEqual(
      [first.player, second.player, second.name],
      [`steam:${ANN}`, first.player, 'Ann'],
    );
    assert.equal((await signUp(api, { steamTicket: 'b1' })).player, `steam:${BOB}`);
    assertRefused(await signIn(api, { name: 'device' }), 403, 'forbidden');

    assert.equal((await askForTicket(api, board, first)).status, 201);
    await api.expect(204, 'DELETE', '/v1/me', { key: second.secret });
    const third = await signUp(api, { steamTicket: 'a1' });
    assertRefused(await askForTicket(api, board, third), 403, 'board_closed');

    await api.expect(204, 'PUT', `/v1/players/${first.player}/ban`);
    await api.expect(204, 'DELETE', '/v1/me', { key: third.secret });
    const fourth = await signUp(api, { steamTicket: 'a1' });
    assertRefused(
      await askForTicket(api, await api.board({ accounts: true }), fourth),
      403,
      'banned',
    );

    for (let count = 0; count < 16; count++) {
      await api.get('/v1/me', { key: fourth.secret });
      await sleep(2);
      await signUp(api, { steamTicket: 'a1' });
    }
    assertRefused(await api.call('GET', '/v1/me', { key: fourth.secret }), 401, 'unauthorized');
  });

  test("Steam's refusals are the player's, and its failures are not", async (t) => {
    const { steam, api } = await startWithSteam(t, database, ['--store-threads', 1]);
    const hanging = Array.from({ length: 8 }, () => signIn(api, { steamTicket: 'dead' }));
    await eventually(() => steam.requests.length === hanging.length);
    await signUp(api, { steamTicket: 'a1' });

    for (const [steamTicket, status, code] of [
      ['e101', 401, 'unauthorized'],
      ['e003', 401, 'unauthorized'],
      ['bad0', 403, 'banned'],
      ['a1&key=x', 400, 'malformed'],
      ['a'.repeat(5122), 400, 'malformed'],
      ...['f020', 'f403', 'f500', 'f302', 'f001', 'f002', 'f003'].map((each) => [
        each,
        503,
        'busy',
      ]),
    ]) {
      assertRefused(await signIn(api, { steamTicket }), status, code);
    }
    for (const answer of await Promise.all(hanging)) {
      assertRefused(answer, 503, 'busy');
    }
    const log = JSON.stringify(api.service.log);
    assert.match(log, /status 403; check --steam-key/);
    assert.doesNotMatch(log, /k&ey|k%26ey/);
  });
}
