// Catalogs and demos of the toy game.
import { join } from 'node:path';
import { root, runJson, temporaryFolder, writeFile } from '../runproof.mjs';
import { hash, replay } from './game.mjs';

export const lane = { goal: 50 };

export const runner = (...habit) => [
  process.execPath,
  join(root, 'tests/support/toy/runner.mjs'),
  ...habit,
];

/** A --games folder with the toy game and its level `lane`. `settings` go into game.json. */
export function toyGames(settings = {}, games = temporaryFolder()) {
  const name = settings.name ?? 'toy';
  writeFile(join(games, name, 'game.json'), { name, runners: { 1: runner() }, ...settings });
  writeFile(join(games, name, 'levels/lane.json'), lane);
  return games;
}

/** A demo that walks right for `steps`. Other options are the demo's own members. */
export function toyDemo({ steps = 61, every = 25, trail = true, edit, fault, ...members } = {}) {
  const { on = lane, tape: given, ...rest } = members;
  const tape = given ?? { seed: 7, frames: Array(steps).fill({ sx: 1 }), fault };
  const length = tape.frames.length;
  const digestsAt = Array.from({ length: Math.ceil(length / every) }, (_, index) =>
    Math.min((index + 1) * every, length),
  );
  const played = replay(
    on,
    { tape, start: rest.start, digestsAt, trail, sections: true },
    { edit },
  );
  const { digests, sections } = played;
  return {
    format: 'runproof.demo',
    version: 1,
    game: 'toy',
    gameVersion: '1',
    level: 'lane',
    levelHash: hash(on),
    tape,
    checkpoints: { every, steps: digestsAt, digests, trail: played.trail, sections },
    claim: played.result,
    ...rest,
  };
}

/** Writes demos, given as values or bytes, to files that sort in their order. Returns the folder. */
export function writeDemos(demos, folder = temporaryFolder()) {
  demos.forEach((demo, index) =>
    writeFile(join(folder, `${String(index).padStart(6, '0')}.demo.json`), demo),
  );
  return folder;
}

/** Verifies the demos in one process, one after another. Returns as runJson does. */
export function verifyAll(games, demos, flags = [], options = {}) {
  return runJson(['verify', '-j', 1, '--games', games, ...flags, writeDemos(demos)], options);
}

/** "verified", "diverged", or the reason's code. */
export const outcome = (verdict) => verdict.reason?.code ?? verdict.verdict;
