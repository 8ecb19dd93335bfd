// What every screen of the console shares: signing in, the tabs, paging, and how a player is named.
import { credentials } from '../api.js';
import { button, element, fill, link, route, showAgain } from '../dom.js';
import { keyForm, needsKey } from '../sign_in.js';
import { forgetDecisions, undoButton } from './decisions.js';

/** @import {Child} from '../dom.js' */

const PAGE_SIZE = 25;

const TABS = { '': 'Queue', runs: 'Runs', desyncs: 'Desyncs', bans: 'Bans', audit: 'Audit' };

function signOut() {
  credentials.key = '';
  forgetDecisions();
  showAgain();
}

/** @param {string} current @param {AbortSignal} signal */
function tabs(current, signal) {
  const links = Object.entries(TABS).map(([name, title]) =>
    Object.assign(link(title, route('console', name)), {
      ariaCurrent: name === current ? 'page' : null,
    }),
  );
  return element(
    'div',
    'row',
    element('nav', { className: 'tabs', ariaLabel: 'Console' }, ...links),
    element('span', 'row end', undoButton(signal), button('Sign out', signOut)),
  );
}

/**
 * A screen under one of the tabs. `content` gets the query in the screen's address.
 * @param {string} tab
 * @param {(query: Record<string, string>, signal: AbortSignal) => Promise<Child[]>} content
 * @returns {import('../types.js').Screen}
 */
export function consoleScreen(tab, content) {
  return async (place, signal, query = '') => {
    const title = 'Sign in to moderate';
    const label = 'Moderator’s or admin’s key';
    if (!credentials.key) {
      fill(place, keyForm(title, label));
      return;
    }
    try {
      const children = await content(Object.fromEntries(new URLSearchParams(query)), signal);
      fill(place, tabs(tab, signal), ...children);
    } catch (error) {
      if (!needsKey(error)) {
        throw error;
      }
      fill(place, keyForm(title, label, error));
    }
  };
}

/** The address of a screen of the console. Empty values are left out. @param {string} name @param {Record<string, string | undefined>} query */
export function consoleRoute(name, query) {
  const pairs = /** @type {string[][]} */ (Object.entries(query).filter(([, value]) => value));
  return route('console', name, String(new URLSearchParams(pairs)));
}

/** @param {string} name @param {Record<string, string>} query @param {string | null} next */
function pager(name, query, next) {
  return element(
    'nav',
    { className: 'row', ariaLabel: 'Pages' },
    query.cursor && link('First page', consoleRoute(name, { ...query, cursor: '' }), 'button'),
    next && link('Next page', consoleRoute(name, { ...query, cursor: next }), 'button'),
  );
}

/**
 * The page that a screen's address asks for, and links to others. It is empty only if the whole list
 * is: decisions can empty the last page, and any page of the queue if its players are banned.
 * @template Item
 * @param {string} screen @param {Record<string, string>} query
 * @param {(query: Record<string, string | number>) => Promise<{items: Item[], next: string | null}>} read
 * @returns {Promise<{items: Item[], links: HTMLElement}>}
 */
export async function readPage(screen, query, read) {
  let page = await read({ ...query, limit: PAGE_SIZE });
  while (page.items.length === 0 && page.next) {
    page = await read({ ...query, limit: PAGE_SIZE, cursor: page.next });
  }
  if (page.items.length === 0 && query.cursor) {
    return readPage(screen, { ...query, cursor: '' }, read);
  }
  return { items: page.items, links: pager(screen, query, page.next) };
}

/** @param {{player: string, name?: string}} who */
export function playerLink({ player, name }) {
  return link(element('bdi', {}, name ?? player), consoleRoute('player', { player }));
}

/** @param {string} id */
export function runLink(id) {
  return link(`run ${id}`, route('watch', 'run', id));
}
