// What the tests of the examples share.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import {
  jsonLines,
  readJson,
  run,
  runJson,
  succeed,
  temporaryFolder,
  writeFile,
} from '../support/runproof.mjs';

/** The verdict of each demo, given as text or as a value, from one warm runner. */
export function verdictsOf(games, demos) {
  const folder = temporaryFolder();
  const paths = demos.map((demo, index) => writeFile(join(folder, `${100 + index}.json`), demo));
  const { lines, stderr } = runJson(['verify', '--games', games, '-j', 1, ...paths]);
  assert.equal(lines.length, demos.length, stderr);
  return lines;
}

/** A verdict in brief: "verified", "diverged at 7" or the reason's code. */
export function brief({ verdict, divergence, reason }) {
  return reason?.code ?? (divergence ? `diverged at ${divergence.step}` : verdict);
}

/** A copy of `demo` after `edit` has changed it. */
export function edited(demo, edit) {
  const copy = structuredClone(demo);
  edit(copy);
  return copy;
}

export function assertRunnerPasses(games, demo) {
  const { status, stdout, stderr } = run(['runner-check', '--games', games, demo]);
  assert.equal(status, 0, stdout + stderr);
}

/** A level that is edited under a running verifier must not get an honest demo rejected. */
export function assertEditedLevelIsAnError(example, path) {
  const [program, ...args] = Object.values(readJson(join(example, 'game.json')).runners)[0];
  const request = { id: 1, op: 'replay', path, levelHash: 'ab', tape: { seed: 1, frames: [{}] } };
  const input = `${JSON.stringify(request)}\n`;
  const [, answer] = jsonLines(succeed(program, args, { cwd: example, input }));
  assert.equal(answer.error.code, 'unreadable');
  assert.match(answer.error.message, /changed/);
}
