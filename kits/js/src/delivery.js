// Sending one run until it has its final answer, and then its snapshot if it diverged.
import { waitAfter } from './transport.js';

/** @import { Answer, KeptRun, SubmitOptions } from './index.js' */
/** @import { Reply, Transport } from './transport.js' */

const SNAPSHOT_TRIES = 5;
/** A first try allows for uploading at this speed, and each unanswered one for less, to a floor. */
const BYTES_A_MILLISECOND = 100;

/** The path of a board or a series. @param {{board?: string, series?: string}} target */
export function pathOf({ board, series }) {
  if (series !== undefined) {
    return `/v1/series/${encodeURIComponent(series)}`;
  }
  if (board === undefined) {
    throw new TypeError('expected a board or a series');
  }
  return `/v1/boards/${encodeURIComponent(board)}`;
}

/** @param {Reply} reply */
const isFinal = ({ isTransient, error, json }) =>
  !isTransient && (error !== null || ['verified', 'diverged', 'rejected'].includes(json.verdict));

export class Delivery {
  /**
   * @param {Transport} transport
   * @param {KeptRun} run
   * @param {SubmitOptions} options
   */
  constructor(transport, run, options) {
    this.transport = transport;
    this.run = run;
    this.options = options;
    this.tries = 0;
    this.slowness = 1;
  }

  /** @type {(method: string, path: string, body?: Uint8Array | string) => Promise<Reply>} */
  async send(method, path, body) {
    const uploadMs = ((body?.length ?? 0) / BYTES_A_MILLISECOND) * this.slowness;
    const request = { bearer: this.run.ticket.ticket, body, signal: this.options.signal, uploadMs };
    const began = Date.now();
    const reply = await this.transport.send(method, path, request);
    if (reply.status === 0 && Date.now() - began > uploadMs) {
      this.slowness = Math.min(2 * this.slowness, BYTES_A_MILLISECOND);
    }
    return reply;
  }

  /** @param {Reply} reply */
  async wait(reply) {
    const { onProgress, signal } = this.options;
    const waitMs = waitAfter(++this.tries, reply);
    const state = reply.json.verdict === 'pending' ? 'pending' : 'retrying';
    onProgress?.({ run: this.run, state, error: reply.error ?? undefined, waitMs });
    signal?.throwIfAborted();
    await this.transport.sleep(waitMs, signal);
  }

  /** Reads a stored run until it is no longer pending. @param {Reply} reply */
  async poll(reply) {
    const path = `/v1/runs/${encodeURIComponent(reply.json.id)}`;
    while (reply.json.verdict === 'pending' || reply.isTransient) {
      await this.wait(reply);
      reply = await this.send('GET', path);
    }
    return reply;
  }

  /** @returns {Promise<Answer>} */
  async submit() {
    for (;;) {
      let reply = await this.send('POST', `${pathOf(this.run.ticket)}/runs`, this.run.demo);
      const isPending = reply.json.verdict === 'pending';
      if (isPending) {
        reply = await this.poll(reply);
      }
      // A refusal to show the run is no verdict on it.
      const isUnread = isPending && reply.error !== null;
      if (isFinal(reply) && !isUnread) {
        const { reason } = reply.json;
        const refusal = reason ? { code: reason.code, detail: reason.message } : {};
        return { ...refusal, ...reply.json, status: reply.status };
      }
      await this.wait(reply);
    }
  }

  /**
   * Adds the fields that differ to a diverged run's answer, if the service can tell them.
   * @param {Answer} answer
   */
  async explain(answer) {
    const step = answer.divergence?.step;
    const snapshot = answer.verdict === 'diverged' && (await this.options.snapshot?.(step));
    if (!snapshot) {
      return answer;
    }
    const query = `step=${step}${snapshot.source === 'replayed' ? '&source=replayed' : ''}`;
    const path = `/v1/runs/${encodeURIComponent(String(answer.id))}/snapshot?${query}`;
    this.tries = 0;
    let reply = await this.send('PUT', path, snapshot.json);
    while (reply.isTransient && this.tries + 1 < SNAPSHOT_TRIES) {
      await this.wait(reply);
      reply = await this.send('PUT', path, snapshot.json);
    }
    return reply.error ? answer : { ...answer, divergence: reply.json.divergence };
  }
}
