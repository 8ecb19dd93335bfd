// The recorder, which plays a live game and makes its demo; and playback of a demo.
import { hashBytes, toHex, withRoom } from './digest.js';
import { exactJson, isWhole, toText, toTrail } from './encoding.js';
import { KitError, messageOf, quote } from './error.js';
import { defineGame } from './game.js';
import { History } from './history.js';
import { normalLevel } from './level.js';
import { sectionTrails, Simulation } from './simulation.js';
import { firstDifference, State } from './state.js';
import { checkSeed, checkTape, MOST_STEPS, TrackReader, TrackWriter } from './tracks.js';

/** @import { Demo, Game, Level, Recording, RecordOptions, StepSnapshot } from './index.js' */

const CHECKPOINT_EVERY = 60;
const HISTORY_BYTES = 8 * 2 ** 20;
const NO_INPUT = Object.freeze({});

/** @implements {Recording} */
export class Recorder {
  steps = 0;
  /** Two words for each step, from step 0. @type {Int32Array} */
  digests = new Int32Array(2);
  /** The sections' digests at each multiple of `every`. @type {number[][]} */
  sectionRows = [];

  /**
   * @param {Game} game
   * @param {Level} level
   * @param {number} seed
   * @param {RecordOptions} options
   */
  constructor(game, level, seed, options) {
    const { checkpointEvery = CHECKPOINT_EVERY, historyBytes = HISTORY_BYTES } = options;
    checkSeed(seed);
    if (!isWhole(checkpointEvery, 1, MOST_STEPS) || !(historyBytes >= 0)) {
      throw new RangeError('checkpointEvery is a whole number from 1, and historyBytes from 0');
    }
    this.game = defineGame(game);
    this.level = normalLevel(level);
    this.seed = seed >>> 0;
    this.labels = options;
    this.every = checkpointEvery;
    this.inputs = new TrackWriter(game);
    this.history = new History(historyBytes);
    this.live = new Simulation(game, this.level, this.seed);
    /** The state after the last recorded step, whatever has happened to the world since. */
    this.latest = new State(this.live.state.names);
    this.live.observe();
    this.note();
  }

  get world() {
    return this.live.world;
  }

  get result() {
    return this.live.result;
  }

  get tape() {
    return { seed: this.seed, steps: this.steps, tracks: this.inputs.tracks() };
  }

  /** @param {Record<string, unknown>} given */
  step(given = NO_INPUT) {
    if (this.live.steps !== this.steps) {
      throw new Error(`step ${this.live.steps} failed, so rewind before going on`);
    }
    const input = this.inputs.accept(this.steps + 1, given);
    this.live.step(input);
    this.live.observe();
    this.inputs.add(++this.steps, input);
    this.note();
  }

  note() {
    const { steps } = this;
    const { state } = this.live;
    this.digests = withRoom(this.digests, 2 * steps + 2);
    this.digests.set(state.digest, 2 * steps);
    this.history.add(steps, this.latest, state);
    this.latest.copy(state);
    if (steps > 0 && steps % this.every === 0) {
      this.sectionRows.push(state.sectionDigests());
    }
  }

  /**
   * Whether a state has the digest that was recorded after a step.
   * @type {(step: number, digest: Int32Array) => boolean}
   */
  matches(step, digest) {
    return this.digests[2 * step] === digest[0] && this.digests[2 * step + 1] === digest[1];
  }

  /** @param {number} step */
  checkStep(step) {
    if (!isWhole(step, 0, this.steps)) {
      throw new RangeError(`the recording has steps 0 to ${this.steps}, and not ${quote(step)}`);
    }
  }

  /** A new world, played through a step. The caller disposes of it. @param {number} step */
  replayed(step) {
    const simulation = new Simulation(this.game, this.level, this.seed);
    const inputs = new TrackReader(this.game, this.tape);
    while (simulation.steps < step) {
      simulation.step(inputs.next());
    }
    return simulation;
  }

  /** @param {number} step */
  rewind(step) {
    this.checkStep(step);
    const old = this.live.world;
    const replay = this.replayed(step);
    try {
      this.cut(step, replay.world);
    } catch (error) {
      replay.dispose();
      throw error;
    }
    this.game.dispose?.(old);
  }

