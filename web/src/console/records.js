// The list of bans, and the audit trail.
import { button, element, notice, table } from '../dom.js';
import { moment } from '../format.js';
import { getAudit, getBans } from './api.js';
import { changeBan } from './decisions.js';
import { consoleScreen, playerLink, readPage, runLink } from './frame.js';

/** @import {Action, Ban} from './api.js' */

/** @param {Ban} ban */
function banned({ player, name, note }) {
  const who = player ? playerLink({ player, name }) : element('span', 'hint', 'name not kept');
  return [who, element('small', {}, note)];
}

/** @param {Ban} ban */
function liftButton({ player, name }) {
  return player && button('Lift', () => changeBan({ player, name }, false, ''));
}

export const bansScreen = consoleScreen('bans', async (query) => {
  const { items: bans, links } = await readPage('bans', query, getBans);
  const list = table(
    [
      ['Player', 'name', banned],
      [
        'Banned',
        '',
        ({ bannedAt, by }) => [moment(bannedAt), element('small', {}, by && `by ${by}`)],
      ],
      ['', 'number', liftButton],
    ],
    bans,
  );
  return [element('h1', {}, 'Bans'), bans.length > 0 ? list : notice('Nobody is banned'), links];
});

/** @param {Action} action */
function subject({ run, player, board }) {
  return [
    player && playerLink({ player }),
    element('small', {}, run && runLink(run), board && ` on ${board}`),
  ];
}

export const auditScreen = consoleScreen('audit', async (query) => {
  const { items: actions, links } = await readPage('audit', query, (page) =>
    getAudit({ ...page, order: 'desc' }),
  );
  const list = table(
    [
      ['When', '', ({ at, by }) => [moment(at), element('small', {}, `by ${by}`)]],
      ['What', '', ({ action, note }) => [action.replaceAll('_', ' '), element('small', {}, note)]],
      ['To', '', subject],
    ],
    actions,
  );
  return [
    element('h1', {}, 'Audit trail'),
    actions.length > 0 ? list : notice('No moderator has acted yet'),
    links,
  ];
});
