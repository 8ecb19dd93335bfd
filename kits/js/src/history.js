// How the live state changed, step by step from the start, for as long as a budget lasts.
//
// The log has three patches a step: for marks, tags and words. A patch is the new length, then
// runs of changed words (the first's index, their count, the words), then -1.
import { withRoom } from './digest.js';
import { State } from './state.js';

const END_OF_PATCH = -1;
const RUN_HEADER_WORDS = 2;

export class History {
  /** @type {Int32Array} */
  log = new Int32Array(0);
  size = 0;
  /** It holds the steps from 0 to one less than this. */
  stepsHeld = 0;

  /** @param {number} budgetBytes */
  constructor(budgetBytes) {
    this.mostWords = Math.floor(budgetBytes / 4);
  }

  /**
   * Notes a step, unless it or an earlier one did not fit.
   * @type {(step: number, before: State, after: State) => void}
   */
  add(step, before, after) {
    if (step !== this.stepsHeld) {
      return;
    }
    const size = this.size;
    if (
      this.writePatch(before.marks, before.markWords, after.marks, after.markWords) &&
      this.writePatch(before.tags, before.wordCount, after.tags, after.wordCount) &&
      this.writePatch(before.words, before.wordCount, after.words, after.wordCount)
    ) {
      this.stepsHeld++;
    } else {
      this.size = size;
    }
  }

  /** @param {number} words */
  reserve(words) {
    if (this.size + words > this.mostWords) {
      return false;
    }
    this.log = withRoom(this.log, this.size + words, this.mostWords);
    return true;
  }

  /** @param {number} word */
  write(word) {
    if (!this.reserve(1)) {
      return false;
    }
    this.log[this.size++] = word;
    return true;
  }

  /** @type {(before: Int32Array, known: number, after: Int32Array, length: number) => boolean} */
  writePatch(before, known, after, length) {
    if (!this.write(length)) {
      return false;
    }
    for (let first = 0; first < length; first++) {
      if (first < known && before[first] === after[first]) {
        continue;
      }
      // A gap no longer than a header is cheaper inside the run.
      let last = first;
      for (let at = first + 1; at < length && at <= last + RUN_HEADER_WORDS + 1; at++) {
        last = at >= known || before[at] !== after[at] ? at : last;
      }
      if (!this.writeRun(after, first, last + 1)) {
        return false;
      }
      first = last;
    }
    return this.write(END_OF_PATCH);
  }

  /** @type {(words: Int32Array, first: number, end: number) => boolean} */
  writeRun(words, first, end) {
    if (!this.reserve(RUN_HEADER_WORDS + end - first)) {
      return false;
    }
    this.log[this.size++] = first;
    this.log[this.size++] = end - first;
    for (let at = first; at < end; at++) {
      this.log[this.size++] = words[at];
    }
    return true;
  }

  /**
   * Applies the patch at `at` to words that have room, and returns its end.
   * @type {(at: number, words: Int32Array) => number}
   */
  applyPatch(at, words) {
    const { log } = this;
    for (at++; log[at] !== END_OF_PATCH; at += RUN_HEADER_WORDS + log[at + 1]) {
      const run = at + RUN_HEADER_WORDS;
      words.set(log.subarray(run, run + log[at + 1]), log[at]);
    }
    return at + 1;
  }

  /**
   * Brings an empty state to a step that is held, and returns where that ends in the log.
   * @type {(state: State, step: number) => number}
   */
  rebuild(state, step) {
    let at = 0;
    for (let done = 0; done <= step; done++) {
      state.markWords = this.log[at];
      state.marks = withRoom(state.marks, state.markWords);
      at = this.applyPatch(at, state.marks);
      state.wordCount = this.log[at];
      state.tags = withRoom(state.tags, state.wordCount);
      at = this.applyPatch(at, state.tags);
      state.words = withRoom(state.words, state.wordCount);
      at = this.applyPatch(at, state.words);
    }
    return at;
  }

  /** @type {(step: number, names: string[]) => State | null} */
  stateAt(step, names) {
    if (step >= this.stepsHeld) {
      return null;
    }
    const state = new State(names);
    this.rebuild(state, step);
    return state;
  }

  /** Forgets the steps after one. @param {number} step */
  cut(step) {
    if (step + 1 < this.stepsHeld) {
      this.size = this.rebuild(new State([]), step);
      this.stepsHeld = step + 1;
    }
  }
}
