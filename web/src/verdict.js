// A verdict, as a card.
import { element, facts, link, route } from './dom.js';
import { capitalised, clock, counted, percent, spelled } from './format.js';

/** @import {Divergence, Field, Verdict} from './types.js' */

/** @type {Record<string, string>} */
const TITLES = {
  verified: 'Verified',
  replayed: 'Replayed',
  diverged: 'Diverged',
  rejected: 'Rejected',
  error: 'Not judged',
  pending: 'Waiting for its replay',
  unsent: 'Not sent yet',
};

/** @type {Record<string, string>} */
const STANDINGS = {
  held: 'It has no rank until a moderator approves it.',
  hidden: 'A moderator has hidden it, so it has no rank.',
};

const NOT_CHANNELS = ['state', 'endStep', 'unranked'];

/** @param {Divergence} divergence */
function whereItParted({ step, lastGoodStep, exact }) {
  return exact
    ? `The client’s state first differs from the server’s at step ${step}.`
    : `The client’s state first differs from the server’s after step ${lastGoodStep} and by step ${step}.`;
}

/** @param {Verdict} verdict */
function explanation({ verdict, divergence, reason, steps = 0 }) {
  if (divergence) {
    return whereItParted(divergence);
  }
  if (reason) {
    return verdict === 'error'
      ? `The service failed, not the run: ${reason.message}`
      : reason.message;
  }
  /** @type {Record<string, string>} */
  const sentences = {
    verified: `The server replayed ${counted(steps, 'step')}, and every digest matched.`,
    replayed: `The server replayed ${counted(steps, 'step')}. The file has no digests to compare.`,
    pending: 'The run is stored. Its verdict appears here as soon as there is one.',
    unsent: 'The board has not answered for this run. It is kept here, and sent until it does.',
  };
  return sentences[verdict];
}

/** @param {number} step @param {Field[]} fields @param {number} count All that differ. */
export function fieldTable(step, fields, count) {
  const rows = fields.map(({ path, replay, client }) =>
    element(
      'tr',
      {},
      ...[path, spelled(replay), spelled(client)].map((text) => element('td', {}, text)),
    ),
  );
  const titles = ['Field', 'Replay', 'Client'].map((title) =>
    element('th', { scope: 'col' }, title),
  );
  const caption = element(
    'caption',
    {},
    `At step ${step}, ${counted(count, 'difference')}`,
    rows.length < count && `; these are the first ${rows.length}`,
  );
  return element(
    'table',
    'differences',
    caption,
    element('thead', {}, element('tr', {}, ...titles)),
    element('tbody', {}, ...rows),
  );
}

/** The rank on each board of a series. @param {Verdict} verdict */
function ranks({ boards = [], player = '' }) {
  const items = boards
    .filter(({ rank }) => rank)
    .map(({ board, rank }) =>
      element(
        'li',
        {},
        `Rank ${rank} on `,
        link(board, route('boards', 'show', board, 'around', player)),
      ),
    );
  return items.length > 0 && element('ul', 'ranks', ...items);
}

/**
 * @param {Verdict} verdict @param {number} stepsPerSecond
 * @param {import('./dom.js').Child[]} more
 */
export function verdictCard(verdict, stepsPerSecond, ...more) {
  const { divergence, reason, rank, result, standing = 'ranked', similarTo } = verdict;
  const kind = Object.hasOwn(TITLES, verdict.verdict) ? verdict.verdict : 'error';
  const sections = divergence?.sections?.map((name) => element('code', {}, name));
  const channels = Object.entries(result ?? {}).filter(([name]) => !NOT_CHANNELS.includes(name));
  return element(
    'section',
    { className: `verdict ${kind}`, role: 'status' },
    element(
      'h2',
      {},
      TITLES[kind],
      reason && element('code', {}, reason.code),
      standing !== 'ranked' && element('span', `badge ${standing}`, standing),
      rank && element('span', 'rank', `Rank ${rank}`),
    ),
    element(
      'p',
      {},
      explanation(verdict),
      STANDINGS[standing] && ` ${STANDINGS[standing]}`,
      verdict.best === false && ' An earlier, better run holds this rank.',
    ),
    ranks(verdict),
    facts([
      ['Differs in', sections?.length ? element('span', 'sections', ...sections) : null],
      ['Outcome', result?.state === 'playing' ? 'unfinished' : result?.state],
      ['Time', result?.endStep ? clock(result.endStep, stepsPerSecond) : null],
      ...channels.map(
        ([name, value]) => /** @type {[string, string]} */ ([capitalised(name), spelled(value)]),
      ),
      ['Start', verdict.fresh === false && result && 'mid-game'],
      ['Similar to', similarTo && `run ${similarTo.run}, ${percent(similarTo.share)}`],
    ]),
    ...(verdict.warnings ?? []).map((warning) => element('p', 'caution', warning)),
    ...more,
  );
}
