// The digest: the first 64 bits of MurmurHash3 x86_128, over whole words.

const C0 = 0x239b961b;
const C1 = 0xab0e9789 | 0;
const C2 = 0x38b34ae5;
const C3 = 0xa1e38b93 | 0;
const { imul } = Math;

/** @type {(word: number, bits: number) => number} */
const rotate = (word, bits) => (word << bits) | (word >>> (32 - bits));

/** @param {number} h */
function avalanche(h) {
  h = imul(h ^ (h >>> 16), 0x85ebca6b | 0);
  h = imul(h ^ (h >>> 13), 0xc2b2ae35 | 0);
  return h ^ (h >>> 16);
}

/**
 * Hashes the words from `first` up to `end` into `digest`, which gets its high and its low half.
 * @param {Int32Array} words
 * @param {number} first
 * @param {number} end
 * @param {Int32Array} digest
 */
export function hashWords(words, first, end, digest) {
  let h0 = 0;
  let h1 = 0;
  let h2 = 0;
  let h3 = 0;
  let at = first;
  for (; at + 4 <= end; at += 4) {
    h0 ^= imul(rotate(imul(words[at], C0), 15), C1);
    h0 = (imul((rotate(h0, 19) + h1) | 0, 5) + 0x561ccd1b) | 0;
    h1 ^= imul(rotate(imul(words[at + 1], C1), 16), C2);
    h1 = (imul((rotate(h1, 17) + h2) | 0, 5) + 0x0bcaa747) | 0;
    h2 ^= imul(rotate(imul(words[at + 2], C2), 17), C3);
    h2 = (imul((rotate(h2, 15) + h3) | 0, 5) + (0x96cd1c35 | 0)) | 0;
    h3 ^= imul(rotate(imul(words[at + 3], C3), 18), C0);
    h3 = (imul((rotate(h3, 13) + h0) | 0, 5) + 0x32ac3b17) | 0;
  }
  h0 ^= at < end ? imul(rotate(imul(words[at], C0), 15), C1) : 0;
  h1 ^= at + 1 < end ? imul(rotate(imul(words[at + 1], C1), 16), C2) : 0;
  h2 ^= at + 2 < end ? imul(rotate(imul(words[at + 2], C2), 17), C3) : 0;

  const size = (end - first) << 2;
  const sum = ((h0 ^ size) + (h1 ^ size) + (h2 ^ size) + (h3 ^ size)) | 0;
  h0 = avalanche(sum);
  h1 = avalanche(((h1 ^ size) + sum) | 0);
  h2 = avalanche(((h2 ^ size) + sum) | 0);
  h3 = avalanche(((h3 ^ size) + sum) | 0);
  digest[0] = h0 + h1 + h2 + h3;
  digest[1] = h1 + digest[0];
}

/** The words that a `bytes` value takes, with its length. @param {number} size */
export const wordsForBytes = (size) => 1 + Math.ceil(size / 4);

/**
 * Writes a `bytes` value at word `at`, and returns where it ends.
 * @param {Int32Array} words
 * @param {Uint8Array} memory the same memory as `words`
 * @param {number} at
 * @param {Uint8Array} bytes
 */
export function putBytes(words, memory, at, bytes) {
  const end = at + wordsForBytes(bytes.length);
  words[end - 1] = 0;
  words[at] = bytes.length;
  memory.set(bytes, 4 * (at + 1));
  return end;
}

/** @type {(high: number, low: number) => string} */
export const toHex = (high, low) =>
  (high >>> 0).toString(16).padStart(8, '0') + (low >>> 0).toString(16).padStart(8, '0');

/** The digest of one `bytes` value. @param {Uint8Array} bytes */
export function hashBytes(bytes) {
  const words = new Int32Array(wordsForBytes(bytes.length));
  const digest = new Int32Array(2);
  hashWords(words, 0, putBytes(words, new Uint8Array(words.buffer), 0, bytes), digest);
  return toHex(digest[0], digest[1]);
}

/**
 * `words` if it holds `size`, and otherwise a longer copy of at most `most`.
 * @param {Int32Array} words
 * @param {number} size
 * @returns {Int32Array}
 */
export function withRoom(words, size, most = Infinity) {
  if (size <= words.length) {
    return words;
  }
  const longer = new Int32Array(Math.min(Math.max(size, 2 * words.length), most));
  longer.set(words);
  return longer;
}
