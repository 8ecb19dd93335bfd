// The list of boards, and one board's ranking, each a page at a time.
import { getBoard, getBoards, getStepsPerSecond } from './api.js';
import { button, element, fill, link, notice, route } from './dom.js';
import { clock, contestOf, counted } from './format.js';
import { Simulation } from './simulation.js';
import { kept } from './storage.js';

/** @import {Board, Entry, Screen} from './types.js' */

const PAGE_SIZE = 20;

/** @param {[string, string][]} columns Each one's title and class. @param {HTMLElement[]} rows */
function table(columns, rows) {
  const titles = columns.map(([title, className]) =>
    element('th', { scope: 'col', className }, title),
  );
  const whole = element(
    'table',
    {},
    element('thead', {}, element('tr', {}, ...titles)),
    element('tbody', {}, ...rows),
  );
  return element('div', 'card flush', whole);
}

/** @param {string[]} first The first page's address. @param {boolean} isFirst @param {string | null} next */
function pager(first, isFirst, next) {
  return element(
    'nav',
    { className: 'row', ariaLabel: 'Pages' },
    !isFirst && link('First page', route(...first), 'button'),
    !isFirst && button('Back', () => history.back()),
    next && link('Next page', route(...first, 'after', next), 'button'),
  );
}

/** @param {Board} board */
function levelOf(board) {
  return `${board.game} · ${board.level ?? board.levelHash}`;
}

/** @type {Screen} */
export async function boardsScreen(place, _signal, _after, cursor) {
  const { boards, next } = await getBoards({ limit: PAGE_SIZE, ...(cursor && { cursor }) });
  const rows = boards.map((board) =>
    element(
      'tr',
      {},
      element(
        'td',
        'name',
        link(board.board, route('boards', 'show', board.board)),
        element('small', {}, levelOf(board)),
      ),
      element('td', {}, contestOf(board)),
      element('td', 'number', board.size),
    ),
  );
  fill(
    place,
    element('h1', {}, 'Boards'),
    rows.length > 0
      ? table(
          [
            ['Board', ''],
            ['Ranks by', ''],
            ['Players', 'number'],
          ],
          rows,
        )
      : notice('There are no boards yet', 'An admin creates one with PUT /v1/boards/{board}.'),
    pager(['boards', ''], !cursor, next),
  );
}

/** @param {Board} board */
export function showsDemos({ demos, closesAt }) {
  return demos === 'public' || (demos === 'afterClose' && Date.parse(closesAt ?? '') <= Date.now());
}

/** @param {Board} board @param {Entry} entry @param {number} stepsPerSecond */
function entryRow(board, { rank, player, value, run }, stepsPerSecond) {
  return element(
    'tr',
    player === kept('name') ? 'own' : '',
    element('td', 'number rank', rank),
    element('td', 'name', element('bdi', {}, player)),
    element('td', 'number', board.rankBy === 'endStep' ? clock(value, stepsPerSecond) : value),
    showsDemos(board) && element('td', 'number', link('Watch', route('watch', 'run', run))),
  );
}

/** `from` is "after" with a cursor, or "around" with a player. @type {Screen} */
export async function boardScreen(place, _signal, name, from, which) {
  const start = from ? { [from === 'around' ? 'around' : 'cursor']: which } : {};
  const board = await getBoard(name, { limit: PAGE_SIZE, ...start });
  const stepsPerSecond = await getStepsPerSecond(board.game);
  const rows = board.entries.map((entry) => entryRow(board, entry, stepsPerSecond));
  /** @type {[string, string][]} */
  const columns = [
    ['Rank', 'number rank'],
    ['Player', ''],
    [board.rankBy === 'endStep' ? 'Time' : board.rankBy, 'number'],
  ];
  const play =
    board.guests &&
    Simulation.games.includes(board.game) &&
    link('Play', route('play', 'board', name), 'button primary');
  fill(
    place,
    element('div', 'row', element('h1', {}, name), play),
    element(
      'p',
      'lead',
      `${levelOf(board)} · ${contestOf(board)} · ${counted(board.size, 'player')}`,
    ),
    rows.length > 0
      ? table(showsDemos(board) ? [...columns, ['Replay', 'number']] : columns, rows)
      : notice('Nobody has ranked here yet', 'A run appears once the server has replayed it.'),
    pager(['boards', 'show', name], (board.entries[0]?.rank ?? 1) === 1, board.next),
  );
}
