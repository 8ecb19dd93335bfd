// Building elements. Text only ever becomes text nodes, so nothing from a player or a demo is markup.

/** @typedef {Node | string | number | false | null | undefined} Child */

/** @param {Child[]} children */
function present(children) {
  return children.flatMap((child) =>
    child instanceof Node ? child : child || child === 0 ? String(child) : [],
  );
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties Or just its class.
 * @param {Child[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, typeof properties === 'string' ? { className: properties } : properties);
  made.append(...present(children));
  return made;
}

/** @param {Element} place @param {Child[]} children */
export function fill(place, ...children) {
  place.replaceChildren(...present(children));
}

/** @param {Element} place @param {string} text */
export function setText(place, text) {
  if (place.textContent !== text) {
    place.textContent = text;
  }
}

/** @param {string} label @param {() => void} onclick */
export function button(label, onclick, className = '') {
  return element('button', { type: 'button', className, onclick }, label);
}

/** The address of a screen. @param {string[]} parts */
export function route(...parts) {
  return `#/${parts.map(encodeURIComponent).join('/')}`;
}

/** Shows the present screen afresh. */
export function showAgain() {
  dispatchEvent(new HashChangeEvent('hashchange'));
}

/** Shows a screen, even if it is the one that is showing. @param {string} address */
export function goTo(address) {
  if (location.hash === address) {
    showAgain();
  } else {
    location.hash = address;
  }
}

/** @param {Child} label @param {string} href */
export function link(label, href, className = '') {
  return element('a', { href, className }, label);
}

/** A button that picks one file. @param {string} label @param {(file: File) => void} take */
export function filePicker(label, take, className = '') {
  const input = element('input', { type: 'file', className: 'unseen', ariaLabel: label });
  input.onchange = () => {
    const file = input.files?.[0];
    input.value = '';
    if (file) {
      take(file);
    }
  };
  return element('label', `button ${className}`, input, label);
}

/** An empty, loading or error state. @param {string} title @param {Child[]} children */
export function notice(title, ...children) {
  return element(
    'div',
    { className: 'notice', role: 'status' },
    element('h2', {}, title),
    ...children.map((child) => (typeof child === 'string' ? element('p', {}, child) : child)),
  );
}

/** What covers the game. @param {string} title @param {Child[]} children */
export function dialog(title, ...children) {
  return element('div', 'dialog', title && element('h2', {}, title), ...children);
}

/** A message over any screen. It stays until it is closed or replaced, or the screen changes. @param {Child[]} children */
export function toast(...children) {
  const place = /** @type {HTMLElement} */ (document.querySelector('#toast'));
  const close = Object.assign(
    button('×', () => toast(), 'quiet'),
    { ariaLabel: 'Close the message' },
  );
  const [text, ...choices] = children;
  fill(place, ...(text ? [element('p', {}, text), ...choices, close] : []));
}

/**
 * @template Item
 * @typedef {[title: string, className: string, cell: (item: Item) => Child | Child[]]} Column
 */

/**
 * @template Item
 * @param {(Column<Item> | false)[]} columns
 * @param {Item[]} items
 * @param {(item: Item) => string} [classOf] Of an item's row.
 */
export function table(columns, items, classOf = () => '') {
  const shown = columns.filter((column) => column !== false);
  const titles = shown.map(([title, className]) =>
    element('th', { scope: 'col', className }, title),
  );
  const rows = items.map((item) =>
    element(
      'tr',
      classOf(item),
      ...shown.map(([, className, cell]) => element('td', className, ...[cell(item)].flat())),
    ),
  );
  const whole = element(
    'table',
    {},
    element('thead', {}, element('tr', {}, ...titles)),
    element('tbody', {}, ...rows),
  );
  return element('div', 'card flush', whole);
}

/** Resolves after that long, or at once when `signal` aborts. @param {number} ms @param {AbortSignal} signal */
export function pause(ms, signal) {
  const either = AbortSignal.any([signal, AbortSignal.timeout(ms)]);
  return new Promise((wake) => (either.aborted ? wake(0) : either.addEventListener('abort', wake)));
}

/** @param {string} what */
export function loading(what) {
  return element('p', { className: 'loading', role: 'status' }, what);
}

/** A list of names and values; a row with no value is left out. @param {[string, Child][]} rows */
export function facts(rows) {
  const shown = rows.filter(([, value]) => value || value === 0);
  const pairs = shown.map(([name, value]) =>
    element('div', {}, element('dt', {}, name), element('dd', {}, value)),
  );
  return element('dl', 'facts', ...pairs);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** Saves bytes or text as a file. @param {string} name @param {BlobPart} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}

/**
 * Calls `draw` for each frame of the display, with the seconds since the last, until `signal` aborts.
 * @param {AbortSignal} signal @param {(seconds: number) => void} draw
 */
export function eachFrame(signal, draw) {
  let before = 0;
  requestAnimationFrame(function frame(now) {
    if (!signal.aborted) {
      draw(before ? (now - before) / 1000 : 0);
      before = now;
      requestAnimationFrame(frame);
    }
  });
}
