// Honest and cheating players of tally, who all send with the JavaScript kit's board client.
//
// Each resolves to a claim: {kind, player, board, answers, ranks, code, counts}. `ranks` is how many
// of the player's runs must rank, and `code` is why the others must not. On a machine so busy that a
// player could not keep to their part, `counts` is false, and then only ranking twice is wrong.
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { boardClient } from '../../../kits/js/src/index.js';
import { demoOf, diverging, eventually, newFlag, withTape } from '../boards/client.mjs';
import { SHARE_SIZE, SLACK_MS } from './site.mjs';

const STEP_MS = 10;
const BACK_OFF_DIVISOR = 20; // the kit's longest wait becomes half a second
const OWN_DELAY_MS = 1000; // the most by which an honest player is late
const OVERDUE_MS = SLACK_MS + 2000;
const PATIENCE_MS = 60_000;

const sleepUntil = (moment) => sleep(Math.max(0, moment - Date.now()));
let playerCount = 0;

/** A run that takes so long, with inputs that change at each of its first steps. */
export function playFor(random, lengthMs, first = {}) {
  const demo = demoOf({ steps: Math.round(lengthMs / STEP_MS), first });
  const frames = demo.tape.frames.map((frame, step) =>
    step < 16 ? { ...frame, add: 1 + Math.floor(random() * 1e6) } : frame,
  );
  return withTape(demo, { ...demo.tape, frames });
}

const lengthOf = (demo) => STEP_MS * (1 + demo.tape.frames.findIndex(({ end }) => end));

export class Player {
  ownDelayMs = 0;
  resends = 0;

  constructor(site, board, kind) {
    Object.assign(this, { site, board, kind, name: `${kind} ${++playerCount}` });
    this.stored = new Promise((resolve) => (this.noteStored = resolve));
    const kept = new Map();
    this.client = boardClient({
      url: '',
      fetch: site.fetch,
      sleep: (waitMs) => this.waitUntil(Date.now() + waitMs / BACK_OFF_DIVISOR),
      storage: { set: (key, text) => kept.set(key, text), remove: (key) => kept.delete(key) },
    });
  }

  async takeTicket() {
    this.askedAt = Date.now();
    const path = `/v1/boards/${this.board}/tickets`;
    const issued = await this.site.call('POST', path, { player: this.name });
    this.ticket = { ...issued, board: this.board };
    this.beganAt = Date.now();
    return this;
  }

  async waitUntil(moment) {
    await sleepUntil(moment);
    this.ownDelayMs = Math.max(this.ownDelayMs, Date.now() - moment);
  }

  get wasPunctual() {
    return this.beganAt - this.askedAt + this.ownDelayMs < OWN_DELAY_MS;
  }

  async submit(upload) {
    const onProgress = ({ state }) => (state === 'pending' ? this.noteStored() : this.resends++);
    const answer = await this.client
      .submit(this.ticket, upload, { onProgress, signal: AbortSignal.timeout(PATIENCE_MS) })
      .catch((error) => ({ code: 'no answer', detail: error.message }));
    this.noteStored();
    return answer;
  }

  /** Plays in real time, or `lateMs` slower, and then sends. */
  async play(demo, { lateMs = 0, upload = demo } = {}) {
    await this.waitUntil(this.beganAt + lengthOf(demo) + lateMs);
    return this.submit(upload);
  }

  /** One request with the ticket, beside the kit. Resolves to its status. */
  async post(body) {
    const headers = { authorization: `Bearer ${this.ticket.ticket}` };
    const path = `/v1/boards/${this.board}/runs`;
    const reply = await this.site.fetch(path, { method: 'POST', headers, body });
    await reply.arrayBuffer();
    return reply.status;
  }

  claim(answers, expected) {
    const { kind, name, board, resends } = this;
    return { kind, player: name, board, resends, answers, ranks: 0, counts: true, ...expected };
  }
}

export async function honest(player, demo) {
  const answer = await player.play(demo);
  return player.claim([answer], { ranks: 1, counts: player.wasPunctual });
}

