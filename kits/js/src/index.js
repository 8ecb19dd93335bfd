// The kit for browsers and Node. index.d.ts describes it.
export { boardClient } from './board.js';
export { KitError } from './error.js';
export { defineGame } from './game.js';
export { levelHash } from './level.js';
export { playback, record } from './recorder.js';
export { createRunner } from './runner.js';
export { selfCheck } from './self_check.js';
export { browserStorage } from './storage.js';
export { BoardError } from './transport.js';
