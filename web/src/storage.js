// What the page keeps between visits. Where the browser refuses, it lasts for this visit.

/** @import {Verdict} from './types.js' */

/**
 * @typedef {object} PlayedRun
 * @property {string} id
 * @property {string} level
 * @property {string} demo
 * @property {number} steps
 * @property {number} stepsPerSecond
 * @property {boolean} [isUnsent] It has a ticket, and the board has not answered.
 * @property {Verdict} [answer] The board's.
 */

/** `lastRun` is where release 1.0.0 kept its one run.
 * @typedef {{name: string, theme: string, runs: PlayedRun[], lastRun: Omit<PlayedRun, 'id'>}} Kept */

const MOST_RUNS = 5;
/** Earlier runs take no more, which leaves room for the board client's unsent ones. */
const MOST_CHARACTERS = 1 << 20;

/** @type {Partial<Kept>} */
const unstored = {};

/** @template {keyof Kept} Key @param {Key} key @param {Kept[Key]} value */
export function keep(key, value) {
  try {
    localStorage.setItem(`runproof.${key}`, JSON.stringify(value));
    delete unstored[key];
  } catch {
    // Storage is full or switched off.
    unstored[key] = value;
  }
}

/** @template {keyof Kept} Key @param {Key} key @returns {Kept[Key] | undefined} */
export function kept(key) {
  try {
    return unstored[key] ?? JSON.parse(localStorage.getItem(`runproof.${key}`) ?? '');
  } catch {
    return undefined;
  }
}

/** Newest first. @returns {PlayedRun[]} */
export function playedRuns() {
  const last = kept('lastRun');
  return kept('runs') ?? (last ? [{ id: 'last', ...last }] : []);
}

/** Adds a run, or replaces the one with its id. @param {PlayedRun} run */
export function keepRun(run) {
  let characters = 0;
  const others = playedRuns().filter(
    ({ id, demo }) => id !== run.id && (characters += demo.length) <= MOST_CHARACTERS,
  );
  keep('runs', [run, ...others].slice(0, MOST_RUNS));
}

/** @param {string} id @param {Partial<PlayedRun>} change */
export function updateRun(id, change) {
  keep(
    'runs',
    playedRuns().map((run) => (run.id === id ? { ...run, ...change } : run)),
  );
}
