// Keyboard and mouse, bound to a game's actions by name.
import { element } from './dom.js';

/** @import {Simulation} from './simulation.js' */

/** A row is bound if the game has the action. Keys go by position, whatever the layout. */
const BINDINGS = [
  { action: 'moveForward', codes: ['KeyW', 'ArrowUp'], keys: 'W A S D', does: 'move' },
  { action: 'moveBack', codes: ['KeyS', 'ArrowDown'] },
  { action: 'moveLeft', codes: ['KeyA'] },
  { action: 'moveRight', codes: ['KeyD'] },
  { action: 'jump', codes: ['Space'], keys: 'Space', does: 'jump' },
  { action: 'use', codes: ['KeyE'], keys: 'E', does: 'press a button' },
  { action: 'drop', codes: ['KeyQ'], keys: 'Q', does: 'drop through a shelf' },
  { action: 'fire', codes: ['Mouse0', 'KeyF'], keys: 'Click or F', does: 'fire' },
  { action: 'sprint', codes: ['ShiftLeft', 'ShiftRight'], keys: 'Shift', does: 'sprint' },
];
const CODES = BINDINGS.flatMap(({ codes }) => codes);

/** @type {Record<string, [number, number]>} */
const LOOK_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], PageUp: [0, -0.5], PageDown: [0, 0.5] };
const LOOK_PER_SECOND = 1000;

export class Input {
  /** Whether the game has the keys and the mouse, rather than the page. */
  isLive = false;
  /** @type {Set<string>} */
  #looking = new Set();

  /**
   * @param {Simulation} simulation It must be playing.
   * @param {(y: number) => void} tilt Vertical look, for a camera that the game knows nothing of.
   * @param {AbortSignal} signal
   */
  constructor(simulation, tilt, signal) {
    this.simulation = simulation;
    this.tilt = tilt;
    this.bound = BINDINGS.filter(({ action, codes }) =>
      codes.every((code) => simulation.bind(CODES.indexOf(code), action)),
    );
    this.hasWeapons = this.bound.some(({ action }) => action === 'fire');
    addEventListener('keydown', (event) => this.#take(event, event.code, true), { signal });
    addEventListener('keyup', (event) => this.#take(event, event.code, false), { signal });
    addEventListener('mousedown', (event) => this.#click(event, true), { signal });
    addEventListener('mouseup', (event) => this.#click(event, false), { signal });
    addEventListener('mousemove', (event) => this.#move(event), { signal });
  }

  /** @param {KeyboardEvent | MouseEvent} event @param {string} code @param {boolean} down */
  #take(event, code, down) {
    if (!this.isLive || (down && (event.ctrlKey || event.metaKey))) {
      return;
    }
    const digit = /^Digit([1-9])$/.exec(code)?.[1];
    if (CODES.includes(code)) {
      this.simulation.key(CODES.indexOf(code), down);
    } else if (code in LOOK_KEYS) {
      this.#looking[down ? 'add' : 'delete'](code);
    } else if (digit && down && this.hasWeapons) {
      this.simulation.slot(Number(digit) - 1);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {MouseEvent} event @param {boolean} down */
  #click(event, down) {
    if (document.pointerLockElement) {
      this.#take(event, `Mouse${event.button}`, down);
    }
  }

  /** @param {MouseEvent} event */
  #move({ movementX, movementY }) {
    if (this.isLive && document.pointerLockElement) {
      this.#look(movementX, movementY);
    }
  }

  /** Vertical look goes on the tape only where there is something to aim. @param {number} x @param {number} y */
  #look(x, y) {
    this.simulation.look(x, this.hasWeapons ? y : 0);
    this.tilt(this.hasWeapons ? 0 : y);
  }

  /** Turns by the keys that are down. @param {number} seconds */
  poll(seconds) {
    for (const code of this.#looking) {
      const [x, y] = LOOK_KEYS[code];
      this.#look(x * LOOK_PER_SECOND * seconds, y * LOOK_PER_SECOND * seconds);
    }
  }

  release() {
    this.isLive = false;
    this.#looking.clear();
    this.simulation.releaseAll();
  }

  help() {
    const [move, ...actions] = this.bound.filter(({ keys }) => keys);
    const weapons = this.hasWeapons ? [{ keys: '1 to 4', does: 'choose a weapon' }] : [];
    const rows = [
      move,
      { keys: 'Mouse or ← →', does: 'look' },
      ...actions,
      ...weapons,
      { keys: 'Esc', does: 'pause' },
    ];
    return element(
      'ul',
      'keys',
      ...rows.map(({ keys, does }) => element('li', {}, element('kbd', {}, keys), does)),
    );
  }
}
