// What a core verifies of whole bot runs on the shipped levels. There is no peer, and no target.
import { join } from 'node:path';
import { record } from '../support/runproof.mjs';
import { STEPS_A_MINUTE, copies, figure, folder, median, verify } from './harness.mjs';

const LEVELS = [
  ['climb', 'tower'],
  ['delve', 'vault'],
  ['delve', 'town'],
];
const RUNS = 200;

export const levelRows = {
  async *levels(rounds) {
    for (const [game, level] of LEVELS) {
      const output = join(folder, `${level}.demo.zst`);
      const demos = copies(record({ game, level, seed: 1, output }), RUNS);
      const costs = [];
      for (let round = 0; round < rounds; round++) {
        costs.push(await verify(demos));
      }
      const played = (60 * costs[0].steps) / STEPS_A_MINUTE / RUNS;
      const values = costs.map(({ cpu }) => RUNS / cpu);
      yield {
        work: `a bot run of \`${game}\`'s \`${level}\``,
        unit: 'runs a CPU second',
        values,
        detail: `${figure(played)} s of play, at ${figure(played * median(values))} times real time`,
      };
    }
  },
};
