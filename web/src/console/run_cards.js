// What a signed-in moderator sees beside a stored run: the decisions, and a recovered edit.
import { button, element, fill, loading, messageOf } from '../dom.js';
import { spelled } from '../format.js';
import { getExplanation } from './api.js';
import { decisionBar, undoButton } from './decisions.js';
import { playerLink } from './frame.js';
import { compareButton, reasonsOf } from './run_list.js';

/** @import {Edit, StoredRun} from './api.js' */

/** @param {Edit} edit */
function describe({ path, client, replay, step, holdsThrough }) {
  return element(
    'p',
    {},
    element('code', {}, path),
    ` was ${spelled(client)} on the client and ${spelled(replay)} in the replay, after step ${step}.`,
    ` With that edit, the digests match through step ${holdsThrough}.`,
  );
}

/** @param {HTMLElement} place @param {string} id */
async function showEdits(place, id) {
  const title = element('h2', {}, 'Recovered edit');
  fill(place, title, loading('Searching'));
  try {
    const { edit, laterEdits = [] } = await getExplanation(id);
    const none = element(
      'p',
      'hint',
      'None was found. The search covers single values, in games on runproof’s simulation core.',
    );
    fill(place, title, ...(edit ? [edit, ...laterEdits].map(describe) : [none]));
  } catch (error) {
    const again = element(
      'div',
      'row',
      button('Search again', () => showEdits(place, id)),
    );
    fill(place, title, element('p', 'problem', messageOf(error)), again);
  }
}

/** @param {StoredRun} run @param {boolean} hasDemo @param {AbortSignal} signal */
export function moderatorCards(run, hasDemo, signal) {
  const bar = decisionBar(run, signal);
  bar.append(compareButton(run, signal), undoButton(signal));
  const decisions = element(
    'section',
    'card stack',
    element('h2', {}, playerLink(run)),
    element('p', 'reasons', reasonsOf(run)),
    element('p', 'hint', run.note && `Note: ${run.note}`),
    bar,
  );
  if (!run.divergence || !hasDemo) {
    return [decisions];
  }
  const edits = element('section', 'card stack edits');
  showEdits(edits, run.id);
  return [edits, decisions];
}
