// A verdict, as a card.
import { element, facts } from './dom.js';
import { clock, counted, spelled } from './format.js';

/** @import {Divergence, Verdict} from './types.js' */

/** @type {Record<string, string>} */
const TITLES = {
  verified: 'Verified',
  diverged: 'Diverged',
  rejected: 'Rejected',
  error: 'Not judged',
  pending: 'Waiting for its replay',
};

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
  return (
    verdict === 'verified' &&
    `The server replayed ${counted(steps, 'step')}, and every digest matched.`
  );
}

/**
 * @param {Verdict} verdict @param {number} stepsPerSecond
 * @param {import('./dom.js').Child[]} more
 */
export function verdictCard(verdict, stepsPerSecond, ...more) {
  const { divergence, reason, rank, result } = verdict;
  const kind = Object.hasOwn(TITLES, verdict.verdict) ? verdict.verdict : 'error';
  const sections = divergence?.sections?.map((name) => element('code', {}, name));
  return element(
    'section',
    { className: `verdict ${kind}`, role: 'status' },
    element(
      'h2',
      {},
      TITLES[kind],
      reason && element('code', {}, reason.code),
      rank && element('span', 'rank', `Rank ${rank}`),
    ),
    element(
      'p',
      {},
      explanation(verdict),
      verdict.best === false && ' An earlier, better run holds this rank.',
    ),
    facts([
      ['Differs in', sections?.length ? element('span', 'sections', ...sections) : null],
      ['Outcome', result?.state === 'playing' ? 'unfinished' : result?.state],
      ['Time', result?.endStep ? clock(result.endStep, stepsPerSecond) : null],
      ['Score', result?.score !== undefined && spelled(result.score)],
      ['Start', verdict.fresh === false && result && 'mid-game'],
    ]),
    ...more,
  );
}
