// Where a demo to watch comes from: a file, the last run played here, or a run that the service stores.
import { Problem, credentials, getDemo, getRun, verify } from './api.js';
import { readJsonFile } from './demo_file.js';
import { element, filePicker, fill, loading, messageOf, notice, route } from './dom.js';
import { lastRunCard } from './lobby.js';
import { kept } from './storage.js';
import { showDemo } from './watch.js';

/** @import {Screen, Verdict} from './types.js' */

/** @type {File | undefined} */
let opened;
/** Set while a demo is being drawn. @type {((snapshot: File) => void) | undefined} */
let compare;

/** Shows a screen, even if it is the one that is showing. @param {string} address */
function goTo(address) {
  if (location.hash === address) {
    dispatchEvent(new HashChangeEvent('hashchange'));
  } else {
    location.hash = address;
  }
}

/** A client's snapshot is compared with the demo that is open; anything else is taken for a demo. @param {File} file */
export async function dropFile(file) {
  const read = compare && (await readJsonFile(file).catch(() => undefined));
  if (compare && read && !read.content.tape && read.content.random) {
    compare(file);
  } else {
    opened = file;
    goTo(route('watch', 'file'));
  }
}

/** @param {HTMLElement} place @param {AbortSignal} signal @param {import('./watch.js').Showing} showing */
async function watch(place, signal, showing) {
  const comparer = await showDemo(place, signal, showing);
  if (!signal.aborted) {
    compare = comparer;
    signal.addEventListener('abort', () => (compare = undefined));
  }
}

/** @param {unknown} error */
function needsKey(error) {
  return error instanceof Problem && (error.status === 401 || error.status === 403);
}

/** @param {string} title @param {unknown} error */
function keyForm(title, error) {
  const key = element('input', { type: 'password', required: true, autocomplete: 'off' });
  const form = element(
    'form',
    'row',
    element('label', 'field', 'Backend or admin key', key),
    element('button', 'primary', 'Open'),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    credentials.key = key.value;
    goTo(location.hash);
  };
  return notice(
    title,
    messageOf(error),
    form,
    'The key is kept only until this page is closed or reloaded.',
  );
}

/** A file that the service cannot judge can still be watched. @param {HTMLElement} place @param {AbortSignal} signal @param {string} title @param {File} file */
async function verifyAndWatch(place, signal, title, file) {
  fill(place, loading('The server is replaying it'));
  /** @type {Verdict} */
  let verdict;
  try {
    verdict = await verify(file);
  } catch (error) {
    if (needsKey(error)) {
      fill(place, keyForm('This service verifies only with a key', error));
      return;
    }
    const { status = 0, body = {} } = error instanceof Problem ? error : {};
    verdict = {
      verdict: status === 413 ? 'rejected' : 'error',
      reason: { code: body.code ?? 'unreachable', message: messageOf(error) },
    };
  }
  await watch(place, signal, { title, file, verdict });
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
      'A .demo.json or .demo.zst file, plain or compressed.',
      filePicker('Choose a demo', dropFile, 'primary'),
    ),
    form,
    lastRunCard(),
  );
}

/** @type {Screen} */
export async function fileScreen(place, signal) {
  await (opened
    ? verifyAndWatch(place, signal, opened.name, opened)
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

/** @type {Screen} */
export async function runScreen(place, signal, id) {
  try {
    const verdict = await getRun(id);
    // An expired demo leaves its verdict.
    const demo = await getDemo(id).catch((error) =>
      error.status === 410 ? new Blob() : Promise.reject(error),
    );
    const file = new File([demo], `run-${id}.${ENDINGS[demo.type] ?? 'demo.json'}`);
    await watch(place, signal, { title: verdict.player ?? id, file, verdict });
  } catch (error) {
    if (!needsKey(error)) {
      throw error;
    }
    fill(place, keyForm('This run is not public', error));
  }
}
