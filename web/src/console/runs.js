// The screens that list runs: the queue, a search, and one player's history.
import { getGames } from '../api.js';
import { element, goTo, notice } from '../dom.js';
import { getRuns } from './api.js';
import { consoleRoute, consoleScreen, readPage } from './frame.js';
import { runList } from './run_list.js';

/** A filter's label, and its choices if it is not free text. @type {Record<string, [string, string[]?]>} */
const FILTERS = {
  board: ['Board'],
  player: ['Player’s id'],
  verdict: ['Verdict', ['verified', 'diverged', 'rejected', 'error', 'pending']],
  standing: ['Standing', ['ranked', 'held', 'hidden']],
  platform: ['Platform'],
  buildStamp: ['Build'],
};

/** @param {Record<string, string>} query */
function filterForm(query) {
  const fields = Object.entries(FILTERS).map(([name, [label, choices]]) => {
    const options = ['', ...(choices ?? [])].map((value) =>
      element('option', { value, selected: value === query[name] }, value || 'any'),
    );
    const field = choices
      ? element('select', { name }, ...options)
      : element('input', { name, value: query[name] ?? '', autocomplete: 'off' });
    return element('label', 'field', label, field);
  });
  const form = element('form', 'card row filters', ...fields, element('button', 'primary', 'Find'));
  form.onsubmit = (event) => {
    event.preventDefault();
    const values = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
    goTo(consoleRoute('runs', Object.fromEntries(values)));
  };
  return form;
}

/**
 * @param {string} screen @param {Record<string, string>} query @param {Record<string, string>} fixed
 * @param {AbortSignal} signal @param {HTMLElement} whenEmpty
 */
async function listed(screen, query, fixed, signal, whenEmpty) {
  const { items: runs, links } = await readPage(screen, query, (page) =>
    getRuns({ ...page, ...fixed }),
  );
  const list = runs.length > 0 ? runList(runs, await getGames(), signal) : [whenEmpty];
  return { runs, list: [...list, links] };
}

export const queueScreen = consoleScreen('', async (query, signal) => {
  const empty = notice(
    'No run is waiting',
    'A board’s review setting holds runs that would enter its top, or that resemble another player’s.',
  );
  const { list } = await listed('', query, { standing: 'held' }, signal, empty);
  return [element('h1', {}, 'Held runs'), ...list];
});

export const runsScreen = consoleScreen('runs', async (query, signal) => {
  const empty = notice(
    'No run fits',
    'Each filter must match exactly. Leave one empty to see more.',
  );
  const { list } = await listed('runs', query, { order: 'desc' }, signal, empty);
  return [element('h1', {}, 'Runs'), filterForm(query), ...list];
});

export const playerScreen = consoleScreen('runs', async (query, signal) => {
  const empty = notice('This player has no stored run', 'They may have been erased.');
  const { runs, list } = await listed('player', query, { order: 'desc' }, signal, empty);
  const name = runs[0]?.name ?? query.player;
  const id = name === query.player ? 'history' : `history of ${query.player}`;
  return [element('h1', {}, element('bdi', {}, name), element('small', {}, id)), ...list];
});
