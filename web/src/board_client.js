// The page's use of the JavaScript kit's board client: who is playing, tickets, and unsent runs.
import { BoardError, boardClient } from '../../kits/js/src/index.js';
import { button, download, element, fill, link, route, toast } from './dom.js';
import { keep, kept, updateRun } from './storage.js';

/** @import {Answer, KeptRun, SubmitOptions, Ticket} from '../../kits/js/src/index.js' */
/** @import {Contest, Verdict} from './types.js' */
/** @typedef {Parameters<NonNullable<SubmitOptions['onProgress']>>[0]} Progress */
/** What is kept with an unsent run. @typedef {{id: string, level: string}} Note */

const client = boardClient({ url: new URL('.', location.href).href });

/** A notice for each run that is on its way, by its id. @type {Map<string, HTMLElement>} */
const notices = new Map();

/** The service may only have its accounts turned off, so it is for the player to give theirs up. */
export class UnknownAccount extends Error {}

export function giveUpAccount() {
  return client.signOut();
}

/** The id under which this browser plays in a contest. @param {Contest} contest */
export async function ownPlayer({ accounts }) {
  return accounts ? (await client.account().catch(() => null))?.player : kept('name');
}

/** @param {string} name */
async function signIn(name) {
  const account = await client.signIn({ name });
  if (account.name !== name) {
    await client.rename(name);
  }
}

/** @param {Contest} contest @param {{name: string, gameVersion: string}} level @param {string} name */
export async function getTicket({ series, board, accounts }, level, name) {
  const { gameVersion } = level;
  const request = series ? { series, level: level.name, gameVersion } : { board, gameVersion };
  keep('name', name);
  if (!accounts) {
    return client.ticket({ ...request, player: name });
  }
  try {
    await signIn(name);
    return await client.ticket(request);
  } catch (error) {
    if (error instanceof BoardError && error.status === 401) {
      throw new UnknownAccount(
        'The service does not know this browser’s account. Try again later, or give it up for a new one.',
      );
    }
    throw error;
  }
}

/** What is happening to a run, in a sentence or two. @param {Progress} progress */
export function describeProgress({ state, error, waitMs = 0 }) {
  const sentences = {
    unsaved: 'This browser cannot store the run. Keep the page open, or download it.',
    pending: 'The service has stored the run, and will replay it in its turn.',
    retrying: `The last try failed: ${error?.message}. The next is in ${Math.ceil(waitMs / 1000)} s.`,
  };
  return sentences[state];
}

function showNotices() {
  fill(/** @type {HTMLElement} */ (document.querySelector('#unsent')), ...notices.values());
}

/** @param {KeptRun} run @param {string} detail */
function showUnsent({ note, demo }, detail) {
  const { id, level } = /** @type {Note} */ (note);
  const save = () => download(`${level}.demo.json`, new Uint8Array(demo));
  const notice =
    notices.get(id) ?? element('div', 'card row', element('p'), button('Download', save));
  fill(
    notice.children[0],
    element('strong', {}, `Your run of ${level} has no answer yet. `),
    detail,
  );
  if (!notices.has(id)) {
    notices.set(id, notice);
    showNotices();
  }
}

/** @param {Note} note @param {Answer} answer @returns {Verdict} */
function settle({ id }, answer) {
  const reason = { code: answer.code ?? '', message: answer.detail ?? '' };
  const verdict = /** @type {Verdict} */ (
    answer.verdict ? answer : { verdict: 'rejected', reason }
  );
  updateRun(id, { isUnsent: false, answer: verdict });
  notices.delete(id);
  showNotices();
  return verdict;
}

/** @param {Note} note */
export function announceAnswer({ id, level }) {
  toast(
    `The board has answered for your run of ${level}.`,
    link('See it', route('watch', 'played', id), 'button'),
  );
}

/**
 * Resolves with the board's answer, however long that takes and whichever screen is showing.
 * @param {Ticket} ticket @param {string} demo @param {Note} note @param {SubmitOptions} options
 */
export async function sendRun(ticket, demo, note, options) {
  updateRun(note.id, { isUnsent: true });
  /** @param {Progress} progress */
  const onProgress = (progress) => {
    showUnsent(progress.run, describeProgress(progress));
    options.onProgress?.(progress);
  };
  return settle(note, await client.submit(ticket, demo, { ...options, note, onProgress }));
}

/** Sends what an earlier visit could not. */
export async function sendKeptRuns() {
  const runs = await client.kept().catch(() => []);
  const sending = runs.map(async (run) => {
    const note = /** @type {Note} */ (run.note);
    showUnsent(run, 'It is being sent again.');
    await sendRun(run.ticket, new TextDecoder().decode(run.demo), note, {});
    announceAnswer(note);
  });
  await Promise.all(sending);
}
