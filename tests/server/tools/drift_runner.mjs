// A runner with none of the C core, for the workbench's tests: doubles, and no events or synctest.
// Its argument is "1", "2" (rounds another way from step 40), "leaky" (counts pushes outside its
// state), "stateless" (as 2, and gives no snapshots) or "moody" (as 1, but from step 70 each process
// plays in its own way).
import { createHash } from 'node:crypto';
import { createInterface } from 'node:readline';

const version = process.argv[2];
const digestOf = (state) => createHash('sha1').update(JSON.stringify(state)).digest('hex');

function replay({ start, tape, digestsAt, statesAt = [] }) {
  const state = start ?? { step: 0, point: { x: 0, pushes: 0, score: 0 } };
  const counter = version === 'leaky' ? { pushes: 0 } : state.point;
  const [digestSteps, stateSteps] = [new Set(digestsAt), new Set(statesAt)];
  const [digests, states] = [[], {}];
  tape.frames.forEach((frame, index) => {
    state.step += 1;
    state.point.x = ['2', 'stateless'].includes(version) && state.step >= 40 ? 0.1 + 0.2 : 0.3;
    state.point.x += version === 'moody' && state.step >= 70 ? process.pid : 0;
    if (frame.pressed?.includes('push') && ++counter.pushes % 3 === 0) {
      state.point.score += 1;
    }
    if (digestSteps.has(index + 1)) {
      digests.push(digestOf(state));
    }
    if (stateSteps.has(index + 1) && version !== 'stateless') {
      states[index + 1] = structuredClone(state);
    }
  });
  return { steps: tape.frames.length, digests, states, result: { state: 'playing' } };
}

console.log(JSON.stringify({ protocol: 1 }));
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const answer = request.op === 'level' ? { levelHash: 'flat' } : replay(request);
  console.log(JSON.stringify({ id: request.id, ...answer }));
}
