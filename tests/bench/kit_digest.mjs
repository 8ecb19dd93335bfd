// A step's digest in the JavaScript kit, beside hashing its bytes bare. Prints one line a round.
//     node --expose-gc --min-semi-space-size=64 tests/bench/kit_digest.mjs ROUNDS
import { getHeapSpaceStatistics } from 'node:v8';
import { hashWords } from '../../kits/js/src/digest.js';
import { StateReader } from '../../kits/js/src/reader.js';

const BATCH = 100;
const BATCHES = 200;

// 1,000 values: a list of 100 bodies, each with six doubles, three integers and a flag.
const bodies = Array.from({ length: 100 }, (_, id) => {
  const [x, y, z, vx, vy, vz] = [1, 2, 3, 4, 5, 6].map((n) => id + n / 7);
  return { x, y, z, vx, vy, vz, id, health: 100, age: 3 * id, isAwake: id % 2 === 0 };
});

function nameBody(body, io) {
  body.x = io.f64('x', body.x);
  body.y = io.f64('y', body.y);
  body.z = io.f64('z', body.z);
  body.vx = io.f64('vx', body.vx);
  body.vy = io.f64('vy', body.vy);
  body.vz = io.f64('vz', body.vz);
  body.id = io.i32('id', body.id);
  body.health = io.i32('health', body.health, 0, 100);
  body.age = io.i32('age', body.age);
  body.isAwake = io.bool('isAwake', body.isAwake);
}

const game = {
  state(world, io) {
    io.section('bodies');
    io.each('all', world, nameBody);
  },
};
const state = new StateReader();
const digest = () => state.read(game, bodies);
const bare = () => hashWords(state.words, 0, state.wordCount, state.digest);
const youngBytes = () =>
  getHeapSpaceStatistics().find((space) => space.space_name === 'new_space').space_used_size;

/** Seconds a call, in the fastest of many short batches: the one that nothing else disturbed. */
function timed(work) {
  let fastest = Infinity;
  for (let batch = 0; batch < BATCHES; batch++) {
    const began = performance.now();
    for (let i = 0; i < BATCH; i++) {
      work();
    }
    fastest = Math.min(fastest, performance.now() - began);
  }
  return fastest / 1000 / BATCH;
}

/** Bytes a call, over so few calls that no collection comes between. */
function allocated(work, times = 1000) {
  globalThis.gc();
  const before = youngBytes();
  for (let i = 0; i < times; i++) {
    work();
  }
  return (youngBytes() - before) / times;
}

[digest, bare, digest, bare].forEach(timed);
for (let round = 0; round < Number(process.argv[2]); round++) {
  const times = { digest: timed(digest), bare: timed(bare) };
  console.log(JSON.stringify({ ...times, bytes: allocated(digest) - allocated(() => {}) }));
}
