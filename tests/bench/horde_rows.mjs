// `delve` with 150 monsters.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { binary, record, succeed } from '../support/runproof.mjs';
import { STEPS_A_MINUTE, folder, games, median, verifying } from './harness.mjs';
import { countMonsters, writeHorde } from './horde.mjs';

/** Ten minutes of the horde, and what its monsters were doing at each minute. */
function recordHorde() {
  const catalog = games('horde');
  const output = join(folder, 'horde.demo.zst');
  const demo = record({ game: 'delve', ...writeHorde(catalog), output });
  const counts = Array.from({ length: 10 }, (_, minute) => {
    const step = (minute + 1) * STEPS_A_MINUTE;
    const snapshot = JSON.parse(
      succeed(binary, ['state', demo, '--games', catalog, '--step', step]),
    );
    assert.equal(snapshot.run.state, 'playing');
    return countMonsters(snapshot);
  });
  assert.ok(counts.every(({ monsters, awake }) => monsters === 150 && awake === 50));
  const [running, speed] = ['running', 'speed'].map((key) => median(counts.map((at) => at[key])));
  assert.ok(running >= 40 && speed > 1.5, `${running} monsters run, at ${speed} m/s`);
  const note =
    `150 monsters alive and 50 awake at every minute; typically ${running} are running rather ` +
    `than striking or aiming, and the 50 make ${speed.toFixed(1)} m/s`;
  return { catalog, demo, note };
}

export const hordeRows = {
  async *delve(rounds) {
    const { note, ...recording } = recordHorde();
    const stepCost = verifying(recording, 5);
    const values = [];
    for (let round = 0; round < rounds; round++) {
      values.push(1 / (await stepCost()));
    }
    yield {
      work: '`delve`: 150 monsters, 50 of them chasing',
      unit: 'steps a CPU second',
      values,
      detail: 'monsters on firm ground act at 20 Hz',
      note,
    };
  },
};
