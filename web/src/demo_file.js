// Reading a dropped or downloaded file: JSON, plain or compressed with gzip or zstd.
import { Decompress } from 'fzstd';

const MOST_BYTES = 64 << 20;
// Small, because one piece of zstd may expand thirty thousand times before its size is seen.
const ZSTD_PIECE_BYTES = 1024;

/** @param {Uint8Array} bytes @param {number[]} magic */
function begins(bytes, magic) {
  return magic.every((byte, index) => bytes[index] === byte);
}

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
  if (begins(bytes, [0x1f, 0x8b])) {
    const expanded = file.stream().pipeThrough(new DecompressionStream('gzip'));
    await expanded.pipeTo(new WritableStream({ write: add }));
  } else if (begins(bytes, [0x28, 0xb5, 0x2f, 0xfd])) {
    const zstd = new Decompress(add);
    for (let at = 0; at < bytes.length; at += ZSTD_PIECE_BYTES) {
      zstd.push(bytes.subarray(at, at + ZSTD_PIECE_BYTES), at + ZSTD_PIECE_BYTES >= bytes.length);
    }
  } else {
    add(bytes);
  }
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}

/**
 * The file's text, which the simulation reads exactly, and the object in it.
 * @param {Blob} file @returns {Promise<{text: Uint8Array, content: Record<string, any>}>}
 */
export async function readJsonFile(file) {
  const text = await expand(file);
  const content = JSON.parse(new TextDecoder().decode(text));
  if (typeof content !== 'object' || content === null) {
    throw new Error('it holds no JSON object');
  }
  return { text, content };
}
