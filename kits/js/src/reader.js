// The `io` that reads a world into a State, at every step.
//
// While the game names the same things as at the step before, a number costs two comparisons and a
// store. Its method is kept short, with all else in `learn`, because an engine inlines only so much
// into one function, and allocates each float that it passes to a method that it has not inlined.
import { hashWords, putBytes, withRoom, wordsForBytes } from './digest.js';
import { isWhole, utf8 } from './encoding.js';
import { KitError, quote } from './error.js';
import { INT32_MAX, INT32_MIN, UINT32_MAX } from './game.js';
import { Decoder, DEFAULT_SECTION, Kind, KIND_BITS, KIND_MASK, State } from './state.js';

/** @import { Game, Io } from './index.js' */
/** @typedef {(name: string, value: unknown) => void} Learner */

const { I32, U32, BOOL, F32, F64, I64, U64, BYTES, TEXT, SECTION, GROUP, ARRAY, LIST, END, NEXT } =
  Kind;
const MOST_SECTIONS = 32;
/** In the places of a list of names that hold none. */
const NO_NAME = '[unused]';

/** @param {unknown} value */
const isNumber = (value) => typeof value === 'number' && !Number.isNaN(value);

/** @type {Record<number, [isValid: (value: unknown) => boolean, expected: string]>} */
const NUMBER_KINDS = {
  [I32]: [(value) => isWhole(value, INT32_MIN, INT32_MAX), 'an i32'],
  [U32]: [(value) => isWhole(value, 0, UINT32_MAX), 'a u32'],
  [BOOL]: [(value) => typeof value === 'boolean', 'true or false'],
  [F32]: [isNumber, 'a number'],
  [F64]: [isNumber, 'a number'],
};

const MOST_DEPTH = 32;
const MOST_BYTES_A_CHARACTER = 3;

/** @type {(game: Game, io: StateReader) => void} */
const nameWorld = (game, io) => game.state(io.world, io);

