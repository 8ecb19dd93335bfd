// A bot plays one hole, recorded as it goes:  node client.js [OUT.demo.json] [SEED]
import { readFileSync, writeFileSync } from 'node:fs';
import { record } from 'runproof';
import game from './game.js';
import { bot } from './putt.js';

const [path = 'run.demo.json', seed = '1'] = process.argv.slice(2);
const level = readFileSync(new URL('levels/green.json', import.meta.url));
const run = record(game, level, Number(seed), { level: 'green', platform: process.platform });
while (run.result.state === 'playing' && run.steps < 3600) {
  run.step(bot(run.world));
}
writeFileSync(path, JSON.stringify(run.demo()));
console.log(`${path}: ${run.result.state} in ${run.result.strokes} strokes, ${run.steps} steps`);
