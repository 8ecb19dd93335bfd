// "confine" in game.json. Each probe tries only a listener and files that the test has made.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import test from 'node:test';
import {
  binary,
  execute,
  root,
  run,
  startService,
  temporaryFolder,
  writeFile,
} from '../../support/runproof.mjs';
import { outcome, toyDemo, toyGames, verifyAll } from '../../support/toy/support.mjs';

const toyFolder = join(root, 'tests/support/toy');

// Tries each thing that the tape names, and answers with "ok" or the error's code for each.
const PROBE = `
import * as fs from 'node:fs';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
const attempts = {
  read: (path) => fs.readFileSync(path),
  list: (path) => fs.readdirSync(path),
  write: (path) => fs.writeFileSync(path, 'changed'),
  truncate: (path) => fs.truncateSync(path),
  chmod: (path) => fs.chmodSync(path, 0o777),
  remove: (path) => fs.unlinkSync(path),
  link: (path) => fs.linkSync(path, process.env.TMPDIR + '/link'),
  connect: (to) => once(connect(to), 'connect'),
  cat: (path) => execFileSync('cat', [path], { stdio: 'pipe' }),
  parent: (name) => fs.readFileSync('/proc/' + process.ppid + '/' + name),
  scratch: (name) => fs.writeFileSync(process.env.TMPDIR + '/' + name, 'mine'),
};
console.log('{"protocol":1}');
for await (const line of createInterface({ input: process.stdin })) {
  const { id, tape } = JSON.parse(line);
  const found = [];
  for (const [what, target] of tape?.tries ?? []) {
    found.push(await (async () => attempts[what](target))().then(() => 'ok', () => 'refused'));
  }
  const result = { state: 'playing', found, scratch: process.env.TMPDIR };
  console.log(JSON.stringify({ id, levelHash: 'a', steps: 1, digests: ['0a'], result }));
}
process.exit();
`;

const probeDemo = (tries) => ({
  format: 'runproof.demo',
  version: 1,
  game: 'toy',
  levelHash: 'a',
  tape: { seed: 1, steps: 1, tries },
  checkpoints: { every: 1, steps: [1], digests: ['0a'] },
});

function probe(settings, makeTries) {
  const games = toyGames({ runners: { 1: [process.execPath, 'probe.mjs'] }, ...settings });
  writeFile(join(games, 'toy/probe.mjs'), PROBE);
  const [verdict] = verifyAll(games, [probeDemo(makeTries(games))]).lines;
  assert.equal(outcome(verdict), 'verified', JSON.stringify(verdict));
  return verdict.result;
}

test('a confined runner cannot do what the same runner does unconfined', async (t) => {
  const socket = join(temporaryFolder(), 'socket');
  const listeners = [createServer().listen(0, '127.0.0.1'), createServer().listen(socket)];
  t.after(() => listeners.forEach((each) => each.close()));
  await once(listeners[0], 'listening');
  let own = '';
  const tries = (games) => {
    const store = writeFile(join(games, 'runproof.db'), 'private');
    own = writeFile(join(games, 'toy/data'), 'own');
    symlinkSync(store, join(games, 'toy/shortcut'));
    return [
      ['connect', { port: listeners[0].address().port, host: '127.0.0.1' }],
      ['connect', { path: socket }],
      ['read', store],
      ['read', 'shortcut'],
      ['cat', store],
      ['list', games],
      ['parent', 'cmdline'],
      ['parent', 'environ'],
      ['write', join(games, 'new')],
      ...['write', 'truncate', 'chmod', 'remove'].map((what) => [what, own]),
    ];
  };
  assert.deepEqual(probe({}, tries).found, Array(13).fill('ok'));
  assert.deepEqual(probe({ confine: true }, tries).found, Array(13).fill('refused'));
  assert.equal(readFileSync(own, 'utf8'), 'own');
  assert.notEqual(statSync(own).mode & 0o777, 0o777);
});

test('it reads its game and what is listed, and writes to a folder that goes with it', () => {
  const engine = writeFile(join(temporaryFolder(), 'engine.dat'), 'data');
  const { found, scratch } = probe({ confine: true, readable: [engine] }, () => [
    ['read', 'levels/lane.json'],
    ['cat', engine],
    ['read', '/proc/self/status'],
    ['write', '/dev/null'],
    ['scratch', 'notes'],
    ['link', engine],
  ]);
  assert.deepEqual(found, [...Array(5).fill('ok'), 'refused']);
  assert.match(scratch, /runproof-runner-/);
  assert.equal(existsSync(scratch), false);
});

