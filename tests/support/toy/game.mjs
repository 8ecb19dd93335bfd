// A game of one number, for testing the verifier apart from the C core: walk right to the goal.
import { createHash } from 'node:crypto';

export const hash = (value) => createHash('md5').update(JSON.stringify(value)).digest('hex');

function lowBits(digests) {
  return Buffer.concat(
    digests.map((each) => Buffer.from(each.slice(-4), 'hex').reverse()),
  ).toString('base64');
}

/**
 * Plays a request of the runner protocol. `stride` is what a version changes; `edit(state, step)`
 * stands for a client's desync.
 */
export function replay(level, request, { stride = 1, edit = () => {} } = {}) {
  const { tape, start, digestsAt, statesAt = [] } = request;
  const newGame = { walker: { x: 0 }, random: { state: tape.seed } };
  const state = structuredClone(start ?? newGame);
  const result = { state: 'playing', endStep: null, score: 0 };
  const history = tape.frames.map((frame, index) => {
    state.walker.x += (frame.sx ?? 0) * stride;
    state.random.state = (Math.imul(state.random.state, 69069) + 1) >>> 0;
    edit(state, index + 1);
    if (result.state === 'playing') {
      result.score = state.walker.x;
      if (state.walker.x >= level.goal) {
        Object.assign(result, { state: 'complete', endStep: index + 1 });
      }
    }
    return { walker: { ...state.walker }, random: { ...state.random } };
  });
  const at = digestsAt.map((step) => history[step - 1]);
  const section = (name) => [name, lowBits(at.map((each) => hash(each[name])))];
  return {
    steps: tape.frames.length,
    fresh: hash(start ?? newGame) === hash(newGame),
    result,
    digests: at.map(hash),
    trail: request.trail ? lowBits(history.map(hash)) : undefined,
    sections: request.sections ? Object.fromEntries(Object.keys(state).map(section)) : undefined,
    states: Object.fromEntries(statesAt.map((step) => [step, history[step - 1]])),
  };
}

/**
 * Answers `import`. A native replay is a line of moves, each `<`, `.` or `>`, and may have a second
 * line of JSON with other members of the demo.
 */
export function importReplay(text) {
  const [moves, more] = text.split('\n');
  if (!/^[<.>]+$/.test(moves)) {
    return { error: { code: 'malformed', message: 'these are no moves' } };
  }
  const frames = [...moves].map((move) => ({ sx: '<.>'.indexOf(move) - 1 }));
  return { demo: { tape: { seed: 7, frames }, ...JSON.parse(more || '{}') } };
}
