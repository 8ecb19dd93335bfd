// Base64, UTF-8 and JSON that loses nothing, with what browsers and Node both have.

const CHUNK_BYTES = 0x2000;

export const utf8 = new TextEncoder();

/** @param {Uint8Array} bytes */
export const toText = (bytes) => new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  let binary = '';
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + CHUNK_BYTES));
  }
  return btoa(binary);
}

/** Throws if the text is not base64. @param {string} text */
export function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) {
    bytes[at] = binary.charCodeAt(at);
  }
  return bytes;
}

/**
 * The low 16 bits of each number, little-endian, in base64: a trail, or a section's checkpoints.
 * @param {ArrayLike<number>} numbers
 */
export function toTrail(numbers) {
  const bytes = new Uint8Array(numbers.length * 2);
  for (let i = 0; i < numbers.length; i++) {
    bytes[2 * i] = numbers[i];
    bytes[2 * i + 1] = numbers[i] >> 8;
  }
  return toBase64(bytes);
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export const isObject = (value) =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/**
 * @param {any} value
 * @param {number} min
 * @param {number} max
 */
export const isWhole = (value, min, max) => Number.isInteger(value) && value >= min && value <= max;

/**
 * As JSON.stringify, except that negative zero keeps its sign.
 * @param {unknown} value
 * @returns {string}
 */
export function exactJson(value) {
  if (Array.isArray(value)) {
    return `[${value.map(exactJson).join()}]`;
  }
  if (isObject(value)) {
    const members = Object.entries(value).filter(([, member]) => member !== undefined);
    return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${exactJson(member)}`).join()}}`;
  }
  return Object.is(value, -0) ? '-0.0' : JSON.stringify(value);
}
