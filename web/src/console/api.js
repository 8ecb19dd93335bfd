// The routes that need a moderator's key.
import { call, credentials } from '../api.js';

/** @import {Call} from '../api.js' */
/** @import {Verdict} from '../types.js' */

/** @typedef {Verdict & {id: string, player: string, board: string}} StoredRun */
/** @typedef {{path: string, replay: unknown, client: unknown, step: number, holdsThrough: number}} Edit */
/** @typedef {{player: string | null, name?: string, bannedAt?: string, by?: string, note?: string}} Ban */
/** @typedef {{at: string, by: string, action: string, run?: string, player?: string, board?: string, note?: string}} Action */
/** @typedef {{steps: [number, number], otherSteps: [number, number]}} Stretch */

/**
 * @typedef {object} Desync
 * @property {string | null} field
 * @property {boolean} hasSnapshot
 * @property {string} kind
 * @property {string} [gameVersion]
 * @property {string} [platform]
 * @property {string} [buildStamp]
 * @property {number} runs
 * @property {number} players
 * @property {string} example
 */

/** @param {string[]} path @param {Call} [options] */
function keyed(path, options) {
  return call(path, { ...options, bearer: credentials.key });
}

/** @param {string[]} path @param {Call['query']} [query] */
async function read(path, query) {
  return (await keyed(path, { query })).json();
}

/** @param {string} path @param {string} list Its key in the answer. @param {Call['query']} query */
async function readList(path, list, query) {
  const answer = await read([path], query);
  return { items: answer[list], next: answer.next };
}

/** @param {Call['query']} query @returns {Promise<{items: StoredRun[], next: string | null}>} */
export function getRuns(query) {
  return readList('runs', 'runs', query);
}

/** @param {Call['query']} query @returns {Promise<{items: Ban[], next: string | null}>} */
export function getBans(query) {
  return readList('bans', 'bans', query);
}

/** @param {Call['query']} query @returns {Promise<{items: Action[], next: string | null}>} */
export function getAudit(query) {
  return readList('audit', 'actions', query);
}

/** @param {string} game @returns {Promise<{desyncs: Desync[]}>} */
export function getDesyncs(game) {
  return read(['desyncs'], { game });
}

/** @param {string} id @returns {Promise<{edit: Edit | null, laterEdits?: Edit[]}>} */
export function getExplanation(id) {
  return read(['runs', id, 'explanation']);
}

/** @param {string} id @param {string} other @returns {Promise<{share: number, distinctive: boolean, partsAt: number | null, shared: Stretch[]}>} */
export function getComparison(id, other) {
  return read(['runs', id, 'comparison'], { with: other });
}

/** @param {string} id @param {string} standing @param {string} note */
export function setStanding(id, standing, note) {
  const body = JSON.stringify({ standing, note: note || undefined });
  return keyed(['runs', id, 'standing'], { method: 'PUT', body });
}

/** @param {string} player @param {boolean} isBanned @param {string} note */
export function setBanned(player, isBanned, note) {
  const body = JSON.stringify({ note: note || undefined });
  return keyed(['players', player, 'ban'], { method: isBanned ? 'PUT' : 'DELETE', body });
}
