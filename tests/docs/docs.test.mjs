// The README and the docs agree with the tree and with the binary.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { binary, execute, root, temporaryFolder } from '../support/runproof.mjs';

const read = (path) => readFileSync(join(root, path), 'utf8');
const docs = readdirSync(join(root, 'docs'), { recursive: true })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const kitPages = ['c', 'csharp', 'js'].map((kit) => `kits/${kit}/README.md`);
const prose = (page) => read(page).replaceAll(/^```.*?^```$/gms, '');

function anchors(page) {
  return [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test('every link leads to a file and a heading', () => {
  const broken = ['README.md', 'examples/README.md', ...kitPages, ...docs].flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(join(root, target)) || (anchor && !anchors(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  assert.deepEqual(broken, []);
});

test('the README lists every page', () => {
  assert.deepEqual(
    docs.filter((page) => !read('README.md').includes(`](${page})`)),
    [],
  );
});

test('the architecture names each folder of the source, and no other', () => {
  const foldersIn = (parent) =>
    readdirSync(join(root, parent), { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => `${parent}${name}/`);
  const folders = ['sim/', 'proto/', 'games/', 'server/', 'kits/'].flatMap(foldersIn);
  folders.push(...foldersIn('server/').flatMap(foldersIn));
  const named = read('docs/architecture.md').match(/\b(sim|proto|games|server|kits)(\/\w+)+\//g);
  assert.deepEqual([...new Set(named)].sort(), folders.sort());
});

test("the README's first example prints what it shows", () => {
  const [, session] = read('README.md').match(/^```console\n(.*?)^```$/ms);
  const { stdout } = execute(
    'sh',
    ['-c', `exec 2>&1\n${session.match(/(?<=^\$ ).*/gm).join('\n')}`],
    {
      cwd: temporaryFolder(),
      env: { PATH: `${dirname(binary)}:${process.env.PATH}`, MAKEFLAGS: '' },
    },
  );
  assert.equal(stdout, session.replaceAll(/^\$ .*\n/gm, ''));
});
