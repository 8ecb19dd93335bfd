// A level's bytes and hash, which do not depend on how a text file's lines end.
import { hashBytes } from './digest.js';
import { utf8 } from './encoding.js';
import { quote } from './error.js';

/** @import { Level } from './index.js' */

const TAB = 9;
const LF = 10;
const CR = 13;
const SPACE = 32;
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/** @param {number} byte */
const isText = (byte) => byte >= SPACE || byte === TAB || byte === LF || byte === CR;

/** @param {Level} level */
function bytesOf(level) {
  if (typeof level === 'string') {
    return utf8.encode(level);
  }
  if (level instanceof ArrayBuffer) {
    return new Uint8Array(level);
  }
  if (ArrayBuffer.isView(level)) {
    return new Uint8Array(level.buffer, level.byteOffset, level.byteLength);
  }
  throw new TypeError(`a level is its file's bytes or text, not ${quote(level)}`);
}

/** A copy of a level as it is hashed and played. @param {Level} level */
export function normalLevel(level) {
  const bytes = bytesOf(level);
  if (!bytes.every(isText)) {
    return bytes.slice();
  }
  const hasMark = BYTE_ORDER_MARK.every((byte, at) => bytes[at] === byte);
  const text = bytes.subarray(hasMark ? BYTE_ORDER_MARK.length : 0);
  return text
    .filter((byte, at) => byte !== LF || text[at - 1] !== CR)
    .map((byte) => (byte === CR ? LF : byte));
}

/** @type {typeof import('./index.js').levelHash} */
export const levelHash = (level) => hashBytes(normalLevel(level));

/** A level as `begin` gets it. It reads as its text, so that `JSON.parse(level)` works. */
export class LevelBytes extends Uint8Array {
  toString() {
    return new TextDecoder().decode(this);
  }
}
