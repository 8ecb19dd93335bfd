// A client of the boards for tests, and demos of the game tally. Every response that passes through
// it is checked against the API description.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { root, startService, temporaryFolder, writeFile } from '../../support/runproof.mjs';
import { checkResponse } from './contract.mjs';
import { hash, play } from './games/tally/tally.mjs';

export const ADMIN_KEY = 'the-admin-key-of-the-tests';
export const games = join(root, 'tests/server/boards/games');
export const abacus = hash('abacus');

const PATIENCE_MS = 60_000;
let demoCount = 0;
let boardCount = 0;

/** An honest demo that scores `score` and ends at step `steps`. No two have the same inputs. */
export function demoOf({ score = 1, steps = 2, seed = 1, end = 'complete', ...options } = {}) {
  const { first, start, version = '1', level = 'abacus', ...labels } = options;
  const frames = Array.from({ length: steps }, () => ({}));
  Object.assign(frames[0], { add: score, flourish: ++demoCount }, first);
  Object.assign(frames.at(-1), { end });
  return withTape(
    {
      format: 'runproof.demo',
      version: 1,
      game: 'tally',
      gameVersion: version,
      level,
      levelHash: hash(level),
      start,
      ...labels,
    },
    { seed, frames },
  );
}

/** As demoOf, with enough play to be told from any other run. It takes 0.12 s to play. */
export function distinctiveDemo(options = {}) {
  const demo = demoOf({ steps: 12, ...options });
  const frames = demo.tape.frames.map((frame, step) =>
    step === 0
      ? frame
      : { add: step === 11 ? 0 : (step % 2 ? -1 : 1) * (demoCount / 1024), ...frame },
  );
  return withTape(demo, { ...demo.tape, frames });
}

/** The demo with another tape, and the digests that go with that. */
export function withTape(demo, tape) {
  const steps = tape.frames.length;
  const digest = play(demo.gameVersion, demo.start, tape).digests.at(-1);
  return { ...demo, tape, checkpoints: { every: steps, steps: [steps], digests: [digest] } };
}

export function diverging(demo) {
  return { ...demo, checkpoints: { ...demo.checkpoints, digests: ['00'] } };
}

/** Calls `probe` until it returns something true, and returns that. */
export async function eventually(probe) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(50)) {
    const found = await probe();
    if (found) {
      return found;
    }
    assert.ok(Date.now() < deadline, `this never came true: ${probe}`);
  }
}

/** A file that stalls or crashes tally's replay of a demo that names it, until it is removed. */
export const newFlag = () => writeFile(join(temporaryFolder(), 'flag'), '');

export function assertRefused({ status, body }, expectedStatus, code) {
  assert.deepEqual([status, body.code], [expectedStatus, code], JSON.stringify(body));
}

export class Client {
  /** Starts a service on a store, with tally and an admin key. */
  static async start(store, args = [], { env, folder = games } = {}) {
    const flags = ['--store', store, '--games', folder, '--rate-limit', 0, '--jobs', 2, ...args];
    const client = new Client();
    client.service = await startService(flags, { env: { RUNPROOF_ADMIN_KEY: ADMIN_KEY, ...env } });
    return client;
  }

  /** As start, for the length of one test. */
  static async startFor(test, ...rest) {
    const client = await Client.start(...rest);
    test.after(() => client.service.stop('SIGKILL'));
    return client;
  }

  /** Sends the admin key unless `key` is another, or null. Resolves to {status, headers, body}. */
  async call(method, path, { key = ADMIN_KEY, body } = {}) {
    const isRaw = typeof body === 'string' || body instanceof Uint8Array;
    const response = await fetch(this.service.url + path, {
      method,
      headers: key === null ? {} : { authorization: `Bearer ${key}` },
      body: isRaw ? body : JSON.stringify(body),
    });
    const { status, headers } = response;
    const bytes = Buffer.from(await response.arrayBuffer());
    const isJson = /json/.test(headers.get('content-type'));
    const answer = { status, headers, bytes, body: isJson ? JSON.parse(bytes) : undefined };
    checkResponse(method, path, answer);
    return answer;
  }

  /** As call, but fails on another status, and resolves to the body. */
  async expect(status, ...request) {
    const answer = await this.call(...request);
    assert.equal(answer.status, status, `${request[1]}: ${answer.bytes}`);
    return answer.body;
  }

  get(path, options) {
    return this.expect(200, 'GET', path, options);
  }

  putBoard(name, settings) {
    const body = { game: 'tally', levelHash: abacus, rankBy: 'score', order: 'desc', ...settings };
    return this.call('PUT', `/v1/boards/${name}`, { body });
  }

  /** Makes a board, by default of the highest score, and resolves to its name. */
  async board(settings, name = `board-${++boardCount}`) {
    const { status, bytes } = await this.putBoard(name, settings);
    assert.equal(status, 201, String(bytes));
    return name;
  }

  askForTicket(board, player, key) {
    return this.call('POST', `/v1/boards/${board}/tickets`, { key, body: { player } });
  }

  /** Resolves to a ticket, once enough time has passed to play a few steps. */
  async ticket(board, player, key) {
    const { status, body } = await this.askForTicket(board, player, key);
    assert.equal(status, 201, JSON.stringify(body));
    await sleep(50);
    return body;
  }

  /** `sender` is a player's name, for whom the admin key vouches, or a ticket. */
  submit(board, sender, body) {
    return this.submitTo(`/v1/boards/${board}`, sender, body);
  }

  /** As submit, to the board or the series at that path. */
  submitTo(path, sender, body) {
    const query = sender.ticket ? '' : `?player=${encodeURIComponent(sender)}`;
    return this.call('POST', `${path}/runs${query}`, { key: sender.ticket, body });
  }

  /** Submits demoOf(options), which must rank, and resolves to the answer's body. */
  async rank(board, sender, options) {
    const demo = demoOf({ seed: sender.seed, ...options });
    const { status, body } = await this.submit(board, sender, demo);
    assert.ok(status === 201 && body.rank > 0, JSON.stringify(body));
    return body;
  }

  /** A page of a board, as text such as "1 ann 30". */
  async standings(board, query = '') {
    const { entries } = await this.get(`/v1/boards/${board}?${query}`, { key: null });
    return entries.map(({ rank, player, value }) => `${rank} ${player} ${value}`);
  }

  /** Follows `next` to the end, and resolves to every item of the list called `member`. */
  async all(path, member) {
    const items = [];
    for (let cursor = ''; cursor !== null;) {
      const page = await this.get(`${path}&cursor=${cursor}`);
      items.push(...page[member]);
      cursor = page.next;
    }
    return items;
  }

  async events(after = 0) {
    const { events, next } = await this.get(`/v1/events?after=${after}&limit=1000`);
    return events.length > 0 ? [...events, ...(await this.events(next))] : [];
  }

  /** Resolves to a run once it has its verdict. */
  verdictOf(id, key) {
    return eventually(async () => {
      const run = await this.get(`/v1/runs/${id}`, { key });
      return run.verdict !== 'pending' && run;
    });
  }
}
