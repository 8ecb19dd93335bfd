// One request to the service, and the waits between tries.
import { isObject, toText } from './encoding.js';
import { messageOf } from './error.js';

/** @import { ClientOptions } from './index.js' */

/**
 * @typedef {object} Request
 * @property {string} [bearer]
 * @property {Uint8Array | string} [body]
 * @property {AbortSignal} [signal]
 * @property {number} [uploadMs] more time, for sending the body
 * @property {boolean} [isDownload] the answer is bytes, and may take any time once it has begun
 *
 * @typedef {object} Reply
 * @property {number} status 0 if there was no answer
 * @property {Uint8Array} bytes
 * @property {Record<string, any>} json empty unless the body is a JSON object
 * @property {number} retryAfterMs
 * @property {BoardError | null} error
 * @property {boolean} isTransient whether the same request may do better later
 */

const SILENCE_MS = 15_000;
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 10_000;
const NO_CONTENT = 204;
const TRANSIENT = [408, 429];

export class BoardError extends Error {
  /**
   * @param {number} status
   * @param {string} code
   * @param {string} message
   */
  constructor(status, code, message) {
    super(message);
    this.name = 'BoardError';
    this.status = status;
    this.code = code;
  }
}

/** @param {Uint8Array} bytes */
function parseObject(bytes) {
  try {
    const json = JSON.parse(toText(bytes));
    return isObject(json) ? json : null;
  } catch {
    return null;
  }
}

/** @type {(response: Response, bytes: Uint8Array, isDownload: boolean) => Reply} */
function replyOf({ status, ok, headers, url }, bytes, isDownload) {
  const retryAfterMs = 1000 * (Number(headers.get('retry-after')) || 0);
  const hasNoJson = status === NO_CONTENT || (ok && isDownload);
  const json = hasNoJson ? {} : parseObject(bytes);
  // A proxy's error page or a hotel's log-in page says nothing about the run.
  if (!json || (!ok && typeof json.code !== 'string')) {
    const error = new BoardError(
      status,
      'unreachable',
      `${url}: status ${status}, not from runproof`,
    );
    return { status, bytes, json: {}, retryAfterMs, error, isTransient: true };
  }
  const error = ok ? null : new BoardError(status, json.code, json.detail ?? json.code);
  const isTransient = status >= 500 || TRANSIENT.includes(status);
  return { status, bytes, json, retryAfterMs, error, isTransient };
}

/** @type {(milliseconds: number, signal?: AbortSignal) => Promise<void>} */
function sleep(milliseconds, signal) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, milliseconds);
    signal?.addEventListener('abort', wake);
  });
}

/**
 * How long to wait after so many tries.
 * @type {(tries: number, reply: Reply) => number}
 */
export function waitAfter(tries, { retryAfterMs }) {
  const backOff = Math.min(FIRST_WAIT_MS * 2 ** (tries - 1), LONGEST_WAIT_MS);
  return Math.min(Math.max(backOff * (1 - Math.random() / 2), retryAfterMs), LONGEST_WAIT_MS);
}

export class Transport {
  /** @param {ClientOptions} options */
  constructor(options) {
    this.url = String(options.url).replace(/\/+$/, '');
    /** @type {typeof fetch} */
    this.fetch = (...args) => (options.fetch ?? fetch)(...args);
    this.sleep = options.sleep ?? sleep;
  }

  /**
   * Rejects only if `signal` aborts.
   * @type {(method: string, path: string, request?: Request) => Promise<Reply>}
   */
  async send(method, path, { bearer, body, signal, uploadMs = 0, isDownload = false } = {}) {
    signal?.throwIfAborted();
    if (bearer !== undefined && !/^[!-~]+$/.test(bearer)) {
      throw new BoardError(0, 'unauthorized', 'a key or ticket has only visible ASCII characters');
    }
    const headers = {
      ...(bearer ? { authorization: `Bearer ${bearer}` } : {}),
      ...(typeof body === 'string' ? { 'content-type': 'application/json' } : {}),
    };
    const attempt = new AbortController();
    const abort = () => attempt.abort(new Error('no answer in time'));
    const timer = setTimeout(abort, SILENCE_MS + uploadMs);
    signal?.addEventListener('abort', abort);
    try {
      const init = /** @type {RequestInit} */ ({ method, headers, body, signal: attempt.signal });
      const response = await this.fetch(this.url + path, init);
      if (isDownload) {
        clearTimeout(timer);
      }
      return replyOf(response, new Uint8Array(await response.arrayBuffer()), isDownload);
    } catch (cause) {
      signal?.throwIfAborted();
      const why = messageOf(/** @type {Error} */ (cause)?.cause ?? cause);
      const error = new BoardError(0, 'unreachable', `${this.url} cannot be reached: ${why}`);
      const bytes = new Uint8Array();
      return { status: 0, bytes, json: {}, retryAfterMs: 0, error, isTransient: true };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }

  /**
   * As `send`, but rejects unless it succeeds.
   * @type {(method: string, path: string, request?: Request) => Promise<Reply>}
   */
  async call(method, path, request) {
    const reply = await this.send(method, path, request);
    if (reply.error) {
      throw reply.error;
    }
    return reply;
  }
}
