// The state at the current step as a tree, its census, and how a client's snapshot differs from it.
import { element, facts, fill, setText } from './dom.js';
import { spelled } from './format.js';
import { fieldTable } from './verdict.js';

/** @import {Simulation} from './simulation.js' */
/** @import {Field} from './types.js' */

const MOST_DIFFERENCES_SHOWN = 200;

/** A list of numbers reads best on one line. @param {unknown} value @returns {value is Record<string, unknown>} */
function isBranch(value) {
  const isPlainList = Array.isArray(value) && value.every((item) => typeof item === 'number');
  return typeof value === 'object' && value !== null && !isPlainList;
}

/** A branch of the tree. Its rows are made only while it is open, and kept so that focus is too. */
class Branch {
  list = element('ul', 'tree');
  /** @type {Map<string, {item: HTMLElement, value?: HTMLElement, details?: HTMLDetailsElement, branch?: Branch}>} */
  #rows = new Map();
  /** @type {Record<string, unknown>} */
  #value = {};

  /** @param {string[]} marked Its members that are known to differ, which begin open. */
  constructor(marked = []) {
    this.marked = marked;
  }

  /** @param {string} name @param {unknown} value */
  #makeRow(name, value) {
    if (!isBranch(value)) {
      const shown = element('span', 'value');
      return { item: element('li', 'leaf', element('span', {}, name), shown), value: shown };
    }
    const branch = new Branch();
    const isMarked = this.marked.includes(name);
    const summary = element('summary', {}, name, isMarked && element('em', {}, 'differs'));
    const open = isMarked || name === 'player';
    const details = element(
      'details',
      { open, ontoggle: () => this.update(this.#value) },
      summary,
      branch.list,
    );
    return { item: element('li', {}, details), details, branch };
  }

  /** @param {Record<string, unknown>} value */
  update(value) {
    const before = this.#rows;
    this.#value = value;
    this.#rows = new Map();
    for (const [name, member] of Object.entries(value)) {
      const known = before.get(name);
      const row =
        known && Boolean(known.branch) === isBranch(member) ? known : this.#makeRow(name, member);
      this.#rows.set(name, row);
      if (row.value) {
        setText(
          row.value,
          Array.isArray(member) ? `[${member.map(spelled).join(', ')}]` : spelled(member),
        );
      } else if (row.details?.open && isBranch(member)) {
        row.branch?.update(member);
      }
    }
    const items = [...this.#rows.values()].map(({ item }) => item);
    if (
      items.length !== before.size ||
      items.some((item, index) => this.list.children[index] !== item)
    ) {
      fill(this.list, ...items);
    }
  }
}

/** Whole numbers compare exactly, and others as the float32 that the state holds. @param {unknown} ours @param {unknown} theirs */
function isSame(ours, theirs) {
  const areFloats =
    typeof ours === 'number' &&
    typeof theirs === 'number' &&
    !(Number.isInteger(ours) && Number.isInteger(theirs));
  return areFloats ? Object.is(Math.fround(ours), Math.fround(theirs)) : Object.is(ours, theirs);
}

/** A list's items by their `id` if they all have one, so that one missing item is one difference. @param {any} value */
function membersOf(value) {
  const hasIds = Array.isArray(value) && value.every((item) => item?.id !== undefined);
  return hasIds ? Object.fromEntries(value.map((item) => [`id=${item.id}`, item])) : value;
}

/** @param {any} replay @param {any} client @returns {Field[]} */
function differences(replay, client, path = '') {
  if (Object(replay) !== replay || Object(client) !== client) {
    return isSame(replay, client) ? [] : [{ path, replay, client }];
  }
  const [ours, theirs] = [membersOf(replay), membersOf(client)];
  return [...new Set([...Object.keys(ours), ...Object.keys(theirs)])].flatMap((name) =>
    differences(
      ours[name],
      theirs[name],
      Array.isArray(replay) ? `${path}[${name}]` : path ? `${path}.${name}` : name,
    ),
  );
}

/** @param {unknown} replay @param {unknown} client @param {number} step */
export function differenceTable(replay, client, step) {
  const found = differences(replay, client);
  return found.length > 0
    ? fieldTable(step, found.slice(0, MOST_DIFFERENCES_SHOWN), found.length)
    : element('p', {}, `At step ${step} the client’s snapshot equals the replay’s.`);
}

export class Inspector {
  #census = element('div', 'census');

  /** @param {Simulation} simulation @param {string[]} [differing] Sections. */
  constructor(simulation, differing) {
    this.simulation = simulation;
    this.tree = new Branch(differing);
    /** @param {string} title @param {HTMLElement} content */
    const panel = (title, content) =>
      element(
        'details',
        { className: 'card panel', open: true },
        element('summary', {}, title),
        content,
      );
    this.elements = [panel('State', this.tree.list), panel('Census', this.#census)];
  }

  update() {
    const { live, placed, systems } = this.simulation.census();
    this.tree.update(this.simulation.snapshot());
    fill(
      this.#census,
      element('h3', {}, 'Live now'),
      facts(Object.entries(live)),
      element('h3', {}, 'Placed in this scene'),
      facts(Object.entries(placed).filter(([, count]) => count > 0)),
      element('h3', {}, 'Systems running'),
      element(
        'p',
        {},
        Object.keys(systems)
          .filter((name) => systems[name])
          .join(' → '),
      ),
    );
  }
}
