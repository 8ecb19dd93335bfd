// What the C kit costs: a step's digest beside the bare hash, and verifying beside bare Box2D.
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, root, succeed } from '../support/runproof.mjs';
import { alternate, figure, games, program, verifying } from './harness.mjs';

const digests = (way, steps) => JSON.parse(succeed(program('kit_digest'), [...way, steps]));
const microseconds = (seconds) => `${figure(seconds * 1e6)} µs`;

async function digestRow(rounds, way, steps) {
  const { values, a, b } = await alternate(
    rounds,
    () => digests(way, steps).cpu / steps,
    () => digests(['bare', 'table'], 200_000).cpu / 200_000,
  );
  const detail = `${microseconds(a)} a step against ${microseconds(b)}`;
  return { unit: 'times the bare hash', values, detail };
}

export const kitCRows = {
  async *'kit-c'(rounds) {
    for (const [description, how] of [
      ['table', 'in a table of structs'],
      ['calls', 'with a call for each'],
    ]) {
      const replay = ['replay', description];
      assert.equal(digests(replay, 10_000).allocations, digests(replay, 10).allocations);
      const row = await digestRow(rounds, replay, 200_000);
      const detail = `${row.detail}, and no allocation`;
      yield { work: `C kit: digest of 1,000 values ${how}`, atMost: 1.5, ...row, detail };
      const recording = await digestRow(rounds, ['record', description], 10_000);
      yield { work: `C kit: recording them ${how}, with their history`, ...recording };
      const resizing = await digestRow(rounds, ['resize', description], 2000);
      yield { work: `C kit: recording them ${how}, as their list changes length`, ...resizing };
    }
  },

  async *box2d(rounds) {
    const runs = 60;
    const catalog = games('box2d');
    cpSync(join(root, 'build/examples/box2d'), catalog, { recursive: true });
    succeed('./dock', [], { cwd: catalog });
    const demo = join(catalog, 'run.demo.json');
    const { tape, claim } = readJson(demo);
    const level = readFileSync(join(catalog, 'levels/dock.txt'), 'utf8');
    const { values, a, b } = await alternate(rounds, verifying({ demo, catalog }, runs), () => {
      const bare = JSON.parse(succeed(program('box2d_bare'), [level, tape.seed, runs]));
      assert.deepEqual([bare.steps, bare.sunk], [tape.steps, claim.sunk]);
      return bare.cpu / (runs * bare.steps);
    });
    yield {
      work: `Box2D: whole verification of ${runs} runs of the example`,
      unit: 'times its bare stepping',
      values,
      atMost: 1.15,
      detail: `${microseconds(a)} a step against ${microseconds(b)}, with 32 bodies at the start`,
    };
  },
};
