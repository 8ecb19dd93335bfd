// Putt's values. Rapier keeps caches beside them, so the game does not say that it restores.

/** @import { Io } from 'runproof' */
/** @import { RigidBody } from '@dimforge/rapier3d-deterministic-compat' */

/**
 * @template {object} Vector
 * @param {Io} io
 * @param {string} name
 * @param {Vector} vector
 */
function nameVector(io, name, vector) {
  io.group(name);
  const parts = Object.entries(vector).map(([axis, value]) => [axis, io.f32(axis, value)]);
  io.end();
  return /** @type {Vector} */ (Object.fromEntries(parts));
}

/** @type {(body: RigidBody, io: Io) => void} */
function nameBody(body, io) {
  const at = nameVector(io, 'at', body.translation());
  const turn = nameVector(io, 'turn', body.rotation());
  const speed = nameVector(io, 'speed', body.linvel());
  const spin = nameVector(io, 'spin', body.angvel());
  if (io.writing) {
    body.setTranslation(at, false);
    body.setRotation(turn, false);
    body.setLinvel(speed, false);
    body.setAngvel(spin, false);
  }
}

/** @type {(putt: import('./putt.js').Putt, io: Io) => void} */
export function state(putt, io) {
  io.section('round');
  putt.strokes = io.i32('strokes', putt.strokes);
  putt.windX = io.f64('windX', putt.windX);
  putt.windZ = io.f64('windZ', putt.windZ);
  io.section('ball');
  nameBody(putt.ball, io);
  io.section('crates');
  io.each('all', putt.crates, nameBody);
}
