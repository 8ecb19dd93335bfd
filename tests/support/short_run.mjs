// A short run of climb that takes a coin and finishes, small enough to spoil in every way.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { record, temporaryFolder, writeFile } from './runproof.mjs';

/** Set by `make reliability-full`. */
export const isThorough = process.env.RELIABILITY === 'full';

export const games = temporaryFolder();

export const level = writeFile(join(games, 'climb/levels/yard.json'), {
  brushes: [{ at: [0, -0.5, 0], size: [8, 1, 8] }],
  lights: [{ at: [0, 6, 0] }],
  entities: [
    { type: 'player_spawn', at: [0, 0, 1] },
    { type: 'collectible', at: [0, 0.9, 0], what: 'coin' },
    { type: 'exit', at: [0, 1, -2], size: [2, 4, 1] },
  ],
});

const frames = Array(50).fill({ sy: 1 });
frames[20] = { sy: 1, pressed: ['jump'] };
frames[24] = { sy: 1, released: ['jump'] };
const tape = writeFile(join(temporaryFolder(), 'tape.json'), { seed: 7, frames });

/** The bytes of the run's demo. `ending` is json, zst or gz; `options` go to `runproof record`. */
export function yardDemo(ending, options = {}) {
  const output = join(temporaryFolder(), `run.demo.${ending}`);
  return readFileSync(record({ game: 'climb', level, tape, output, ...options }));
}
