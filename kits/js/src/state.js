// A state as the kit holds it: its words, a tag at each value's first word, and marks between the
// values. The words give digests; with the rest they give the snapshot, without the game.
import { hashWords, withRoom, wordsForBytes } from './digest.js';
import { isObject, toBase64, toText } from './encoding.js';
import { KitError, quote } from './error.js';

/** @import { Snapshot } from './index.js' */

/** A tag is a kind in its low bits, and above them the number of a name. */
export const Kind = Object.freeze({
  I32: 1,
  U32: 2,
  BOOL: 3,
  F32: 4,
  F64: 5,
  I64: 6,
  U64: 7,
  BYTES: 8,
  TEXT: 9,
  SECTION: 10,
  GROUP: 11,
  ARRAY: 12,
  LIST: 13,
  END: 14,
  /** Ends one of a list's groups and begins the next. */
  NEXT: 15,
});
export const KIND_BITS = 4;
export const KIND_MASK = 2 ** KIND_BITS - 1;
export const DEFAULT_SECTION = 'state';

export class State {
  /** @param {string[]} names what the tags' numbers stand for; it only grows */
  constructor(names) {
    this.names = names;
    /** @type {Int32Array} */
    this.words = new Int32Array(16);
    this.wordCount = 0;
    /** One for each word. Only those at a value's first word mean anything. @type {Int32Array} */
    this.tags = new Int32Array(16);
    /**
     * Pairs of a tag that opens or ends something, and the word that it comes before.
     * @type {Int32Array}
     */
    this.marks = new Int32Array(16);
    this.markWords = 0;
    /** The word at which each section begins. @type {number[]} */
    this.sectionStarts = [];
  }

  /** @param {State} other */
  copy(other) {
    this.words = withRoom(this.words, other.words.length);
    this.words.set(other.words);
    this.wordCount = other.wordCount;
    this.tags = withRoom(this.tags, other.tags.length);
    this.tags.set(other.tags);
    this.marks = withRoom(this.marks, other.marks.length);
    this.marks.set(other.marks);
    this.markWords = other.markWords;
    for (let i = 0; i < other.sectionStarts.length; i++) {
      this.sectionStarts[i] = other.sectionStarts[i];
    }
  }

  /** The low half of each section's digest. */
  sectionDigests() {
    const digest = new Int32Array(2);
    return this.sectionStarts.map((start, i) => {
      hashWords(this.words, start, this.sectionStarts[i + 1] ?? this.wordCount, digest);
      return digest[1];
    });
  }

  /** @returns {Snapshot} */
  snapshot() {
    return new Decoder(this).decode();
  }
}

/** @type {(path: string, key: string | number) => string} */
export function pathTo(path, key) {
  if (typeof key === 'number') {
    return `${path}[${key}]`;
  }
  return path === '' ? key : `${path}.${key}`;
}

/** @param {number} number */
const spellFloat = (number) => (Number.isFinite(number) ? number : String(number));

/** @type {(path: string, problem: string) => KitError} */
const badState = (path, problem) => new KitError('bad_input', `${path}: ${problem}`);

export class Decoder {
  /** @param {State} state */
  constructor(state) {
    this.state = state;
    this.view = new DataView(state.words.buffer);
    this.offset = 0;
    /** @type {Snapshot} */
    this.root = {};
    /** What is open, outermost first. @type {{node: any, path: string, length?: number}[]} */
    this.open = [{ node: this.root, path: '' }];
  }

  get innermost() {
    return this.open[this.open.length - 1];
  }

  decode() {
    const { tags, marks, markWords, wordCount } = this.state;
    let mark = 0;
    for (;;) {
      const at = this.offset / 4;
      if (mark < markWords && marks[mark + 1] === at) {
        this.read(marks[mark]);
        mark += 2;
      } else if (at < wordCount) {
        this.read(tags[at]);
      } else {
        return this.root;
      }
    }
  }

  /** The path of what would be named next. @param {string} name */
  pathOfNext(name) {
    const { node, path } = this.innermost;
    return pathTo(path, Array.isArray(node) ? node.length : name);
  }

  /** @param {number} tag */
  read(tag) {
    const kind = tag & KIND_MASK;
    const name = this.state.names[tag >> KIND_BITS];
    if (kind === Kind.END || kind === Kind.NEXT) {
      this.close();
    }
    if (kind === Kind.END) {
      return;
    }
    if (kind === Kind.SECTION) {
      this.open.length = 1;
    }
    if (kind < Kind.SECTION) {
      this.add(name, this.value(kind));
      return;
    }
    const path = this.pathOfNext(name);
    const node = kind === Kind.ARRAY || kind === Kind.LIST ? [] : {};
    const length = kind === Kind.LIST ? this.view.getInt32(this.take(1), true) : undefined;
    this.add(name, node);
    this.open.push({ node, path, length });
  }

  close() {
    const { node, path, length } = this.innermost;
    if (length !== undefined && length !== node.length) {
      throw badState(path, `the list's length is ${length}, but ${node.length} items were named`);
    }
    this.open.pop();
  }

  /** @type {(name: string, value: unknown) => void} */
  add(name, value) {
    const { node, path } = this.innermost;
    if (Array.isArray(node)) {
      node.push(value);
      return;
    }
    if (typeof name !== 'string' || !/^[^.[\]]+$/.test(name) || name === '__proto__') {
      const rule = 'a name is text without ".", "[" or "]"';
      throw badState(path || 'a section', `${quote(name)} cannot be a name: ${rule}`);
    }
    if (Object.hasOwn(node, name)) {
      throw badState(pathTo(path, name), 'it is named twice');
    }
    node[name] = value;
  }

  /** Passes over some words, and returns their offset in bytes. @param {number} words */
  take(words) {
    this.offset += 4 * words;
    return this.offset - 4 * words;
  }

  /** @param {number} kind */
  value(kind) {
    const { view } = this;
    switch (kind) {
      case Kind.I32:
        return view.getInt32(this.take(1), true);
      case Kind.U32:
        return view.getUint32(this.take(1), true);
      case Kind.BOOL:
        return view.getInt32(this.take(1), true) !== 0;
      case Kind.F32:
        return spellFloat(view.getFloat32(this.take(1), true));
      case Kind.F64:
        return spellFloat(view.getFloat64(this.take(2), true));
      case Kind.I64:
        return String(view.getBigInt64(this.take(2), true));
      case Kind.U64:
        return String(view.getBigUint64(this.take(2), true));
      default: {
        const size = view.getInt32(this.offset, true);
        const bytes = new Uint8Array(view.buffer, this.take(wordsForBytes(size)) + 4, size);
        return kind === Kind.TEXT ? toText(bytes) : toBase64(bytes);
      }
    }
  }
}

/**
 * The first path at which two snapshots differ, with the value of each there.
 * @param {any} a
 * @param {any} b
 * @returns {{path: string, a: unknown, b: unknown} | null}
 */
export function firstDifference(a, b, path = '') {
  const areLists = [a, b].every(Array.isArray);
  if (![a, b].every(areLists ? Array.isArray : isObject)) {
    return Object.is(a, b) ? null : { path, a, b };
  }
  for (const key of new Set([...Object.keys(a), ...Object.keys(b)])) {
    const found = firstDifference(a[key], b[key], pathTo(path, areLists ? Number(key) : key));
    if (found) {
      return found;
    }
  }
  return null;
}
