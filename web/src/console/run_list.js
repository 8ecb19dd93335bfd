// A list of stored runs. One is chosen, and shows what can be done with it.
import { element, fill, goTo, route } from '../dom.js';
import { clock, moment, percent } from '../format.js';
import { decisionBar, keyButton, onKey } from './decisions.js';
import { consoleRoute, playerLink, runLink } from './frame.js';

/** @import {StoredRun} from './api.js' */
/** @import {Game} from '../types.js' */

/** Kept when the list is shown afresh. If the run has left the list, the next one takes its place. */
const choice = { address: '', id: '', index: 0 };

/** Why a run was held, in words. @param {StoredRun} run */
export function reasonsOf({ heldFor = [], similarTo }) {
  const match =
    similarTo &&
    `About ${percent(similarTo.share)} of its inputs are those of run ${similarTo.run}`;
  /** @type {Record<string, string | undefined>} */
  const reasons = {
    top: 'It would enter the top of the board.',
    similar: `${match}.`,
    hidden_match: 'It matches a hidden run, or a banned player’s.',
    moderator: 'A moderator held it.',
  };
  const shown = similarTo ? [...heldFor, 'similar'] : heldFor;
  return [...new Set(shown)].map((reason) => reasons[reason] ?? reason).join(' ');
}

/** @param {StoredRun} run @param {AbortSignal} signal */
export function compareButton({ id, similarTo }, signal) {
  const compare = () => goTo(consoleRoute('compare', { run: id, with: similarTo?.run }));
  return keyButton('Compare', 'c', signal, compare);
}

/** @param {StoredRun} run @param {Game[]} games */
function summary(run, games) {
  const { verdict, standing, reason, result } = run;
  const game = games.find(({ name }) => name === run.game);
  const state = standing ?? verdict;
  const about = [
    run.board,
    game && result?.endStep && clock(result.endStep, game.stepsPerSecond),
    run.value !== undefined && run.value !== result?.endStep && `value ${run.value}`,
    run.platform,
    run.buildStamp,
    moment(run.receivedAt),
  ];
  return [
    element(
      'div',
      'row',
      element('strong', {}, playerLink(run)),
      !(run.banned && state === 'ranked') && element('span', `badge ${state}`, state),
      run.banned && element('span', 'badge hidden', 'banned'),
      reason && element('code', {}, reason.code),
      element('span', 'row end', runLink(run.id)),
    ),
    element('p', 'hint', about.filter(Boolean).join(' · ')),
    element('p', 'reasons', reasonsOf(run)),
    element('p', 'hint', run.note && `Note: ${run.note}`),
  ];
}

/** @param {StoredRun[]} runs At least one. @param {Game[]} games @param {AbortSignal} signal */
export function runList(runs, games, signal) {
  const items = runs.map((run) => element('li', { tabIndex: 0 }, ...summary(run, games)));
  const tools = element('div');
  let chosen = new AbortController();

  /** @param {number} index */
  function choose(index) {
    if (tools.parentElement === items[index]) {
      return;
    }
    chosen.abort();
    chosen = new AbortController();
    const isChosen = AbortSignal.any([signal, chosen.signal]);
    const bar = decisionBar(runs[index], isChosen);
    const open = () => goTo(route('watch', 'run', runs[index].id));
    bar.append(compareButton(runs[index], isChosen), keyButton('Watch', 'w', isChosen, open));
    fill(tools, bar);
    items.forEach((item, at) => (item.ariaCurrent = at === index ? 'true' : null));
    items[index].append(tools);
    Object.assign(choice, { address: location.hash, id: runs[index].id, index });
  }

  items.forEach((item, index) => {
    item.onfocus = item.onclick = () => choose(index);
  });
  onKey('j', signal, () => items[choice.index + 1]?.focus());
  onKey('k', signal, () => items[choice.index - 1]?.focus());
  if (choice.address === location.hash) {
    const found = runs.findIndex(({ id }) => id === choice.id);
    choose(found >= 0 ? found : Math.min(choice.index, runs.length - 1));
    // The keys act on the chosen run, so it must be in sight.
    requestAnimationFrame(() => items[choice.index]?.scrollIntoView({ block: 'nearest' }));
  } else {
    choose(0);
  }
  return [
    element('ul', 'card flush runs', ...items),
    element('p', 'hint', 'The keys j and k choose the next and the previous run.'),
  ];
}
