// The client, with a bot where your player's controls would be.
//   node client.js [--seed N] [--output FILE]            records a run
//   node client.js --check                               replays it, as your tests should
//   node client.js --url URL --series NAME --name NAME   plays for a rank; or --board NAME
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import game from './game.js';
import { boardClient, fileStorage, playback, record, selfCheck } from './runproof/src/node.js';

const LEVEL = 'first';
const LONGEST_RUN = 3600;
const level = readFileSync(new URL(`levels/${LEVEL}.json`, import.meta.url));

/** @param {import('./world.js').World} world */
function bot({ x, y, vx, vy, level }) {
  const turn = Math.round(40 * (level.pad - x) - 60 * vx);
  return { thrust: vy < -1.5 - y, turn: Math.max(-127, Math.min(turn, 127)) };
}

/**
 * @param {number} seed
 * @param {number} stepMs
 */
async function play(seed, stepMs) {
  const run = record(game, level, seed, { level: LEVEL, platform: process.platform });
  while (run.result.state === 'playing' && run.steps < LONGEST_RUN) {
    run.step(bot(run.world));
  }
  // A board refuses a run that comes back sooner than a person could have played it.
  await sleep(run.steps * stepMs);
  console.log(`${run.result.state} after ${run.steps} steps, score ${run.result.score}`);
  return run;
}

/** @param {{url: string, name: string, board?: string, series?: string}} options */
async function playForRank({ url, name, board, series }) {
  const client = boardClient({ url, storage: fileStorage(`saved/${encodeURIComponent(name)}`) });
  /** @type {import('./runproof/src/node.js').SendOptions} */
  const sending = { onProgress: ({ state, error }) => console.error(error?.message ?? state) };
  await client.resume(sending);
  await client.signIn({ name });
  const target = series ? { series, level: LEVEL } : { board };
  const ticket = await client.ticket({ ...target, gameVersion: game.version });
  const answer = await client.submit(ticket, await play(ticket.seed, 1000 / 60), sending);
  if (answer.verdict !== 'verified') {
    throw new Error(answer.detail ?? `the run ${answer.verdict}`);
  }
  const places = answer.boards ?? [{ board, rank: answer.rank }];
  for (const place of places) {
    console.log(`${place.board}: ${place.rank ? `rank ${place.rank}` : 'not ranked yet'}`);
  }

  const [top] = (await client.read(places[0].board, { limit: 1 })).entries;
  const demo = top && (await client.ghost(top.run).catch(() => null));
  if (demo) {
    const ghost = playback(game, level, demo);
    while (ghost.step());
    console.log(`ghost of ${top.name}: ${ghost.steps} steps, score ${ghost.world.score}`);
  }
}

async function main() {
  const { values } = parseArgs({
    options: {
      seed: { type: 'string', default: '1' },
      output: { type: 'string', default: 'run.demo.json' },
      check: { type: 'boolean' },
      url: { type: 'string' },
      name: { type: 'string', default: 'bot' },
      board: { type: 'string' },
      series: { type: 'string' },
    },
  });
  if (values.url) {
    await playForRank({ ...values, url: values.url });
    return;
  }
  const run = await play(Number(values.seed), 0);
  if (!values.check) {
    writeFileSync(values.output, JSON.stringify(run.demo()));
    return;
  }
  const finding = selfCheck(run);
  if (finding) {
    throw new Error(finding.message);
  }
  console.log('the replay matches at every step');
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
