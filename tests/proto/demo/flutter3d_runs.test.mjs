// flutter3d's .f3drun files are read as they are, and go to the game's own runner.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fixture, readJson, runJson } from '../../support/runproof.mjs';
import { outcome, runner, toyDemo, toyGames, verifyAll } from '../../support/toy/support.mjs';

const { path: samples, skip } = fixture('flutter3d');

/** The toy game's demo as flutter3d would write it: no game, and no digest at the last step. */
function toyRun(members = {}, options = {}) {
  const start = { walker: { x: 0 }, random: { state: 7 } };
  const { tape, levelHash, checkpoints } = toyDemo({ start, ...options });
  const digests = checkpoints.digests.slice(0, 2).map((digest) => `00${digest}`);
  return {
    version: 1,
    level: 'assets/levels/lane.json',
    levelHash,
    run: start,
    tape,
    buildStamp: 'test',
    checkpoints: { every: 25, steps: [25, 50], digests },
    ...members,
  };
}

test('a run is placed by its level hash and replayed by its own runner', () => {
  const games = toyGames({ latest: '3', runners: { 2: runner('crash'), 3: runner() } });
  const { lines } = verifyAll(games, [
    toyRun(),
    toyRun({ format: 'f3d.run', version: 5, simulation: { engine: 1, genreVersion: 3 } }),
    toyRun({ simulation: { engine: 1, genreVersion: 2 } }),
    toyRun({}, { edit: (state, step) => (state.walker.x += step === 30 ? 1 : 0) }),
    toyRun({ version: 6 }),
  ]);
  const expected = ['verified', 'verified', 'runner_crashed', 'diverged', 'unsupported_version'];
  assert.deepEqual(lines.map(outcome), expected);
  assert.deepEqual([lines[0].game, lines[0].steps, lines[0].checkedThrough], ['toy', 61, 50]);
});

test('only features that affect the simulation are unsupported', () => {
  const plugin = (simulation) => ({ step: 1, kind: 'plugin', change: { simulation } });
  const { lines } = verifyAll(toyGames(), [
    toyRun({ levelSwaps: [], externalInputs: [], requires: [] }),
    toyRun({ loopChanges: [{ step: 1, kind: 'timeScale', scale: 2 }, plugin(false)] }),
    toyRun({ loopChanges: [plugin(true)] }),
    toyRun({ loopChanges: [{ step: 1, kind: 'stepRate', rate: 30 }] }),
    toyRun({ levelSwaps: [{ step: 1 }] }),
    toyRun({ externalInputs: [{ step: 1 }] }),
  ]);
  const unsupported = Array(4).fill('unsupported_feature');
  assert.deepEqual(lines.map(outcome), ['verified', 'verified', ...unsupported]);
});

test('inspect reads each real run, and verify never calls one diverged', { skip }, () => {
  const runs = ['runs', 'v1', 'v2', 'v3', 'v4', 'v5'].flatMap((folder) =>
    readdirSync(join(samples, folder))
      .filter((name) => name.endsWith('.f3drun'))
      .map((name) => join(samples, folder, name)),
  );
  for (const path of runs) {
    const { version, level, levelHash, tape } = readJson(path);
    const { json } = runJson(['inspect', path]);
    assert.deepEqual(
      [json.version, json.level, json.levelHash, json.steps],
      [version, level, levelHash, tape.frames.length],
    );
  }
  const { lines } = runJson(['verify', samples]);
  assert.deepEqual(
    lines.map((each) => each.file),
    runs.toSpliced(2, 0, join(samples, 'v1/upload.json')),
  );
  const unsupported = Array(5).fill('unsupported_feature');
  assert.deepEqual(lines.map(outcome), [...Array(3).fill('unknown_level'), ...unsupported]);
});
