// Which levels the C core's runner keeps. A level whose file has gone plays only if it was kept.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import test from 'node:test';
import { binary, temporaryFolder, writeFile } from '../../support/runproof.mjs';

const COUNT = 200;

const level = (index) => ({
  brushes: [{ at: [0, -1, 0], size: [20, 1, 20] }],
  entities: [
    { type: 'player_spawn', at: [0, 0, 0] },
    { type: 'exit', at: [4 + index / 64, 1, 4] },
  ],
});

/** Plays each level once, removes their files, and returns whether each still plays. */
async function kept(memoryKiB) {
  const command = `ulimit -S -d ${memoryKiB}; exec "$0" runner climb`;
  const child = spawn('sh', ['-c', command, binary], { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const ask = async (request) => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    return JSON.parse((await lines.next()).value);
  };
  try {
    await lines.next();
    const folder = temporaryFolder();
    const replays = [];
    for (let index = 0; index < COUNT; index++) {
      const path = writeFile(join(folder, `${index}.json`), level(index));
      const { levelHash } = await ask({ op: 'level', path });
      replays.push({ op: 'replay', path, levelHash, tape: { seed: 1, frames: [{}] } });
      assert.equal((await ask(replays[index])).error, undefined);
    }
    rmSync(folder, { recursive: true });
    const plays = [];
    for (const replay of replays) {
      plays.push((await ask(replay)).error === undefined);
    }
    return plays;
  } finally {
    child.stdin.end();
  }
}

test('200 levels in turn are cooked once each', async () => {
  assert.deepEqual(await kept(2 << 20), Array(COUNT).fill(true));
});

test('with little memory, the levels unused for longest make way', async () => {
  const plays = await kept(32 << 10);
  assert.deepEqual([plays[0], plays.at(-2), plays.at(-1)], [false, true, true]);
});
