// Reading a dropped or downloaded file: JSON, plain or compressed with gzip or zstd.
import { Gunzip } from 'fflate';
import { Decompress } from 'fzstd';

/** A file's text, which the simulation reads exactly, and the object in it.
 * @typedef {{text: Uint8Array, content: Record<string, any>}} JsonFile */

const MOST_BYTES = 64 << 20;
// Small, because one piece of zstd may expand thirty thousand times before its size is seen.
const PIECE_BYTES = 1024;

const GZIP = /^1f8b/;
// A zstd file begins with a frame of data, or with one to skip, as pzstd writes.
const ZSTD = /^(28b52ffd|5.2a4d18)/;

/** @param {Blob} file */
async function expand(file) {
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const pieces = [];
  let size = 0;
  /** @param {Uint8Array} piece */
  const add = (piece) => {
    size += piece.length;
    if (size > MOST_BYTES) {
      throw new Error(`it holds more than ${MOST_BYTES >> 20} MiB`);
    }
    pieces.push(piece.slice());
  };

  const bytes = new Uint8Array(await file.slice(0, MOST_BYTES + 1).arrayBuffer());
  const magic = [...bytes.subarray(0, 4)]
    .map((byte) => byte.toString(16).padStart(2, '0'))
    .join('');
  const decoder = GZIP.test(magic) ? new Gunzip(add) : ZSTD.test(magic) && new Decompress(add);
  if (decoder) {
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      decoder.push(bytes.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= bytes.length);
    }
  } else {
    add(bytes);
  }
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}

/** @param {Blob} file @returns {Promise<JsonFile>} */
export async function readJsonFile(file) {
  const text = await expand(file);
  const content = JSON.parse(new TextDecoder().decode(text));
  if (typeof content !== 'object' || content === null) {
    throw new Error('it holds no JSON object');
  }
  return { text, content };
}
