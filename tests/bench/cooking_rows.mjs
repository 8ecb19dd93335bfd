// What levels cost: keeping many of them ready, and cooking a large one.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { binary, readJson, record, root, writeFile } from '../support/runproof.mjs';
import { alternate, figure, folder, games, measure, milliseconds } from './harness.mjs';
import { memoryOf, withService } from './serving.mjs';

const LEVELS = 200;
const range = (count) => [...Array(count).keys()];

const SPAWN = { type: 'player_spawn', at: [0, 0, 0] };
const LIGHTS = [{ at: [0, 6, 0] }];

/** A second of play on a field of 160 by 160 heights, which costs far less than cooking the field. */
function fieldRun(catalog, number) {
  const heights = Buffer.alloc(4 * 160 * 160).toString('base64');
  const level = writeFile(join(catalog, `delve/levels/field-${number}.json`), {
    heightfield: { columns: 160, rows: 160, cellSize: 0.5, origin: [-40, 0, -40], heights },
    lights: LIGHTS,
    entities: [SPAWN, { type: 'exit', at: [4 + number / 8, 1, 4] }],
  });
  return readFileSync(record({ game: 'delve', level, steps: 60 }));
}

/** The same on `tower`, with one more brush to tell it from the others. */
function towerRun(catalog, number) {
  const tower = readJson(join(root, 'games/climb/levels/tower.json'));
  tower.brushes.push({ at: [4 + number / 8, -8, 4], size: [1, 1, 1] });
  const level = writeFile(join(catalog, `climb/levels/tower-${number}.json`), tower);
  return readFileSync(record({ game: 'climb', level, steps: 60 }));
}

function levelsInTurn(rounds, name, runOn) {
  const catalog = games(name);
  const demos = range(LEVELS).map((number) => runOn(catalog, number));
  return withService(['--games', catalog, '--jobs', 1], async ({ pid, cost }) => {
    const inTurn = () => cost(demos, LEVELS);
    await inTurn();
    const { values, a, b } = await alternate(rounds, inTurn, () => cost([demos[0]], LEVELS));
    const memory = `${figure(memoryOf(pid, 'VmHWM'))} MiB at the peak`;
    return {
      unit: 'times one level',
      atMost: 1.2,
      values,
      detail: `${milliseconds(a)} a run of 60 steps against ${milliseconds(b)}; ${memory}`,
    };
  });
}

const place = (i) => [(i % 90) - 45, 1, (Math.floor(i / 90) % 90) - 45];
const coin = (i) => ({ type: 'collectible', what: 'coin', at: place(i) });
const keyed = (count, key, value) => Object.fromEntries(range(count).map((i) => [key + i, value]));

/** For each thing that a level can have many of, a level's members with so many. */
const CROWDED = {
  prefabs: (count) => ({
    prefabs: keyed(count, 'p', { entities: [coin(0)] }),
    entities: range(count).map((i) => ({ type: 'prefab', prefab: `p${i}`, at: [0, 0, i / 100] })),
  }),
  overrides: (count) => ({
    prefabs: { p: { entities: range(count).map((i) => ({ ...coin(i), name: `c${i}` })) } },
    entities: [
      { type: 'prefab', prefab: 'p', name: 'a', overrides: keyed(count, 'c', { yaw: 1 }) },
    ],
  }),
  'names, a quarter of them misspelt': (count) => {
    const door = { type: 'door', size: [1, 1, 1], travel: [0, 2, 0] };
    const entity = (i) =>
      i % 4 === 0
        ? { type: 'button', at: place(i), target: `north wing door ${i}` }
        : { ...door, at: place(i), name: `north wing gate ${i}` };
    return { entities: range(count).map(entity), isRefused: true };
  },
};

/** A side for `alternate`: the CPU seconds of `level check`. */
function checking(name, { entities, isRefused, ...members }) {
  const level = writeFile(join(folder, `${name}.json`), {
    brushes: [{ at: [0, -0.5, 0], size: [100, 1, 100] }],
    lights: LIGHTS,
    entities: [SPAWN, { type: 'exit', at: [4, 1, 4] }, ...entities],
    ...members,
  });
  const args = ['level', 'check', '--game', 'climb', level];
  return async () => (await measure(binary, args, { status: isRefused ? 1 : 0 })).cpu;
}

export const cookingRows = {
  async *'many-levels'(rounds) {
    yield {
      work: `${LEVELS} levels like \`tower\` in turn over HTTP`,
      ...(await levelsInTurn(rounds, 'towers', towerRun)),
    };
  },

  /** These do not all stay warm, so one round takes longer than all those of the other row. */
  async *'large-levels'() {
    yield {
      work: `${LEVELS} levels of 80 by 80 metres in turn over HTTP`,
      ...(await levelsInTurn(1, 'fields', fieldRun)),
    };
  },

  async *cooking(rounds) {
    for (const [things, members] of Object.entries(CROWDED)) {
      const [many, few] = [checking('many', members(4000)), checking('few', members(400))];
      const { values, a, b } = await alternate(rounds, many, few);
      yield {
        work: `cooking ten times the ${things}`,
        unit: 'times the cost',
        atMost: 12,
        values,
        detail: `${milliseconds(a)} for 4,000 against ${milliseconds(b)} for 400, start-up included`,
      };
    }
  },
};
