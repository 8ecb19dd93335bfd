// Two runs' inputs side by side, with the stretches that they share marked.
import { getDemo, getRun } from '../api.js';
import { readJsonFile } from '../demo_file.js';
import { element, goTo, notice } from '../dom.js';
import { counted, moment, percent } from '../format.js';
import { laneStrip, readLanes } from '../lanes.js';
import { getComparison } from './api.js';
import { decisionBar } from './decisions.js';
import { consoleRoute, consoleScreen, playerLink, runLink } from './frame.js';

/** @import {StoredRun} from './api.js' */

/** @param {string} id */
async function load(id) {
  const [run, file] = await Promise.all([getRun(id), getDemo(id)]);
  const lanes = file && (await readLanes(await readJsonFile(file)));
  return { run: /** @type {StoredRun} */ (run), lanes, isExpired: !file };
}

/**
 * @param {Awaited<ReturnType<typeof load>>} side @param {string[]} names Of both runs' lanes.
 * @param {number} steps Of the longer run. @param {[number, number][]} shared
 */
function inputsCard({ run, lanes }, names, steps, shared) {
  const marks = shared.map(([first, last]) => {
    const mark = element('div', {
      className: 'shared',
      title: `Shared: steps ${first} to ${last}`,
    });
    mark.style.left = `${(100 * (first - 1)) / steps}%`;
    mark.style.width = `${(100 * (last - first + 1)) / steps}%`;
    return mark;
  });
  const state = run.standing ?? run.verdict;
  return element(
    'section',
    'card inputs',
    element(
      'div',
      'row',
      element('strong', {}, playerLink(run)),
      element('span', `badge ${state}`, state),
      element('span', 'hint', `${counted(run.steps ?? 0, 'step')} · ${moment(run.receivedAt)}`),
      element('span', 'row end', runLink(run.id)),
    ),
    element(
      'div',
      'lanes',
      element('ul', {}, ...names.map((name) => element('li', { title: name }, name))),
      element(
        'div',
        'strips',
        ...marks,
        ...names.map((name) => laneStrip(lanes?.get(name) ?? [], steps)),
      ),
    ),
  );
}

/** @param {Record<string, string>} query */
function otherRunForm(query) {
  const other = element('input', { value: query.with ?? '', required: true, autocomplete: 'off' });
  const form = element(
    'form',
    'card row',
    element('label', 'field', `Compare run ${query.run} with run`, other),
    element('button', {}, 'Compare'),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    goTo(consoleRoute('compare', { run: query.run, with: other.value.trim() }));
  };
  return form;
}

/** @param {Record<string, string>} query @param {AbortSignal} signal */
async function comparison(query, signal) {
  const sides = await Promise.all([query.run, query.with].map(load));
  const unread = sides.find(({ lanes }) => !lanes);
  if (unread) {
    const cause = unread.isExpired ? 'has expired' : 'has a tape in the game’s own encoding';
    return [
      notice('These inputs cannot be compared', `The demo of run ${unread.run.id} ${cause}.`),
    ];
  }
  const { share, distinctive, partsAt, shared } = await getComparison(query.run, query.with);
  const names = [...new Set(sides.flatMap(({ lanes }) => [...(lanes?.keys() ?? [])]))];
  const steps = Math.max(...sides.map(({ run }) => run.steps ?? 1));
  const parting = partsAt ? `The tapes part at step ${partsAt}.` : 'The tapes are the same.';
  return [
    element(
      'p',
      'lead',
      `${percent(share)} of the input changes of run ${query.run}, with their timing, are also in run ${query.with}. `,
      `${parting} Shared stretches are shaded. This is a hint, not a verdict.`,
      !distinctive && ` Run ${query.run} has so little input that honest players may coincide.`,
    ),
    inputsCard(
      sides[0],
      names,
      steps,
      shared.map((stretch) => stretch.steps),
    ),
    decisionBar(sides[0].run, signal),
    inputsCard(
      sides[1],
      names,
      steps,
      shared.map((stretch) => stretch.otherSteps),
    ),
  ];
}

export const compareScreen = consoleScreen('runs', async (query, signal) => [
  element('h1', {}, 'Two runs’ inputs'),
  ...(query.with ? await comparison(query, signal) : []),
  otherRunForm(query),
]);
