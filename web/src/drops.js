// Files that are dropped on the window or picked: a demo to open, and a client's snapshot to compare.
import { readJsonFile } from './demo_file.js';
import { button, goTo, messageOf, route, toast } from './dom.js';

/** What the open screen does with a snapshot, or why it takes no file just now.
 * @typedef {{compare?: (snapshot: File) => void, busy?: string}} Receiver */

/** @type {Receiver | undefined} */
let receiver;

/** The files that the screen of a file shows. @type {{demo?: File, snapshot?: File}} */
export const dropped = {};

/** @param {Receiver} next @param {AbortSignal} signal */
export function receiveDrops(next, signal) {
  if (!signal.aborted) {
    receiver = next;
    signal.addEventListener('abort', () => receiver === next && (receiver = undefined));
  }
}

/** @param {File} demo @param {File} [snapshot] */
function open(demo, snapshot) {
  Object.assign(dropped, { demo, snapshot });
  goTo(route('watch', 'file'));
}

/** @param {File} file */
async function identify(file) {
  try {
    const { content } = await readJsonFile(file);
    return { file, isDemo: 'tape' in content || 'format' in content };
  } catch (error) {
    return { file, isDemo: false, problem: messageOf(error) };
  }
}

/** Nothing but another demo closes the demo that is open. @param {File[]} files */
export async function dropFiles(...files) {
  if (receiver?.busy) {
    toast(receiver.busy);
    return;
  }
  const found = await Promise.all(files.slice(0, 2).map(identify));
  const demo = found.find(({ isDemo }) => isDemo);
  const other = found.find(({ isDemo }) => !isDemo);
  if (files.length > 2 || (files.length === 2 && !(demo && other))) {
    toast('Drop one demo, one snapshot, or one of each. runproof verify reads many at once.');
  } else if (demo || !receiver?.compare) {
    open((demo ?? found[0]).file, demo && other?.file);
  } else if (other?.problem) {
    const anyway = button('Send it as a demo', () => open(other.file));
    toast(`${other.file.name} cannot be read: ${other.problem}.`, anyway);
  } else {
    receiver.compare(found[0].file);
  }
}
