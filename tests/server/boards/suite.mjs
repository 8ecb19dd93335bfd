// The one suite that both databases pass.
import access from './access.mjs';
import copies from './copies.mjs';
import durability from './durability.mjs';
import frozen from './frozen.mjs';
import moderation from './moderation.mjs';
import outages from './outages.mjs';
import ranking from './ranking.mjs';
import refusals from './refusals.mjs';
import reverify from './reverify.mjs';
import series from './series.mjs';
import standing from './standing.mjs';

export function describeBoards(database) {
  const parts = [
    ranking,
    refusals,
    copies,
    series,
    access,
    moderation,
    standing,
    durability,
    outages,
    reverify,
    frozen,
  ];
  for (const part of parts) {
    part(database);
  }
}
