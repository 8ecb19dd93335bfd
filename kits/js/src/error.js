// The error for bad input and for a state that cannot be digested.

export class KitError extends Error {
  /**
   * @param {string} code as a runner would answer it
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.name = 'KitError';
    this.code = code;
  }
}

const LONGEST_QUOTE = 60;

/** Any value, short enough for a message. @param {unknown} value */
export function quote(value) {
  if (typeof value === 'string') {
    return JSON.stringify(value.slice(0, LONGEST_QUOTE).replace(/\p{Surrogate}/gu, '?'));
  }
  if (typeof value === 'object' && value !== null) {
    return Array.isArray(value) ? 'a list' : 'an object';
  }
  return String(value).slice(0, LONGEST_QUOTE);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
