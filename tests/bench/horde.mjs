// The benchmark scene for delve: 150 monsters, 50 of which chase a player who sprints in circles
// round a hall of pillars while the rest sleep in a sealed room. The chasers strike and shoot as
// usual, but are flagged harmless so that the run lasts. As in any level of delve, a monster on
// firm ground moves at 20 Hz, a third of them in each step.
//
//     node tests/bench/horde.mjs FOLDER [STEPS]
//     runproof record --game delve --level FOLDER/delve/levels/horde.json \
//         --tape FOLDER/horde.tape.json -o horde.demo.zst
//     runproof verify --games FOLDER horde.demo.zst
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeFile } from '../support/runproof.mjs';

const HALF_HALL = 18;
const WALL_HEIGHT = 4;
const TEN_MINUTES = 36_000;

const wall = (x, z, width, depth) => ({
  at: [x, WALL_HEIGHT / 2, z],
  size: [width, WALL_HEIGHT, depth],
});

const pack = (kind, count, x, z, flags) => ({ type: 'spawner', at: [x, 0, z], kind, count, flags });

export function hordeLevel() {
  const [edge, span] = [HALF_HALL + 0.5, 2 * HALF_HALL + 2];
  const awake = ['awake', 'harmless'];
  const pillars = [-5, 0, 5].flatMap((x) => [-5, 0, 5].map((z) => wall(x, z, 1.2, 1.2)));
  return {
    name: 'horde',
    brushes: [
      { at: [0, -0.5, -6], size: [span, 1, span + 12] },
      ...[edge, -edge, -edge - 12].map((z) => wall(0, z, span, 1)),
      ...[edge, -edge].map((x) => wall(x, -6, 1, span + 12)),
      ...pillars,
    ],
    lights: [{ type: 'directional' }],
    entities: [
      { type: 'player_spawn', at: [-12, 0, 0] },
      pack('runner', 16, 9, -9, awake),
      pack('shooter', 16, 9, 9, awake),
      pack('tank', 9, 13, 0, awake),
      pack('rat', 9, 0, 10, awake),
      ...['runner', 'shooter', 'tank', 'runner'].map((kind, index) =>
        pack(kind, 25, 9 * index - 13.5, -24.5, ['deaf']),
      ),
    ],
  };
}

export function hordeTape(steps) {
  const circling = { sy: 1, lx: 4.5 };
  return {
    seed: 1,
    frames: [{ ...circling, pressed: ['sprint'] }, ...Array(steps - 1).fill(circling)],
  };
}

/** What the monsters of a snapshot from `runproof state` are doing. */
export function countMonsters(snapshot) {
  const monsters = [...snapshot.rats.items, ...snapshot.soldiers.items].map(({ actor }) => actor);
  const awake = monsters.filter((actor) => !actor.asleep);
  const speeds = awake.map(({ body: { velocity } }) => Math.hypot(velocity[0], velocity[2]));
  return {
    monsters: monsters.length,
    awake: awake.length,
    running: awake.filter((actor) => actor.drive.speed > 0).length,
    speed: speeds.reduce((sum, speed) => sum + speed) / speeds.length,
  };
}

/** Writes the level as a catalog for --games, and the tape. Returns their paths. */
export function writeHorde(folder, steps = TEN_MINUTES) {
  return {
    level: writeFile(join(folder, 'delve/levels/horde.json'), hordeLevel()),
    tape: writeFile(join(folder, 'horde.tape.json'), hordeTape(steps)),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  writeHorde(process.argv[2] ?? '.', Number(process.argv[3] ?? TEN_MINUTES));
}
