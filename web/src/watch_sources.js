// Where a demo to watch comes from: a file, the last run played here, or a run that the service stores.
import { Problem, credentials, getDemo, getRun, verify } from './api.js';
import { moderatorCards } from './console/run_cards.js';
import {
  button,
  element,
  filePicker,
  fill,
  goTo,
  loading,
  messageOf,
  notice,
  pause,
  route,
  showAgain,
} from './dom.js';
import { dropFiles, dropped } from './drops.js';
import { playedRunCards } from './lobby.js';
import { keyForm, needsKey } from './sign_in.js';
import { playedRuns } from './storage.js';
import { showDemo } from './watch.js';

/** @import {Screen, Verdict} from './types.js' */

const POLL_MS = 2000;

/**
 * A file that the service cannot judge can still be watched.
 * @param {HTMLElement} place @param {AbortSignal} signal
 * @param {Omit<import('./watch.js').Showing, 'verdict'> & {file: File}} showing
 */
async function verifyAndWatch(place, signal, { more = [], ...showing }) {
  fill(place, loading('The server is replaying it'));
  /** @type {Verdict} */
  let verdict;
  try {
    verdict = await verify(showing.file);
  } catch (error) {
    if (needsKey(error)) {
      fill(place, keyForm('This service verifies only with a key', 'Key', error));
      return;
    }
    const { status = 0, body = {} } = error instanceof Problem ? error : {};
    verdict = {
      verdict: status === 413 ? 'rejected' : 'error',
      reason: { code: body.code ?? 'unreachable', message: messageOf(error) },
    };
  }
  const again = element('div', 'row', button('Ask again', showAgain, 'primary'));
  const cards = verdict.verdict === 'error' ? [again, ...more] : more;
  await showDemo(place, signal, { ...showing, verdict, more: cards });
}

/** @type {Screen} */
export async function openingScreen(place) {
  const id = element('input', { required: true, autocomplete: 'off' });
  const form = element(
    'form',
    'card row',
    element('label', 'field', 'Or a stored run, by its id', id),
    element('button', {}, 'Open'),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    goTo(route('watch', 'run', id.value.trim()));
  };
  fill(
    place,
    element('h1', {}, 'Watch and inspect a run'),
    element(
      'p',
      'lead',
      'The server judges the demo, and you step through it. If it diverged, the timeline opens at the first bad step.',
    ),
    notice(
      'Drop a demo anywhere on this page',
      'A .demo.json or .demo.zst file, plain or compressed, with the client’s snapshot if you have one.',
      filePicker('Choose a demo', dropFiles, 'primary'),
    ),
    form,
    ...playedRunCards(),
  );
}

/** @type {Screen} */
export async function fileScreen(place, signal) {
  const { demo, snapshot } = dropped;
  await (demo
    ? verifyAndWatch(place, signal, { title: demo.name, file: demo, snapshot })
    : openingScreen(place, signal));
}

/** A run that was played in this browser, or without `id` the newest. @type {Screen} */
export async function playedScreen(place, signal, id) {
  const run = playedRuns().find((played) => !id || played.id === id);
  if (!run) {
    await openingScreen(place, signal);
    return;
  }
  const title = `Your run of ${run.level}`;
  const file = new File([run.demo], `${run.level}.demo.json`);
  const verdict = run.isUnsent ? { verdict: 'unsent' } : run.answer;
  if (verdict) {
    await showDemo(place, signal, { title, file, verdict });
    return;
  }
  const note = element(
    'p',
    'card caution',
    'This run was never sent to a board, so it has no rank.',
  );
  await verifyAndWatch(place, signal, { title, file, more: [note] });
}

/** @type {Record<string, string>} */
const ENDINGS = { 'application/zstd': 'demo.zst', 'application/gzip': 'demo.gz' };

/** @param {string} id @param {AbortSignal} signal */
async function showAgainOnceJudged(id, signal) {
  while (!signal.aborted) {
    await pause(POLL_MS, signal);
    const run = await getRun(id).catch(() => undefined);
    if (run && run.verdict !== 'pending' && !signal.aborted) {
      showAgain();
    }
  }
}

/** @type {Screen} */
export async function runScreen(place, signal, id) {
  try {
    const verdict = await getRun(id);
    const demo = await getDemo(id);
    const file = demo && new File([demo], `run-${id}.${ENDINGS[demo.type] ?? 'demo.json'}`);
    const run = /** @type {import('./console/api.js').StoredRun} */ (verdict);
    const more = credentials.key ? moderatorCards(run, Boolean(file), signal) : [];
    await showDemo(place, signal, { title: run.name ?? run.player, file, verdict, more });
    if (verdict.verdict === 'pending') {
      showAgainOnceJudged(id, signal);
    }
  } catch (error) {
    if (!needsKey(error)) {
      throw error;
    }
    fill(place, keyForm('This run is not public', 'Key', error));
  }
}
