// The toy game's runner. Its argument names a habit that it always has; a tape's `fault` names one
// that it shows for that replay.
import { spawn } from 'node:child_process';
import { closeSync, readdirSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { hash, importReplay, replay } from './game.mjs';

const habit = process.argv[2];
const say = (value) => process.stdout.write(`${JSON.stringify(value)}\n`);
const hang = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
const leaveChild = (stdio) =>
  writeFileSync('child.pid', `${spawn('sleep', ['100'], { stdio }).pid}`);
let replays = 0;

function pour(descriptor, text, times) {
  for (let left = times; left > 0; left--) {
    try {
      writeSync(descriptor, text);
    } catch {
      left++; // The pipe is full.
    }
  }
}

// Each returns what to change in the answer.
const faults = {
  crash: () => process.kill(process.pid, 'SIGSEGV'),
  exit: () => process.exit(0),
  hang: () => (leaveChild('ignore'), hang()),
  orphan: () => (leaveChild('inherit'), process.exit(3)),
  mute: () => (closeSync(1), hang()),
  pause: () => (writeFileSync('paused', ''), hang(2000), process.exit()),
  flood: () => pour(1, 'noise\n'.repeat(10000), Infinity),
  endless: () => pour(1, '{'.repeat(60000), Infinity),
  garbage: () => (process.stdout.write('{"id": oops}\n'), hang()),
  glutton: () => Array.from({ length: 1000 }, () => Buffer.alloc(50 << 20)),
  id: ({ id }) => ({ id: id + 1 }),
  steps: ({ steps }) => ({ steps: steps - 1 }),
  fewer: ({ digests }) => ({ digests: digests.slice(1) }),
  more: ({ digests }) => ({ digests: [...digests, 'ab'] }),
  numbers: ({ digests }) => ({ digests: digests.map(() => 5) }),
  trail: () => ({ trail: 'AAAA' }),
  result: () => ({ result: undefined }),
  late: ({ steps }) => ({ result: { state: 'complete', endStep: steps + 1 } }),
  code: () => ({ error: { code: 'banned', message: 'no' } }),
  refuse: () => ({ error: { code: 'bad_input', message: 'step 3: too far' } }),
  chatter: () => (pour(2, 'warning\n'.repeat(500), 500), process.stdout.write('tick\n'), {}),
  bare: () => ({ trail: undefined, sections: undefined, fresh: undefined }),
  surroundings: () => ({
    result: {
      state: 'playing',
      pid: process.pid,
      env: process.env,
      cwd: process.cwd(),
      inherited: readdirSync('/proc/self/fd').includes('40'),
      limits: readFileSync('/proc/self/limits', 'utf8'),
    },
  }),
  echo: (answer, line) => ({ result: { state: 'playing', line } }),
  shifted: ({ trail }) => ({
    trail: trail && Buffer.from(trail, 'base64').reverse().toString('base64'),
  }),
  credulous: () => ({ fresh: true }),
  constant: ({ digests }) => ({ digests: digests.map(() => 'ab'), trail: undefined }),
};

const rules = {
  fast: { stride: 2 },
  leaky: { edit: (state, step) => (state.walker.x += step === 7 ? replays : 0) },
  random: { edit: (state) => (state.walker.noise = process.pid) },
};

function answer(line) {
  const request = JSON.parse(line);
  if (request.op === 'import') {
    return { id: request.id, ...importReplay(Buffer.from(request.data, 'base64').toString()) };
  }
  const level = JSON.parse(readFileSync(request.path, 'utf8'));
  if (request.op === 'level') {
    level.fault && faults[level.fault]();
    return level.goal
      ? { id: request.id, levelHash: hash(habit === 'fast' ? [level] : level) }
      : { id: request.id, error: { code: 'unknown_level', message: 'it has no goal' } };
  }
  const right = { id: request.id, ...replay(level, request, rules[habit]) };
  replays++;
  return { ...right, ...faults[request.tape.fault ?? habit]?.(right, line) };
}

if (habit === 'silent') {
  hang();
}
process.stdout.write('Toy engine\r\n\n');
if (habit === 'slow') {
  await new Promise((done) => setTimeout(done, 2500));
}
say({ protocol: habit === 'future' ? 2 : 1 });
if (habit === 'lingering') {
  setInterval(() => {}, 1000);
}
for await (const line of createInterface({ input: process.stdin })) {
  say(answer(line));
  if (habit === 'deaf') {
    hang();
  }
}
