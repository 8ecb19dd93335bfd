// A board client's storage in a browser.

/** @type {typeof import('./index.js').browserStorage} */
export function browserStorage(prefix, given) {
  // A browser that forbids storage throws here, so it is asked only when it is needed.
  const storage = () => given ?? localStorage;
  return {
    keys: () =>
      Array.from({ length: storage().length }, (_, i) => storage().key(i) ?? '')
        .filter((key) => key.startsWith(prefix))
        .map((key) => key.slice(prefix.length)),
    get: (key) => storage().getItem(prefix + key),
    set: (key, value) => storage().setItem(prefix + key, value),
    remove: (key) => storage().removeItem(prefix + key),
  };
}
