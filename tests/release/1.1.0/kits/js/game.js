// The game as runproof sees it. The client and the runner both use this description.
import { defineGame } from './runproof/src/index.js';
import { World } from './world.js';

export default defineGame({
  name: 'lander',
  // Change it whenever the same inputs could give another state, and add a runner to game.json.
  version: '1',
  stepsPerSecond: 60,
  inputs: { thrust: [0, 1], turn: [-127, 127] },
  begin: (level, seed) => new World(JSON.parse(String(level)), seed),
  step: (world, input) => world.step(input),

  // Names each value that a step changes. Storing what `io` returns lets a poke write one back.
  state(world, io) {
    // A desync is filed under the first field that differs, so causes come before effects.
    io.section('wind');
    world.random = io.u32('random', world.random);
    io.section('ship');
    world.x = io.f64('x', world.x);
    world.y = io.f64('y', world.y);
    world.vx = io.f64('vx', world.vx);
    world.vy = io.f64('vy', world.vy);
    world.fuel = io.i32('fuel', world.fuel);
  },
  // Those are all of a world's values, so writing them over a new game restores it.
  restores: true,

  result: (world) => ({ state: world.outcome, score: world.score }),
});
