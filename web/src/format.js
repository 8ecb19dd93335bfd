// Numbers and rules as a person reads them.

/** As m:ss.cc. @param {number} steps @param {number} stepsPerSecond */
export function clock(steps, stepsPerSecond) {
  const hundredths = Math.floor((steps * 100) / stepsPerSecond);
  const seconds = ((hundredths % 6000) / 100).toFixed(2).padStart(5, '0');
  return `${Math.floor(hundredths / 6000)}:${seconds}`;
}

/** What a board ranks by, such as "Fastest time". @param {import('./types.js').Contest} contest */
export function contestOf({ rankBy, order }) {
  if (rankBy === 'endStep') {
    return order === 'asc' ? 'Fastest time' : 'Longest time';
  }
  return `${order === 'asc' ? 'Lowest' : 'Highest'} ${rankBy}`;
}

/** @param {number} count @param {string} thing */
export function counted(count, thing) {
  return `${count} ${thing}${count === 1 ? '' : 's'}`;
}

/** One value of a snapshot or a result. @param {unknown} value */
export function spelled(value) {
  if (value === undefined) {
    return 'absent';
  }
  return Object.is(value, -0) ? '-0.0' : typeof value === 'string' ? value : JSON.stringify(value);
}

/** @param {string} text */
export function capitalised(text) {
  return text.slice(0, 1).toUpperCase() + text.slice(1);
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** In the reader's language and time zone. @param {string | undefined} timestamp */
export function moment(timestamp) {
  const style = /** @type {const} */ ({ dateStyle: 'medium', timeStyle: 'short' });
  return timestamp ? new Date(timestamp).toLocaleString(undefined, style) : '';
}
