// The runner's `replay`: plays a tape once, and notes on the way what the request asks for.
import { hashWords, toHex } from './digest.js';
import { isObject, isWhole, toTrail } from './encoding.js';
import { KitError, quote } from './error.js';
import { placed, sectionTrails } from './simulation.js';
import { firstDifference } from './state.js';
import { TrackReader } from './tracks.js';
import { poke, restore } from './writer.js';

/** @import { Snapshot, Tape } from './index.js' */
/** @import { Simulation } from './simulation.js' */
/** @typedef {{step: number, path: string, value: unknown}} Poke */

/** @type {(request: any, key: string, steps: number) => Set<number>} */
function stepsIn(request, key, steps) {
  const list = request[key] ?? [];
  /** @type {(step: number, i: number) => boolean} */
  const rises = (step, i) => isWhole(step, i === 0 ? 0 : list[i - 1] + 1, steps);
  if (!Array.isArray(list) || !list.every(rises)) {
    throw new KitError('malformed', `${key}: expected rising steps within the tape`);
  }
  return new Set(list);
}

/** @type {(pokes: unknown, steps: number) => Map<number, Poke[]>} */
function pokesByStep(pokes, steps) {
  /** @param {unknown} item */
  const isPoke = (item) => isObject(item) && typeof item.path === 'string';
  if (!Array.isArray(pokes) || !pokes.every(isPoke)) {
    throw new KitError('bad_input', 'pokes: expected a list of {"step", "path", "value"}');
  }
  const byStep = new Map();
  for (const item of pokes) {
    if (!isWhole(item.step, 1, steps)) {
      const message = `a poke at step ${quote(item.step)}, but the tape has steps 1 to ${steps}`;
      throw new KitError('bad_input', message);
    }
    byStep.set(item.step, [...(byStep.get(item.step) ?? []), item]);
  }
  return byStep;
}

/** @type {(simulation: Simulation, edit: Poke) => void} */
function applyPoke({ game, world, state, steps }, edit) {
  try {
    state.read(game, world);
    const before = state.snapshot();
    const isChange = poke(game, world, edit);
    state.read(game, world);
    if (isChange && !firstDifference(before, state.snapshot())) {
      const hint = "the game's state function must store what io returns";
      throw new KitError('bad_input', `${edit.path} did not change: ${hint}`);
    }
  } catch (error) {
    throw placed(`poke at step ${steps}`, error);
  }
}

/**
 * Observes step 0, from the request's snapshot if it has one. Returns whether that is a new game.
 * @type {(simulation: Simulation, start: Snapshot | null) => boolean}
 */
export function begin(simulation, start) {
  const { game, world } = simulation;
  simulation.observe();
  if (start === null) {
    return true;
  }
  if (!game.restores) {
    throw new KitError('bad_start', `${game.name} cannot start from a snapshot`);
  }
  const fresh = simulation.digest;
  try {
    restore(game, world, start);
  } catch (error) {
    throw placed('start', error);
  }
  simulation.observe();
  return simulation.digest === fresh;
}

/** @type {(simulation: Simulation, tape: Tape, request: any) => Record<string, unknown>} */
export function replay(simulation, tape, request) {
  const { state } = simulation;
  const digestsAt = stepsIn(request, 'digestsAt', tape.steps);
  const statesAt = stepsIn(request, 'statesAt', tape.steps);
  const pokes = pokesByStep(request.pokes ?? [], tape.steps);
  const inputs = new TrackReader(simulation.game, tape);
  const trail = new Uint16Array(request.trail ? tape.steps : 0);
  /** The fingerprint so far, and then a step's digest. */
  const chain = new Int32Array(4);
  const digests = [];
  const sectionRows = [];
  /** @type {Record<number, Snapshot>} */
  const states = {};
  let inputChanges = 0;

  const fresh = begin(simulation, request.start ?? null);
  for (let step = 0; step <= tape.steps; step++) {
    if (step > 0) {
      const counts = simulation.endStep === null;
      simulation.step(inputs.next());
      pokes.get(step)?.forEach((edit) => applyPoke(simulation, edit));
      simulation.observe();
      if (request.trail) {
        trail[step - 1] = state.digest[1];
      }
      if (counts) {
        chain.set(state.digest, 2);
        hashWords(chain, 0, chain.length, chain);
        inputChanges = inputs.changes;
      }
    }
    if (digestsAt.has(step)) {
      digests.push(simulation.digest);
      sectionRows.push(request.sections ? state.sectionDigests() : []);
    }
    if (statesAt.has(step)) {
      states[step] = state.snapshot();
    }
  }
  return {
    steps: tape.steps,
    fresh,
    digests,
    result: simulation.result,
    fingerprint: toHex(chain[0], chain[1]),
    inputChanges,
    trail: request.trail ? toTrail(trail) : undefined,
    sections: request.sections ? sectionTrails(state.sectionNames, sectionRows) : undefined,
    states: request.statesAt ? states : undefined,
  };
}
