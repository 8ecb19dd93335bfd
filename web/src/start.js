// Before a run: the level behind a dialog, the player's name, and the ticket.
import { getBoard, getLevel, getSeries } from './api.js';
import { UnknownAccount, getTicket, giveUpAccount } from './board_client.js';
import { isOpen, seasonOf } from './contests.js';
import { button, dialog, eachFrame, element, fill, link, messageOf, notice, route } from './dom.js';
import { contestOf } from './format.js';
import { Input } from './input.js';
import { playFrom } from './play.js';
import { Simulation } from './simulation.js';
import { Stage } from './stage.js';
import { kept } from './storage.js';

/** @import {Contest, Screen} from './types.js' */

const MOST_NAME_LENGTH = 128;

/**
 * Shows the level behind a dialog, and begins a run when that is answered.
 * @param {HTMLElement} place @param {AbortSignal} signal @param {string} levelHash @param {Contest} [contest]
 */
async function offer(place, signal, levelHash, contest) {
  if (contest && !isOpen(contest)) {
    const practice = link('Practise its level', route('play', 'level', levelHash), 'button');
    fill(place, notice('This board is not open', `It ${seasonOf(contest)}.`, practice));
    return;
  }
  const level = await getLevel(levelHash);
  if (!level) {
    fill(
      place,
      notice(
        'The page cannot play this level',
        'It plays the levels that are built into the service.',
      ),
    );
    return;
  }
  const stage = await Stage.create(level, await Simulation.open(level, 0), signal);
  const waiting = new AbortController();
  const isWaiting = AbortSignal.any([signal, waiting.signal]);
  stage.simulation.play();
  const help = new Input(stage.simulation, () => {}, isWaiting).help();
  const name = element('input', {
    required: true,
    pattern: '.*\\S.*',
    title: 'A name for the board, other than spaces',
    maxLength: MOST_NAME_LENGTH,
    value: kept('name') ?? '',
    autocomplete: 'off',
  });
  const start = element('button', 'primary', 'Start');
  const problem = element('p', { className: 'problem', role: 'alert' });

  async function begin() {
    const ticket = contest && (await getTicket(contest, stage.level, name.value.trim()));
    const entry = contest && ticket && { contest, ticket, receivedAt: Date.now() };
    const seed = ticket?.seed ?? crypto.getRandomValues(new Uint32Array(1))[0];
    stage.restart(await Simulation.open(stage.level, seed));
    waiting.abort();
    if (!signal.aborted) {
      playFrom(stage, signal, entry);
    }
  }

  const form = element(
    'form',
    'row',
    contest && element('label', 'field', 'Your name', name),
    start,
  );
  const anew = button('Start with a new account', () =>
    giveUpAccount().then(() => form.requestSubmit()),
  );
  anew.hidden = true;
  form.onsubmit = async (event) => {
    event.preventDefault();
    start.disabled = true;
    await begin().catch((error) => {
      fill(problem, messageOf(error));
      anew.hidden = !(error instanceof UnknownAccount);
    });
    start.disabled = false;
  };
  const purpose = contest
    ? `${contestOf(contest)} ranks on ${contest.series ?? contest.board}.`
    : 'Practice: the run is verified, and not ranked.';
  fill(place, element('div', 'theatre', stage.element));
  stage.cover(
    dialog(
      level.scenes[0].document.name ?? level.name,
      element('p', {}, `Reach the exit. ${purpose}`),
      element('p', 'needs-keys', 'Playing needs a keyboard.'),
      help,
      form,
      problem,
      anew,
    ),
  );
  eachFrame(isWaiting, () => stage.draw(1, 0));
}

/** @type {Screen} */
export async function rankedScreen(place, signal, name) {
  const board = await getBoard(name, { limit: 1 });
  await offer(place, signal, board.levelHash, board);
}

/** @type {Screen} */
export async function seriesScreen(place, signal, name, levelHash) {
  await offer(place, signal, levelHash, await getSeries(name));
}

/** @type {Screen} */
export async function practiceScreen(place, signal, levelHash) {
  await offer(place, signal, levelHash);
}
