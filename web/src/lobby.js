// The first screen: the levels that can be played, each with its guest boards.
import { getBoards, getGames, getLevel } from './api.js';
import { button, download, element, fill, link, notice, route } from './dom.js';
import { clock, contestOf, counted } from './format.js';
import { Simulation } from './simulation.js';
import { Stage } from './stage.js';
import { kept } from './storage.js';

/** @import {Board, Level} from './types.js' */

const PICTURE = { width: 640, height: 360 };
const MOST_BOARDS = 1000;

/** The views from each level's start, by its hash. @type {Map<string, HTMLCanvasElement>} */
const pictures = new Map();

/** @param {Level} level */
async function paint(level) {
  const stage = await Stage.create(level, await Simulation.open(level, 0));
  const picture = element('canvas', PICTURE);
  stage.drawStill(picture);
  stage.dispose();
  pictures.set(level.levelHash, picture);
  return picture;
}

/** @param {Level} level @param {Board[]} boards */
function card(level, boards) {
  const picture = element('div', 'picture');
  const ways = boards
    .filter(({ levelHash, guests }) => guests && levelHash === level.levelHash)
    .map((board) =>
      element(
        'li',
        {},
        link(
          `Play for ${contestOf(board).toLowerCase()}`,
          route('play', 'board', board.board),
          'button primary',
        ),
        link(counted(board.size, 'player'), route('boards', 'show', board.board)),
      ),
    );
  const practice = link('Practise', route('play', 'level', level.levelHash), 'button');
  const title = element(
    'h2',
    {},
    level.scenes[0].document.name ?? level.name,
    element('small', {}, level.game),
  );
  const list = element('ul', 'ways', ...ways, element('li', {}, practice));
  return { picture, whole: element('article', 'card level', picture, title, list) };
}

export function lastRunCard() {
  const run = kept('lastRun');
  return (
    run &&
    element(
      'section',
      'card row',
      element(
        'p',
        {},
        element('strong', {}, 'Your last run '),
        `${run.level}, ${clock(run.steps, run.stepsPerSecond)}`,
      ),
      link('Watch', route('watch', 'last'), 'button'),
      button('Download', () => download(`${run.level}.demo.json`, run.demo)),
    )
  );
}

async function guestBoards() {
  // A service with no store has no boards, and its levels can still be practised.
  const page = await getBoards({ limit: MOST_BOARDS }).catch((error) => {
    if (error.status !== 404) {
      throw error;
    }
  });
  return page?.boards ?? [];
}

/** @type {import('./types.js').Screen} */
export async function lobbyScreen(place, signal) {
  const [games, boards] = await Promise.all([getGames(), guestBoards()]);
  const hashes = games
    .filter(({ name }) => Simulation.games.includes(name))
    .flatMap(({ levels }) => levels.map(({ levelHash }) => levelHash));
  const found = await Promise.all([...new Set(hashes)].map(getLevel));
  const levels = found.filter((level) => level !== undefined);
  const cards = levels.map((level) => card(level, boards));
  fill(
    place,
    element('h1', {}, 'Play a run. The server plays it back.'),
    element(
      'p',
      'lead',
      'Your browser records only what you press. The server replays that through the same simulation, works out the result itself, and ranks what it saw.',
    ),
    levels.length > 0
      ? element('div', 'cards', ...cards.map(({ whole }) => whole))
      : notice('This service has no level that the page can play'),
    lastRunCard(),
  );
  for (const [index, level] of levels.entries()) {
    await new Promise((wake) => setTimeout(wake));
    if (!signal.aborted) {
      // Without WebGL the card does without its picture, and the level says why it cannot be played.
      fill(
        cards[index].picture,
        pictures.get(level.levelHash) ?? (await paint(level).catch(() => null)),
      );
    }
  }
}
