// How each kind of figure looks. A look is built of a few simple shapes around the figure's middle.
import * as THREE from 'three';

/** @import {Figure, Row, Vector} from './types.js' */

/**
 * `pose` runs for each frame, with the time in seconds and the speed over the ground.
 * @typedef {{parts: THREE.Object3D[], pose?: (whole: THREE.Object3D, figure: Figure, time: number, speed: number) => void}} Look
 * @typedef {(size: Vector, row: Row, own?: THREE.Material) => Look} Maker
 */

const SHAPES = {
  box: new THREE.BoxGeometry(),
  ball: new THREE.SphereGeometry(0.5, 14, 10),
  drum: new THREE.CylinderGeometry(0.5, 0.5, 1, 18),
  disc: new THREE.CylinderGeometry(0.5, 0.5, 1, 18).rotateX(Math.PI / 2),
  ring: new THREE.TorusGeometry(0.4, 0.12, 8, 16),
  gem: new THREE.OctahedronGeometry(0.5),
};

/** @type {Record<string, string>} */
const GIFT_COLORS = {
  health: '#e5484d',
  armour: '#4c8dff',
  gold: '#ffc83d',
  map: '#efe3c2',
  rockets: '#ff8a3d',
  shells: '#d9603b',
};

/** @param {string} color @param {number} glow */
function paint(color, glow = 0) {
  return new THREE.MeshLambertMaterial({ color, emissive: color, emissiveIntensity: glow });
}

/** @param {string} color @param {number} opacity */
export function haze(color, opacity) {
  return new THREE.MeshBasicMaterial({
    color,
    opacity,
    transparent: true,
    depthWrite: false,
    side: THREE.DoubleSide,
  });
}

/** @param {keyof SHAPES} shape @param {THREE.Material} material @param {Vector} size @param {Vector} at */
export function part(shape, material, size, at = [0, 0, 0]) {
  const mesh = new THREE.Mesh(SHAPES[shape], material);
  mesh.scale.set(...size);
  mesh.position.set(...at);
  mesh.castShadow = mesh.receiveShadow = !material.transparent;
  return mesh;
}

/** A key's colour is any word; those that CSS knows are drawn so. @param {string} word */
export function keyColor(word) {
  return Object.hasOwn(THREE.Color.NAMES, word) ? word : '#c9a66b';
}

/** @type {NonNullable<Look['pose']>} */
function hover(whole, { id }, time) {
  whole.rotation.y = time * 2.2 + (id % 7);
  whole.position.y += 0.06 * Math.sin(time * 2.6 + (id % 5));
}

/** @param {string} color @returns {Maker} */
function slab(color) {
  return (size, _row, own) => ({ parts: [part('box', own ?? paint(color), size)] });
}

/** @param {string} color @returns {Maker} */
function gateway(color) {
  return ([x, y, z]) => ({
    parts: [
      part('drum', haze(color, 0.28), [x, y, z]),
      part('drum', paint(color, 1), [x, 0.08, z], [0, 0.04 - y / 2, 0]),
    ],
  });
}

/** @param {string} coat @param {string} visor @returns {Maker} */
function person(coat, visor) {
  return ([width, height]) => {
    const dark = paint('#2b3040');
    /** @param {number} x @param {number} y @param {THREE.Material} material @param {number} length */
    const limb = (x, y, material, length) => {
      const joint = new THREE.Group().add(
        part('box', material, [width * 0.26, length, width * 0.28], [0, -length / 2, 0]),
      );
      joint.position.set(x * width, y * height, 0);
      return joint;
    };
    const legs = [-0.17, 0.17].map((x) => limb(x, -0.12, dark, height * 0.38));
    const arms = [0.46, -0.46].map((x) => limb(x, 0.24, paint(coat), height * 0.32));
    const trunk = part(
      'box',
      paint(coat),
      [width * 0.66, height * 0.4, width * 0.46],
      [0, height * 0.07, 0],
    );
    const head = part(
      'ball',
      paint('#e9e2d8'),
      [width * 0.58, height * 0.22, width * 0.58],
      [0, height * 0.39, 0],
    );
    const eyes = part(
      'box',
      paint(visor, 1),
      [width * 0.4, height * 0.05, width * 0.2],
      [0, height * 0.4, -width * 0.21],
    );
    const pack = part(
      'box',
      dark,
      [width * 0.44, height * 0.24, width * 0.2],
      [0, height * 0.1, width * 0.31],
    );
    return {
      parts: [trunk, head, eyes, pack, ...legs, ...arms],
      pose(_whole, _figure, time, speed) {
        const swing = Math.sin(time * 13) * Math.min(speed / 6, 0.8);
        [legs, arms].forEach((pair) =>
          pair.forEach((joint, side) => (joint.rotation.x = side ? swing : -swing)),
        );
      },
    };
  };
}

/** @param {string} fur @returns {Maker} */
function critter(fur) {
  return ([x, y, z]) => ({
    parts: [
      part('ball', paint(fur), [x * 0.95, y * 0.8, z * 1.25], [0, -y * 0.1, 0]),
      part('box', paint('#d9a3a3'), [0.04, 0.04, z], [0, -y * 0.25, z]),
      ...[-1, 1].flatMap((side) => [
        part('ball', paint('#ffdd55', 1), [0.09, 0.09, 0.09], [side * x * 0.17, 0, -z * 0.53]),
        part(
          'disc',
          paint('#d9a3a3'),
          [x * 0.3, x * 0.3, 0.04],
          [side * x * 0.28, y * 0.28, -z * 0.3],
        ),
      ]),
    ],
  });
}

