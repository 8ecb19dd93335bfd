// The list of boards, and one board's ranking, each a page at a time.
import { Problem, credentials, getBoard, getBoards, getStepsPerSecond } from './api.js';
import { ownPlayer } from './board_client.js';
import { isOpen, isPlayable, playRoute, seasonOf } from './contests.js';
import { element, fill, goTo, link, notice, route, table } from './dom.js';
import { clock, contestOf, counted, moment } from './format.js';

/** @import {Board, Entry, Screen} from './types.js' */

const PAGE_SIZE = 20;

/** The query parameter for each way in which an address says where to start. @type {Record<string, string>} */
const STARTS = { after: 'cursor', around: 'around', named: 'name' };

/**
 * @param {string[]} first The first page's address. @param {boolean} isFirst
 * @param {{previous?: string | null, next: string | null}} page
 */
function pager(first, isFirst, { previous, next }) {
  return element(
    'nav',
    { className: 'row', ariaLabel: 'Pages' },
    !isFirst && link('First page', route(...first), 'button'),
    previous && link('Previous page', route(...first, 'after', previous), 'button'),
    next && link('Next page', route(...first, 'after', next), 'button'),
  );
}

/** @param {Board} board */
function about(board) {
  const parts = [board.game, board.level ?? board.levelHash, seasonOf(board)];
  return parts.filter(Boolean).join(' · ');
}

/** @param {Board} board */
function nameCell(board) {
  return [
    link(board.board, route('boards', 'show', board.board)),
    element('small', {}, about(board)),
  ];
}

/** @type {Screen} */
export async function boardsScreen(place, _signal, _after, cursor) {
  const page = await getBoards({ limit: PAGE_SIZE, ...(cursor && { cursor }) });
  const list = table(
    [
      ['Board', 'name', nameCell],
      ['Ranks by', '', contestOf],
      ['Players', 'number', ({ size }) => size],
    ],
    page.boards,
  );
  fill(
    place,
    element('h1', {}, 'Boards'),
    page.boards.length > 0
      ? list
      : notice('There are no boards yet', 'An admin makes one with runproof boards.'),
    pager(['boards', ''], !cursor, page),
  );
}

/** @param {Board} board @param {Entry} entry */
function canWatch({ demos, closesAt, publicTop = 0 }, { rank }) {
  const hasClosed = Date.parse(closesAt ?? '') <= Date.now();
  const isPublic = demos === 'public' || (demos === 'afterClose' && hasClosed) || rank <= publicTop;
  return isPublic || credentials.key !== '';
}

/** @param {Board & {entries: Entry[]}} board @param {string | undefined} own */
async function entryTable(board, own) {
  const stepsPerSecond = await getStepsPerSecond(board.game);
  const isTimed = board.rankBy === 'endStep';
  /** @param {Entry} entry */
  const watch = (entry) =>
    canWatch(board, entry) && link('Watch', route('watch', 'run', entry.run));
  return table(
    [
      ['Rank', 'number rank', ({ rank }) => rank],
      ['Player', 'name', ({ player, name = player }) => element('bdi', {}, name)],
      ['Date', 'number faint wide', ({ receivedAt }) => moment(receivedAt)],
      [
        isTimed ? 'Time' : board.rankBy,
        'number',
        ({ value }) => (isTimed ? clock(value, stepsPerSecond) : value),
      ],
      board.entries.some((entry) => canWatch(board, entry)) && ['Replay', 'number', watch],
    ],
    board.entries,
    ({ player }) => (player === own ? 'own' : ''),
  );
}

/** @param {string} name @param {string} sought @param {string | undefined} own */
function searchForm(name, sought, own) {
  const text = element('input', { value: sought, required: true, autocomplete: 'off' });
  const form = element(
    'form',
    { className: 'row', role: 'search' },
    element('label', 'field', 'Find a player by their whole name', text),
    element('button', {}, 'Find'),
    own && link('My rank', route('boards', 'show', name, 'around', own), 'button'),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    goTo(route('boards', 'show', name, 'named', text.value.trim()));
  };
  return form;
}

/** A player with no entry leaves the board without entries, and not missing. @param {string} name @param {string} from @param {string} which */
async function readBoard(name, from, which) {
  try {
    return await getBoard(name, {
      limit: PAGE_SIZE,
      ...(STARTS[from] && { [STARTS[from]]: which }),
    });
  } catch (error) {
    if (from !== 'around' || !(error instanceof Problem) || error.status !== 404) {
      throw error;
    }
    return { ...(await getBoard(name, { limit: 1 })), entries: [], next: null };
  }
}

/** @type {Record<string, [string, string]>} */
const EMPTY = {
  around: [
    'That player has no rank here',
    'A run ranks once it is finished, verified and not held for review.',
  ],
  named: ['Nobody of that name ranks here', 'Check the spelling, or go through the pages.'],
  top: ['Nobody has ranked here yet', 'A run appears once the server has replayed it.'],
};

/** `from` is a key of STARTS, or absent for the top. @type {Screen} */
export async function boardScreen(place, _signal, name, from, which) {
  const board = await readBoard(name, from, which);
  const own = await ownPlayer(board);
  const isTop = !from || (from !== 'named' && board.entries[0]?.rank === 1);
  const play =
    isOpen(board) &&
    isPlayable(board) &&
    link('Play', playRoute(board, board.levelHash), 'button primary');
  fill(
    place,
    element('div', 'row', element('h1', {}, board.board), play),
    element(
      'p',
      'lead',
      `${about(board)} · ${contestOf(board)} · ${counted(board.size, 'player')}`,
    ),
    board.size > 0 && searchForm(name, from === 'named' ? which : '', own),
    board.entries.length > 0 ? await entryTable(board, own) : notice(...(EMPTY[from] ?? EMPTY.top)),
    pager(['boards', 'show', name], isTop, board),
  );
}
