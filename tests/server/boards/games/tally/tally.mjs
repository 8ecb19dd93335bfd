// A game whose tape says its result, so that a test of the boards can ask for any. The frozen
// stores under tests/release hold its demos, so its rules never change.
import { createHash } from 'node:crypto';

export const hash = (text) => createHash('sha256').update(text).digest('hex').slice(0, 16);

const MOST_POINTS_IN_VERSION_2 = 100;

/** Plays frames of {add, end, cheat}. Returns the result, and a digest for each step from 1. */
export function play(version, start, { seed, frames }) {
  const result = { state: 'playing', endStep: null, score: start?.score ?? 0 };
  const digests = frames.map(({ add = 0, end, cheat }, index) => {
    if (result.state === 'playing') {
      result.score += version === '2' ? Math.min(add, MOST_POINTS_IN_VERSION_2) : add;
      Object.assign(result, cheat && { unranked: true }, end && { state: end, endStep: index + 1 });
    }
    return hash(`${seed} ${index} ${result.score}`);
  });
  return { result, digests };
}
