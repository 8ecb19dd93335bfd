// The board client: accounts, tickets, runs that are kept until they are answered, and reading.
import { Delivery, pathOf } from './delivery.js';
import { hashBytes } from './digest.js';
import { fromBase64, toBase64, utf8 } from './encoding.js';
import { browserStorage } from './storage.js';
import { BoardError, Transport } from './transport.js';

/** @import { Account, Answer, BoardClient, ClientOptions, ClientStorage } from './index.js' */
/** @import { Demo, KeptRun, Recording, SubmitOptions } from './index.js' */

const ACCOUNT_KEY = 'account';
const RUN_PREFIX = 'run-';

/** @type {(run: Recording | Demo | Uint8Array | string) => run is Recording} */
const isRecording = (run) => typeof run === 'object' && 'demo' in run;

/** @param {Recording | Demo | Uint8Array | string} run */
function bytesOf(run) {
  if (run instanceof Uint8Array) {
    return new Uint8Array(run);
  }
  const demo = isRecording(run) ? run.demo() : run;
  return utf8.encode(typeof demo === 'string' ? demo : JSON.stringify(demo));
}

/** @type {(options: ClientOptions) => ClientStorage} */
function storageOf({ storage, url }) {
  if (storage) {
    return storage;
  }
  if (!('document' in globalThis)) {
    throw new TypeError('boardClient needs `storage` outside a page, such as fileStorage(folder)');
  }
  return browserStorage(`runproof ${String(url).replace(/\/+$/, '')} `);
}

/** @implements {BoardClient} */
class Client {
  /**
   * The runs on their way, by key.
   * @type {Map<string, {answer: Promise<Answer>, stop: AbortController}>}
   */
  sending = new Map();
  /** @type {Promise<Account> | null} */
  signingIn = null;

  /** @param {ClientOptions} options */
  constructor(options) {
    if (options?.url === undefined) {
      throw new TypeError("boardClient needs the service's `url`");
    }
    this.options = options;
    this.storage = storageOf(options);
    this.transport = new Transport(options);
  }

  /** @type {(method: string, path: string, bearer?: string, body?: object) => Promise<any>} */
  async call(method, path, bearer, body) {
    const reply = await this.transport.call(method, path, { bearer, body: JSON.stringify(body) });
    return reply.json;
  }

  /** @type {BoardClient['account']} */
  async account() {
    return JSON.parse((await this.storage.get(ACCOUNT_KEY)) ?? 'null');
  }

  /** @type {BoardClient['signIn']} */
  signIn(request) {
    // Two calls at once must not make two accounts.
    this.signingIn ??= this.findOrCreateAccount(request).finally(() => (this.signingIn = null));
    return this.signingIn;
  }

  /** @type {BoardClient['signIn']} */
  async findOrCreateAccount({ name, steamTicket }) {
    const stored = await this.account();
    if (stored && steamTicket === undefined) {
      return stored;
    }
    const account = await this.call('POST', '/v1/accounts', undefined, { name, steamTicket });
    await this.storage.set(ACCOUNT_KEY, JSON.stringify(account));
    return account;
  }

  async signOut() {
    await this.storage.remove(ACCOUNT_KEY);
  }

  async signedIn() {
    const account = await this.account();
    if (!account) {
      throw new BoardError(0, 'unauthorized', 'nobody is signed in; call signIn first');
    }
    return account;
  }

  async me() {
    return this.call('GET', '/v1/me', (await this.signedIn()).secret);
  }

  /** @type {BoardClient['rename']} */
  async rename(name) {
    const account = await this.signedIn();
    const renamed = await this.call('PATCH', '/v1/me', account.secret, { name });
    await this.storage.set(ACCOUNT_KEY, JSON.stringify({ ...account, name: renamed.name }));
    return renamed;
  }

  async erase() {
    await this.call('DELETE', '/v1/me', (await this.signedIn()).secret);
    await this.signOut();
  }

  /** @type {BoardClient['ticket']} */
  async ticket({ board, series, level, player, gameVersion }) {
    const path = `${pathOf({ board, series })}/tickets`;
    const bearer = player === undefined ? (await this.signedIn()).secret : this.options.key;
    const ticket = await this.call('POST', path, bearer, { level, player, gameVersion });
    return series === undefined ? { board, ...ticket } : { ...ticket, series };
  }

