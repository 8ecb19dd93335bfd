// The `io` that reads a world into a State, at every step. While the game names the same things
// as at the step before, a value costs two comparisons and a store, and nothing is allocated.
import { hashWords, putBytes, withRoom, wordsForBytes } from './digest.js';
import { isWhole, utf8 } from './encoding.js';
import { KitError, quote } from './error.js';
import { INT32_MAX } from './game.js';
import { Decoder, DEFAULT_SECTION, Kind, KIND_BITS, State } from './state.js';

/** @import { Game, Io } from './index.js' */

const { I32, U32, BOOL, F32, F64, I64, U64, BYTES, TEXT, SECTION, GROUP, ARRAY, LIST, END } = Kind;
const KIND_MASK = 2 ** KIND_BITS - 1;
const MOST_SECTIONS = 32;
const MOST_DEPTH = 32;
const MOST_BYTES_A_CHARACTER = 3;

/** @implements {Io} */
export class StateReader extends State {
  writing = false;
  digest = new Int32Array(2);
  /** @type {string[]} */
  sectionNames = [];
  sectionCount = 0;
  hasFixedSections = false;
  depth = 0;
  /** The name in each place of `tags`. Places never used have a tag of no kind. @type {string[]} */
  tagNames = Array.from(this.tags, () => '');
  /** @type {Map<string, number>} */
  numbers = new Map();
  view = new DataView(this.words.buffer);
  memory = new Uint8Array(this.words.buffer);

  constructor() {
    super([]);
  }

  /**
   * Reads the world and digests it.
   * @type {(game: Game, world: unknown) => void}
   */
  read(game, world) {
    this.wordCount = 0;
    this.tagCount = 0;
    this.sectionCount = 0;
    this.reserve(0);
    try {
      game.state(world, this);
      this.finish();
    } finally {
      this.depth = 0;
    }
    hashWords(this.words, 0, this.wordCount, this.digest);
  }

  finish() {
    if (this.depth !== 0) {
      throw new KitError('bad_input', 'state left a group, an array or a list without its end()');
    }
    if (this.tagCount === 0) {
      throw new KitError('bad_input', 'state names no value');
    }
    if (this.sectionCount < this.sectionNames.length) {
      throw this.sectionsChanged(this.sectionNames[this.sectionCount]);
    }
    this.hasFixedSections = true;
  }

  /**
   * Makes room for some words, and two for each tag, so that no number needs to ask.
   * @param {number} more
   */
  reserve(more) {
    const words = withRoom(
      this.words,
      this.wordCount + more + 2 * (this.tags.length - this.tagCount),
    );
    if (words !== this.words) {
      this.words = words;
      this.view = new DataView(words.buffer);
      this.memory = new Uint8Array(words.buffer);
    }
  }

  /** @type {(kind: number, name: string) => void} */
  tag(kind, name) {
    const at = this.tagCount;
    if (this.tagNames[at] === name && (this.tags[at] & KIND_MASK) === kind) {
      this.tagCount = at + 1;
    } else {
      this.newTag(kind, name);
    }
  }

  /** @type {(kind: number, name: string) => void} */
  newTag(kind, name) {
    if (this.tagCount === 0 && kind !== SECTION) {
      this.section(DEFAULT_SECTION);
    }
    // One place always stays unused, so that `tag` never reads past the end.
    if (this.tagCount + 1 === this.tags.length) {
      this.tags = withRoom(this.tags, this.tags.length + 1);
      this.tagNames = Array.from(this.tags, (_, at) => this.tagNames[at] ?? '');
      this.reserve(0);
    }
    let number = this.numbers.get(name);
    if (number === undefined) {
      number = this.names.push(name) - 1;
      this.numbers.set(name, number);
    }
    this.tagNames[this.tagCount] = name;
    this.tags[this.tagCount++] = (number << KIND_BITS) | kind;
  }

  /** @type {(name: string, value: unknown, expected: string) => never} */
  refuse(name, value, expected) {
    const decoder = new Decoder(this);
    decoder.decode();
    const path = this.tagCount === 0 ? `${DEFAULT_SECTION}.${name}` : decoder.pathOfNext(name);
    const problem = Number.isNaN(value) ? 'NaN' : `${quote(value)}, not ${expected}`;
    throw new KitError('bad_input', `${path} is ${problem}`);
  }

  /** @param {string} name */
  sectionsChanged(name) {
    const rule = 'a state has the same sections at every step';
    return new KitError('bad_input', `section ${quote(name)} came, went or moved: ${rule}`);
  }

