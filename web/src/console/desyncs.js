// Diverged runs, grouped by their first differing field, version, platform and build.
import { getGames } from '../api.js';
import { element, link, notice, table } from '../dom.js';
import { getDesyncs } from './api.js';
import { consoleRoute, consoleScreen, runLink } from './frame.js';

/** @import {Desync} from './api.js' */

/** @param {Desync} desync */
function whereSeen({ gameVersion, platform, buildStamp }) {
  const runs = consoleRoute('runs', { verdict: 'diverged', platform, buildStamp });
  const build = [gameVersion && `version ${gameVersion}`, buildStamp].filter(Boolean);
  return [link(platform || 'no platform', runs), element('small', {}, build.join(' · '))];
}

/** @param {Desync} desync */
function cause({ field, kind, hasSnapshot }) {
  if (field) {
    return [element('code', {}, field), kind === 'rounding' && element('small', {}, 'rounding')];
  }
  return hasSnapshot
    ? ['None differs', element('small', {}, 'The client’s snapshot equals the replay’s.')]
    : ['Not known', element('small', {}, 'The client sent no snapshot.')];
}

/** @param {string} game @param {Desync[]} desyncs */
function groups(game, desyncs) {
  return [
    element('h2', {}, game),
    table(
      [
        ['First field', '', cause],
        ['Seen on', '', whereSeen],
        ['Runs', 'number', ({ runs }) => runs],
        ['Players', 'number wide', ({ players }) => players],
        ['Example', 'number', ({ example }) => runLink(example)],
      ],
      desyncs,
    ),
  ];
}

export const desyncsScreen = consoleScreen('desyncs', async () => {
  const games = await getGames();
  const answers = await Promise.all(games.map(({ name }) => getDesyncs(name)));
  const tables = answers.flatMap(({ desyncs }, index) =>
    desyncs.length > 0 ? groups(games[index].name, desyncs) : [],
  );
  return [
    element('h1', {}, 'Desyncs'),
    element(
      'p',
      'lead',
      'Many players on one platform or build point to a fault in the game. Nobody should be banned for a divergence alone.',
    ),
    ...(tables.length > 0 ? tables : [notice('No stored run has diverged')]),
  ];
});
