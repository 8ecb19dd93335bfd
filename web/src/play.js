// Playing a run, from its first step to its last: the controls, pauses, and the ticket's slack.
import { button, dialog, eachFrame, element, showAgain } from './dom.js';
import { receiveDrops } from './drops.js';
import { Ending } from './ending.js';
import { Input } from './input.js';
import { keepRun } from './storage.js';

/** @import {Ticket} from '../../kits/js/src/index.js' */
/** @import {Stage} from './stage.js' */
/** @import {PlayedRun} from './storage.js' */
/** @import {Contest} from './types.js' */

const KILL_CAMERA_SECONDS = 3;
const USUAL_SLACK_SECONDS = 30;
/** Of the slack, this is not offered for pauses. */
const UPLOAD_SECONDS = 5;

/** A ticket, and when by the wall clock it came. @typedef {{contest: Contest, ticket: Ticket, receivedAt: number}} Entry */

class Run {
  /** @type {'running' | 'paused' | 'ended'} */
  #phase = 'paused';
  #slack = element('p', 'slack');
  #alpha = 1;
  #hasPaused = false;
  #id = Date.now().toString(36);

  /**
   * @param {Stage} stage Its simulation is played on from where it is.
   * @param {AbortSignal} signal @param {Entry} [entry]
   */
  constructor(stage, signal, entry) {
    this.stage = stage;
    this.signal = signal;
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

  /** Seconds by which the run may still fall behind the wall clock, and be uploaded in time. */
  get #slackLeft() {
    if (!this.entry) {
      return Infinity;
    }
    const { clockSlack = USUAL_SLACK_SECONDS } = this.entry.contest;
    const played = this.#steps / this.stage.level.stepsPerSecond;
    const behind = (Date.now() - this.entry.receivedAt) / 1000 - played;
    return clockSlack - Math.min(UPLOAD_SECONDS, clockSlack / 2) - behind;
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
    this.#hasPaused = true;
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
    const cause = this.#hasPaused ? 'Pausing' : 'Slow drawing';
    const spent = `${cause} has used up the ticket’s slack, so the board may refuse this run.`;
    const text = left > 0 ? `The ticket allows ${Math.ceil(left)} more seconds of pause.` : spent;
    if (this.#slack.textContent !== text) {
      this.#slack.textContent = text;
      this.#slack.classList.toggle('spent', left <= 0);
      this.stage.hud.warn(left > 0 ? '' : spent);
    }
  }

  /** @returns {PlayedRun | undefined} */
  #keepDemo() {
    const { name: level, stepsPerSecond } = this.stage.level;
    const steps = this.#steps;
    if (this.#phase === 'ended' || steps === 0) {
      return undefined;
    }
    const run = {
      id: this.#id,
      level,
      demo: this.stage.simulation.demo(level),
      steps,
      stepsPerSecond,
    };
    keepRun(run);
    return run;
  }

  /** Why the board would refuse the run, or empty. Its timing is for the board alone to judge. */
  get #whyUnranked() {
    const { state } = this.stage.view.channels;
    const endStates = this.entry?.contest.endStates;
    if (!endStates || endStates.includes(state)) {
      return '';
    }
    return state === 'playing'
      ? 'the run did not reach its end'
      : `this board takes only runs that end ${endStates.join(' or ')}`;
  }

  #end() {
    const { stage, entry } = this;
    const whyUnranked = this.#whyUnranked;
    const run = this.#keepDemo();
    this.#stop('ended');
    if (stage.view.channels.state === 'dead') {
      stage.simulation.killCamera(KILL_CAMERA_SECONDS);
      stage.update();
    }
    if (!run) {
      const again = element('div', 'row', button('Play again', showAgain, 'primary'));
      stage.cover(dialog('Nothing was played', again));
    } else if (entry && !whyUnranked) {
      new Ending(stage, run, this.signal).submit(entry.ticket);
    } else {
      new Ending(stage, run, this.signal).verify(whyUnranked);
    }
  }
}

/** Lets the player carry on from the moment that a stage shows. @param {Stage} stage @param {AbortSignal} signal @param {Entry} [entry] */
export function playFrom(stage, signal, entry) {
  new Run(stage, signal, entry).resume();
}
