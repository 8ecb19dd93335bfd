// A moderator's decisions, by button or by key, and undoing them.
import { button, element, messageOf, showAgain, toast } from '../dom.js';
import { setBanned, setStanding } from './api.js';

/** @import {StoredRun} from './api.js' */

const MOST_UNDOS = 100;

/** Oldest first. @type {{what: string, undo: () => Promise<unknown>}[]} */
const decisions = [];
/** A key that is pressed twice must not also decide the run that takes this one's place. */
let isDeciding = false;

export function forgetDecisions() {
  decisions.length = 0;
}

/** Runs a request, then shows the screen afresh and says what happened. @param {string} what @param {() => Promise<unknown>} request */
async function carryOut(what, request) {
  if (isDeciding) {
    return;
  }
  isDeciding = true;
  try {
    await request();
    showAgain();
    toast(what);
  } catch (error) {
    const again = button('Try again', () => carryOut(what, request), 'primary');
    toast(`That did not go through: ${messageOf(error)}`, again);
  } finally {
    isDeciding = false;
  }
}

/** @param {string} what @param {() => Promise<unknown>} request @param {() => Promise<unknown>} undo */
function decide(what, request, undo) {
  return carryOut(what, async () => {
    await request();
    decisions.push({ what, undo });
    decisions.splice(0, decisions.length - MOST_UNDOS);
  });
}

/** @param {StoredRun} run @param {'ranked' | 'hidden'} standing @param {string} note */
function changeStanding({ id, standing: before = 'ranked' }, standing, note) {
  return decide(
    `Run ${id} is now ${standing}.`,
    () => setStanding(id, standing, note),
    () => setStanding(id, before, 'undone'),
  );
}

/** @param {{player: string, name?: string}} who @param {boolean} isBanned @param {string} note */
export function changeBan({ player, name = player }, isBanned, note) {
  return decide(
    `${isBanned ? 'Banned' : 'Lifted the ban on'} \u2068${name}\u2069.`,
    () => setBanned(player, isBanned, note),
    () => setBanned(player, !isBanned, 'undone'),
  );
}

/** Calls `act` when that key is pressed alone, outside any field. @param {string} key @param {AbortSignal} signal @param {() => void} act */
export function onKey(key, signal, act) {
  /** @param {KeyboardEvent} event */
  const take = (event) => {
    const isTyping = event.target instanceof Element && event.target.matches('input, select');
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (event.key === key && !isTyping && !hasModifier && !event.repeat) {
      event.preventDefault();
      act();
    }
  };
  addEventListener('keydown', take, { signal });
}

/** A button that its key presses too, unless it is disabled or has left the page.
 * @param {string} label @param {string} key @param {AbortSignal} signal @param {() => void} act */
export function keyButton(label, key, signal, act) {
  const made = button(label, act);
  made.ariaKeyShortcuts = key;
  made.append(element('kbd', { ariaHidden: 'true' }, key));
  onKey(key, signal, () => made.isConnected && made.click());
  return made;
}

/** @param {AbortSignal} signal */
export function undoButton(signal) {
  const last = decisions.at(-1);
  const undo = () =>
    last && carryOut(`Undone: ${last.what}`, () => last.undo().then(() => decisions.pop()));
  return Object.assign(keyButton('Undo', 'u', signal, undo), {
    disabled: !last,
    title: last?.what ?? '',
  });
}

/** The note, and what can be decided about a run. @param {StoredRun} run @param {AbortSignal} signal */
export function decisionBar(run, signal) {
  const note = element('input', { ariaLabel: 'Note', placeholder: 'Note (n)', maxLength: 500 });
  note.addEventListener('keydown', ({ key }) => ['Enter', 'Escape'].includes(key) && note.blur());
  onKey('n', signal, () => note.focus());
  const approve = () => changeStanding(run, 'ranked', note.value);
  const hide = () => changeStanding(run, 'hidden', note.value);
  const ban = () => changeBan(run, !run.banned, note.value);
  const { standing } = run;
  return element(
    'div',
    'row decisions',
    note,
    standing === 'held' && keyButton('Approve', 'a', signal, approve),
    standing === 'hidden' && keyButton('Restore', 'a', signal, approve),
    standing && standing !== 'hidden' && keyButton('Hide', 'h', signal, hide),
    keyButton(run.banned ? 'Lift the ban' : 'Ban the player', 'b', signal, ban),
  );
}
