// Where a demo to watch comes from: a file, the last run played here, or a run that the service stores.
import { Problem, getDemo, getRun, verify } from './api.js';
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
import { lastRunCard } from './lobby.js';
import { keyForm, needsKey } from './sign_in.js';
import { kept } from './storage.js';
import { showDemo } from './watch.js';

/** @import {Screen, Verdict} from './types.js' */

const POLL_MS = 2000;

/** A file that the service cannot judge can still be watched. @param {HTMLElement} place @param {AbortSignal} signal @param {string} title @param {File} file @param {File} [snapshot] */
async function verifyAndWatch(place, signal, title, file, snapshot) {
  fill(place, loading('The server is replaying it'));
  /** @type {Verdict} */
  let verdict;
  try {
    verdict = await verify(file);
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
  const more = verdict.verdict === 'error' ? [again] : [];
  await showDemo(place, signal, { title, file, snapshot, verdict, more });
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
    lastRunCard(),
  );
}

/** @type {Screen} */
export async function fileScreen(place, signal) {
  const { demo, snapshot } = dropped;
  await (demo
    ? verifyAndWatch(place, signal, demo.name, demo, snapshot)
    : openingScreen(place, signal));
}

/** @type {Screen} */
export async function lastRunScreen(place, signal) {
  const run = kept('lastRun');
  await (run
    ? verifyAndWatch(place, signal, 'Your last run', new File([run.demo], `${run.level}.demo.json`))
    : openingScreen(place, signal));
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
    await showDemo(place, signal, { title: verdict.name ?? verdict.player ?? id, file, verdict });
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
