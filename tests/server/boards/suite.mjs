// The one suite that both databases pass.
import access from './access.mjs';
import durability from './durability.mjs';
import frozen from './frozen.mjs';
import moderation from './moderation.mjs';
import ranking from './ranking.mjs';
import refusals from './refusals.mjs';
import reverify from './reverify.mjs';

export function describeBoards(database) {
  for (const part of [ranking, refusals, access, moderation, durability, reverify, frozen]) {
    part(database);
  }
}
