// Looks for state outside the snapshot. The tape is played once without a stop, and again with a
// restore before every step; the first digest that differs is where it matters.
import { KitError } from './error.js';
import { begin } from './replay.js';
import { TrackReader } from './tracks.js';
import { restore } from './writer.js';

/** @import { Snapshot, Tape } from './index.js' */
/** @import { Simulation } from './simulation.js' */

/** Making a world can take milliseconds, so only so many of synctest's restores are into a new one. */
const NEW_WORLDS = 256;

/**
 * @param {() => Simulation} newGame
 * @param {Tape} tape
 * @param {Snapshot | null} start
 */
export function synctest(newGame, tape, start) {
  /** @type {(steps: number, note: (simulation: Simulation) => void) => Snapshot} */
  const playThrough = (steps, note) =>
    newGame().use((simulation) => {
      const inputs = new TrackReader(simulation.game, tape);
      begin(simulation, start);
      while (simulation.steps < steps) {
        simulation.step(inputs.next());
        simulation.observe();
        note(simulation);
      }
      return simulation.state.snapshot();
    });
  /** @type {string[]} */
  const digests = [];
  playThrough(tape.steps, ({ digest }) => digests.push(digest));

  /**
   * New worlds come every `stride` steps from `from`.
   * @type {(from: number, stride: number) => Record<string, any>}
   */
  function playRestoring(from, stride) {
    let simulation = newGame();
    const inputs = new TrackReader(simulation.game, tape);
    let restoredAt = 0;
    try {
      begin(simulation, start);
      for (let step = 0; step < tape.steps; step++) {
        const snapshot = simulation.state.snapshot();
        if (step >= from && (step - from) % stride === 0) {
          simulation.dispose();
          simulation = newGame();
          simulation.steps = restoredAt = step;
        }
        const refused = refusalOf(simulation, snapshot);
        if (refused) {
          return { restores: step + 1, step, restoredAt: step, refused };
        }
        simulation.step(inputs.next());
        simulation.observe();
        if (simulation.digest !== digests[step]) {
          const found = simulation.state.snapshot();
          return { restores: step + 1, step: step + 1, restoredAt, found };
        }
      }
      return { restores: tape.steps, step: null };
    } finally {
      simulation.dispose();
    }
  }

  const stride = Math.floor(tape.steps / NEW_WORLDS) + 1;
  let finding = playRestoring(0, stride);
  if (finding.found && stride > 1) {
    // What only a new world forgets may have mattered sooner, between two of them.
    const closer = playRestoring(Math.max(finding.step - NEW_WORLDS, 0), 1);
    finding = closer.step !== null && closer.step <= finding.step ? closer : finding;
  }
  return finding.found ? { ...finding, expected: playThrough(finding.step, () => {}) } : finding;
}

/**
 * Restores a snapshot, and returns why the game refused it, if it did.
 * @type {(simulation: Simulation, snapshot: Snapshot) => string | null}
 */
function refusalOf({ game, world }, snapshot) {
  try {
    restore(game, world, snapshot);
    return null;
  } catch (error) {
    if (!(error instanceof KitError)) {
      throw error;
    }
    return error.message;
  }
}
