// Includes point one way, as docs/architecture.md says.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { root } from '../support/runproof.mjs';

/** Each folder may use itself, those before it, and `others`. */
const inOrder = (folders, others) =>
  folders.map((folder, index) => [folder, [...folders.slice(0, index + 1), ...others]]);

const under = (top, names) => names.split(' ').map((name) => `${top}/${name}/`);

// Anything may use the installed headers, which are included as runproof/NAME.h.
const MAY_USE = [
  ['server/catalog/builtin.c', ['server/catalog/', 'server/support/', 'proto/', 'games/']],
  ['server/http/', ['server/http/', 'server/support/', 'proto/base/', 'proto/json/']],
  ['server/boards/', [...under('server', 'support store catalog verify boards'), 'proto/']],
  ...inOrder(under('server', 'support http store catalog verify boards tools api cli'), ['proto/']),
  ...inOrder(under('proto', 'base json state demo cook runner'), []),
  ['proto/include/', []],
  ['sim/', ['sim/']],
  ['games/climb/', ['games/climb/']],
  ['games/delve/', ['games/delve/']],
  ['web/bridge/', ['web/bridge/', 'proto/', 'games/']],
];

const sources = ['sim', 'proto', 'games', 'server', 'web/bridge'].flatMap((top) =>
  readdirSync(join(root, top), { recursive: true })
    .filter((name) => /\.[ch]$/.test(name))
    .map((name) => `${top}/${name}`),
);
const read = (path) => readFileSync(join(root, path), 'utf8');

/** The headers of this project that `text`, as the file `path`, includes and may not. */
function wrongIncludes(path, text) {
  const rule = MAY_USE.find(([folder]) => path.startsWith(folder));
  assert.ok(rule, `${path} is in a folder that has no place in the order`);
  return [...text.matchAll(/^\s*#\s*include\s*["<](.*)[">]/gm)]
    .map(([, name]) => [join(dirname(path), name), name].find((file) => sources.includes(file)))
    .filter((header) => header && !header.includes('/include/runproof/'))
    .filter((header) => !rule[1].some((folder) => header.startsWith(folder)))
    .map((header) => `${path} includes ${header}`);
}

test('no include points the wrong way', () => {
  assert.deepEqual(
    sources.flatMap((path) => wrongIncludes(path, read(path))),
    [],
  );
});

test('an include that points the wrong way is found, however it is spelt', () => {
  for (const name of ['"server/store/store.h"', '<server/store/store.h>', '"../store/store.h"']) {
    assert.equal(wrongIncludes('server/http/new.c', `#include ${name}\n`).length, 1);
    assert.equal(wrongIncludes('server/api/new.c', `#include ${name}\n`).length, 0);
  }
});

test('SQL is written only in the store', () => {
  const statement = /"(SELECT |INSERT INTO |UPDATE \w+ SET |DELETE FROM |CREATE (TABLE|INDEX) )/;
  const withSql = sources.filter((path) => statement.test(read(path))).map(dirname);
  assert.deepEqual([...new Set(withSql)], ['server/store']);
});
