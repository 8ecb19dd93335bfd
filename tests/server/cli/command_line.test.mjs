// What every command shares: help, version, usage errors and output that cannot be written.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { binary, execute, run } from '../../support/runproof.mjs';

const commands = [...run(['--help']).stdout.matchAll(/^ {2}([a-z-]+) /gm)].map(([, name]) => name);

test('every command has the same help by either way of asking', () => {
  assert.ok(commands.includes('verify'));
  for (const name of commands) {
    const { status, stdout } = run([name, '--help']);
    assert.equal(status, 0);
    assert.ok(stdout.startsWith(`Usage: runproof ${name}`), stdout);
    assert.equal(run(['help', name]).stdout, stdout);
    const flags = stdout.match(/^( {2}-\w,| {5}) --[a-z-]+/gm).map((line) => line.slice(6));
    assert.deepEqual(flags, [...new Set(flags)], `${name} lists an option twice`);
  }
});

test('the version is one line', () => {
  assert.match(run(['--version']).stdout, /^runproof \d+\.\d+\.\d+\n$/);
});

test('a usage error exits 2 and says the way out on stderr alone', () => {
  for (const [args, message] of [
    [[], /Usage: runproof COMMAND/],
    [['verfiy'], /did you mean "verify"\?/],
    [['help', 'verfiy'], /did you mean "verify"\?/],
    [['verify', '--jsno', 'x'], /did you mean --json\?/],
    [['\x1b[2J'], /no command "\\x1b\[2J"; see runproof --help/],
  ]) {
    const { status, stdout, stderr } = run(args);
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, message);
  }
});

test('output that cannot be written is an error', () => {
  for (const redirection of ['>/dev/full', '>&-']) {
    const { status, stderr } = execute('sh', ['-c', `"$0" --version ${redirection}`, binary]);
    assert.equal(status, 2);
    assert.match(stderr, /cannot write standard output/);
  }
});

test('a reader that has gone ends the program quietly', () => {
  const script = 'exec 3> >(:); wait $!; exec "$0" --help >&3';
  const { signal, stderr } = execute('bash', ['-c', script, binary]);
  assert.deepEqual([signal, stderr], ['SIGPIPE', '']);
});
