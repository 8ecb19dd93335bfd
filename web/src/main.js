// The page's entry: which screen an address shows, the theme, and files dropped on the window.
import { Problem } from './api.js';
import { sendKeptRuns } from './board_client.js';
import { boardScreen, boardsScreen } from './boards.js';
import { compareScreen } from './console/compare.js';
import { desyncsScreen } from './console/desyncs.js';
import { auditScreen, bansScreen } from './console/records.js';
import { playerScreen, queueScreen, runsScreen } from './console/runs.js';
import { button, fill, link, loading, messageOf, notice, route, toast } from './dom.js';
import { dropFiles } from './drops.js';
import { lobbyScreen } from './lobby.js';
import { practiceScreen, rankedScreen, seriesScreen } from './start.js';
import { keep, kept } from './storage.js';
import { fileScreen, playedScreen, openingScreen, runScreen } from './watch_sources.js';

/** By the first two parts of the address; the rest are parameters.
 * @type {Record<string, import('./types.js').Screen>} */
const screens = {
  'play/': lobbyScreen,
  'play/board': rankedScreen,
  'play/series': seriesScreen,
  'play/level': practiceScreen,
  'boards/': boardsScreen,
  'boards/show': boardScreen,
  'watch/': openingScreen,
  'watch/file': fileScreen,
  'watch/last': playedScreen,
  'watch/played': playedScreen,
  'watch/run': runScreen,
  'console/': queueScreen,
  'console/runs': runsScreen,
  'console/player': playerScreen,
  'console/compare': compareScreen,
  'console/desyncs': desyncsScreen,
  'console/bans': bansScreen,
  'console/audit': auditScreen,
};

const main = /** @type {HTMLElement} */ (document.querySelector('main'));
let leaving = new AbortController();

/** @param {string} section */
function markSection(section) {
  for (const tab of document.querySelectorAll('.masthead nav a')) {
    const isCurrent = tab.getAttribute('href') === route(section);
    tab.ariaCurrent = isCurrent ? 'page' : null;
    document.title = isCurrent ? `${tab.textContent} · runproof` : document.title;
  }
}

/** @param {string} why */
function notFound(why) {
  return notice('Not found', why, link('Go to the start', route('play'), 'button'));
}

async function show() {
  leaving.abort();
  leaving = new AbortController();
  toast();
  // A place of its own, so that a screen that is still loading cannot write over the next.
  const place = document.createElement('div');
  fill(place, loading('Loading'));
  fill(main, place);
  main.focus({ preventScroll: true });
  try {
    const [section, kind = '', ...parameters] = (location.hash.slice(2) || 'play').split('/');
    const screen = screens[`${section}/${kind}`];
    markSection(section);
    if (screen) {
      await screen(place, leaving.signal, ...parameters.map(decodeURIComponent));
    } else {
      fill(place, notFound('There is nothing at this address.'));
    }
  } catch (error) {
    const isMissing = error instanceof Problem && error.status === 404;
    fill(
      place,
      isMissing
        ? notFound(error.message)
        : notice('This could not be shown', messageOf(error), button('Try again', show)),
    );
  }
}

function switchTheme() {
  const theme =
    getComputedStyle(document.documentElement).colorScheme === 'dark' ? 'light' : 'dark';
  document.documentElement.dataset.theme = theme;
  keep('theme', theme);
}

document.documentElement.dataset.theme = kept('theme') ?? '';
document.querySelector('#theme')?.addEventListener('click', switchTheme);
addEventListener('hashchange', show);
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', (event) => {
  event.preventDefault();
  const files = [...(event.dataTransfer?.files ?? [])];
  if (files.length > 0) {
    dropFiles(...files);
  }
});
show();
sendKeptRuns();
