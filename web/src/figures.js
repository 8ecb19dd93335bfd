// Everything that moves or can be taken, kept in step with the simulation's view.
import * as THREE from 'three';
import { LOOKS, haze, part } from './looks.js';
import { turn } from './rig.js';
import { materialOf } from './scenery.js';

/** @import {Look} from './looks.js' */
/** @import {Rig} from './rig.js' */
/** @import {Scenery} from './scenery.js' */
/** @import {Figure, Vector, View} from './types.js' */

/** Farther than this between two views is a respawn, not a move. */
const LEAP_METRES = 8;
const STEPS_PER_SECOND = 60;
const FLASH_STEPS = 14;

/** An event's flash, as its colour and final size. @type {Record<string, [string, number]>} */
const FLASHES = {
  exploded: ['#ffa040', 6],
  struck: ['#ffe9b0', 0.35],
  taken: ['#ffe27a', 1.2],
  stomped: ['#ffffff', 1.8],
};

/** @template {Figure & {pitch?: number}} Kind @param {Kind | undefined} from @param {Kind} to @param {number} blend @returns {Kind} */
export function between(from, to, blend) {
  if (!from || Math.hypot(...to.at.map((value, axis) => value - from.at[axis])) > LEAP_METRES) {
    return to;
  }
  const { lerp } = THREE.MathUtils;
  return {
    ...to,
    at: /** @type {Vector} */ (to.at.map((value, axis) => lerp(from.at[axis], value, blend))),
    yaw: (from.yaw ?? 0) + turn(from.yaw ?? 0, to.yaw ?? 0) * blend,
    pitch: lerp(from.pitch ?? 0, to.pitch ?? 0, blend),
  };
}

/** @param {Look} look */
function assemble(look) {
  const whole = new THREE.Group();
  look.parts.forEach((piece) => whole.add(piece));
  return whole;
}

export class Figures {
  #group = new THREE.Group();
  /** @type {Map<number, {figure: Figure, look: Look, whole: THREE.Group}>} */
  #shown = new Map();
  /** @type {{mesh: THREE.Mesh<THREE.BufferGeometry, THREE.Material>, size: number, step: number}[]} */
  #flashes = [];
  /** @type {Scenery | undefined} */
  #scenery;
  #step = 0;

  /** @param {Scenery} scenery */
  #enter(scenery) {
    this.#scenery = scenery;
    this.#shown.clear();
    scenery.scene.add(this.#group.clear());
    const lamps = scenery.document.entities?.filter(({ type }) => type === 'lamp') ?? [];
    for (const row of lamps) {
      const lamp = assemble(LOOKS.lamp(row.size ?? [0.3, 1.6, 0.3], row));
      lamp.position.fromArray(row.at);
      this.#group.add(lamp);
    }
  }

  /** @param {Figure} figure @param {Scenery} scenery */
  #make(figure, scenery) {
    const row = scenery.rowOf(figure.kind, figure.placedAt);
    const own = scenery.document.materials?.[row.material];
    const look = (LOOKS[figure.kind] ?? LOOKS.crate)(figure.size, row, own && materialOf(own));
    const whole = assemble(look);
    this.#group.add(whole);
    return { figure, look, whole };
  }

  /** @param {View} view @param {Scenery} scenery @param {boolean} isJump */
  update(view, scenery, isJump) {
    if (scenery !== this.#scenery) {
      this.#enter(scenery);
    }
    const gone = this.#shown;
    this.#shown = new Map();
    for (const figure of [view.player, ...view.figures]) {
      const known = gone.get(figure.id);
      const isSame = known?.figure.kind === figure.kind && gone.delete(figure.id);
      this.#shown.set(figure.id, isSame ? { ...known, figure } : this.#make(figure, scenery));
    }
    gone.forEach(({ whole }) => whole.removeFromParent());
    this.#updateFlashes(view, isJump);
  }

  /** @param {View} view @param {boolean} isJump */
  #updateFlashes({ step, events }, isJump) {
    this.#step = step;
    this.#flashes = this.#flashes.filter((flash) => {
      const isOver = isJump || step - flash.step > FLASH_STEPS;
      return !(isOver && flash.mesh.removeFromParent());
    });
    for (const { name, at } of events.filter((event) => event.name in FLASHES)) {
      const [color, size] = FLASHES[name];
      const mesh = part('ball', haze(color, 1), [1, 1, 1], at);
      this.#flashes.push({ mesh, size, step });
      this.#group.add(mesh);
    }
  }

  /**
   * Places each figure between two views, and returns them as placed.
   * @param {View} before @param {number} blend @param {number} time @param {Rig} rig
   */
  pose(before, blend, time, rig) {
    for (const { mesh, size, step } of this.#flashes) {
      const age = (this.#step - step + 1) / (FLASH_STEPS + 1);
      mesh.scale.setScalar(size * Math.sqrt(age));
      mesh.material.opacity = 0.6 * (1 - age);
    }
    const earlier = new Map([before.player, ...before.figures].map((old) => [old.id, old]));
    const seconds = Math.max(this.#step - before.step, 1) / STEPS_PER_SECOND;
    return [...this.#shown.values()].map(({ figure: now, look, whole }) => {
      const then = earlier.get(now.id) ?? now;
      const figure = between(then, now, blend);
      const [x, z] = [now.at[0] - then.at[0], now.at[2] - then.at[2]];
      const isCorpse = Boolean(figure.spent && figure.state);
      const isPlayer = figure.kind === 'player';
      whole.position.set(...figure.at);
      whole.visible = isPlayer
        ? rig.camera.position.distanceTo(whole.position) > 1.3
        : isCorpse || !figure.spent;
      // A climber faces the way they run; everyone else, the way they look.
      const runs = isPlayer && !('weapon' in now) && (x !== 0 || z !== 0);
      whole.rotation.set(
        0,
        runs ? Math.atan2(-x, -z) : (figure.yaw ?? 0),
        isCorpse ? Math.PI / 2 : 0,
      );
      whole.position.y -= isCorpse ? Math.max(figure.size[1] / 2 - 0.2, 0) : 0;
      look.pose?.(whole, figure, time, Math.hypot(x, z) / seconds);
      return figure;
    });
  }
}
