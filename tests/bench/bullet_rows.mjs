// Room, crowd and terrain: whole verification beside Bullet's character controller.
import assert from 'node:assert/strict';
import { succeed } from '../support/runproof.mjs';
import { alternate, figure, program, verifying } from './harness.mjs';
import { crowd, recordClimb, recordCrowd, room, terrain, writeBulletScene } from './scenes.mjs';

/** Fails if characters stood about, flew, or fell out of the world. */
function describeWork(side, { speed, grounded, lowest }, floor) {
  const text = `${side} ${speed.toFixed(2)} m/s, ${Math.round(100 * grounded)}% on the ground`;
  assert.ok(speed > 4 && speed < 5.5 && grounded > 0.75 && grounded < 0.95, text);
  assert.ok(lowest > floor, `${side}: a character fell to ${lowest}`);
  return `${text}, lowest centre ${lowest.toFixed(2)} m`;
}

async function compare(rounds, { name, scene, steps, floor, recording, work, times }) {
  const path = writeBulletScene(name, scene);
  const bullet = (...more) => JSON.parse(succeed(program('bullet'), [path, steps, ...more]));
  const evidence = [
    describeWork('runproof', work, floor),
    describeWork('Bullet', bullet('evidence'), floor),
  ];
  const { values, a, b } = await alternate(
    rounds,
    () => bullet().cpu / steps,
    verifying(recording, times),
  );
  return {
    unit: 'times Bullet',
    values,
    detail: `${figure(1 / b)} steps a CPU second against ${figure(1 / a)}`,
    note: evidence.join('; '),
  };
}

function compareClimb(rounds, name, scene, floor, times) {
  const steps = 200_000;
  const recording = recordClimb(name, scene, steps);
  const work = recording.replay(1);
  return compare(rounds, { name, scene, steps, floor, recording, work, times });
}

export const bulletRows = {
  async *room(rounds) {
    const result = await compareClimb(rounds, 'room', room(), 0, 20);
    yield { work: 'room: one character, 35 boxes', atLeast: 45, ...result };
  },

  async *crowd(rounds) {
    const steps = 10_000;
    const { work, ...recording } = recordCrowd(steps);
    const scene = { name: 'crowd', scene: crowd(), steps, floor: 0, recording, work, times: 20 };
    yield { work: 'crowd: 31 characters', atLeast: 40, ...(await compare(rounds, scene)) };
  },

  async *terrain(rounds) {
    const result = await compareClimb(rounds, 'terrain', terrain(), -2.3, 10);
    yield { work: 'terrain: 49,928 triangles', atLeast: 25, ...result };
  },
};
