// Whole bot runs on the shipped levels, beside release 1.0.0, which also records them.
import { readFileSync } from 'node:fs';
import { binary } from '../support/runproof.mjs';
import {
  STEPS_A_MINUTE,
  alternate,
  baseline,
  baselineRun,
  copies,
  figure,
  verify,
} from './harness.mjs';
import { withService } from './serving.mjs';

const LEVELS = [
  ['climb', 'tower'],
  ['delve', 'vault'],
  ['delve', 'town'],
];
const RUNS = 100;

/** Each side gives the CPU seconds of a run. */
async function compare(rounds, side) {
  const { values, a, b } = await alternate(rounds, side.before, side.now);
  return {
    unit: 'times as fast as 1.0.0',
    atLeast: 1.4,
    values,
    detail: `${figure(1 / b)} runs a CPU second against ${figure(1 / a)}`,
  };
}

function byCommand(rounds, demo) {
  const demos = copies(demo, RUNS);
  const side = (verifier) => async () => (await verify(demos, undefined, 1, verifier)).cpu / RUNS;
  return compare(rounds, { before: side(baseline), now: side(binary) });
}

function overHttp(rounds, demo) {
  const demos = [readFileSync(demo)];
  const withSide = (program, use) =>
    withService(
      ['--jobs', 1],
      async ({ post, cost }) => {
        await post(demos[0]);
        return use(() => cost(demos, RUNS));
      },
      program,
    );
  return withSide(baseline, (before) =>
    withSide(binary, (now) => compare(rounds, { before, now })),
  );
}

export const levelRows = {
  async *levels(rounds) {
    for (const [game, level] of LEVELS) {
      const demo = baselineRun(game, level);
      const played = (60 * (await verify(demo)).steps) / STEPS_A_MINUTE;
      const work = `a bot run of \`${game}\`'s \`${level}\`, ${figure(played)} s of play`;
      yield { work: `${work}, by \`verify\``, ...(await byCommand(rounds, demo)) };
      yield { work: 'the same over HTTP', ...(await overHttp(rounds, demo)) };
    }
  },
};