  /** @type {BoardClient['submit']} */
  async submit(ticket, given, options = {}) {
    if (typeof ticket?.ticket !== 'string') {
      throw new TypeError('submit takes what ticket() gave, and then the run');
    }
    const demo = bytesOf(given);
    const key =
      RUN_PREFIX + hashBytes(utf8.encode(pathOf(ticket) + ticket.ticket + hashBytes(demo)));
    const run = { key, ticket, demo, note: options.note };
    try {
      await this.storage.set(key, JSON.stringify({ ticket, demo: toBase64(demo), note: run.note }));
    } catch (error) {
      options.onProgress?.({ run, state: 'unsaved', error: /** @type {Error} */ (error) });
    }
    /** @type {SubmitOptions['snapshot']} */
    const snapshot = isRecording(given) ? (step) => given.snapshot(step) : options.snapshot;
    return this.send(run, { ...options, snapshot });
  }

  /**
   * Starts sending a run, unless that is under way.
   * @type {(run: KeptRun, options: SubmitOptions) => Promise<Answer>}
   */
  send(run, { signal, onProgress, snapshot }) {
    const underWay = this.sending.get(run.key);
    if (underWay) {
      return underWay.answer;
    }
    signal?.throwIfAborted();
    const stop = new AbortController();
    const abort = () => stop.abort(signal?.reason);
    signal?.addEventListener('abort', abort);
    snapshot ??= (step) => this.options.snapshot?.(run, step);
    const delivery = new Delivery(this.transport, run, {
      signal: stop.signal,
      onProgress,
      snapshot,
    });
    const answer = this.deliver(delivery).finally(() => {
      this.sending.delete(run.key);
      signal?.removeEventListener('abort', abort);
    });
    this.sending.set(run.key, { answer, stop });
    return answer;
  }

  /** @param {Delivery} delivery */
  async deliver(delivery) {
    const answer = await delivery.submit();
    // Nothing may cost the caller its answer now. A run that stays stored is only answered again.
    const remove = async () => this.storage.remove(delivery.run.key);
    await remove().catch(() => {});
    return delivery.explain(answer).catch(() => answer);
  }

  async kept() {
    const keys = (await this.storage.keys()).filter((key) => key.startsWith(RUN_PREFIX));
    const runs = await Promise.all(keys.sort().map((key) => this.load(key)));
    return runs.filter((run) => run !== null);
  }

  /**
   * A damaged record is left where it is, and keeps no other run back.
   * @type {(key: string) => Promise<KeptRun | null>}
   */
  async load(key) {
    const text = await this.storage.get(key);
    try {
      const { ticket, demo, note } = JSON.parse(text ?? '');
      return typeof ticket.ticket === 'string'
        ? { key, ticket, demo: fromBase64(demo), note }
        : null;
    } catch {
      return null;
    }
  }

  /** @type {BoardClient['resume']} */
  async resume(options = {}) {
    const runs = await this.kept();
    return Promise.all(runs.map(async (run) => ({ run, answer: await this.send(run, options) })));
  }

  /** @type {BoardClient['discard']} */
  async discard({ key }) {
    this.sending.get(key)?.stop.abort();
    await this.storage.remove(key);
  }

  /** @type {BoardClient['read']} */
  read(board, { players = [], ...rest } = {}) {
    const pairs = [...Object.entries(rest), ...players.map((player) => ['player', player])];
    const query = pairs
      .filter(([, value]) => value !== undefined && value !== null)
      .map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
    const path = pathOf({ board }) + (query.length > 0 ? `?${query.join('&')}` : '');
    return this.call('GET', path, this.options.key);
  }

  /** @type {BoardClient['entries']} */
  entries(player) {
    return this.call('GET', `/v1/players/${encodeURIComponent(player)}/entries`, this.options.key);
  }

  /** @type {BoardClient['ghost']} */
  async ghost(run) {
    const path = `/v1/runs/${encodeURIComponent(run)}/demo`;
    const reply = await this.transport.call('GET', path, {
      bearer: this.options.key,
      isDownload: true,
    });
    return reply.bytes;
  }
}

/** @type {typeof import('./index.js').boardClient} */
export const boardClient = (options) => new Client(options);
