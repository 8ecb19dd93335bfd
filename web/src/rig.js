// The camera: the player's own eyes, over their shoulder, or the kill camera.
import * as THREE from 'three';

/** @import {Simulation} from './simulation.js' */
/** @import {Player, Vector, View} from './types.js' */

const RADIANS_PER_LOOK = 0.0025;
const BOOM_METRES = 6;
const WALL_GAP_METRES = 0.3;
const SHOULDER_METRES = 0.9;
const EASING_PER_SECOND = 5;

/** The shorter way round from one angle to another. @param {number} from @param {number} to */
export function turn(from, to) {
  return THREE.MathUtils.euclideanModulo(to - from + Math.PI, 2 * Math.PI) - Math.PI;
}

export class Rig {
  camera = new THREE.PerspectiveCamera(68, 1, 0.05, 400);
  /** A player gets the game's own view at once; a watcher gets it smoothed, or follows from behind.
   * @type {'play' | 'watch' | 'follow'} */
  mode = 'play';
  /** Of a camera behind the player, as the mouse has set them. */
  orbit = 0;
  pitch = -0.36;
  /** The next frame begins a new shot, so nothing eases into it. */
  isCut = true;
  isFirstPerson = false;
  #yaw = 0;
  #boom = BOOM_METRES;

  /** @param {number} look */
  tilt(look) {
    this.pitch = THREE.MathUtils.clamp(this.pitch - look * RADIANS_PER_LOOK, -1.3, 0.6);
  }

  /**
   * @param {Player} player @param {View} view @param {Simulation} simulation
   * @param {number} aspect @param {number} seconds
   */
  aim(player, view, simulation, aspect, seconds) {
    const { camera } = this;
    const isDead = view.isPast || view.channels.state === 'dead';
    const ease = this.isCut ? 1 : 1 - Math.exp(-EASING_PER_SECOND * seconds);
    this.isCut = false;
    this.isFirstPerson = player.eyeHeight !== undefined && this.mode !== 'follow' && !isDead;
    camera.aspect = aspect;
    camera.updateProjectionMatrix();
    camera.position.set(...player.at);

    if (this.isFirstPerson) {
      camera.position.y += player.eyeHeight ?? 0;
      camera.rotation.set(player.pitch ?? 0, player.yaw, 0, 'YXZ');
    } else {
      const yaw = isDead ? this.#facingKiller(player, view) : player.yaw;
      this.#yaw += turn(this.#yaw, yaw) * (this.mode === 'play' && !isDead ? 1 : ease);
      camera.position.y += SHOULDER_METRES;
      camera.rotation.set(
        this.pitch,
        this.#yaw + (this.mode === 'play' ? 0 : this.orbit),
        0,
        'YXZ',
      );
      this.#pullBack(simulation, ease);
    }
    camera.updateMatrixWorld();
  }

  /** A little off the line, so that the player does not hide it. @param {Player} player @param {View} view */
  #facingKiller({ at, yaw, killer }, { figures }) {
    const figure = figures.find(({ id }) => id === killer?.id);
    return figure ? Math.atan2(at[0] - figure.at[0], at[2] - figure.at[2]) + 0.4 : yaw;
  }

  /** It comes in at once for a wall, and eases out again. @param {Simulation} simulation @param {number} ease */
  #pullBack(simulation, ease) {
    const { position, quaternion } = this.camera;
    const back = new THREE.Vector3(0, 0, 1).applyQuaternion(quaternion);
    /** @type {Vector} */
    const end = position.clone().addScaledVector(back, BOOM_METRES).toArray();
    const room = simulation.clearance(position.toArray(), end) * BOOM_METRES - WALL_GAP_METRES;
    this.#boom = Math.max(Math.min(room, this.#boom + (room - this.#boom) * ease), 0);
    position.addScaledVector(back, this.#boom);
  }
}