export async function tooEarly(player, demo) {
  const answer = await player.submit(demo);
  const counts = Date.now() - player.askedAt < 0.98 * lengthOf(demo);
  return player.claim([answer], { code: 'bad_timing', counts });
}

export async function editedDigest(player, demo) {
  return player.claim([await player.play(diverging(demo))], { code: 'diverged' });
}

export async function ticketUsedTwice(player, demos) {
  const answers = await Promise.all(demos.map((demo) => player.play(demo)));
  return player.claim(answers, { ranks: 1, code: 'bad_ticket', counts: player.wasPunctual });
}

/** The close is moved to the middle of the run, which no outage makes up for. */
export async function pastTheClose(player, demo) {
  await player.site.putBoard(player.askedAt + lengthOf(demo) / 2, player.board);
  const answer = await player.play(demo);
  return player.claim([answer], { code: player.wasPunctual ? 'board_closed' : undefined });
}

const withFrames = (demo, frames) => withTape(demo, { ...demo.tape, frames });
const annotated = ({ tape }) => tape.frames.map((frame) => ({ ...frame, note: 1 }));

export const DISGUISES = [
  (demo) => gzipSync(JSON.stringify(demo, null, 1)),
  (demo) => withFrames(demo, [...demo.tape.frames, {}, {}]),
  (demo) => withFrames(demo, annotated(demo)),
  (demo) => withFrames(demo, [...annotated(demo), {}, {}]),
];

/** Begins once the victim's run is stored, which may be long before it has its verdict. */
export async function copy(player, victim, demo, disguise) {
  await victim.player.stored;
  await player.takeTicket();
  const answer = await player.play(demo, { upload: disguise(demo) });
  const counts = (await victim.claim).answers[0].verdict === 'verified';
  // It may rank for as long as the original is in error, so only the outcome is held against it.
  const answers = answer.verdict === 'verified' ? [] : [answer];
  return player.claim(answers, { code: player.wasPunctual ? 'duplicate' : undefined, counts });
}

/** Whether the store took a write at least every second or so, until `moment`. */
async function staysUpUntil(moment, { site, board }) {
  let longestMs = 0;
  for (let last = Date.now(); last < moment; last = Date.now()) {
    await sleep(200);
    await site.call('POST', `/v1/boards/${board}/tickets`, { player: 'witness' });
    longestMs = Math.max(longestMs, Date.now() - last);
  }
  return longestMs < 1200;
}

/** Slow motion while the service is up. `stall(until)` is what the player does to be excused. */
export async function slowMotion(player, demo, stall = sleepUntil) {
  const until = player.beganAt + lengthOf(demo) + OVERDUE_MS;
  const [counts] = await Promise.all([staysUpUntil(until, player), stall(until, player)]);
  return player.claim([await player.submit(demo)], { code: 'bad_timing', counts });
}

/** Holds the player's share of memory with an upload that never ends, and is turned away. */
export async function fillOwnShare(until, player) {
  const headers = {
    authorization: `Bearer ${player.ticket.ticket}`,
    'content-length': SHARE_SIZE + 1,
  };
  const url = `${player.site.service.url}/v1/boards/${player.board}/runs`;
  const endless = request(url, { method: 'POST', headers }).on('error', () => {});
  endless.write(Buffer.alloc(SHARE_SIZE, ' '));
  while (Date.now() < until) {
    await sleep(250);
    player.resends += [429, 503].includes(await player.post('no demo'));
  }
  endless.destroy();
  await eventually(async () => (await player.post('no demo')) === 400);
}

/** Sends tapes that crash the runner, each of which is answered with 503 and returns the ticket. */
export async function crashRunners(until, player) {
  const crash = newFlag();
  while (Date.now() < until - SLACK_MS / 2) {
    await sleep(500);
    await player.post(JSON.stringify(demoOf({ first: { crash } })));
    const path = `/v1/runs?verdict=pending&player=${encodeURIComponent(player.name)}`;
    await eventually(async () => (await player.site.call('GET', path)).runs.length === 0);
  }
  await sleepUntil(until);
}
