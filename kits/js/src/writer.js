// The `io` that writes into a world: a whole snapshot for a restore, or one value for a poke.
import { fromBase64, isObject, isWhole } from './encoding.js';
import { KitError, quote } from './error.js';
import { INT32_MAX, INT32_MIN, UINT32_MAX } from './game.js';
import { DEFAULT_SECTION, pathTo } from './state.js';

/** @import { Game, Io, Snapshot } from './index.js' */

/**
 * An open section, group, array or list.
 * @typedef {object} Frame
 * @property {string} path
 * @property {any} node its part of the snapshot; none during a poke
 * @property {number} [count] the items so far, if it is an array or a list
 */

/** @implements {Io} */
class StateWriter {
  writing = true;
  /** @type {Frame[]} */
  frames = [];
  /** Of the thing that was named last. */
  path = '';
  hasPoked = false;
  isChange = false;

  /**
   * @param {string} code of its errors
   * @param {{snapshot?: Snapshot, poke?: {path: string, value: unknown}}} source
   */
  constructor(code, { snapshot, poke }) {
    this.code = code;
    this.poke = poke;
    this.frames.push({ path: '', node: snapshot });
  }

  /** @param {string} problem */
  error(problem) {
    return new KitError(this.code, `${this.path}: ${problem}`);
  }

  /** Moves on to the next thing, and returns its part of the snapshot. @param {string} name */
  enter(name) {
    const frame = this.frames[this.frames.length - 1];
    const key = frame.count === undefined ? name : frame.count++;
    this.path = pathTo(frame.path, key);
    if (this.poke) {
      return undefined;
    }
    if (!Object.hasOwn(frame.node, key)) {
      throw this.error('it is missing');
    }
    return frame.node[key];
  }

  /** As `enter`, for what lies in a section. @param {string} name */
  next(name) {
    if (this.frames.length === 1) {
      this.section(DEFAULT_SECTION);
    }
    return this.enter(name);
  }

  /**
   * @template T
   * @param {string} name
   * @param {T} current
   * @param {string} expected
   * @param {(given: any) => T | undefined} convert undefined if it does not fit
   */
  value(name, current, expected, convert) {
    const stored = this.next(name);
    if (this.poke && this.poke.path !== this.path) {
      return current;
    }
    const given = this.poke ? this.poke.value : stored;
    const value = convert(given);
    if (value === undefined) {
      throw this.error(`${quote(given)} is not ${expected}`);
    }
    this.hasPoked = true;
    this.isChange = this.poke !== undefined && String(value) !== String(current);
    return value;
  }

  /** @type {(name: string, current: number, min: number, max: number) => number} */
  whole(name, current, min, max) {
    return this.value(name, current, `a whole number from ${min} to ${max}`, (given) =>
      isWhole(given, min, max) ? given + 0 : undefined,
    );
  }

  /** @type {(name: string, current: number, min: number, max: number, round: (x: number) => number) => number} */
  float(name, current, min, max, round) {
    const range = min === -Infinity && max === Infinity ? '' : ` from ${min} to ${max}`;
    return this.value(name, current, `a number${range}`, (given) => {
      const isNumber = typeof given === 'number' || given === 'Infinity' || given === '-Infinity';
      const number = isNumber ? round(Number(given)) : NaN;
      return number >= round(min) && number <= round(max) ? number : undefined;
    });
  }

  /** @type {(name: string, current: bigint, wrap: (bits: number, x: bigint) => bigint) => bigint} */
  wide(name, current, wrap) {
    return this.value(name, current, 'a 64-bit integer, in quotes if over 2^53', (given) => {
      const isDigits = typeof given === 'string' && /^-?\d{1,20}$/.test(given);
      if (!isDigits && !Number.isSafeInteger(given)) {
        return undefined;
      }
      return wrap(64, BigInt(given)) === BigInt(given) ? BigInt(given) : undefined;
    });
  }

  /** @type {Io['i32']} */
  i32(name, value, min = INT32_MIN, max = INT32_MAX) {
    return this.whole(name, value, Math.max(min, INT32_MIN), Math.min(max, INT32_MAX));
  }

