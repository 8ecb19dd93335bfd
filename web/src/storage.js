// What the page keeps between visits. Where the browser refuses, it lasts for this visit.

/** @typedef {{level: string, demo: string, steps: number, stepsPerSecond: number}} LastRun */
/** @typedef {{name: string, theme: string, lastRun: LastRun}} Kept */

/** @type {Partial<Kept>} */
const thisVisit = {};

/** @template {keyof Kept} Key @param {Key} key @param {Kept[Key]} value */
export function keep(key, value) {
  thisVisit[key] = value;
  try {
    // If the new value does not fit, the old one must not pass for it.
    localStorage.removeItem(`runproof.${key}`);
    localStorage.setItem(`runproof.${key}`, JSON.stringify(value));
  } catch {
    // Storage is full or switched off.
  }
}

/** @template {keyof Kept} Key @param {Key} key @returns {Kept[Key] | undefined} */
export function kept(key) {
  try {
    return thisVisit[key] ?? JSON.parse(localStorage.getItem(`runproof.${key}`) ?? '');
  } catch {
    return undefined;
  }
}
