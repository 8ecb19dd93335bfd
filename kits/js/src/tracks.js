// Tracks: for each input, pairs of the steps since its last change and its new value.
import { isObject, isWhole } from './encoding.js';
import { KitError, quote } from './error.js';
import { UINT32_MAX } from './game.js';

/** @import { Game, Input, Tape } from './index.js' */

export const MOST_STEPS = 100_000_000;

/** @param {string} message */
const badInput = (message) => new KitError('bad_input', message);

/** @type {(game: Game, name: string) => string} */
const undeclared = (game, name) =>
  `${quote(name)} is not an input of ${game.name}, which has ${Object.keys(game.inputs).join(', ')}`;

/** @type {(game: Game, step: number, name: string, value: unknown) => void} */
function checkValue(game, step, name, value) {
  const range = game.inputs[name];
  if (!isWhole(value, range[0], range[1])) {
    const expected = `a whole number from ${range[0]} to ${range[1]}`;
    throw badInput(`step ${step}: ${name} is ${quote(value)}, not ${expected}`);
  }
}

/** @param {unknown} seed */
export function checkSeed(seed) {
  if (!isWhole(seed, 0, UINT32_MAX)) {
    throw badInput(`the seed is ${quote(seed)}, not a whole number from 0 to ${UINT32_MAX}`);
  }
}

/** @type {(game: Game, name: string, track: unknown, steps: number) => void} */
function checkTrack(game, name, track, steps) {
  if (!Object.hasOwn(game.inputs, name)) {
    throw badInput(`tape.tracks: ${undeclared(game, name)}`);
  }
  if (!Array.isArray(track) || track.length % 2 !== 0) {
    throw badInput(`tape.tracks.${name}: expected a list of pairs: steps, value`);
  }
  for (let at = 0, step = 0; at < track.length; at += 2) {
    if (!isWhole(track[at], 1, steps - step)) {
      const wait = `a wait of ${quote(track[at])} after step ${step}`;
      throw badInput(`tape.tracks.${name}[${at}]: ${wait} reaches no later step of ${steps}`);
    }
    step += track[at];
    checkValue(game, step, name, track[at + 1]);
  }
}

/**
 * Checks all of an untrusted tape, so that the game never meets a bad input.
 * @param {Game} game
 * @param {any} tape
 * @returns {Tape}
 */
export function checkTape(game, tape) {
  if (!isObject(tape?.tracks) || (tape.frames ?? tape.packed ?? null) !== null) {
    throw badInput(`tape: ${game.name} reads "tracks", with no "frames" or "packed" beside them`);
  }
  checkSeed(tape.seed);
  if (!isWhole(tape.steps, 0, MOST_STEPS)) {
    throw badInput(`tape.steps is ${quote(tape.steps)}, not a whole number up to ${MOST_STEPS}`);
  }
  for (const [name, track] of Object.entries(tape.tracks)) {
    checkTrack(game, name, track, tape.steps);
  }
  return tape;
}

/**
 * An input is never changed once the game has seen it, so the game may keep the last one.
 * @type {(names: string[], values: number[]) => Input}
 */
const inputOf = (names, values) =>
  Object.freeze(Object.fromEntries(names.map((name, i) => [name, values[i]])));

export class TrackReader {
  /**
   * @param {Game} game
   * @param {Tape} tape one that has been checked
   */
  constructor(game, { tracks }) {
    this.names = Object.keys(game.inputs);
    this.tracks = this.names.map((name) => (Object.hasOwn(tracks, name) ? tracks[name] : []));
    this.cursors = this.names.map(() => 0);
    this.changesAt = this.tracks.map((track) => track[0] ?? 0);
    this.values = this.names.map(() => 0);
    this.input = inputOf(this.names, this.values);
    this.step = 0;
    /** How many steps so far had a change. */
    this.changes = 0;
  }

  next() {
    this.step++;
    let hasChanged = false;
    for (let i = 0; i < this.names.length; i++) {
      if (this.changesAt[i] === this.step) {
        const track = this.tracks[i];
        const value = track[this.cursors[i] + 1] | 0;
        hasChanged ||= value !== this.values[i];
        this.values[i] = value;
        this.cursors[i] += 2;
        this.changesAt[i] += track[this.cursors[i]] ?? 0;
      }
    }
    if (hasChanged) {
      this.changes++;
      this.input = inputOf(this.names, this.values);
    }
    return this.input;
  }
}

export class TrackWriter {
  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.names = Object.keys(game.inputs);
    /** For each input, pairs of a step and the value from then on. @type {number[][]} */
    this.changes = this.names.map(() => []);
    this.values = this.names.map(() => 0);
    this.input = inputOf(this.names, this.values);
  }

  /**
   * Checks what a player gave, and returns it as a replay will read it.
   * @param {number} step
   * @param {Record<string, unknown>} given
   */
  accept(step, given) {
    if (!isObject(given)) {
      throw badInput(`step ${step}: expected an object of inputs, not ${quote(given)}`);
    }
    for (const name in given) {
      if (!Object.hasOwn(this.game.inputs, name)) {
        throw badInput(`step ${step}: ${undeclared(this.game, name)}`);
      }
    }
    let hasChanged = false;
    for (let i = 0; i < this.names.length; i++) {
      const name = this.names[i];
      const value = typeof given[name] === 'boolean' ? Number(given[name]) : (given[name] ?? 0);
      checkValue(this.game, step, name, value);
      // JSON has no negative zero, so the live game must not see one.
      this.values[i] = Number(value) | 0;
      hasChanged ||= this.values[i] !== this.input[name];
    }
    return hasChanged ? inputOf(this.names, this.values) : this.input;
  }

  /** @type {(step: number, input: Input) => void} */
  add(step, input) {
    for (let i = 0; i < this.names.length; i++) {
      const value = input[this.names[i]];
      if (value !== this.input[this.names[i]]) {
        this.changes[i].push(step, value);
      }
    }
    this.input = input;
  }

  /** Forgets the changes after a step. @param {number} step */
  cut(step) {
    for (const changes of this.changes) {
      while (changes.length > 0 && changes[changes.length - 2] > step) {
        changes.length -= 2;
      }
    }
    this.input = inputOf(
      this.names,
      this.changes.map((changes) => changes.at(-1) ?? 0),
    );
  }

  tracks() {
    /** @param {number[]} changes */
    const trackOf = (changes) =>
      changes.map((number, at) => (at % 2 === 0 ? number - (changes[at - 2] ?? 0) : number));
    return Object.fromEntries(this.names.map((name, i) => [name, trackOf(this.changes[i])]));
  }
}
