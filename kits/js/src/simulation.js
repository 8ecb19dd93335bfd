// One world being played, with its digest and result. Recorder, runner and self-check share it.
import { toHex } from './digest.js';
import { isObject, toTrail } from './encoding.js';
import { KitError, quote } from './error.js';
import { LevelBytes } from './level.js';
import { StateReader } from './reader.js';

/** @import { Game, Input, Result } from './index.js' */

const OUTCOMES = ['playing', 'dead', 'complete'];

/**
 * Puts a place in front of a KitError's message, and returns any other error as it is.
 * @type {(place: string, error: unknown) => unknown}
 */
export const placed = (place, error) =>
  error instanceof KitError ? new KitError(error.code, `${place}: ${error.message}`) : error;

/** @param {unknown} result */
function checkResult(result) {
  const state = isObject(result) ? result.state : undefined;
  if (!OUTCOMES.includes(state)) {
    const expected = '"playing", "dead" or "complete"';
    throw new KitError('bad_input', `result.state is ${quote(state)}, not ${expected}`);
  }
  const channels = /** @type {Record<string, unknown>} */ (result);
  for (const name in channels) {
    const value = channels[name];
    if (!Number.isFinite(value) && typeof value !== 'string' && typeof value !== 'boolean') {
      throw new KitError('bad_input', `result.${name} is ${quote(value)}, not a finite number`);
    }
  }
}

export class Simulation {
  state = new StateReader();
  steps = 0;
  /** @type {number | null} */
  endStep = null;
  /** What the game's `result` last gave. @type {Record<string, any>} */
  standing = {};
  isDisposed = false;

  /**
   * Begins a new game. `observe` must follow, as after each step.
   * @param {Game} game
   * @param {Uint8Array} level in its normal form
   * @param {number} seed
   */
  constructor(game, level, seed) {
    this.game = game;
    // Each world gets a copy, since a game may use its level as a map that it changes.
    this.world = game.begin(new LevelBytes(level), seed);
    if (this.world instanceof Promise) {
      throw new TypeError('begin returned a promise: load what it waits for before defineGame');
    }
  }

  /** @param {Input} input */
  step(input) {
    this.steps++;
    this.game.step(this.world, input);
  }

  /** Digests the world and, until the run has ended, takes its result. */
  observe() {
    try {
      this.state.read(this.game, this.world);
      if (this.steps === 0) {
        // Making a snapshot finds mistakes in the names, which a digest does not look at.
        this.state.snapshot();
      }
      if (this.endStep === null) {
        this.takeResult();
      }
    } catch (error) {
      throw placed(`step ${this.steps}`, error);
    }
  }

  takeResult() {
    const result = this.game.result(this.world);
    checkResult(result);
    this.standing = { ...result };
    if (this.steps > 0 && result.state !== 'playing') {
      this.endStep = this.steps;
    }
  }

  /** @returns {Result} */
  get result() {
    return { state: this.standing.state, ...this.standing, endStep: this.endStep };
  }

  get digest() {
    return toHex(this.state.digest[0], this.state.digest[1]);
  }

  dispose() {
    if (!this.isDisposed) {
      this.isDisposed = true;
      this.game.dispose?.(this.world);
    }
  }

  /**
   * Calls `work`, and then disposes of the world.
   * @template T
   * @param {(simulation: Simulation) => T} work
   */
  use(work) {
    try {
      return work(this);
    } finally {
      this.dispose();
    }
  }
}

/**
 * The `sections` of a demo or an answer, from one row of digests a checkpoint.
 * @type {(names: string[], rows: number[][]) => Record<string, string>}
 */
export const sectionTrails = (names, rows) =>
  Object.fromEntries(names.map((name, i) => [name, toTrail(rows.map((row) => row[i]))]));
