// Playing a run: the ticket, the pauses, the end, and the verdict.
import { getBoard, getLevel, getTicket, submit, verify } from './api.js';
import { showsDemos } from './boards.js';
import {
  button,
  download,
  eachFrame,
  element,
  fill,
  link,
  loading,
  messageOf,
  notice,
  route,
} from './dom.js';
import { receiveDrops } from './drops.js';
import { contestOf } from './format.js';
import { Input } from './input.js';
import { Simulation } from './simulation.js';
import { Stage } from './stage.js';
import { keep, kept } from './storage.js';
import { verdictCard } from './verdict.js';

/** @import {Board, Screen} from './types.js' */

const KILL_CAMERA_SECONDS = 3;
const USUAL_SLACK_SECONDS = 30;
const MOST_NAME_LENGTH = 128;

/** A ticket, and when by the wall clock it was asked for. @typedef {{board: Board, ticket: string, player: string, askedAt: number}} Entry */

/** @param {string} title @param {import('./dom.js').Child[]} children */
function dialog(title, ...children) {
  return element('div', 'dialog', element('h2', {}, title), ...children);
}

/** One run, from the player's first step to its verdict. */
class Run {
  /** @type {'running' | 'paused' | 'ended'} */
  #phase = 'paused';
  #slack = element('p', 'slack');
  #alpha = 1;

  /**
   * @param {Stage} stage Its simulation is played on from where it is.
   * @param {AbortSignal} signal @param {Entry} [entry]
   */
  constructor(stage, signal, entry) {
    this.stage = stage;
    this.entry = entry;
    this.firstStep = stage.hud.firstStep = stage.view.step;
    stage.hud.warn('');
    receiveDrops({ busy: 'A run is being played. Leave it before you open a file.' }, signal);
    stage.simulation.play();
    stage.setMode('play');
    this.input = new Input(stage.simulation, (y) => stage.rig.tilt(y), signal);

    const pause = () => this.pause();
    addEventListener('blur', pause, { signal });
    addEventListener('keydown', ({ code }) => code === 'Escape' && pause(), { signal });
    addEventListener('pagehide', () => this.#keepDemo(), { signal });
    document.addEventListener('visibilitychange', () => document.hidden && pause(), { signal });
    document.addEventListener('pointerlockchange', () => document.pointerLockElement || pause(), {
      signal,
    });
    stage.canvas.addEventListener('click', () => this.#phase === 'running' && this.#lockPointer(), {
      signal,
    });
    signal.addEventListener('abort', () => {
      this.#keepDemo();
      document.exitPointerLock?.();
    });
    eachFrame(signal, (seconds) => this.#frame(seconds));
  }

  get #steps() {
    return this.stage.view.step - this.firstStep;
  }

