// A game on the JavaScript kit, and its runner when this file is run.
import { fileURLToPath } from 'node:url';
import { defineGame, serve } from '../../../kits/js/src/node.js';

export function draw(world) {
  world.random = (Math.imul(world.random, 1664525) + 1013904223) >>> 0;
  return world.random >>> 24;
}

export const sparks = defineGame({
  name: 'sparks',
  version: '1',
  stepsPerSecond: 50,
  inputs: { strike: [0, 1] },
  begin: (level, seed) => ({ age: 0, score: 0, random: seed }),
  step(world, input) {
    world.age += 1;
    world.score += input.strike ? draw(world) : 0;
  },
  state(world, io) {
    io.section('world');
    world.age = io.i32('age', world.age);
    world.score = io.i32('score', world.score);
    world.random = io.u32('random', world.random);
  },
  result: (world) => ({ state: world.age >= 12 ? 'complete' : 'playing', score: world.score }),
});

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  await serve(sparks);
}
