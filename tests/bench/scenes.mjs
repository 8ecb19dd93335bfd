// The benchmark's scenes and tape, written once for runproof and for Bullet. Metres; Y is up.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { record, succeed, writeFile } from '../support/runproof.mjs';
import { folder, games, program } from './harness.mjs';

const HALF_HEIGHT = 0.9;

const range = (count) => [...Array(count).keys()];
const grid = (columns, rows) => range(rows).flatMap((j) => range(columns).map((i) => [i, j]));

/** Four walls around the origin. A box is its centre and its half extents. */
function walls(distance, y, height) {
  return [distance, -distance].flatMap((side) => [
    { at: [side, y, 0], half: [0.5, height, distance] },
    { at: [0, y, side], half: [distance, height, 0.5] },
  ]);
}

/** A floor, walls, six stairs and a grid of pillars: 35 boxes by default. */
export function room({ columns = 6, rows = 4, reach = 20 } = {}) {
  const pillar = ([i, j]) => ({
    at: [6 * i - 3 * (columns - 1), 2, 8 * j - 4 * (rows - 1)],
    half: [0.5, 2, 0.5],
  });
  const stair = (k) => ({ at: [4 + k, (k + 1) / 8, 0], half: [0.5, (k + 1) / 8, 2] });
  const floor = { at: [0, -0.5, 0], half: [reach, 0.5, reach] };
  return {
    boxes: [
      floor,
      ...walls(reach, 4, 4),
      ...grid(columns, rows).map(pillar),
      ...range(6).map(stair),
    ],
    triangles: [],
    characters: [[0, 1, 0]],
  };
}

export function crowd() {
  const others = grid(10, 3).map(([i, j]) => [3 * i - 13.5, 1, [-16, -8, 8][j]]);
  return { ...room(), characters: [[0, 1, 0], ...others] };
}

/** Rolling hills of `cells` by `cells`, out to `reach` each way: 49,928 triangles by default. */
export function terrain({ cells = 158, reach = cells / 2 } = {}) {
  const vertex = (i, j) => {
    const [x, z] = [i, j].map((index) => (2 * reach * index) / cells - reach);
    const y = 2 * Math.sin(0.15 * x) * Math.cos(0.11 * z) + 0.3 * Math.sin(0.9 * x + 0.7 * z);
    return [x, y, z].map(Math.fround);
  };
  const triangles = grid(cells, cells).flatMap(([i, j]) => [
    [vertex(i, j), vertex(i, j + 1), vertex(i + 1, j)],
    [vertex(i + 1, j), vertex(i, j + 1), vertex(i + 1, j + 1)],
  ]);
  return { boxes: walls(reach - 1, 2, 8), triangles, characters: [[0, 2, 0]] };
}

function glbOf(triangles) {
  const positions = Buffer.from(new Float32Array(triangles.flat(2)).buffer);
  const text = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3 * triangles.length, type: 'VEC3' }],
    bufferViews: [{ buffer: 0, byteLength: positions.length }],
    buffers: [{ byteLength: positions.length }],
  });
  const word = (value) => Buffer.from(Uint32Array.of(value).buffer);
  const chunk = (type, data) => [word(data.length), Buffer.from(type), data];
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const chunks = Buffer.concat([...chunk('JSON', json), ...chunk('BIN\0', positions)]);
  return Buffer.concat([Buffer.from('glTF'), word(2), word(12 + chunks.length), chunks]);
}

/** Puts the scene in the benchmark's catalog and returns the level's path. */
export function writeLevel(catalog, game, name, { boxes, triangles, characters }) {
  const stem = join(catalog, game, 'levels', name);
  if (triangles.length > 0) {
    writeFile(`${stem}.glb`, glbOf(triangles));
  }
  return writeFile(`${stem}.json`, {
    name,
    brushes: boxes.map(({ at, half }) => ({ at, size: half.map((extent) => 2 * extent) })),
    entities: characters.map(([x, y, z]) => ({
      type: 'player_spawn',
      at: [x, y - HALF_HEIGHT, z],
    })),
  });
}

export function writeBulletScene(name, { boxes, triangles, characters }) {
  const lines = [
    ...boxes.map(({ at, half }) => ['box', ...at, ...half]),
    ...triangles.map((corners) => ['triangle', ...corners.flat()]),
    ...characters.map((at) => ['character', ...at]),
  ];
  return writeFile(join(folder, `${name}.txt`), lines.map((line) => line.join(' ')).join('\n'));
}

/** The first character's play, as work.h has it: eight directions, as from a keyboard. */
function writeTape(steps) {
  const q = 0.70710678;
  const east = [1, q, 0, -q, -1, -q, 0, q];
  let state = 12345;
  const frames = range(steps).map((step) => {
    const turns = step % 30 === 0;
    if (turns) {
      state ^= state << 13;
      state ^= state >>> 17;
      state ^= state << 5;
    }
    const tap = turns && ((state >>> 3) & 7) === 0 ? ['jump'] : undefined;
    // Forward is -Z.
    return { sx: east[state & 7], sy: east[(state + 2) & 7], pressed: tap, released: tap };
  });
  return writeFile(join(folder, 'tape.json'), { seed: 1, frames });
}

/** Plays the tape in `climb`: {catalog, demo, replay}, where `replay(times)` runs bare rp_replay. */
export function recordClimb(name, scene, steps) {
  const catalog = games(name);
  const level = writeLevel(catalog, 'climb', name, scene);
  const stem = join(folder, `${name}-${steps}`);
  const options = { game: 'climb', level, tape: writeTape(steps) };
  const { tape } = JSON.parse(readFileSync(record({ ...options, output: `${stem}.demo.json` })));
  const packed = writeFile(`${stem}.tape`, Buffer.from(tape.packed, 'base64'));
  return {
    catalog,
    options,
    demo: record({ ...options, output: `${stem}.demo.zst` }),
    replay: (times) =>
      JSON.parse(succeed(program('replay'), [level, packed, tape.seed, steps, times])),
  };
}

export function recordCrowd(steps) {
  const catalog = games('crowd');
  const runners = { 1: [program('crowd')] };
  writeFile(join(catalog, 'crowd/game.json'), { name: 'crowd', latest: '1', runners });
  const level = writeLevel(catalog, 'crowd', 'crowd', crowd());
  const demo = join(folder, 'crowd.demo.zst');
  return { catalog, demo, work: JSON.parse(succeed(program('crowd'), [level, steps, demo])) };
}
