// The self-check: replays a recording twice, to tell a step that is not deterministic from a write
// that came from outside the step.
import { exactJson } from './encoding.js';
import { Simulation } from './simulation.js';
import { firstDifference } from './state.js';
import { TrackReader } from './tracks.js';

/** @import { Finding, Snapshot } from './index.js' */
/** @import { Recorder } from './recorder.js' */

/**
 * Where a replay first differs from the live game: in its state, or else in its result.
 * @typedef {{step: number, found: Snapshot, live: Snapshot | undefined}} Parting
 */

const ADVICE = {
  nondeterminism:
    'Two replays differ too, so the game is not deterministic: look for a clock, Math.random, or a variable that outlives a world.',
  outside_write:
    'Two replays agree, so the live game was changed from outside its step: look at rendering, sound and input handlers.',
};

/** @type {(run: Recorder) => Parting | null} */
function replay(run) {
  const inputs = new TrackReader(run.game, run.tape);
  return new Simulation(run.game, run.level, run.seed).use((simulation) => {
    simulation.observe();
    while (run.matches(simulation.steps, simulation.state.digest)) {
      if (simulation.steps === run.steps) {
        const live = { result: run.result };
        const found = { result: simulation.result };
        const step = run.result.endStep ?? run.steps;
        return firstDifference(live, found) && { step, found, live };
      }
      simulation.step(inputs.next());
      simulation.observe();
    }
    const step = simulation.steps;
    return { step, found: simulation.state.snapshot(), live: run.liveState(step)?.snapshot() };
  });
}

/** @param {unknown} value */
const spell = (value) => (value === undefined ? 'absent' : exactJson(value));

/** @type {(cause: Finding['cause'], parting: Parting, other: Parting | null) => Finding} */
function describe(cause, { step, found, live }, other) {
  const reference = live ?? (other?.step === step ? other.found : undefined);
  const difference = reference && firstDifference(reference, found);
  if (!difference) {
    const what = 'the state differs; record with a larger historyBytes to learn the field';
    return { cause, step, path: null, message: `After step ${step}, ${what}. ${ADVICE[cause]}` };
  }
  const { path, a, b } = difference;
  const what = `${path} is ${spell(a)} in ${live ? 'the live game' : 'one replay'} and ${spell(b)} in a replay`;
  return { cause, step, path, message: `After step ${step}, ${what}. ${ADVICE[cause]}` };
}

/** @type {typeof import('./index.js').selfCheck} */
export function selfCheck(recording) {
  const run = /** @type {Recorder} */ (recording);
  const first = replay(run);
  const second = replay(run);
  if (!first || !second) {
    const only = first ?? second;
    return only && describe('nondeterminism', only, null);
  }
  if (first.step === second.step && !firstDifference(first.found, second.found)) {
    return describe('outside_write', first, null);
  }
  const [earlier, later] = first.step <= second.step ? [first, second] : [second, first];
  return describe('nondeterminism', earlier, later);
}
