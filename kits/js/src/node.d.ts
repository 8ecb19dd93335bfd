// The runproof kit in Node: all of index.d.ts, and what needs files or standard streams.
import type { ClientStorage, Game } from './index.js';

export * from './index.js';

/**
 * Answers the verifier on stdin and stdout, and sends the game's prints to stderr. If the game
 * prints while it loads, pass `import('./game.js')`, whose default export is the game.
 */
export function serve(game: Game | Promise<{ default: Game }>): Promise<void>;

/** One file a key, in a folder that only this user can read. */
export function fileStorage(folder: string): ClientStorage;
