// `make install`, and what a user does with it: link a game, read the manual, follow the guide.
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { followPage } from '../docs/follow_page.mjs';
import { readJson, root, succeed, temporaryFolder } from '../support/runproof.mjs';
import { assertRunnerPasses, brief, edited, verdictsOf } from '../examples/support.mjs';

const make = (...args) => succeed('make', args, { cwd: root, timeout: 0 });
const lines = (text) => text.split('\n').filter(Boolean);

const prefix = temporaryFolder();
make('install', `PREFIX=${prefix}`);
const env = {
  PATH: join(prefix, 'bin') + delimiter + process.env.PATH,
  PKG_CONFIG_PATH: join(prefix, 'lib/pkgconfig'),
};
const shell = (script, cwd = temporaryFolder()) => succeed('bash', ['-ec', script], { cwd, env });

test('DESTDIR stages the same files under a name they never mention, and uninstall removes them', () => {
  const stage = join(temporaryFolder(), 'a stage');
  const filesUnder = (folder) => lines(shell('find . ! -type d | sort', folder));
  make('install', `DESTDIR=${stage}`, 'PREFIX=/usr');
  assert.deepEqual(filesUnder(join(stage, 'usr')), filesUnder(prefix));
  const description = readFileSync(join(stage, 'usr/lib/pkgconfig/runproof.pc'), 'utf8');
  assert.match(description, /^prefix=\/usr$/m);
  assert.doesNotMatch(description, /stage|rpath/);
  make('uninstall', `DESTDIR=${stage}`, 'PREFIX=/usr');
  assert.deepEqual(filesUnder(stage), []);
});

test('both libraries show the names that the headers declare, and no other', () => {
  const names = (command) => lines(shell(`${command} | awk 'NF > 2 {print $1}' | sort -u`, prefix));
  const shared = names('nm -DP --defined-only lib/librunproof.so');
  assert.deepEqual(names('nm -gP --defined-only lib/librunproof.a'), shared);
  const headers = shell('cat include/runproof/*.h', prefix);
  const undeclared = shared.filter(
    (name) => !/^rp_[a-z]/.test(name) || !new RegExp(`\\b${name}\\b`).test(headers),
  );
  assert.deepEqual(undeclared, []);
  const functions = [...headers.matchAll(/^(?!static|typedef)\w[\w ]*[ *](rp_\w+)\(/gm)].map(
    ([, name]) => name,
  );
  assert.ok(functions.includes('rp_world_step'));
  assert.deepEqual(
    functions.filter((name) => !shared.includes(name)),
    [],
  );
});

test('each installed header compiles alone', () => {
  shell(
    'cc -std=c11 -Wall -Wextra -Werror -fsyntax-only $(pkg-config --cflags runproof) *.h',
    join(prefix, 'include/runproof'),
  );
});

test('the C example builds outside the checkout, shared and static, and its run verifies', () => {
  const games = temporaryFolder();
  const game = join(games, 'dodge');
  cpSync(join(root, 'examples/c'), game, { recursive: true });
  shell('make -B CFLAGS="-O2 -Wall -Wextra -Werror" && ./client run.demo.json 7', game);
  const path = join(game, 'run.demo.json');
  const honest = readJson(path);
  const reseeded = edited(honest, (demo) => (demo.start.random.state += 1));
  const verdicts = verdictsOf(games, [honest, reseeded]);
  assert.deepEqual(verdicts.map(brief), ['verified', 'diverged at 1']);
  assert.deepEqual([verdicts[0].fresh, verdicts[0].result.state], [true, 'complete']);
  assertRunnerPasses(games, path);

  const installing = readFileSync(join(root, 'docs/running/install.md'), 'utf8');
  shell(installing.match(/^flags=.*\n.*/m)[0], game);
  assert.doesNotMatch(shell('ldd runner', game), /librunproof/);
  assert.deepEqual(verdictsOf(games, [honest]).map(brief), ['verified']);
});

test('the man page is well formed and has every option of verify', () => {
  const page = join(prefix, 'share/man/man1/runproof.1');
  assert.equal(shell(`mandoc -Tlint -Werror ${page}`), '');
  const text = shell(`mandoc -Tascii ${page} | sed 's/.\\x08//g'`);
  const flags = shell('runproof verify --help').match(/--(?!help)[a-z-]+/g);
  assert.deepEqual(
    flags.filter((flag) => !text.includes(flag)),
    [],
  );
});

test('each shell completes commands, options and choices', () => {
  const bash = `source ${prefix}/share/bash-completion/completions/runproof
    COMP_WORDS=($1); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _runproof; echo "\${COMPREPLY[@]}"`;
  const fish = `source ${prefix}/share/fish/vendor_completions.d/runproof.fish; complete -C $argv[1]`;
  const options = { cwd: temporaryFolder(), env: { ...env, HOME: temporaryFolder() } };
  for (const [typed, expected] of [
    ['runproof veri', 'verify'],
    ['runproof verify --sha', '--shard'],
    ['runproof completion fi', 'fish'],
  ]) {
    assert.equal(succeed('bash', ['-c', bash, 'bash', typed], options).trim(), expected);
    assert.equal(
      succeed('fish', ['--no-config', '-c', fish, typed], options).split(/\s/)[0],
      expected,
    );
    const zsh = [
      join(root, 'tests/install/complete.zsh'),
      `${prefix}/share/zsh/site-functions`,
      typed,
    ];
    assert.match(
      succeed('zsh', ['-f', ...zsh], options),
      new RegExp(`<runproof.* ${expected}[ =]?>`),
    );
  }
});

test('the integration guide works word for word in an empty folder', () => {
  assert.ok(followPage('docs/adopting/integration.md', { env }) >= 3);
});
