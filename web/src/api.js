// The service's routes. Addresses are relative, so the page also works under a proxy's prefix.

/** @import {Board, Contest, Entry, Game, Level, Verdict} from './types.js' */

const USUAL_STEPS_PER_SECOND = 60;
const PATIENCE_SECONDS = 60;

/** A refusal by the service, or with status 0 a failure to reach it. */
export class Problem extends Error {
  /** @param {number} status @param {Record<string, any>} body */
  constructor(status, body) {
    super(body.detail ?? `the service answered ${status}`);
    this.status = status;
    this.body = body;
  }
}

/** A moderator's key, for boards whose demos are private. It is never stored. */
export const credentials = { key: '' };

/** @typedef {{method?: string, body?: BodyInit, bearer?: string, query?: Record<string, string | number>}} Call */

/** @param {string[]} path @param {Call} options */
export async function call(
  path,
  { body, method = body === undefined ? 'GET' : 'POST', bearer, query = {} } = {},
) {
  const pairs = Object.entries(query).map(
    ([name, value]) => `${name}=${encodeURIComponent(value)}`,
  );
  const search = pairs.length > 0 ? `?${pairs.join('&')}` : '';
  const answer = await fetch(`v1/${path.map(encodeURIComponent).join('/')}${search}`, {
    method,
    headers: bearer ? { authorization: `Bearer ${bearer}` } : {},
    body,
    signal: AbortSignal.timeout(PATIENCE_SECONDS * 1000),
  }).catch((error) => {
    const detail =
      error.name === 'TimeoutError'
        ? `The service did not answer within ${PATIENCE_SECONDS} seconds.`
        : 'The service cannot be reached.';
    throw new Problem(0, { detail });
  });
  if (!answer.ok) {
    throw new Problem(answer.status, await answer.json().catch(() => ({})));
  }
  return answer;
}

/** @param {string[]} path @param {Call} [options] */
async function json(path, options) {
  return (await call(path, options)).json();
}

/** A rejection is a verdict too. @param {unknown} error @returns {Verdict} */
function verdictIn(error) {
  if (error instanceof Problem && error.body.verdict) {
    return /** @type {Verdict} */ (error.body);
  }
  throw error;
}

/** @type {Game[] | undefined} */
let games;

export async function getGames() {
  games ??= /** @type {Game[]} */ ((await json(['games'])).games);
  return games;
}

/** @param {unknown} game */
export async function getStepsPerSecond(game) {
  const found = (await getGames()).find(({ name }) => name === game);
  return found?.stepsPerSecond ?? USUAL_STEPS_PER_SECOND;
}

/** @param {string} text */
function fromBase64(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/**
 * A level that the page can play and draw, or undefined if it is not built in.
 * @param {unknown} levelHash @returns {Promise<Level | undefined>}
 */
export async function getLevel(levelHash) {
  for (const { name: game, stepsPerSecond, levels } of await getGames()) {
    for (const { name } of levels.filter((level) => level.levelHash === levelHash)) {
      const sent = await json(['games', game, 'levels', name]).catch((error) => {
        if (error.status !== 404) {
          throw error;
        }
      });
      if (sent?.levelHash === levelHash) {
        const scenes = sent.scenes.map((/** @type {any} */ { document, mesh }) => ({
          document,
          mesh: mesh && fromBase64(mesh),
        }));
        return { ...sent, game, name, stepsPerSecond, scenes, cooked: fromBase64(sent.cooked) };
      }
    }
  }
}

/** @param {Call['query']} query @returns {Promise<{boards: Board[], next: string | null}>} */
export function getBoards(query) {
  return json(['boards'], { query });
}

/**
 * @param {string} board @param {Call['query']} query
 * @returns {Promise<Board & {entries: Entry[], previous?: string | null, next: string | null}>}
 */
export function getBoard(board, query) {
  return json(['boards', board], { query });
}

/** @param {Call['query']} query @returns {Promise<{series: Contest[]}>} */
export function getAllSeries(query) {
  return json(['series'], { query });
}

/** @param {string} name @returns {Promise<Contest>} */
export function getSeries(name) {
  return json(['series', name]);
}

/** @param {string} id @returns {Promise<Verdict>} */
export function getRun(id) {
  return json(['runs', id], { bearer: credentials.key });
}

/** Undefined once the demo has expired. @param {string} id */
export async function getDemo(id) {
  try {
    return await (await call(['runs', id, 'demo'], { bearer: credentials.key })).blob();
  } catch (error) {
    if (error instanceof Problem && error.status === 410) {
      return undefined;
    }
    throw error;
  }
}

/** @param {BodyInit} demo @returns {Promise<Verdict>} */
export function verify(demo) {
  return json(['verify'], { body: demo, bearer: credentials.key }).catch(verdictIn);
}
