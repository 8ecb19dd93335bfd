// How many altered copies, and how many independent bot runs, a real service calls similar.
//
//     node tests/bench/similarity.mjs [RUNS], by way of `make bench-similarity`
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ADMIN_KEY, call, keyed } from '../support/http.mjs';
import {
  binary,
  record,
  startService,
  succeed,
  temporaryFolder,
  writeFile,
} from '../support/runproof.mjs';

const RUNS = Number(process.argv[2] ?? 200);
const EDITS = 10;
const folder = temporaryFolder();
const games = join(folder, 'lander');
const output = join(folder, 'run.demo.json');

let state = 1;
const draw = (range) => (state = (state * 48271) % 2147483647) % range;

/** Inserts, removes or changes ten steps, each at a random place. */
function edit(frames, changed) {
  for (let count = 0; count < EDITS; count++) {
    const at = draw(frames.length);
    const { sx, sy, thrust, turn } = frames[at];
    const choices = [[{ sx, sy, thrust, turn }, frames[at]], [], [{ ...frames[at], ...changed }]];
    frames.splice(at, 1, ...choices[draw(choices.length)]);
  }
  return frames;
}

function editTracks({ seed, steps, tracks }) {
  const frames = Array.from({ length: steps }, () => ({ thrust: 0, turn: 0 }));
  for (const [name, pairs] of Object.entries(tracks)) {
    for (let at = 0, step = 0; at < pairs.length; at += 2) {
      step += pairs[at];
      frames.slice(step - 1).forEach((frame) => (frame[name] = pairs[at + 1]));
    }
  }
  edit(frames, { turn: 5 });
  const trackOf = (name) => {
    let [step, value] = [0, 0];
    return frames.flatMap((frame, index) => {
      if (frame[name] === value) {
        return [];
      }
      const wait = index + 1 - step;
      [step, value] = [index + 1, frame[name]];
      return [wait, value];
    });
  };
  return {
    seed,
    steps: frames.length,
    tracks: { thrust: trackOf('thrust'), turn: trackOf('turn') },
  };
}

const onCore = (game, level) => ({
  name: `\`${level}\``,
  options: { game, level },
  play: (seed) => record({ game, level, seed, readable: true, output }),
  alter: ({ seed, frames }) => ({ seed, frames: edit(frames, { sx: 0.1, sy: 0.2 }) }),
});

const SCENES = [
  onCore('climb', 'tower'),
  onCore('delve', 'vault'),
  onCore('delve', 'town'),
  {
    name: "the JavaScript kit's starter",
    options: { games, game: 'lander', level: 'first' },
    play: (seed) =>
      succeed(process.execPath, ['client.js', '--seed', seed, '--output', output], { cwd: games }),
    alter: editTracks,
  },
];

async function measure(service, { name, options, play, alter }) {
  const { game, level } = options;
  const rules = { rankBy: 'score', order: 'desc', endStates: ['complete', 'dead', 'playing'] };
  const body = JSON.stringify({ game, level, allowDuplicates: true, ...rules });
  await call(service, `/v1/boards/${level}`, { method: 'PUT', headers: keyed, body });
  const submit = async (player) => {
    const request = { method: 'POST', headers: keyed, body: readFileSync(output) };
    const { json } = await call(service, `/v1/boards/${level}/runs?player=${player}`, request);
    assert.equal(json.verdict, 'verified', JSON.stringify(json));
    return json;
  };

  const originals = [];
  for (let seed = 1; seed <= RUNS; seed++) {
    play(seed);
    const { tape } = JSON.parse(readFileSync(output));
    originals.push({ run: await submit(`bot-${seed}`), tape: JSON.stringify(alter(tape)) });
  }
  const shares = [];
  for (const { run, tape } of originals) {
    record({ ...options, tape: writeFile(join(folder, 'tape.json'), tape), output });
    const { similarTo } = await submit(`thief-${run.id}`);
    shares.push(...(similarTo?.run === run.id ? [similarTo.share] : []));
  }
  const mistaken = originals.filter(({ run }) => run.similarTo).length;
  console.log(
    `| ${name} | ${shares.length} of ${RUNS} | ${Math.min(...shares)} | ${mistaken} of ${RUNS} |`,
  );
}

succeed(binary, ['init', '--kit', 'js', games]);
const service = await startService(['--games', games], { env: { RUNPROOF_ADMIN_KEY: ADMIN_KEY } });
console.log('| Bot runs of | Copies flagged | Their lowest share | Independent runs flagged |');
console.log('|---|---|---|---|');
for (const scene of SCENES) {
  await measure(service, scene);
}
await service.stop();
