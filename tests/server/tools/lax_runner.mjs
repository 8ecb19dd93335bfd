// A runner with one fault, which its argument names, for the tests of runner-check and record.
// With "frames" or "clamps" it declares nothing, and its frames are such as {"a": 1}.
import { createHash } from 'node:crypto';
import { createInterface } from 'node:readline';

const fault = process.argv[2];
const hasFrames = fault === 'frames' || fault === 'clamps';
const refusal = (message) => ({ error: { code: 'bad_input', message } });

function inputsOf({ frames, steps, tracks }) {
  if (hasFrames) {
    const clamp = (a) => (fault === 'clamps' ? Math.min(a, 1) : a);
    return frames?.map((frame) => clamp(Number(frame?.a ?? 0)));
  }
  const inputs = Array(steps).fill(0);
  for (let at = 0, step = 0; at < tracks?.a?.length; at += 2) {
    step += tracks.a[at];
    inputs.fill(tracks.a[at + 1], step - 1);
  }
  const isInRange = fault === 'unbounded' || inputs.every((a) => Math.abs(a) <= 1);
  const isDeclared = fault === 'open' || Object.keys(tracks ?? { none: 1 }).join() === 'a';
  return isInRange && isDeclared ? inputs : undefined;
}

function replay({ tape, start, digestsAt, statesAt = [], pokes = [] }) {
  const inputs = inputsOf(tape);
  if (!inputs || start || pokes.some((poke) => poke.path !== 'x')) {
    return refusal('not for this game');
  }
  const [digests, states] = [[], {}];
  let x = 2;
  inputs.forEach((a, index) => {
    x += a;
    const poked = pokes.find((poke) => poke.step === index + 1)?.value ?? x;
    const seen = fault === 'late' ? x : poked;
    x = poked;
    if (digestsAt.includes(index + 1)) {
      digests.push(createHash('sha1').update(`${index} ${seen}`).digest('hex'));
    }
    if (statesAt.includes(index + 1)) {
      states[index + 1] = { x };
    }
  });
  return { steps: inputs.length, fresh: true, digests, states, result: { state: 'playing', x } };
}

const declared = {
  inputs: { a: [-1, 1] },
  channels: fault === 'misnamed' ? ['X'] : ['x'],
  ops: fault === 'boastful' ? ['pokes', 'synctest', 'edits'] : ['pokes'],
};
console.log(JSON.stringify({ protocol: 1, ...(hasFrames ? {} : declared) }));
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  if (request.op === 'edits') {
    process.exit(3);
  }
  const level = request.path.includes('broken') ? refusal('it has no exit') : { levelHash: 'flat' };
  console.log(
    JSON.stringify({ id: request.id, ...(request.op === 'level' ? level : replay(request)) }),
  );
}
