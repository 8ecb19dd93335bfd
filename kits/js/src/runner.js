// The runner protocol, one line at a time.
import { hashBytes } from './digest.js';
import { exactJson, fromBase64, isObject } from './encoding.js';
import { KitError, messageOf, quote } from './error.js';
import { channelsOf, defineGame } from './game.js';
import { normalLevel } from './level.js';
import { replay } from './replay.js';
import { Simulation } from './simulation.js';
import { synctest } from './synctest.js';
import { checkTape } from './tracks.js';

/** @import { Game } from './index.js' */
/** @typedef {(path: string) => Uint8Array} ReadFile */

/**
 * Calls `work`, and makes a refusal of whatever it throws.
 * @template T
 * @param {string} code
 * @param {string} place
 * @param {() => T} work
 */
function refusing(code, place, work) {
  try {
    return work();
  } catch (error) {
    const ownCode = error instanceof KitError ? error.code : code;
    throw new KitError(ownCode, `${place}: ${messageOf(error)}`);
  }
}

/** @type {(readFile: ReadFile, path: string) => Uint8Array} */
const readLevel = (readFile, path) =>
  refusing('unreadable', String(path), () => normalLevel(readFile(String(path))));

/** @type {(game: Game, level: Uint8Array, request: any) => object} */
function answerReplay(game, level, request) {
  const hash = hashBytes(level);
  if (String(request.levelHash ?? hash).toLowerCase() !== hash) {
    throw new KitError('unreadable', `${request.path} has changed since it was listed`);
  }
  if (request.synctest && !game.restores) {
    const message = `synctest needs a game that restores, and ${game.name} does not say that it does`;
    throw new KitError('unsupported_feature', message);
  }
  const tape = checkTape(game, request.tape);
  const newGame = () =>
    refusing('unreadable', request.path, () => new Simulation(game, level, tape.seed));
  return {
    ...newGame().use((simulation) => replay(simulation, tape, request)),
    synctest: request.synctest ? synctest(newGame, tape, request.start ?? null) : undefined,
  };
}

/** @type {(game: Game, request: any) => object} */
function answerImport(game, { file, data }) {
  if (!game.import) {
    throw new KitError('unsupported_feature', `${game.name} imports no replay files`);
  }
  const demo = refusing('malformed', 'import', () => game.import?.(file, fromBase64(data)));
  if (!demo?.tape?.steps) {
    throw new KitError('malformed', 'import: the replay has no steps');
  }
  return { demo: { ...demo, tape: { ...demo.tape, seed: demo.tape.seed ?? 0 } } };
}

/** @type {(game: Game, readFile: ReadFile, request: any) => object} */
function answerRequest(game, readFile, request) {
  switch (request.op) {
    case 'level':
      return { levelHash: hashBytes(readLevel(readFile, request.path)) };
    case 'replay':
      return answerReplay(game, readLevel(readFile, request.path), request);
    case 'import':
      return answerImport(game, request);
    default:
      throw new KitError('unsupported_feature', `there is no operation ${quote(request.op)}`);
  }
}

/** @type {typeof import('./index.js').createRunner} */
export function createRunner(game, readFile) {
  const { inputs, restores, stepsPerSecond } = defineGame(game);
  const ops = ['pokes', ...(restores ? ['synctest'] : []), ...(game.import ? ['import'] : [])];
  return {
    greeting: JSON.stringify({
      protocol: 1,
      inputs,
      channels: channelsOf(game),
      ops,
      stepsPerSecond,
    }),
    answer(line) {
      let id = null;
      try {
        const request = refusing('malformed', 'the request', () => JSON.parse(line));
        if (!isObject(request)) {
          throw new KitError('malformed', 'the request is not an object');
        }
        id = request.id;
        return exactJson({ id, ...answerRequest(game, readFile, request) });
      } catch (error) {
        // A fault of the game's ends the runner, which blames no player.
        if (!(error instanceof KitError)) {
          throw error;
        }
        return JSON.stringify({ id, error: { code: error.code, message: error.message } });
      }
    },
  };
}
