// A tape's inputs as lanes: for each input, the spans of steps in which it was not zero.
import { Simulation } from './simulation.js';

/** @import {JsonFile} from './demo_file.js' */
/** @typedef {[first: number, last: number, value: number]} Span */
/** @typedef {Map<string, Span[]>} Lanes */

const MOST_LANES = 24;
const STRIP_PIXELS = 2000;
const NARROWEST_SPAN_PIXELS = 3;
const LOWEST_SPAN = 0.15;

/** How the members of the C core's frames are shown. @type {Record<string, (frame: Record<string, any>) => unknown>} */
const AXES = {
  forward: ({ sy }) => sy > 0,
  back: ({ sy }) => sy < 0,
  left: ({ sx }) => sx < 0,
  right: ({ sx }) => sx > 0,
  look: ({ lx, ly }) => lx || ly,
  slot: ({ slot }) => slot !== undefined,
  command: ({ commands }) => commands?.length,
};
const CORE_MEMBERS = ['pressed', 'released', 'sx', 'sy', 'lx', 'ly', 'values', 'slot', 'commands'];

/** @param {unknown} list */
function namesIn(list) {
  return Array.isArray(list) ? list.filter((name) => typeof name === 'string') : [];
}

/** A game's own input: a number is its height, and anything else that is set counts as 1. @param {unknown} value */
function strengthOf(value) {
  return typeof value === 'number' ? value : Number(Boolean(value));
}

/** Frames come from a file, and may be anything. @param {unknown[]} frames @returns {Lanes} */
function lanesOfFrames(frames) {
  /** @type {Lanes} */
  const lanes = new Map(Object.keys(AXES).map((name) => [name, []]));
  /** @type {Set<string>} */
  const held = new Set();

  /** @param {string} name */
  const hasRoomFor = (name) => lanes.has(name) || (lanes.size < MOST_LANES && lanes.set(name, []));

  /** @param {string} name @param {number} step */
  function mark(name, step, value = 1) {
    const spans = value !== 0 && hasRoomFor(name) && lanes.get(name);
    const last = spans && spans.at(-1);
    if (last && last[1] >= step - 1 && last[2] === value) {
      last[1] = step;
    } else if (spans) {
      spans.push([step, step, value]);
    }
  }

  frames.forEach((anything, index) => {
    const frame = typeof anything === 'object' ? Object(anything) : { input: anything };
    const step = index + 1;
    for (const name in AXES) {
      mark(name, step, AXES[name](frame) ? 1 : 0);
    }
    const pressed = namesIn(frame.pressed).filter(hasRoomFor);
    pressed.forEach((name) => held.add(name));
    namesIn(frame.released).forEach((name) => held.delete(name));
    [...pressed, ...held].forEach((name) => mark(name, step));
    for (const name of Object.keys(frame).filter((key) => !CORE_MEMBERS.includes(key))) {
      mark(name, step, strengthOf(frame[name]));
    }
  });
  return new Map([...lanes].filter(([, spans]) => spans.length > 0));
}

/** @param {unknown} track @returns {track is number[]} */
function isTrack(track) {
  return Array.isArray(track) && track.length % 2 === 0 && track.every(Number.isInteger);
}

/** @param {number[]} track Pairs: steps since the last change, and the new value. @param {number} steps */
function spansOfTrack(track, steps) {
  /** @type {Span[]} */
  const spans = [];
  for (let at = 0, first = 0; at < track.length; at += 2) {
    first += track[at];
    const last = at + 2 < track.length ? first + track[at + 2] - 1 : steps;
    if (track[at + 1] !== 0) {
      spans.push([first, last, track[at + 1]]);
    }
  }
  return spans;
}

/** Undefined if the tape is in the game's own encoding. @param {JsonFile} demo @returns {Promise<Lanes | undefined>} */
export async function readLanes({ text, content: { tape } }) {
  const tracks = Object.entries(tape?.tracks ?? {});
  if (!tape?.frames && tracks.length > 0 && tracks.every(([, track]) => isTrack(track))) {
    const shown = tracks.slice(0, MOST_LANES);
    return new Map(shown.map(([name, track]) => [name, spansOfTrack(track, tape.steps)]));
  }
  const simulation = await Simulation.create();
  try {
    const frames = tape?.frames ?? simulation.frames(text);
    return Array.isArray(frames) ? lanesOfFrames(frames) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Draws a lane with a bounded number of points, however long the tape. Values rise from the bottom,
 * or from the middle if some are negative.
 * @param {Span[]} spans @param {number} steps
 */
export function laneStrip(spans, steps) {
  const largest = spans.reduce((most, [, , value]) => Math.max(most, Math.abs(value)), 0);
  const above = new Float32Array(STRIP_PIXELS + 1);
  const below = new Float32Array(STRIP_PIXELS + 1);
  for (const [first, last, value] of spans) {
    const side = value > 0 ? above : below;
    const height = Math.max(Math.abs(value) / largest, LOWEST_SPAN);
    const from = Math.max(Math.floor(((first - 1) / steps) * STRIP_PIXELS), 0);
    const to = Math.max(Math.ceil((last / steps) * STRIP_PIXELS), from + NARROWEST_SPAN_PIXELS);
    for (let x = from; x < Math.min(to, STRIP_PIXELS); x++) {
      side[x] = Math.max(side[x], height);
    }
  }
  /** @param {Float32Array} side @param {number} sign */
  const outline = (side, sign) =>
    Array.from(side, (height, x) =>
      height === side[x - 1] ? '' : `H${x}V${(sign * height).toFixed(2)}`,
    ).join('');

  const strip = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  const path = document.createElementNS('http://www.w3.org/2000/svg', 'path');
  path.setAttribute('d', `M0 0${outline(above, -1)}zM0 0${outline(below, 1)}z`);
  strip.setAttribute('viewBox', `0 -1 ${STRIP_PIXELS} ${below.some(Boolean) ? 2 : 1}`);
  strip.setAttribute('preserveAspectRatio', 'none');
  strip.append(path);
  return strip;
}
