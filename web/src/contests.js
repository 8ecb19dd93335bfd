// A contest is a board, or a series of boards: when it is open, and whether the page can play in it.
import { route } from './dom.js';
import { moment } from './format.js';
import { Simulation } from './simulation.js';

/** @import {Contest} from './types.js' */

/** @param {Contest} contest */
const isEarly = ({ opensAt = '' }) => Date.now() < Date.parse(opensAt);
/** @param {Contest} contest */
const isOver = ({ closesAt = '' }) => Date.now() >= Date.parse(closesAt);

/** @param {Contest} contest */
export function isOpen(contest) {
  return !isEarly(contest) && !isOver(contest);
}

/** Such as "closes 3 Jan 2027, 01:00", or empty if it is always open. @param {Contest} contest */
export function seasonOf(contest) {
  if (isEarly(contest)) {
    return `opens ${moment(contest.opensAt)}`;
  }
  return contest.closesAt
    ? `${isOver(contest) ? 'closed' : 'closes'} ${moment(contest.closesAt)}`
    : '';
}

/** @param {Contest} contest */
export function isPlayable({ guests, accounts, game }) {
  return Boolean(guests || accounts) && Simulation.games.includes(game);
}

/** @param {Contest} contest @param {string} levelHash */
export function playRoute({ series, board = '' }, levelHash) {
  return series ? route('play', 'series', series, levelHash) : route('play', 'board', board);
}
