// The simulation, to replace with yours: land a ship gently on a pad, in gusts of wind.
//
// + - * / and Math.sqrt give the same bits in every JavaScript engine. Math.sin, Math.pow and the
// like do not, and Math.random and the clock differ each time, so a step never uses them.

const STEP_SECONDS = 1 / 60;
const GRAVITY = 4;
const THRUST = 12;
const STEERING = 6 / 127;
const STRONGEST_GUST = 20;
const SAFE_SPEED = 3;

export class World {
  /**
   * @param {{height: number, fuel: number, pad: number, padWidth: number}} level
   * @param {number} seed
   */
  constructor(level, seed) {
    this.level = level;
    this.x = 0;
    this.y = level.height;
    this.vx = 0;
    this.vy = 0;
    this.fuel = level.fuel;
    this.random = seed;
  }

  /** @param {{thrust: number, turn: number}} input */
  step({ thrust, turn }) {
    if (this.y <= 0) {
      return;
    }
    const burn = this.fuel > 0 ? thrust : 0;
    this.random = (Math.imul(this.random, 1664525) + 1013904223) >>> 0;
    const gust = (this.random / 2147483648 - 1) * STRONGEST_GUST;
    this.fuel -= burn;
    this.vx += (turn * STEERING + gust) * STEP_SECONDS;
    this.vy += (burn * THRUST - GRAVITY) * STEP_SECONDS;
    this.x += this.vx * STEP_SECONDS;
    this.y += this.vy * STEP_SECONDS;
  }

  get outcome() {
    if (this.y > 0) {
      return 'playing';
    }
    const isOnPad = Math.abs(this.x - this.level.pad) <= this.level.padWidth / 2;
    return isOnPad && this.vy >= -SAFE_SPEED ? 'complete' : 'dead';
  }

  get score() {
    return this.outcome === 'complete' ? this.fuel : 0;
  }
}