  /** @param {string} name */
  section(name) {
    if (this.depth !== 0) {
      throw new KitError('bad_input', `section ${quote(name)} begins before an end()`);
    }
    if (!this.hasFixedSections && this.sectionNames.push(name) > MOST_SECTIONS) {
      throw new KitError('bad_input', `a state has at most ${MOST_SECTIONS} sections`);
    }
    if (this.sectionNames[this.sectionCount] !== name) {
      throw this.sectionsChanged(name);
    }
    this.sectionStarts[this.sectionCount++] = this.wordCount;
    this.tag(SECTION, name);
  }

  /** @type {Io['i32']} */
  i32(name, value) {
    if (typeof value !== 'number' || (value | 0) !== value) {
      this.refuse(name, value, 'an i32');
    }
    this.tag(I32, name);
    this.words[this.wordCount++] = value;
    return value;
  }

  /** @type {Io['u32']} */
  u32(name, value) {
    if (typeof value !== 'number' || value >>> 0 !== value) {
      this.refuse(name, value, 'a u32');
    }
    this.tag(U32, name);
    this.words[this.wordCount++] = value;
    return value;
  }

  /** @type {Io['bool']} */
  bool(name, value) {
    if (typeof value !== 'boolean') {
      this.refuse(name, value, 'true or false');
    }
    this.tag(BOOL, name);
    this.words[this.wordCount++] = value ? 1 : 0;
    return value;
  }

  /** @type {Io['f32']} */
  f32(name, value) {
    if (typeof value !== 'number' || value !== value) {
      this.refuse(name, value, 'a number');
    }
    this.tag(F32, name);
    this.view.setFloat32(this.wordCount++ << 2, value, true);
    return value;
  }

  /** @type {Io['f64']} */
  f64(name, value) {
    if (typeof value !== 'number' || value !== value) {
      this.refuse(name, value, 'a number');
    }
    this.tag(F64, name);
    this.view.setFloat64(this.wordCount << 2, value, true);
    this.wordCount += 2;
    return value;
  }

  /** @type {Io['i64']} */
  i64(name, value) {
    if (typeof value !== 'bigint' || BigInt.asIntN(64, value) !== value) {
      this.refuse(name, value, 'a BigInt of 64 signed bits');
    }
    return this.wide(I64, name, value);
  }

  /** @type {Io['u64']} */
  u64(name, value) {
    if (typeof value !== 'bigint' || BigInt.asUintN(64, value) !== value) {
      this.refuse(name, value, 'a BigInt of 64 unsigned bits');
    }
    return this.wide(U64, name, value);
  }

  /** @type {(kind: number, name: string, value: bigint) => bigint} */
  wide(kind, name, value) {
    this.tag(kind, name);
    this.view.setBigUint64(this.wordCount << 2, value, true);
    this.wordCount += 2;
    return value;
  }

  /** @type {Io['bytes']} */
  bytes(name, value) {
    if (!(value instanceof Uint8Array)) {
      this.refuse(name, value, 'a Uint8Array');
    }
    this.tag(BYTES, name);
    this.reserve(wordsForBytes(value.length));
    this.wordCount = putBytes(this.words, this.memory, this.wordCount, value);
    return value;
  }

  /** @type {Io['text']} */
  text(name, value) {
    if (typeof value !== 'string') {
      this.refuse(name, value, 'a string');
    }
    this.tag(TEXT, name);
    this.reserve(wordsForBytes(MOST_BYTES_A_CHARACTER * value.length));
    const first = 4 * (this.wordCount + 1);
    const { written } = utf8.encodeInto(value, this.memory.subarray(first));
    this.words[this.wordCount] = written;
    this.wordCount += wordsForBytes(written);
    this.memory.fill(0, first + written, 4 * this.wordCount);
    return value;
  }

  /** @type {(kind: number, name: string) => void} */
  open(kind, name) {
    this.tag(kind, name);
    if (++this.depth > MOST_DEPTH) {
      throw new KitError('bad_input', `state nests over ${MOST_DEPTH} deep: is an end() missing?`);
    }
  }

  /** @param {string} name */
  group(name) {
    this.open(GROUP, name);
  }

  /** @param {string} name */
  array(name) {
    this.open(ARRAY, name);
  }

  /** @type {Io['list']} */
  list(name, length) {
    if (!isWhole(length, 0, INT32_MAX)) {
      this.refuse(name, length, "a list's length");
    }
    this.open(LIST, name);
    this.words[this.wordCount++] = length;
    return length;
  }

  end() {
    if (--this.depth < 0) {
      throw new KitError('bad_input', 'state calls end() with nothing open');
    }
    this.tag(END, '');
  }

  /** @type {Io['each']} */
  each(name, items, describe) {
    this.list(name, items.length);
    for (let i = 0; i < items.length; i++) {
      this.group('');
      describe(items[i], this);
      this.end();
    }
    this.end();
  }
}
