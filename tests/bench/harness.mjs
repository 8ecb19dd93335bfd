// What every row of the benchmark uses: timing a command, alternating two sides, and demos.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { linkSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  binary,
  environment,
  jsonLines,
  root,
  succeed,
  temporaryFolder,
} from '../support/runproof.mjs';

export const STEPS_A_MINUTE = 3600;
export const folder = temporaryFolder();

/** Each scene has a catalog of its own, so that no row pays for loading another's level. */
export const games = (name) => join(folder, `${name}-games`);

export const program = (name) => join(root, 'build/bench', name);

/** Release 1.0.0, which `make bench` builds from git. */
export const baseline = program('1.0.0/build/runproof');

/** A bot run as release 1.0.0 records it, so that both sides verify the same file. */
export function baselineRun(game, level) {
  const demo = join(folder, `${level}-1.0.0.demo.zst`);
  succeed(baseline, ['record', '--game', game, '--level', level, '--seed', 1, '-o', demo]);
  return demo;
}

/** Runs a command that must end with `status`: {cpu, wall, stdout, stderr}, in seconds, with all its children. */
export async function measure(command, args, { env, status = 0, ...options } = {}) {
  const child = spawn(program('measure'), [command, ...args.map(String)], {
    env: environment(env),
    stdio: ['ignore', 'pipe', 'pipe'],
    ...options,
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].on('data', (text) => (output[stream] += text));
  }
  const ended = await new Promise((done, failed) => child.on('close', done).on('error', failed));
  assert.equal(ended, status, `${command}: ${output.stderr}${output.stdout.slice(0, 2000)}`);
  return { ...JSON.parse(output.stderr.trim().split('\n').at(-1)), ...output };
}

/** Times `runproof verify`, and adds the `steps` it verified. Any other verdict is a failure. */
export async function verify(path, catalog, jobs = 1, verifier = binary) {
  const flags = ['--json', '-j', jobs, ...(catalog ? ['--games', catalog] : [])];
  const cost = await measure(verifier, ['verify', ...flags, path]);
  const verdicts = jsonLines(cost.stdout);
  assert.ok(verdicts.length > 0 && verdicts.every(({ verdict }) => verdict === 'verified'));
  return { ...cost, steps: verdicts.reduce((sum, { steps }) => sum + steps, 0) };
}

/** A side for `alternate`: the CPU seconds a step of verifying a recording so many times. */
export function verifying({ demo, catalog }, times) {
  const demos = copies(demo, times);
  return async () => {
    const { cpu, steps } = await verify(demos, catalog);
    return cpu / steps;
  };
}

/** A folder with `count` copies of a demo. The verifier keeps nothing from one to the next. */
export function copies(demo, count) {
  const into = temporaryFolder();
  for (let i = 0; i < count; i++) {
    linkSync(demo, join(into, `${i}-${basename(demo)}`));
  }
  return into;
}

export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Takes turns, so that both meet the same machine: each round's a / b, and the two medians. */
export async function alternate(rounds, a, b) {
  const pairs = [];
  for (let round = 0; round < rounds; round++) {
    pairs.push([await a(), await b()]);
  }
  return {
    values: pairs.map(([first, second]) => first / second),
    a: median(pairs.map(([first]) => first)),
    b: median(pairs.map(([, second]) => second)),
  };
}

/** Three significant digits. */
export const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en-US');

export const milliseconds = (seconds) => `${figure(seconds * 1000)} ms`;
