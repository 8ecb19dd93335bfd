// Putt: knock a ball through crates into a hole, in the wind.
//
// JavaScript's + - * / and Math.sqrt give the same bits everywhere. Math.sin, Math.hypot and the
// like do not, so a step never calls them.
import { setFlagsFromString } from 'node:v8';
import RAPIER from '@dimforge/rapier3d-deterministic-compat';

// V8 would spend seconds optimising Rapier in the background, and Node waits for that to exit. A
// game this small is done sooner without it, and WebAssembly gives the same bits either way.
setFlagsFromString('--liftoff-only');
await RAPIER.init();

/** @typedef {{size: number[], tee: number[], hole: number[], crates: number[][]}} Level */

const RADIUS = 0.2;
const HOLE_RADIUS = 0.6;
const STRONGEST_STROKE = 14;
const STRONGEST_WIND = 0.05;
const RESTING_SPEED = 0.3;
const ROLLING_DRAG = 0.9;
const FALLEN = -2;
const FULL_STROKE_METRES = 12;

/** An aim of this length is a full stroke. */
export const FULL_AIM = 1000;

export class Putt {
  strokes = 0;

  /**
   * @param {Level} level
   * @param {number} seed
   */
  constructor(level, seed) {
    this.hole = level.hole;
    this.windX = ((seed % 97) / 48.5 - 1) * STRONGEST_WIND;
    this.windZ = ((seed % 89) / 44.5 - 1) * STRONGEST_WIND;
    this.physics = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
    const { ball, cuboid } = RAPIER.ColliderDesc;
    const green = cuboid(level.size[0] / 2, 1, level.size[1] / 2);
    this.physics.createCollider(green.setTranslation(0, -1, 0));
    this.ball = this.addBody(level.tee, ball(RADIUS));
    this.crates = level.crates.map((at) =>
      this.addBody(at, cuboid(RADIUS, RADIUS, RADIUS).setDensity(0.1)),
    );
  }

  /**
   * @param {number[]} at
   * @param {RAPIER.ColliderDesc} shape
   */
  addBody([x, z], shape) {
    const resting = RAPIER.RigidBodyDesc.dynamic().setTranslation(x, RADIUS, z);
    const body = this.physics.createRigidBody(resting.setLinearDamping(ROLLING_DRAG));
    this.physics.createCollider(shape, body);
    return body;
  }

  get isResting() {
    const { x, z } = this.ball.linvel();
    return Math.sqrt(x * x + z * z) < RESTING_SPEED;
  }

  /** From the ball to the hole, along the ground. */
  get toHole() {
    const { x, z } = this.ball.translation();
    return [this.hole[0] - x, this.hole[1] - z];
  }

  get outcome() {
    const [x, z] = this.toHole;
    if (this.ball.translation().y < FALLEN) {
      return 'dead';
    }
    return this.isResting && Math.sqrt(x * x + z * z) < HOLE_RADIUS ? 'complete' : 'playing';
  }

  /** @param {{hit: number, aimX: number, aimZ: number}} input */
  step({ hit, aimX, aimZ }) {
    let { x, y, z } = this.ball.linvel();
    if (hit && this.isResting) {
      // Each input keeps to its range, but a diagonal aim must not hit harder for that.
      const scale = STRONGEST_STROKE / Math.max(FULL_AIM, Math.sqrt(aimX * aimX + aimZ * aimZ));
      this.strokes++;
      [x, z] = [aimX * scale, aimZ * scale];
    }
    this.ball.setLinvel({ x: x + this.windX / 60, y, z: z + this.windZ / 60 }, true);
    this.physics.step();
  }
}

/** A player that aims straight at the hole. @param {Putt} putt */
export function bot(putt) {
  const [x, z] = putt.toHole;
  const scale = FULL_AIM / Math.max(FULL_STROKE_METRES, Math.sqrt(x * x + z * z));
  return putt.isResting ? { hit: 1, aimX: Math.trunc(x * scale), aimZ: Math.trunc(z * scale) } : {};
}
