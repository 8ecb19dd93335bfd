// What `runproof init` writes and refuses. tests/kits/starters.slow.mjs builds and plays the games.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readJson, run, temporaryFolder, writeFile } from '../../support/runproof.mjs';

const init = (cwd, ...args) => run(['init', ...args], { cwd });
const listing = (folder) => readdirSync(folder, { recursive: true }).sort();

test('the game is named after its folder, however that is spelt, or by --name', () => {
  const cwd = temporaryFolder();
  mkdirSync(join(cwd, 'here'));
  const cases = [
    [['a/b/deep/'], 'deep'],
    [['here/.'], 'here'],
    [['Café 2'], 'Café 2'],
    [["it's", '--name', 'its'], 'its'],
  ];
  for (const [args, name] of cases) {
    assert.equal(init(cwd, '--kit', 'c', ...args).status, 0);
    assert.equal(readJson(join(cwd, args[0], 'game.json')).name, name);
    assert.ok(readFileSync(join(cwd, args[0], 'game.c'), 'utf8').includes(`"${name}"`));
  }
  assert.ok(listing(join(cwd, 'here')).includes('.gitignore'));
});

test('the next commands that it prints are safe to paste', () => {
  const { stdout } = init(temporaryFolder(), '--kit', 'js', '--name', 'x', "it's $HOME/");
  assert.ok(stdout.includes(`  make -C 'it'\\''s $HOME' run\n`), stdout);
});

test('--kit-only adds the kit to a game that exists', () => {
  const cwd = temporaryFolder();
  writeFile(join(cwd, 'Makefile'), 'mine');
  assert.equal(init(cwd, '--kit', 'c', '--kit-only', '.').status, 0);
  const kit = ['runproof', 'runproof/runproof_kit.c', 'runproof/runproof_kit.h'];
  assert.deepEqual(listing(cwd), ['Makefile', ...kit]);
});

test('a file or a link in the way is kept, and nothing else is left behind', () => {
  const cwd = temporaryFolder();
  writeFile(join(cwd, 'game/world.c'), 'mine');
  mkdirSync(join(cwd, 'linked'));
  symlinkSync('../elsewhere', join(cwd, 'linked/game.json'));
  writeFile(join(cwd, 'file'), '');
  const before = listing(cwd);
  const cases = {
    game: /game\/world\.c exists already, so nothing was written/,
    linked: /linked\/game\.json exists already/,
    file: /cannot write file\/.*: Not a directory/,
  };
  for (const [folder, message] of Object.entries(cases)) {
    const { status, stderr } = init(cwd, '--kit', 'c', folder);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
  assert.deepEqual(listing(cwd), before);
  assert.equal(readFileSync(join(cwd, 'game/world.c'), 'utf8'), 'mine');
});

test('a wrong kit or name is refused with the way out', () => {
  const cwd = temporaryFolder();
  const cases = [
    [['game'], /needs --kit c, --kit csharp or --kit js/],
    [['--kit', 'cpp', 'game'], /no kit "cpp"; the kits are c \(also for C\+\+\)/],
    [['--kit', 'c/levels', 'game'], /no kit "c\/levels"/],
    [['--kit', 'c', ''], /needs the name of a folder/],
    [['--kit', 'c', 'a"b'], /cannot be a game's name.*--name/],
    [['--kit', 'c', 'a'.repeat(129)], /up to 128 bytes/],
    [['--kit', 'c', 'climb'], /built-in game; give another name with --name/],
  ];
  for (const [args, message] of cases) {
    const { status, stderr } = init(cwd, ...args);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
  assert.deepEqual(listing(cwd), []);
});
