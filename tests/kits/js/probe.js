// The game of kits/vectors, with the faults that ../vectors.mjs describes.
import { defineGame } from '../../../kits/js/src/index.js';

function begin(level, seed) {
  const ship = { fuel: level.length, x: -0, lit: false, last: [0, 0] };
  const rest = { random: seed, total: 0n, mask: 2n ** 64n - 1n, head: level.slice(0, 5) };
  return { ...ship, ...rest, title: 'é"✓', score: 0, marks: [], age: 0 };
}

function step(world, { push, turn, big }, fault) {
  world.random = (Math.imul(world.random, 1664525) + 1013904223) >>> 0;
  world.lit = world.random >= 2 ** 31;
  world.total += BigInt(big);
  if (push && world.fuel > 0) {
    world.fuel--;
    world.score++;
    world.x += fault === 'nan' && world.score === 3 ? NaN : turn / 3;
    world.last = [world.last[1], turn];
    world.marks = [...world.marks.slice(-2), { id: world.score, at: turn / 4 }];
  }
  if (fault === 'forgetful' && ++world.age === 30) {
    world.score += 100;
  }
}

function state(world, io) {
  io.section('ship');
  world.fuel = io.i32('fuel', world.fuel, 0, 1000);
  io.group('body');
  world.x = io.f64('x', world.x);
  world.lit = io.bool('lit', world.lit);
  io.end();
  io.array('last');
  world.last = world.last.map((turn) => io.i32('', turn));
  io.end();

  io.section('world');
  world.random = io.u32('random', world.random);
  world.total = io.i64('total', world.total);
  world.mask = io.u64('mask', world.mask);
  world.head = io.bytes('head', world.head);
  world.title = io.text('title', world.title);
  world.score = io.i32('score', world.score);

  io.section('marks');
  world.marks.length = io.list('all', world.marks.length, 3);
  for (let i = 0; i < world.marks.length; i++) {
    const { id = 0, at = 0 } = world.marks[i] ?? {};
    io.group('');
    world.marks[i] = { id: io.i32('id', id), at: io.f32('at', at) };
    io.end();
  }
  io.end();
}

function importSteps(file, data) {
  const steps = Number(new TextDecoder().decode(data));
  if (!steps) {
    throw new Error('expected a number of steps');
  }
  return { level: file, tape: { seed: 1, steps, tracks: { push: [1, 1] } } };
}

export const probe = (fault) =>
  defineGame({
    name: 'probe',
    version: '1',
    inputs: { push: [0, 1], turn: [-127, 127], big: [-(2 ** 31), 2 ** 31 - 1] },
    begin,
    step: (world, input) => step(world, input, fault),
    state,
    result: (world) => ({ state: world.fuel === 0 ? 'complete' : 'playing', score: world.score }),
    ...(fault === 'plain' ? {} : { restores: true, import: importSteps }),
  });

/** Plays the rows of a vector's `plays` on a recording, and returns it. */
export function play(run, plays) {
  for (const [count, push, turn, big] of plays) {
    for (let i = 0; i < count; i++) {
      run.step({ push, turn, big });
    }
  }
  return run;
}