test('a runner that lacks a file is told of "readable", and a wrong path there is named', () => {
  const [lacking] = verifyAll(toyGames({ confine: true }), [toyDemo()]).lines;
  assert.match(lacking.reason.message, /confined.*"readable"/);
  // .NET aborts where other runtimes exit.
  const aborting = toyGames({ confine: true, runners: { 1: ['sh', '-c', 'kill -ABRT $$'] } });
  assert.match(verifyAll(aborting, [toyDemo()]).lines[0].reason.message, /signal 6.*"readable"/);
  const allowed = toyGames({ confine: true, readable: toyFolder });
  assert.deepEqual(verifyAll(allowed, [toyDemo()]).lines.map(outcome), ['verified']);
  const wrong = verifyAll(toyGames({ confine: true, readable: ['../nowhere'] }), [toyDemo()]);
  assert.equal(wrong.status, 2);
  assert.match(wrong.stderr, /game.json: readable: there is no \.\.\/nowhere/);
});

test('a secret that a confined runner could read stops start-up', () => {
  const games = toyGames({ confine: true, readable: toyFolder });
  const verifyWith = (secret) =>
    verifyAll(games, [toyDemo()], [], { env: { RUNPROOF_API_KEY_FILE: writeFile(secret, 'k') } });
  assert.equal(verifyWith(join(games, 'key')).status, 0);
  const { status, stderr } = verifyWith(join(games, 'toy/key'));
  assert.equal(status, 2);
  assert.match(stderr, /toy\/key must stay private, but the confined runner of toy 1 may read/);
});

test('reverify refuses a store that a confined runner could read', async () => {
  const games = toyGames({ confine: true, readable: toyFolder });
  const reverifyWith = async (store) => {
    await (await startService(['--store', store])).stop();
    return run(['reverify', '--games', games, '--store', store]);
  };
  assert.equal((await reverifyWith(join(games, 'runs.db'))).status, 0);
  const { status, stderr } = await reverifyWith(join(games, 'toy/runs.db'));
  assert.equal(status, 2);
  assert.match(stderr, /toy\/runs.db must stay private, but the confined runner of toy 1 may read/);
});

for (const feature of ['landlock', 'seccomp']) {
  test(`where the kernel lacks ${feature}, only a confined game stops start-up`, () => {
    const demo = writeFile(join(temporaryFolder(), 'run.demo.json'), toyDemo());
    const without = (...args) =>
      execute(join(root, 'build/tests/kernel_without'), [feature, binary, ...args]);
    assert.equal(without('verify', '--games', toyGames(), demo).status, 0);
    const games = toyGames({ confine: true, readable: toyFolder });
    for (const command of [
      ['verify', demo],
      ['serve', '--listen', '127.0.0.1:0', '--store', 'none'],
    ]) {
      const { status, stdout, stderr } = without(...command, '--games', games);
      assert.deepEqual([status, stdout], [2, '']);
      assert.match(stderr, new RegExp(`toy/game.json: confine: ${feature} is not available`, 'i'));
    }
  });
}

test('a built-in game can be confined too', () => {
  const games = temporaryFolder();
  writeFile(join(games, 'climb/game.json'), { confine: true });
  const demo = join(games, 'run.demo.json');
  run(['record', '--game', 'climb', '--level', 'tower', '--steps', 30, '-o', demo]);
  assert.equal(run(['verify', '--games', games, demo]).status, 0);
});

const PYTHON = `
import json, subprocess, sys, tempfile, threading
threading.Thread(target=print, args=("started",)).start()
tempfile.TemporaryFile().write(subprocess.check_output(["echo"]))
print('\\n{"protocol":1}', flush=True)
for line in sys.stdin:
    answer = {"levelHash": "a", "steps": 1, "digests": ["0a"], "result": {"state": "playing"}}
    print(json.dumps({"id": json.loads(line)["id"], **answer}), flush=True)
`;

test('Python runs confined, with threads, temporary files and child processes', (t) => {
  if (execute('sh', ['-c', 'command -v python3']).status !== 0) {
    return t.skip('needs python3');
  }
  const games = toyGames({ confine: true, runners: { 1: ['python3', 'runner.py'] } });
  writeFile(join(games, 'toy/runner.py'), PYTHON);
  const { lines, stderr } = verifyAll(games, [probeDemo([])]);
  assert.deepEqual(lines.map(outcome), ['verified'], stderr);
});
