// The timeline of a demo: transport, scrubber, the marks of a divergence, and the inputs as lanes.
import { button, element, setText } from './dom.js';
import { clock } from './format.js';
import { laneStrip } from './lanes.js';

/** @import {Lanes, Span} from './lanes.js' */
/** @import {Divergence} from './types.js' */

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const LONGEST_FRAME_SECONDS = 0.25;

export class Timeline {
  step = 0;
  isPlaying = false;
  /** How far playback is into the next step. */
  alpha = 1;

  #toggle = button('Play', () => this.setPlaying(!this.isPlaying), 'primary toggle');
  #speed = element(
    'select',
    { ariaLabel: 'Speed' },
    ...SPEEDS.map((speed) =>
      element('option', { value: String(speed), selected: speed === 1 }, `${speed}×`),
    ),
  );
  /** @type {Element | null} */
  #clicked = null;
  #time = element('span', 'time');
  #track = element('div', 'track');
  /** @type {{name: HTMLElement, spans: Span[]}[]} */
  #lanes = [];

  /**
   * @param {object} demo
   * @param {number} demo.steps
   * @param {number} demo.stepsPerSecond
   * @param {Lanes} [demo.lanes] Absent if the tape cannot be read.
   * @param {Divergence} [demo.divergence]
   * @param {(step: number, isJump: boolean) => void} show
   */
  constructor({ steps, stepsPerSecond, lanes, divergence }, show) {
    this.steps = steps;
    /** The replay cannot go past a step that the game refuses. */
    this.lastStep = steps;
    this.stepsPerSecond = stepsPerSecond;
    this.show = show;
    const range = { min: '0', max: String(steps), value: '0' };
    this.scrubber = element('input', { type: 'range', ariaLabel: 'Timeline', ...range });
    this.counter = element('input', { type: 'number', ariaLabel: 'Step', ...range });
    this.scrubber.oninput = () => this.goTo(this.scrubber.valueAsNumber);
    this.counter.onfocus = () => this.setPlaying(false);
    this.counter.onchange = () => this.goTo(this.counter.valueAsNumber || 0);

    /** @param {string} sign @param {string} name @param {number} by */
    const stepper = (sign, name, by) =>
      Object.assign(
        button(sign, () => this.goTo(this.step + by)),
        { ariaLabel: name, title: name },
      );
    this.controls = element(
      'div',
      'row',
      this.#toggle,
      stepper('−1', 'One step back', -1),
      stepper('+1', 'One step on', 1),
      this.#speed,
      element('label', 'counter', 'step', this.counter, `of ${steps}`),
      this.#time,
    );

    this.#lanes = [...(lanes ?? [])].map(([name, spans]) => ({
      name: element('li', { title: name }, name),
      spans,
    }));
    this.#track.append(
      this.scrubber,
      ...this.#lanes.map(({ spans }) => laneStrip(spans, steps)),
      ...(divergence ? this.#marks(divergence) : []),
    );
    const note = lanes
      ? lanes.size === 0 && 'The tape holds no input that the page knows.'
      : 'The tape is in the game’s own encoding, so its inputs cannot be shown.';
    this.element = element(
      'section',
      { className: 'card timeline', ariaLabel: 'Timeline' },
      this.controls,
      element(
        'div',
        divergence ? 'lanes marked' : 'lanes',
        element('ul', {}, ...this.#lanes.map(({ name }) => name)),
        this.#track,
      ),
      note && element('p', 'hint', note),
    );
  }

  /** A line at each of the two steps, and a button for each. @param {Divergence} divergence */
  #marks({ lastGoodStep, step, exact }) {
    /** @param {HTMLElement} mark @param {number} at */
    const placed = (mark, at) => {
      mark.style.setProperty('--at', `${(100 * at) / this.steps}%`);
      return mark;
    };
    const buttons = element(
      'div',
      'marks',
      button(`Last good ${lastGoodStep}`, () => this.goTo(lastGoodStep), 'good'),
      button(`${exact ? 'First' : 'Known'} bad ${step}`, () => this.goTo(step), 'bad'),
    );
    return [
      placed(element('div', 'mark good'), lastGoodStep),
      placed(element('div', 'mark bad'), step),
      placed(buttons, (lastGoodStep + step) / 2),
    ];
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    if (isPlaying && this.step === this.lastStep) {
      this.goTo(0);
    }
    this.isPlaying = isPlaying;
    this.alpha = 1;
    setText(this.#toggle, isPlaying ? 'Pause' : 'Play');
  }

  /** Pauses at a step. @param {number} step */
  goTo(step) {
    this.setPlaying(false);
    this.#moveTo(Math.round(step), true);
  }

  /** Plays on. Returns `seconds`, or 0 while paused. @param {number} seconds */
  advance(seconds) {
    if (!this.isPlaying) {
      return 0;
    }
    const passed = Math.min(seconds, LONGEST_FRAME_SECONDS) * Number(this.#speed.value);
    const owed = this.alpha + passed * this.stepsPerSecond;
    this.alpha = owed % 1;
    this.#moveTo(this.step + Math.floor(owed), false);
    if (this.step === this.lastStep) {
      this.setPlaying(false);
    }
    return seconds;
  }

  /** @param {number} wanted @param {boolean} isJump */
  #moveTo(wanted, isJump) {
    const step = Math.max(0, Math.min(wanted, this.lastStep));
    this.step = step;
    this.scrubber.value = this.counter.value = String(step);
    this.#track.style.setProperty('--now', `${(100 * step) / this.steps}%`);
    setText(this.#time, clock(step, this.stepsPerSecond));
    for (const { name, spans } of this.#lanes) {
      name.classList.toggle(
        'on',
        spans.some(([first, last]) => first <= step && step <= last),
      );
    }
    this.show(step, isJump);
  }

  /** @param {AbortSignal} signal */
  listen(signal) {
    addEventListener('keydown', (event) => this.#takeKey(event), { signal });
    addEventListener('pointerup', () => (this.#clicked = document.activeElement), { signal });
    addEventListener('focusout', () => (this.#clicked = null), { signal });
  }

  /** Space plays and pauses; comma and full stop take one step. @param {KeyboardEvent} event */
  #takeKey(event) {
    const { key, target } = event;
    if (target instanceof HTMLInputElement && ['text', 'password'].includes(target.type)) {
      return;
    }
    // Space presses a button that the keyboard has reached, but not one that was clicked.
    const isFree =
      !(target instanceof Element && target.matches('button, summary, [type=file]')) ||
      target === this.#clicked;
    if (key === ' ' && isFree) {
      event.preventDefault();
      this.setPlaying(!this.isPlaying);
    } else if ((key === ',' || key === '.') && target !== this.counter) {
      this.goTo(this.step + (key === ',' ? -1 : 1));
    }
  }
}
