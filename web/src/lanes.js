// A tape's frames as lanes: for each action and direction, the spans of steps in which it was on.

/** @typedef {Map<string, [first: number, last: number][]>} Lanes */

const MOST_LANES = 24;

/** @type {Record<string, (frame: Record<string, any>) => unknown>} */
const AXES = {
  forward: ({ sy }) => sy > 0,
  back: ({ sy }) => sy < 0,
  left: ({ sx }) => sx < 0,
  right: ({ sx }) => sx > 0,
  look: ({ lx, ly }) => lx || ly,
  slot: ({ slot }) => slot !== undefined,
  command: ({ commands }) => commands?.length,
};

/** @param {unknown} list */
function namesIn(list) {
  return Array.isArray(list) ? list.filter((name) => typeof name === 'string') : [];
}

/** Frames come from a file, and may be anything. @param {unknown[]} frames @returns {Lanes} */
export function lanesOf(frames) {
  /** @type {Lanes} */
  const lanes = new Map(Object.keys(AXES).map((name) => [name, []]));
  /** @type {Set<string>} */
  const held = new Set();

  /** @param {string} name @param {number} step */
  function mark(name, step) {
    const spans = /** @type {[number, number][]} */ (lanes.get(name));
    const last = spans.at(-1);
    if (last && last[1] >= step - 1) {
      last[1] = step;
    } else {
      spans.push([step, step]);
    }
  }

  frames.forEach((anything, index) => {
    const frame = Object(anything);
    for (const name in AXES) {
      if (AXES[name](frame)) {
        mark(name, index + 1);
      }
    }
    const pressed = namesIn(frame.pressed).filter(
      (name) => lanes.has(name) || (lanes.size < MOST_LANES && lanes.set(name, [])),
    );
    pressed.forEach((name) => held.add(name));
    namesIn(frame.released).forEach((name) => held.delete(name));
    [...pressed, ...held].forEach((name) => mark(name, index + 1));
  });
  return new Map([...lanes].filter(([, spans]) => spans.length > 0));
}
