// Each way of getting runproof verifies a demo away from the checkout.
import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import {
  readJson,
  record,
  root,
  succeed,
  temporaryFolder,
  writeFile,
} from '../support/runproof.mjs';

const demo = record({ game: 'climb', level: 'tower', steps: 300 });
const build = (program, args, cwd) => succeed(program, args, { cwd, timeout: 0 });
const makePackage = (target) => build('make', [target], root).trim().split('\n').at(-1);

function assertVerifies(program) {
  const verdict = succeed(program, ['verify', '--json', demo], { cwd: temporaryFolder() });
  assert.equal(JSON.parse(verdict).verdict, 'verified');
}

/** The binary holds the page as it is served, so its notices can be looked for there. */
function assertHasPage(prefix) {
  const notices = readFileSync(join(prefix, 'share/doc/runproof/page-licences.txt'));
  assert.match(String(notices), /three\.js authors/);
  assert.ok(readFileSync(join(prefix, 'bin/runproof')).includes(notices));
}

test('the tarball works wherever it is unpacked, its library too', () => {
  const folder = temporaryFolder();
  succeed('tar', ['-xf', makePackage('dist'), '--strip-components=1', '-C', folder]);
  assertVerifies(join(folder, 'bin/runproof'));
  assertHasPage(folder);

  const putt = join(folder, 'share/doc/runproof/examples/js');
  const kit = readJson(join(putt, 'package.json')).dependencies.runproof.replace('file:', '');
  assert.equal(readJson(join(putt, kit, 'package.json')).name, 'runproof');

  const game = join(temporaryFolder(), 'dodge');
  cpSync(join(folder, 'share/doc/runproof/examples/c'), game, { recursive: true });
  succeed('make', ['-B'], { cwd: game, env: { PKG_CONFIG_PATH: join(folder, 'lib/pkgconfig') } });
  succeed('./client', ['run.demo.json'], { cwd: game });
  assert.equal(readJson(join(game, 'run.demo.json')).game, 'dodge');
});

const skip = !existsSync('/etc/debian_version') && 'needs Debian or Ubuntu';
test('the .deb names its libraries and holds a working binary', { skip }, () => {
  const folder = temporaryFolder();
  const deb = makePackage('deb');
  const depends = succeed('dpkg-deb', ['--field', deb, 'Depends']);
  assert.match(depends, /libc6.*libsodium.*libuv1/);
  // The linker does not know of the libraries that are loaded on first use.
  const sources = succeed('grep', ['-rh', '^static shared_library ', join(root, 'server')]);
  for (const line of sources.trim().split('\n')) {
    assert.match(depends, new RegExp(`\\b${line.split('"')[3]}\\b`));
  }
  succeed('dpkg-deb', ['--extract', deb, folder]);
  assertVerifies(join(folder, 'usr/bin/runproof'));
  assertHasPage(join(folder, 'usr'));
});

// These two compile everything again, so they do it without optimisation.

test(
  "a clone of the last commit builds, without the page's tools, a binary that outlives it",
  { skip: !existsSync(join(root, '.git')) },
  () => {
    const folder = temporaryFolder();
    const clone = join(folder, 'clone');
    succeed('git', ['clone', '--quiet', '--depth=1', pathToFileURL(root), clone]);
    assert.match(build('make', ['CFLAGS=-O0', 'PAGE_CC=false'], clone), /without the page/);
    cpSync(join(clone, 'build/runproof'), join(folder, 'runproof'));
    rmSync(clone, { recursive: true });
    assertVerifies(join(folder, 'runproof'));
  },
);

test("a game's CMake build adds sim/ and inherits exact arithmetic", () => {
  const folder = temporaryFolder();
  writeFile(
    join(folder, 'CMakeLists.txt'),
    `cmake_minimum_required(VERSION 3.16)
    project(game C)
    add_subdirectory("${root}/sim" runproof)
    add_executable(game main.c "${root}/examples/c/game.c")
    target_link_libraries(game PRIVATE runproof::sim)`,
  );
  writeFile(
    join(folder, 'main.c'),
    `#include <runproof/self_test.h>
    #include <runproof/world.h>
    extern const rp_game dodge_game;
    int main(void) { rp_error error; return !(rp_self_test(&error) && rp_game_check(&dodge_game, &error)); }`,
  );
  build('cmake', ['-B', 'out', '-DCMAKE_EXPORT_COMPILE_COMMANDS=ON'], folder);
  build('cmake', ['--build', 'out', '--parallel', availableParallelism()], folder);
  succeed(join(folder, 'out/game'), []);
  const commands = JSON.parse(readFileSync(join(folder, 'out/compile_commands.json')));
  assert.match(commands.find(({ file }) => file.endsWith('main.c')).command, /-ffp-contract=off/);
});
