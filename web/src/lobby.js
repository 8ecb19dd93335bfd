// The first screen: the levels that can be played, each with the boards and series that are open to it.
import { Problem, getAllSeries, getBoards, getGames, getLevel } from './api.js';
import { isOpen, isPlayable, playRoute, seasonOf } from './contests.js';
import { button, download, element, fill, link, notice, route } from './dom.js';
import { clock, contestOf } from './format.js';
import { Simulation } from './simulation.js';
import { Stage } from './stage.js';
import { playedRuns } from './storage.js';

/** @import {Contest, Level} from './types.js' */

const PICTURE = { width: 640, height: 360 };
const MOST_CONTESTS = 1000;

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

/** @param {Contest} contest @param {Level} level */
function way(contest, level) {
  const { series, periods = [], board = `${series}:${level.name}:${periods[0]}` } = contest;
  const name = series ?? board;
  const label = `Play for ${contestOf(contest).toLowerCase()}`;
  const play = link(label, playRoute(contest, level.levelHash), 'button primary');
  play.ariaLabel = `${label} on ${name}`;
  const where = element(
    'span',
    {},
    link(name, route('boards', 'show', board)),
    element('small', {}, seasonOf(contest) || periods.join(', ')),
  );
  return element('li', {}, play, where);
}

/** @param {Contest & {levelHash?: string}} contest @param {Level} level */
function isOn({ game, levels, levelHash }, level) {
  const hasLevel = levels === '*' || levels?.includes(level.name) || levelHash === level.levelHash;
  return game === level.game && hasLevel;
}

/** @param {Level} level @param {Contest[]} contests */
function card(level, contests) {
  const picture = element('div', 'picture');
  const ways = contests
    .filter((contest) => isOn(contest, level))
    .map((contest) => way(contest, level));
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

export function playedRunCards() {
  return playedRuns().map((run, index) =>
    element(
      'section',
      'card row played',
      element(
        'p',
        {},
        element('strong', {}, index === 0 ? 'Your last run ' : 'An earlier run '),
        `${run.level}, ${clock(run.steps, run.stepsPerSecond)} `,
        run.isUnsent && element('span', 'badge held', 'not sent yet'),
      ),
      link('Watch', route('watch', 'played', run.id), 'button'),
      button('Download', () => download(`${run.level}.demo.json`, run.demo)),
    ),
  );
}

/** @returns {Promise<Contest[]>} */
async function openContests() {
  const query = { limit: MOST_CONTESTS };
  try {
    const [{ series }, { boards }] = await Promise.all([getAllSeries(query), getBoards(query)]);
    return [...series, ...boards.filter((board) => !board.series)]
      .filter(isPlayable)
      .filter(isOpen);
  } catch (error) {
    // A service with no store has no boards, and its levels can still be practised.
    if (error instanceof Problem && error.status === 404) {
      return [];
    }
    throw error;
  }
}

/** @type {import('./types.js').Screen} */
export async function lobbyScreen(place, signal) {
  const [games, contests] = await Promise.all([getGames(), openContests()]);
  const hashes = games
    .filter(({ name }) => Simulation.games.includes(name))
    .flatMap(({ levels }) => levels.map(({ levelHash }) => levelHash));
  const found = await Promise.all([...new Set(hashes)].map(getLevel));
  const levels = found.filter((level) => level !== undefined);
  const cards = levels.map((level) => card(level, contests));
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
    ...playedRunCards(),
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