  /** Seconds by which the run may still fall behind the wall clock. */
  get #slackLeft() {
    const played = this.#steps / this.stage.level.stepsPerSecond;
    const { board, askedAt = 0 } = this.entry ?? {};
    return board
      ? (board.clockSlack ?? USUAL_SLACK_SECONDS) + played - (Date.now() - askedAt) / 1000
      : Infinity;
  }

  async #lockPointer() {
    try {
      await this.stage.canvas.requestPointerLock();
    } catch {
      // The browser refuses for a moment after Esc. The keys still turn, and a click asks again.
    }
  }

  resume() {
    this.#phase = 'running';
    this.input.isLive = true;
    this.stage.cover(null);
    this.#lockPointer();
  }

  pause() {
    if (this.#phase !== 'running') {
      return;
    }
    this.#stop('paused');
    // A browser may discard a hidden tab without a word.
    this.#keepDemo();
    const choices = element(
      'div',
      'row',
      button('Resume', () => this.resume(), 'primary'),
      button('End the run', () => this.#end()),
    );
    this.stage.cover(dialog('Paused', this.#slack, this.input.help(), choices));
  }

  /** @param {'paused' | 'ended'} phase */
  #stop(phase) {
    this.#phase = phase;
    this.input.release();
    document.exitPointerLock?.();
  }

  /** @param {number} seconds */
  #frame(seconds) {
    const { stage } = this;
    const isMoving = this.#phase === 'running' || stage.view.isPast;
    if (isMoving) {
      this.input.poll(seconds);
      this.#alpha = stage.simulation.advance(seconds);
      stage.update();
    }
    if (this.#phase === 'running' && stage.view.channels.state !== 'playing') {
      this.#end();
    }
    this.#showSlack();
    stage.draw(this.#alpha, isMoving ? seconds : 0);
  }

  #showSlack() {
    const left = this.#slackLeft;
    if (this.#phase === 'ended' || left === Infinity) {
      return;
    }
    const text =
      left > 0
        ? `The ticket allows ${Math.ceil(left)} more seconds of pause.`
        : 'Pausing has used up the ticket’s slack. This run can be verified, but no longer ranked.';
    if (this.#slack.textContent !== text) {
      this.#slack.textContent = text;
      this.#slack.classList.toggle('spent', left <= 0);
      this.stage.hud.warn(left > 0 ? '' : 'Unranked: the ticket’s slack is used up');
    }
  }

  /** @type {string | undefined} */
  #demo;

  #keepDemo() {
    const { level, simulation } = this.stage;
    const steps = this.#phase === 'ended' ? 0 : this.#steps;
    if (steps > 0) {
      this.#demo = simulation.demo(level.name);
      keep('lastRun', {
        level: level.name,
        demo: this.#demo,
        steps,
        stepsPerSecond: level.stepsPerSecond,
      });
    }
  }

  #end() {
    const { stage } = this;
    const { state } = stage.view.channels;
    const excuse = this.#excuse;
    this.#keepDemo();
    this.#stop('ended');
    if (state === 'dead') {
      stage.simulation.killCamera(KILL_CAMERA_SECONDS);
      stage.update();
    }
    this.#judge(excuse);
  }

  /** Why the board would refuse the run if it ended now, or empty. */
  get #excuse() {
    const { state } = this.stage.view.channels;
    if (this.#slackLeft <= 0) {
      return 'pausing used up the ticket’s slack';
    }
    if (state === 'playing') {
      return 'the run did not reach its end';
    }
    const endStates = this.entry?.board.endStates ?? [state];
    return endStates.includes(state)
      ? ''
      : `this board takes only runs that end ${endStates.join(' or ')}`;
  }

  /** @param {string} excuse Why a run with a ticket is only verified, or empty. */
  async #judge(excuse) {
    const { stage, entry } = this;
    const demo = this.#demo;
    const again = button(
      'Play again',
      () => dispatchEvent(new HashChangeEvent('hashchange')),
      'primary',
    );
    const replayable = location.hash.startsWith(route('play'));
    if (!demo) {
      stage.cover(dialog('Nothing was played', element('div', 'row', again)));
      return;
    }
    const save = button('Download', () => download(`${stage.level.name}.demo.json`, demo));
    stage.cover(dialog('The run has ended', loading('The server is replaying it')), 'aside');
    try {
      const verdict = await (entry && !excuse
        ? submit(entry.board.board, entry.ticket, demo)
        : verify(demo));
      const stored =
        verdict.id && entry && showsDemos(entry.board) ? ['run', verdict.id] : ['last'];
      const choices = element(
        'div',
        'row',
        replayable ? again : button('Back to the replay', () => again.click(), 'primary'),
        verdict.rank &&
          entry &&
          link(
            'See the board',
            route('boards', 'show', entry.board.board, 'around', entry.player),
            'button',
          ),
        location.hash !== route('watch', 'last') &&
          link('Watch', route('watch', ...stored), 'button'),
        save,
      );
      const note = entry && excuse && element('p', {}, `It is not ranked, because ${excuse}.`);
      stage.cover(
        element('div', 'dialog', verdictCard(verdict, stage.level.stepsPerSecond, note), choices),
        'aside',
      );
    } catch (error) {
      const retry = button('Send it again', () => this.#judge(excuse), 'primary');
      stage.cover(
        dialog(
          'The run was not judged',
          element('p', {}, messageOf(error)),
          element('div', 'row', retry, save),
        ),
        'aside',
      );
    }
  }
}

/** Lets the player carry on from the moment that a stage shows. @param {Stage} stage @param {AbortSignal} signal */
export function takeOver(stage, signal) {
  new Run(stage, signal).resume();
}

/**
 * Shows the level behind a dialog, and begins a run when that is answered.
 * @param {HTMLElement} place @param {AbortSignal} signal @param {string} levelHash @param {Board} [board]
 */
async function offer(place, signal, levelHash, board) {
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
    const askedAt = Date.now();
    const player = name.value.trim();
    const issued = board && (await getTicket(board.board, player));
    if (issued) {
      keep('name', player);
    }
    const seed = issued?.seed ?? crypto.getRandomValues(new Uint32Array(1))[0];
    stage.restart(await Simulation.open(stage.level, seed));
    waiting.abort();
    if (!signal.aborted) {
      new Run(
        stage,
        signal,
        board && issued && { board, ticket: issued.ticket, player, askedAt },
      ).resume();
    }
  }

  const form = element('form', 'row', board && element('label', 'field', 'Your name', name), start);
  form.onsubmit = async (event) => {
    event.preventDefault();
    start.disabled = true;
    await begin().catch((error) => fill(problem, messageOf(error)));
    start.disabled = false;
  };
  const purpose = board
    ? `${contestOf(board)} ranks on the board ${board.board}.`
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
export async function practiceScreen(place, signal, levelHash) {
  await offer(place, signal, levelHash);
}