  /** @param {number} step */
  cut(step, world = this.live.world) {
    this.checkStep(step);
    const { live } = this;
    live.state.read(this.game, world);
    if (!this.matches(step, live.state.digest)) {
      const recorded = this.liveState(step)?.snapshot();
      const where = recorded && firstDifference(recorded, live.state.snapshot())?.path;
      const message = `the world is not as it was after step ${step}`;
      throw new KitError('bad_start', where ? `${message}: ${where} differs` : message);
    }
    live.world = world;
    live.steps = this.steps = step;
    if (live.endStep === null || live.endStep > step) {
      live.endStep = null;
      live.takeResult();
    }
    this.inputs.cut(step);
    this.history.cut(step);
    this.latest.copy(live.state);
    this.sectionRows.length = Math.floor(step / this.every);
  }

  /** @returns {Demo} */
  demo() {
    if (this.steps === 0) {
      throw new RangeError('a demo needs at least one step');
    }
    const { endStep, ...result } = this.result;
    return {
      format: 'runproof.demo',
      version: 1,
      game: this.game.name,
      gameVersion: this.game.version,
      level: this.labels.level,
      levelHash: hashBytes(this.level),
      platform: this.labels.platform,
      buildStamp: this.labels.buildStamp,
      tape: this.tape,
      checkpoints: this.checkpoints(),
      claim: endStep === null ? result : { ...result, endStep },
    };
  }

  checkpoints() {
    const { every, digests } = this;
    const rows = [...this.sectionRows];
    if (this.steps % every !== 0) {
      rows.push(this.latest.sectionDigests());
    }
    const steps = rows.map((_, i) => Math.min((i + 1) * every, this.steps));
    return {
      every,
      steps,
      digests: steps.map((step) => toHex(digests[2 * step], digests[2 * step + 1])),
      trail: toTrail(digests.subarray(2, 2 * this.steps + 2).filter((_, at) => at % 2 === 1)),
      sections: sectionTrails(this.live.state.sectionNames, rows),
    };
  }

  /** The live state after a step, if that is still known. @param {number} step */
  liveState(step) {
    return step === this.steps ? this.latest : this.history.stateAt(step, this.latest.names);
  }

  /** @type {(step: number) => StepSnapshot} */
  snapshot(step) {
    this.checkStep(step);
    const live = this.liveState(step);
    if (live) {
      return { json: exactJson(live.snapshot()), source: 'live' };
    }
    return this.replayed(step).use((replay) => {
      replay.observe();
      return { json: exactJson(replay.state.snapshot()), source: 'replayed' };
    });
  }

  dispose() {
    this.live.dispose();
  }
}

/** @type {typeof import('./index.js').record} */
export const record = (game, level, seed, options = {}) => new Recorder(game, level, seed, options);

/** @type {(demo: Demo | string | Uint8Array) => Demo} */
function parseDemo(demo) {
  const text = demo instanceof Uint8Array ? toText(demo) : demo;
  try {
    return typeof text === 'string' ? JSON.parse(text.replace(/^\uFEFF/, '')) : text;
  } catch (error) {
    throw new KitError('malformed', `the demo is not uncompressed JSON: ${messageOf(error)}`);
  }
}

/** @type {typeof import('./index.js').playback} */
export function playback(game, level, given) {
  const demo = parseDemo(given);
  const tape = checkTape(game, demo?.tape);
  const bytes = normalLevel(level);
  if (String(demo.levelHash).toLowerCase() !== hashBytes(bytes)) {
    throw new KitError('unknown_level', 'the demo was recorded on another level');
  }
  if ((demo.gameVersion ?? game.version) !== game.version) {
    const message = `the demo is of version ${quote(demo.gameVersion)}, not ${quote(game.version)}`;
    throw new KitError('unknown_game_version', message);
  }
  const simulation = new Simulation(game, bytes, tape.seed);
  const inputs = new TrackReader(game, tape);
  return {
    world: simulation.world,
    get steps() {
      return simulation.steps;
    },
    step() {
      if (simulation.steps === tape.steps) {
        return false;
      }
      simulation.step(inputs.next());
      return true;
    },
    dispose: () => simulation.dispose(),
  };
}
