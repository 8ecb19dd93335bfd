// How cost grows with cores, steps and level size, and how large a demo is.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, record, succeed, binary, writeFile } from '../support/runproof.mjs';
import {
  STEPS_A_MINUTE,
  alternate,
  copies,
  figure,
  folder,
  verify,
  verifying,
} from './harness.mjs';
import { recordClimb, room, terrain } from './scenes.mjs';

const TEN_MINUTES = 10 * STEPS_A_MINUTE;

const nanoseconds = (seconds) => `${figure(seconds * 1e9)} ns`;

async function growth(rounds, name, small, large) {
  const side = (size, scene) => verifying(recordClimb(`${name}-${size}`, scene, 200_000), 10);
  const { values, a, b } = await alternate(rounds, side('large', large), side('small', small));
  const detail = `${nanoseconds(a)} a step against ${nanoseconds(b)}`;
  return { unit: 'times a step', atMost: 1.5, values, detail };
}

export const scalingRows = {
  async *jobs(rounds) {
    const { demo, catalog } = recordClimb('room', room(), TEN_MINUTES);
    const [half, all] = [copies(demo, 150), copies(demo, 300)];
    const separately = async () => {
      const both = await Promise.all([verify(half, catalog), verify(half, catalog)]);
      return Math.max(...both.map(({ wall }) => wall));
    };
    const together = async () => (await verify(all, catalog, 2)).wall;
    const { values, a, b } = await alternate(rounds, separately, together);
    yield {
      work: '`verify -j 2`',
      unit: '% of two `-j 1`',
      atLeast: 90,
      values: values.map((ratio) => 100 * ratio),
      detail: `${figure(300 / b)} ten-minute runs a second against ${figure(300 / a)}, by the clock`,
    };
  },

  async *growth(rounds) {
    const side = (steps, times) => verifying(recordClimb('room', room(), steps), times);
    const steps = await alternate(rounds, side(10 * TEN_MINUTES, 10), side(TEN_MINUTES, 100));
    yield {
      work: 'ten times the steps',
      unit: 'times a run',
      atMost: 11,
      values: steps.values.map((ratio) => 10 * ratio),
      detail: `${nanoseconds(steps.a)} a step against ${nanoseconds(steps.b)}`,
    };
    const hall = room({ columns: 22, rows: 16, reach: 68 });
    yield {
      work: 'ten times the brushes, in a larger room',
      ...(await growth(rounds, 'brushes', room(), hall)),
    };
    yield {
      work: 'ten times the triangles, in a larger terrain',
      ...(await growth(rounds, 'wide', terrain({ cells: 50 }), terrain())),
    };
    yield {
      work: 'ten times the triangles, in the same terrain',
      ...(await growth(rounds, 'fine', terrain({ cells: 50, reach: 79 }), terrain())),
    };
  },

  async *size() {
    const { demo, options } = recordClimb('room', room(), TEN_MINUTES);
    const lean = readJson(record({ ...options, 'no-trail': true }));
    delete lean.checkpoints.sections;
    const packed = join(folder, 'lean.demo.zst');
    succeed(binary, ['convert', writeFile(join(folder, 'lean.demo.json'), lean), '-o', packed]);
    const detail = 'the room, with a new direction every half second';
    const row = (path) => ({ unit: 'KB', values: [statSync(path).size / 1000], detail });
    const work = 'a ten-minute keyboard run as `.demo.zst`';
    yield { work: `${work}, without trail and sections`, atMost: 20, ...row(packed) };
    yield { work: `${work}, with them`, atMost: 120, ...row(demo), detail: 'the same' };
  },
};