/** @implements {Io} */
export class StateReader extends State {
  writing = false;
  /** @type {unknown} */
  world = null;
  digest = new Int32Array(2);
  /** @type {string[]} */
  sectionNames = [];
  sectionCount = 0;
  hasFixedSections = false;
  depth = 0;
  /** For each kind of number, the name at each word where one begins. */
  i32Names = [NO_NAME];
  u32Names = [NO_NAME];
  boolNames = [NO_NAME];
  f32Names = [NO_NAME];
  f64Names = [NO_NAME];
  namesByKind = [null, this.i32Names, this.u32Names, this.boolNames, this.f32Names, this.f64Names];
  /** The name at each place of `marks`. */
  markNames = Array.from(this.marks, () => NO_NAME);
  /** @type {Map<string, number>} */
  nameNumbers = new Map();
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
    this.wordCount = this.markWords = this.sectionCount = this.depth = 0;
    this.sectionStarts[0] = 0;
    this.mark(SECTION, this.sectionNames[0] ?? DEFAULT_SECTION);
    this.world = world;
    this.visit(nameWorld, game);
    this.checkEnd();
    hashWords(this.words, 0, this.wordCount, this.digest);
  }

  /**
   * All of the game's functions are called from here, so that the engine inlines none of them into
   * its caller, and each has all that may be inlined for its own values.
   * @type {(describe: (item: any, io: StateReader) => void, item: unknown) => void}
   */
  visit(describe, item) {
    describe(item, this);
  }

  checkEnd() {
    if (this.depth !== 0) {
      throw new KitError('bad_input', 'state left a group, an array or a list without its end()');
    }
    if (this.sectionCount === 0 && this.isAtStart) {
      throw new KitError('bad_input', 'state names no value');
    }
    if (this.sectionCount === 0) {
      this.countSection(DEFAULT_SECTION);
    }
    if (this.sectionCount < this.sectionNames.length) {
      throw this.sectionsChanged(this.sectionNames[this.sectionCount]);
    }
    this.hasFixedSections = true;
  }

  /** Makes room for so many more words. @param {number} more */
  reserve(more) {
    const words = withRoom(this.words, this.wordCount + more);
    if (words !== this.words) {
      this.words = words;
      this.view = new DataView(words.buffer);
      this.memory = new Uint8Array(words.buffer);
      this.tags = withRoom(this.tags, words.length);
    }
  }

  /** @type {(kind: number, name: string) => number} */
  tagOf(kind, name) {
    let number = this.nameNumbers.get(name);
    if (number === undefined) {
      number = this.names.push(name) - 1;
      this.nameNumbers.set(name, number);
    }
    return (number << KIND_BITS) | kind;
  }

  /**
   * Tags the next value, and makes room for its words.
   * @type {(kind: number, name: string, size: number) => void}
   */
  tag(kind, name, size) {
    const at = this.wordCount;
    this.reserve(size);
    const oldNames = this.namesByKind[this.tags[at] & KIND_MASK];
    if (oldNames) {
      oldNames[at] = NO_NAME;
    }
    this.tags[at] = this.tagOf(kind, name);
  }

  /**
   * For a number that is not valid, or not the one that was in its place before.
   * @type {(kind: number, name: string, value: unknown) => void}
   */
  learn(kind, name, value) {
    const [isValid, expected] = NUMBER_KINDS[kind];
    if (!isValid(value)) {
      throw this.refusal(name, value, expected);
    }
    this.tag(kind, name, 2);
    // Reading past the end of a list of names would slow every later reading down.
    for (const names of this.namesByKind) {
      while (names && names.length <= this.wordCount + 2) {
        names.push(NO_NAME);
      }
    }
    /** @type {string[]} */ (this.namesByKind[kind])[this.wordCount] = name;
  }

  /** @type {(kind: number, name: string) => void} */
  mark(kind, name) {
    const at = this.markWords;
    if (this.markNames[at] !== name || (this.marks[at] & KIND_MASK) !== kind) {
      this.remark(kind, name);
    }
    this.marks[at + 1] = this.wordCount;
    this.markWords = at + 2;
  }

  /** @type {(kind: number, name: string) => void} */
  remark(kind, name) {
    if (this.markWords + 2 === this.marks.length) {
      this.marks = withRoom(this.marks, this.marks.length + 1);
      this.markNames = Array.from(this.marks, (_, at) => this.markNames[at] ?? NO_NAME);
    }
    this.markNames[this.markWords] = name;
    this.marks[this.markWords] = this.tagOf(kind, name);
  }

  /** @type {(name: string, value: unknown, expected: string) => KitError} */
  refusal(name, value, expected) {
    const decoder = new Decoder(this);
    decoder.decode();
    const problem = Number.isNaN(value) ? 'NaN' : `${quote(value)}, not ${expected}`;
    return new KitError('bad_input', `${decoder.pathOfNext(name)} is ${problem}`);
  }

  /** @param {string} name */
  sectionsChanged(name) {
    const rule = 'a state has the same sections at every step';
    return new KitError('bad_input', `section ${quote(name)} came, went or moved: ${rule}`);
  }

  /** Whether there is only the mark of the first section, which `read` makes. */
  get isAtStart() {
    return this.wordCount === 0 && this.markWords === 2;
  }

  /** @param {string} name */
  countSection(name) {
    if (!this.hasFixedSections && this.sectionNames.push(name) > MOST_SECTIONS) {
      throw new KitError('bad_input', `a state has at most ${MOST_SECTIONS} sections`);
    }
    if (this.sectionNames[this.sectionCount++] !== name) {
      throw this.sectionsChanged(name);
    }
  }

  /** @param {string} name */
  section(name) {
    if (this.depth !== 0) {
      throw new KitError('bad_input', `section ${quote(name)} begins before an end()`);
    }
    if (this.sectionCount === 0 && this.isAtStart) {
      this.markWords = 0;
    } else if (this.sectionCount === 0) {
      this.countSection(DEFAULT_SECTION);
    }
    this.sectionStarts[this.sectionCount] = this.wordCount;
    this.countSection(name);
    this.mark(SECTION, name);
  }

  // A call of one of these is shorter than a call of `learn`.

  /** @type {Learner} */
  learnI32(name, value) {
    this.learn(I32, name, value);
  }

  /** @type {Learner} */
  learnU32(name, value) {
    this.learn(U32, name, value);
  }

  /** @type {Learner} */
  learnBool(name, value) {
    this.learn(BOOL, name, value);
  }

  /** @type {Learner} */
  learnF32(name, value) {
    this.learn(F32, name, value);
  }

  /** @type {Learner} */
  learnF64(name, value) {
    this.learn(F64, name, value);
  }

  /** @type {Io['i32']} */
  i32(name, value) {
    const at = this.wordCount;
    if (this.i32Names[at] !== name || (value | 0) !== value) {
      this.learnI32(name, value);
    }
    this.words[at] = value;
    this.wordCount = at + 1;
    return value;
  }

  /** @type {Io['u32']} */
  u32(name, value) {
    const at = this.wordCount;
    if (this.u32Names[at] !== name || value >>> 0 !== value) {
      this.learnU32(name, value);
    }
    this.words[at] = value;
    this.wordCount = at + 1;
    return value;
  }

  /** @type {Io['bool']} */
  bool(name, value) {
    const at = this.wordCount;
    if (this.boolNames[at] !== name || typeof value !== 'boolean') {
      this.learnBool(name, value);
    }
    this.words[at] = value ? 1 : 0;
    this.wordCount = at + 1;
    return value;
  }

  /** @type {Io['f32']} */
  f32(name, value) {
    const at = this.wordCount;
    if (this.f32Names[at] !== name || +value !== value) {
      this.learnF32(name, value);
    }
    this.view.setFloat32(at << 2, value, true);
    this.wordCount = at + 1;
    return value;
  }

  /** @type {Io['f64']} */
  f64(name, value) {
    const at = this.wordCount;
    if (this.f64Names[at] !== name || +value !== value) {
      this.learnF64(name, value);
    }
    this.view.setFloat64(at << 2, value, true);
    this.wordCount = at + 2;
    return value;
  }

  /** @type {Io['i64']} */
  i64(name, value) {
    if (typeof value !== 'bigint' || BigInt.asIntN(64, value) !== value) {
      throw this.refusal(name, value, 'a BigInt of 64 signed bits');
    }
    return this.wide(I64, name, value);
  }

  /** @type {Io['u64']} */
  u64(name, value) {
    if (typeof value !== 'bigint' || BigInt.asUintN(64, value) !== value) {
      throw this.refusal(name, value, 'a BigInt of 64 unsigned bits');
    }
    return this.wide(U64, name, value);
  }

  /** @type {(kind: number, name: string, value: bigint) => bigint} */
  wide(kind, name, value) {
    this.tag(kind, name, 2);
    this.view.setBigUint64(this.wordCount << 2, value, true);
    this.wordCount += 2;
    return value;
  }

  /** @type {Io['bytes']} */
  bytes(name, value) {
    if (!(value instanceof Uint8Array)) {
      throw this.refusal(name, value, 'a Uint8Array');
    }
    this.tag(BYTES, name, wordsForBytes(value.length));
    this.wordCount = putBytes(this.words, this.memory, this.wordCount, value);
    return value;
  }

  /** @type {Io['text']} */
  text(name, value) {
    if (typeof value !== 'string') {
      throw this.refusal(name, value, 'a string');
    }
    this.tag(TEXT, name, wordsForBytes(MOST_BYTES_A_CHARACTER * value.length));
    const first = 4 * (this.wordCount + 1);
    const { written } = utf8.encodeInto(value, this.memory.subarray(first));
    this.words[this.wordCount] = written;
    this.wordCount += wordsForBytes(written);
    this.memory.fill(0, first + written, 4 * this.wordCount);
    return value;
  }

  /** @type {(kind: number, name: string) => void} */
  open(kind, name) {
    this.mark(kind, name);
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
      throw this.refusal(name, length, "a list's length");
    }
    this.open(LIST, name);
    return this.i32('', length);
  }

  end() {
    if (--this.depth < 0) {
      throw new KitError('bad_input', 'state calls end() with nothing open');
    }
    this.mark(END, '');
  }

  /** @type {Io['each']} */
  each(name, items, describe) {
    if (this.list(name, items.length) > 0) {
      this.group('');
      this.visit(describe, items[0]);
      for (let i = 1; i < items.length; i++) {
        this.mark(NEXT, '');
        this.visit(describe, items[i]);
      }
      this.end();
    }
    this.end();
  }
}