/** @type {Maker} */
function ladder([x, y, z], _row, own = paint('#8a5a33')) {
  const isAlongX = x >= z;
  const width = Math.max(x, z) * 0.7;
  const rails = [-0.5, 0.5].map((side) => part('box', own, [0.1, y, 0.1], [side * width, 0, 0]));
  const rungs = Array.from({ length: Math.floor(y / 0.4) }, (_, rung) =>
    part('box', own, [width, 0.06, 0.06], [0, 0.2 + rung * 0.4 - y / 2, 0]),
  );
  return { parts: [new THREE.Group().add(...rails, ...rungs).rotateY(isAlongX ? 0 : Math.PI / 2)] };
}

/** @type {Maker} */
function conveyor([x, y, z], { flow = [0, 0, 0] }, own = paint('#454a57')) {
  const axis = Math.abs(flow[0]) > Math.abs(flow[2]) ? 0 : 2;
  const length = axis === 0 ? x : z;
  /** @type {Vector} */
  const size = axis === 0 ? [0.12, 0.02, z] : [x, 0.02, 0.12];
  const stripes = Array.from({ length: Math.floor(length) }, () =>
    part('box', paint('#f2c14e', 0.3), size, [0, y / 2, 0]),
  );
  return {
    parts: [part('box', own, [x, y, z]), ...stripes],
    pose(_whole, _figure, time) {
      stripes.forEach(({ position }, index) =>
        position.setComponent(
          axis,
          THREE.MathUtils.euclideanModulo(index + flow[axis] * time, length) - length / 2,
        ),
      );
    },
  };
}

/** @type {Maker} */
function checkpoint([x, y, z]) {
  const cloth = paint('#ffffff', 0.35);
  const corner = new THREE.Group().add(
    part('drum', paint('#d8d8de'), [0.07, 2, 0.07], [0, 1, 0]),
    part('box', cloth, [0.7, 0.45, 0.03], [0.38, 1.72, 0]),
  );
  corner.position.set(0.4 - x / 2, -y / 2, z / 2 - 0.4);
  return {
    parts: [corner],
    pose(whole, { spent }) {
      whole.visible = true;
      cloth.emissive.copy(cloth.color.set(spent ? '#35d399' : '#9a96a6'));
    },
  };
}

/** @type {Record<string, Maker>} */
export const LOOKS = {
  player: person('#19b39c', '#12202b'),
  runner: person('#b5432f', '#ffdd55'),
  shooter: person('#6b4fb3', '#ff7b3d'),
  tank: person('#56644a', '#ff4040'),
  rat: critter('#7a6a60'),
  enemy: critter('#b03a5b'),
  sentry: (size) => ({ parts: [part('gem', paint('#ff5a4a', 0.7), size)] }),
  barrel: (size) => ({
    parts: [
      part('drum', paint('#b9552c'), size),
      part('drum', paint('#33302e'), [size[0] * 1.04, 0.1, size[2] * 1.04]),
    ],
  }),
  projectile: () => ({ parts: [part('ball', paint('#ffb14a', 2), [0.28, 0.28, 0.28])] }),

  door: slab('#8a6a45'),
  lift: slab('#8d94a3'),
  platform: slab('#8d94a3'),
  oneway: slab('#a97c50'),
  crate: slab('#a97c50'),
  breakable: slab('#b0714f'),
  hazard: (size, _row, own) => ({ parts: [part('box', own ?? haze('#ff4d2e', 0.55), size)] }),
  crumbling: (size, _row, own) => ({
    parts: [part('box', own ?? paint('#c98a5a'), size)],
    pose: (whole, { progress = 0 }, time) =>
      (whole.position.x += progress * 0.04 * Math.sin(time * 60)),
  }),
  conveyor,
  climbable: ladder,
  checkpoint,
  trigger: () => ({ parts: [] }),
  button: ([x, y, z]) => ({
    parts: [
      part('box', paint('#3a3f4b'), [x, y, z]),
      part('ball', paint('#ff4d4d', 0.9), [x * 0.6, y * 0.6, z + 0.2]),
    ],
  }),
  spring: ([x, y, z]) => ({
    parts: [
      part('drum', paint('#4a4f5c'), [x * 0.5, y, z * 0.5]),
      part('drum', paint('#ff5fa2', 0.45), [x, y * 0.35, z], [0, y * 0.35, 0]),
    ],
  }),
  exit: gateway('#4dffb0'),
  scene_door: gateway('#6db4ff'),
  lamp: ([, y]) => ({
    parts: [
      part('drum', paint('#2f2b33'), [0.09, y, 0.09]),
      part('gem', paint('#ffcf87', 1.5), [0.36, 0.5, 0.36], [0, y / 2 + 0.2, 0]),
    ],
  }),

  collectible: ([x, y], { what }) => ({
    parts: [
      what === 'coin'
        ? part('disc', paint('#ffc83d', 0.45), [x, y, 0.09])
        : part('gem', paint('#5fe0ff', 0.6), [x, y * 1.2, x]),
    ],
    pose: hover,
  }),
  pickup: ([x], { gives }) => {
    const material = paint(GIFT_COLORS[gives] ?? '#c9b458', 0.4);
    const cross = [
      part('box', material, [x * 0.8, x * 0.28, x * 0.28]),
      part('box', material, [x * 0.28, x * 0.8, x * 0.28]),
    ];
    return {
      parts: gives === 'health' ? cross : [part('box', material, [x * 0.7, x * 0.5, x * 0.45])],
      pose: hover,
    };
  },
  key: (_size, { color }) => {
    const metal = paint(keyColor(color), 0.55);
    return {
      parts: [
        part('ring', metal, [0.4, 0.4, 0.4], [0, 0.25, 0]),
        part('box', metal, [0.08, 0.55, 0.08], [0, -0.15, 0]),
        part('box', metal, [0.2, 0.14, 0.07], [0.1, -0.33, 0]),
      ],
      pose: hover,
    };
  },
};
