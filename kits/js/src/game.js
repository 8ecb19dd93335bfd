// A game's description: checking it, and finding its result's names.
import { isObject, isWhole } from './encoding.js';
import { quote } from './error.js';

/** @import { Game } from './index.js' */

export const INT32_MIN = -(2 ** 31);
export const INT32_MAX = 2 ** 31 - 1;
export const UINT32_MAX = 2 ** 32 - 1;
const MOST_INPUTS = 256;
const MOST_BLANK_READS = 10_000;

/** @type {(holds: boolean, message: string) => void} */
function need(holds, message) {
  if (!holds) {
    throw new TypeError(`defineGame: ${message}`);
  }
}

/** @type {typeof import('./index.js').defineGame} */
export function defineGame(game) {
  need(isObject(game), `expected a game's description, not ${quote(game)}`);
  for (const key of /** @type {const} */ (['name', 'version'])) {
    const isText = typeof game[key] === 'string' && game[key] !== '';
    need(isText, `${key} must be a string, not ${quote(game[key])}`);
  }
  for (const key of /** @type {const} */ (['begin', 'step', 'state', 'result'])) {
    need(typeof game[key] === 'function', `${key} must be a function`);
  }
  const { stepsPerSecond = 60 } = game;
  need(
    Number.isFinite(stepsPerSecond) && stepsPerSecond > 0,
    'stepsPerSecond must be a number above 0',
  );
  need(isObject(game.inputs), 'inputs must be an object, such as {jump: [0, 1]}');
  need(Object.keys(game.inputs).length <= MOST_INPUTS, `there are over ${MOST_INPUTS} inputs`);
  for (const [name, range] of Object.entries(game.inputs)) {
    const [min, max] = Array.isArray(range) && range.length === 2 ? range : [];
    need(
      isWhole(min, INT32_MIN, 0) && isWhole(max, 0, INT32_MAX),
      `inputs.${name} must be [min, max]: 32-bit whole numbers that include 0, where it starts`,
    );
  }
  return game;
}

/**
 * The result's names. The greeting comes before any level, so there is no world to ask: unless the
 * game lists them, `result` is given a blank, in which every member is a blank that counts as 0.
 * @param {Game} game
 * @returns {string[] | undefined} undefined if `result` cannot work on that
 */
export function channelsOf(game) {
  if (game.channels) {
    return game.channels;
  }
  let reads = 0;
  /** @type {any} */
  const blank = new Proxy(() => {}, {
    apply: () => blank,
    get(_, key) {
      if (++reads > MOST_BLANK_READS) {
        throw new RangeError('result does not end on a blank world');
      }
      return key === Symbol.toPrimitive ? () => 0 : blank;
    },
  });
  try {
    const result = game.result(blank);
    const names = Object.keys(result).filter((name) => name !== 'state' && name !== 'endStep');
    return result === blank ? undefined : names;
  } catch {
    return undefined;
  }
}
