// The games' own C code, as WebAssembly. web/bridge/bridge.h describes each call.

/** @import {Automap, Level, Pieces, Vector, View} from './types.js' */

const WASI_NOT_SUPPORTED = 58;

/** @type {WebAssembly.Module | undefined} */
let compiled;

export class Simulation {
  /** Those that web/bridge/games.c lists. */
  static games = ['climb', 'delve'];

  /** One with no game, which can still read a tape. */
  static async create() {
    compiled ??= await WebAssembly.compileStreaming(fetch('simulation.wasm'));
    // The C library links calls for files, which the bridge never makes.
    const refusals = WebAssembly.Module.imports(compiled).map(({ name }) => [
      name,
      () => WASI_NOT_SUPPORTED,
    ]);
    const imports = { wasi_snapshot_preview1: Object.fromEntries(refusals) };
    return new Simulation(await WebAssembly.instantiate(compiled, imports));
  }

  /** A new game. @param {Level} level @param {number} seed */
  static async open(level, seed) {
    const simulation = await Simulation.create();
    simulation.#must('page_open', level.game, level.cooked, level.cooked.length, seed);
    return simulation;
  }

  /** @type {Record<string, (...values: number[]) => number>} */
  #exports;
  #memory;

  /** @param {WebAssembly.Instance} instance */
  constructor({ exports }) {
    this.#exports = /** @type {any} */ (exports);
    this.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.#exports._initialize();
  }

  /** @param {string | Uint8Array} value */
  #copyIn(value) {
    const bytes = typeof value === 'string' ? new TextEncoder().encode(`${value}\0`) : value;
    const address = this.#exports.malloc(bytes.length) >>> 0;
    if (address === 0) {
      throw new Error('The browser has run out of memory.');
    }
    new Uint8Array(this.#memory.buffer).set(bytes, address);
    return address;
  }

  /** @param {number} address */
  #textAt(address) {
    const bytes = new Uint8Array(this.#memory.buffer, address >>> 0);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** @typedef {number | boolean | string | Uint8Array} Argument */

  /** Text and bytes are lent for the call. @param {string} name @param {Argument[]} values */
  #call(name, ...values) {
    const isLent = values.map((value) => typeof value === 'string' || value instanceof Uint8Array);
    const passed = values.map((value, index) =>
      isLent[index] ? this.#copyIn(/** @type {string | Uint8Array} */ (value)) : Number(value),
    );
    const result = this.#exports[name](...passed);
    passed.filter((_, index) => isLent[index]).forEach((address) => this.#exports.free(address));
    return result;
  }

  /** Throws the bridge's message on false or NULL. @param {string} name @param {Argument[]} values */
  #must(name, ...values) {
    const result = this.#call(name, ...values);
    if (!result) {
      throw new Error(this.#textAt(this.#call('page_error')));
    }
    return result;
  }

  /** @param {string} name @param {Argument[]} values */
  #json(name, ...values) {
    return JSON.parse(this.#textAt(this.#must(name, ...values)));
  }

  play() {
    this.#must('page_play');
  }

  /** False if the game has no such action. @param {number} key @param {string} action */
  bind(key, action) {
    return Boolean(this.#call('page_bind', key, action));
  }

  /** @param {number} key @param {boolean} down */
  key(key, down) {
    this.#call('page_key', key, down);
  }

  /** @param {number} x @param {number} y */
  look(x, y) {
    this.#call('page_look', x, y);
  }

  /** @param {number} slot */
  slot(slot) {
    this.#call('page_slot', slot);
  }

  releaseAll() {
    this.#call('page_release_all');
  }

  /** @param {number} seconds */
  advance(seconds) {
    return this.#call('page_advance', seconds);
  }

  /** @param {number} seconds */
  killCamera(seconds) {
    this.#call('page_kill_camera', seconds);
  }

  /** @param {string} level */
  demo(level) {
    return this.#textAt(this.#must('page_demo', level));
  }

  /** @param {number} step @returns {{json: string, source: 'live' | 'replayed'}} */
  recordedSnapshot(step) {
    const json = this.#textAt(this.#must('page_recorded_snapshot', step));
    return { json, source: this.#call('page_snapshot_was_replayed') ? 'replayed' : 'live' };
  }

  /** @param {Uint8Array} demo @returns {unknown} */
  frames(demo) {
    return this.#json('page_frames', demo, demo.length).frames;
  }

  /** @param {Uint8Array} demo */
  watch(demo) {
    this.#must('page_watch', demo, demo.length);
  }

  /** @param {number} step @param {boolean} withEvents */
  seek(step, withEvents) {
    this.#must('page_seek', step, withEvents);
  }

  /** @returns {View} */
  view() {
    return this.#json('page_view');
  }

  /** @returns {Pieces} */
  pieces() {
    return this.#json('page_pieces');
  }

  /** @returns {Automap | null} */
  automap() {
    return this.#json('page_automap');
  }

  /** @returns {Record<string, any>} */
  snapshot() {
    return this.#json('page_snapshot');
  }

  /** @returns {Record<'live' | 'placed' | 'systems', Record<string, number>>} */
  census() {
    return this.#json('page_census');
  }

  /** @param {Vector} from @param {Vector} to */
  clearance(from, to) {
    return this.#call('page_clearance', ...from, ...to);
  }
}
