// What the end-to-end tests share: the binary, temporary folders, demos, fixtures and a service.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const root = resolve(dirname(fileURLToPath(import.meta.url)), '../..');
export const binary = resolve(root, process.env.RUNPROOF_TEST_BINARY ?? 'build/runproof');

// Only there to end a hang, so long enough for a very busy machine.
const TIMEOUT_MS = 120_000;

const cleanUps = [];
process.on('exit', () => cleanUps.reverse().forEach((cleanUp) => cleanUp()));

/** The caller's environment, without their runproof settings, plus `extra`. */
export function environment(extra = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('RUNPROOF_'));
  return { ...Object.fromEntries(inherited), ...extra };
}

/** Runs any program to its end: {status, signal, stdout, stderr}. Takes spawnSync's options. */
export function execute(program, args, { env, ...options } = {}) {
  const result = spawnSync(program, args.map(String), {
    encoding: 'utf8',
    maxBuffer: 1 << 30,
    timeout: TIMEOUT_MS,
    env: environment(env),
    ...options,
  });
  // A program may exit without reading all its input.
  if (result.error && result.error.code !== 'EPIPE') {
    throw result.error;
  }
  return result;
}

/** As execute, but fails unless the program exits with 0, and returns its stdout. */
export function succeed(program, args, options) {
  const { status, stdout, stderr } = execute(program, args, options);
  assert.equal(status, 0, `${program} ${args.join(' ')}\n${stderr}${stdout}`);
  return stdout;
}

/** Runs runproof, as execute does. */
export function run(args, options) {
  return execute(binary, args, options);
}

export function jsonLines(text) {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** Runs runproof with --json. Adds `lines`, each line of stdout parsed, and `json`, the first. */
export function runJson(args, options) {
  const result = run([...args, '--json'], options);
  const lines = jsonLines(result.stdout);
  return { ...result, lines, json: lines[0] };
}

/** A new folder, removed when the test file ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'runproof-test-'));
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Writes text or bytes as they are and anything else as JSON, making folders. Returns the path. */
export function writeFile(path, content) {
  const isRaw = typeof content === 'string' || content instanceof Uint8Array;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, isRaw ? content : JSON.stringify(content));
  return path;
}

export function readJson(path) {
  return JSON.parse(readFileSync(path, 'utf8'));
}

/**
 * Records a demo and returns its path. Each option is a flag of `runproof record`:
 * record({game: "climb", level: "tower", seed: 7, readable: true, poke: "9:random.state=5"}).
 */
export function record({ output = join(temporaryFolder(), 'run.demo.json'), ...options }) {
  const flags = Object.entries(options).flatMap(([name, values]) =>
    [values]
      .flat()
      .filter((value) => value !== false && value !== undefined)
      .map((value) => (value === true ? `--${name}` : `--${name}=${value}`)),
  );
  succeed(binary, ['record', ...flags, '-o', output]);
  return output;
}

/** A path under ../shared/fixtures, and the `skip` option for a test that reads it. */
export function fixture(name = '') {
  const path = resolve(root, '../shared/fixtures', name);
  return { path, skip: !existsSync(path) && `needs ../shared/fixtures/${name}, which is absent` };
}

function parseLogLine(line) {
  try {
    return JSON.parse(line);
  } catch {
    return { unparsed: line };
  }
}

/**
 * Starts `runproof serve` on a free loopback port, in a new folder unless `cwd` is given. Resolves
 * to {url, listen, port, child, log, folder, exited, stop}. `log` grows by each line of stderr,
 * parsed; `stop(signal)` and `exited` resolve to {status, signal}.
 */
export async function startService(
  args = [],
  { env, cwd = temporaryFolder(), program = binary } = {},
) {
  const child = spawn(program, ['serve', '--listen', '127.0.0.1:0', ...args.map(String)], {
    cwd,
    env: environment(env),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  cleanUps.push(() => child.kill('SIGKILL'));
  const log = [];
  const exited = new Promise((done) =>
    child.on('close', (status, signal) => done({ status, signal })),
  );
  const listen = await new Promise((listening, failed) => {
    const deadline = setTimeout(() => child.kill('SIGKILL'), TIMEOUT_MS).unref();
    child.on('error', failed);
    exited.then(() => failed(new Error(`serve did not start: ${JSON.stringify(log)}`)));
    createInterface({ input: child.stderr }).on('line', (line) => {
      log.push(parseLogLine(line));
      if (log.at(-1).listen) {
        clearTimeout(deadline);
        listening(log.at(-1).listen);
      }
    });
  });
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return exited;
  };
  const port = Number(listen.split(':').at(-1));
  return { url: `http://${listen}`, listen, port, child, log, folder: cwd, exited, stop };
}