  /** @type {Io['u32']} */
  u32(name, value, min = 0, max = UINT32_MAX) {
    return this.whole(name, value, Math.max(min, 0), Math.min(max, UINT32_MAX));
  }

  /** @type {Io['f32']} */
  f32(name, value, min = -Infinity, max = Infinity) {
    const written = this.float(name, Math.fround(value), min, max, Math.fround);
    // A game that holds more digits than it digests keeps them, unless the value is a new one.
    return Object.is(written, Math.fround(value)) ? value : written;
  }

  /** @type {Io['f64']} */
  f64(name, value, min = -Infinity, max = Infinity) {
    return this.float(name, value, min, max, Number);
  }

  /** @type {Io['i64']} */
  i64(name, value) {
    return this.wide(name, value, BigInt.asIntN);
  }

  /** @type {Io['u64']} */
  u64(name, value) {
    return this.wide(name, value, BigInt.asUintN);
  }

  /** @type {Io['bool']} */
  bool(name, value) {
    return this.value(name, value, 'true or false', (given) =>
      [false, true, 0, 1].includes(given) ? Boolean(given) : undefined,
    );
  }

  /** @type {Io['text']} */
  text(name, value) {
    return this.value(name, value, 'a string', (given) =>
      typeof given === 'string' ? given : undefined,
    );
  }

  /** @type {Io['bytes']} */
  bytes(name, value) {
    return this.value(name, value, 'base64', (given) => {
      try {
        return typeof given === 'string' ? fromBase64(given) : undefined;
      } catch {
        return undefined;
      }
    });
  }

  /** @type {(node: unknown, isSequence: boolean) => void} */
  open(node, isSequence) {
    const fits = isSequence ? Array.isArray(node) : isObject(node);
    if (!this.poke && !fits) {
      throw this.error(`${quote(node)} is not ${isSequence ? 'a list' : 'an object'}`);
    }
    this.frames.push({ path: this.path, node, count: isSequence ? 0 : undefined });
  }

  /** @param {string} name */
  section(name) {
    this.frames.length = 1;
    this.open(this.enter(name), false);
  }

  /** @param {string} name */
  group(name) {
    this.open(this.next(name), false);
  }

  /** @param {string} name */
  array(name) {
    this.open(this.next(name), true);
  }

  /** @type {Io['list']} */
  list(name, length, max = INT32_MAX) {
    const items = this.next(name);
    this.open(items, true);
    if (this.poke) {
      return length;
    }
    if (items.length > max) {
      throw this.error(`it has ${items.length} items, and holds at most ${max}`);
    }
    return items.length;
  }

  end() {
    const { node, path, count } = /** @type {Frame} */ (this.frames.pop());
    if (!this.poke && count !== undefined && count !== node.length) {
      this.path = path;
      throw this.error(`it has ${node.length} items, not ${count}`);
    }
  }

  /** @type {Io['each']} */
  each(name, items, describe, create) {
    const length = this.list(name, items.length);
    if (length > items.length && !create) {
      throw this.error("it cannot be lengthened without each()'s `create`");
    }
    items.splice(length);
    for (let i = 0; i < length; i++) {
      if (create && i === items.length) {
        items.push(create());
      }
      this.group('');
      describe(items[i], this);
      this.end();
    }
    this.end();
  }
}

/** @type {(game: Game, world: unknown, snapshot: Snapshot) => void} */
export function restore(game, world, snapshot) {
  if (!isObject(snapshot)) {
    throw new KitError('bad_start', `a snapshot is an object, not ${quote(snapshot)}`);
  }
  game.state(world, new StateWriter('bad_start', { snapshot }));
}

/**
 * Returns whether the value is a new one.
 * @type {(game: Game, world: unknown, poke: {path: string, value: unknown}) => boolean}
 */
export function poke(game, world, poke) {
  const writer = new StateWriter('bad_input', { poke });
  game.state(world, writer);
  if (!writer.hasPoked) {
    const hint = '`runproof state` shows those there are';
    throw new KitError('bad_input', `${quote(poke.path)} names no value; ${hint}`);
  }
  return writer.isChange;
}
