// A runner's fault is our error, never the player's, and the work after it carries on.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { binary, execute, jsonLines, run, runJson, writeFile } from '../../support/runproof.mjs';
import {
  outcome,
  runner,
  toyDemo,
  toyGames,
  verifyAll,
  writeDemos,
} from '../../support/toy/support.mjs';

const withHabit = (habit, settings) => toyGames({ runners: { 1: runner(habit) }, ...settings });

async function assertChildEnds(games) {
  const stat = `/proc/${readFileSync(join(games, 'toy/child.pid'), 'utf8')}/stat`;
  const isRunning = () => /\(sleep\) [^Z]/.test(execute('cat', [stat]).stdout);
  for (let tries = 0; isRunning(); tries++) {
    assert.ok(tries < 100, "the runner's child outlived it");
    await new Promise((done) => setTimeout(done, 100));
  }
}

const faults = {
  crash: ['runner_crashed', /signal 11/],
  exit: ['runner_crashed', /exited with status 0/],
  mute: ['runner_crashed', /closed its output/],
  flood: ['runner_protocol', /flooded/],
  endless: ['runner_protocol', /flooded/],
  garbage: ['runner_protocol', /bad JSON/],
  id: ['runner_protocol', /wrong id/],
  steps: ['runner_protocol', /wrong steps/],
  fewer: ['runner_protocol', /2 digests for the 3 steps/],
  more: ['runner_protocol', /4 digests for the 3 steps/],
  numbers: ['runner_protocol', /no hex string/],
  trail: ['runner_protocol', /trail/],
  result: ['runner_protocol', /no result/],
  late: ['runner_protocol', /endStep/],
  code: ['runner_protocol', /unknown code "banned"/],
};

test('each fault of a runner is an error with its code, and the next demo is verified', () => {
  const demos = Object.keys(faults).flatMap((fault) => [toyDemo({ fault }), toyDemo()]);
  const { status, lines } = verifyAll(toyGames({ replayTimeoutMs: 60000 }), demos);
  assert.equal(status, 2);
  Object.entries(faults).forEach(([fault, [code, message]], index) => {
    const { verdict, reason } = lines[2 * index];
    assert.deepEqual([fault, verdict, reason.code], [fault, 'error', code]);
    assert.match(reason.message, message);
    assert.equal(lines[2 * index + 1].verdict, 'verified', fault);
  });
});

test('a runner that hangs is ended with its process group', async () => {
  const games = toyGames({ replayTimeoutMs: 2000, stepTimeoutMs: 2 });
  const { lines } = verifyAll(games, [toyDemo({ fault: 'hang' }), toyDemo()]);
  assert.deepEqual(lines.map(outcome), ['runner_timeout', 'verified']);
  assert.match(lines[0].reason.message, /within 2122 ms/);
  await assertChildEnds(games);
});

test('an exit is seen although a child of the runner keeps its output open', async () => {
  const games = toyGames();
  assert.match(verifyAll(games, [toyDemo({ fault: 'orphan' })]).json.reason.message, /status 3/);
  await assertChildEnds(games);
});

test('a runner that never reads a long request times out', () => {
  const games = withHabit('deaf', { replayTimeoutMs: 1500, stepTimeoutMs: 0 });
  const demo = toyDemo();
  demo.tape.padding = 'x'.repeat(1 << 20);
  const { reason } = verifyAll(games, [demo]).json;
  assert.equal(reason.code, 'runner_timeout');
  assert.match(reason.message, /did not read/);
});

test('a runner that does not start is an error', () => {
  for (const [games, code, message] of [
    [withHabit('silent', { startupTimeoutMs: 200 }), 'runner_timeout', /no greeting/],
    [withHabit('future'), 'runner_protocol', /"protocol": 1/],
    [toyGames({ runners: { 1: ['./absent'] } }), 'runner_crashed', /absent: No such file/],
  ]) {
    const { reason } = verifyAll(games, [toyDemo()]).json;
    assert.equal(reason.code, code);
    assert.match(reason.message, message);
  }
});

test("a slow start is outside the replay's budget", () => {
  const games = withHabit('slow', { replayTimeoutMs: 2000 });
  assert.equal(verifyAll(games, [toyDemo()]).json.verdict, 'verified');
});

test('a level that crashes the runner hides no other, and no level is then called unknown', () => {
  const games = toyGames();
  writeFile(join(games, 'toy/levels/a.json'), { fault: 'exit' });
  const { lines } = verifyAll(games, [toyDemo({ level: 'x' }), toyDemo({ on: { goal: 3 } })]);
  assert.deepEqual(lines.map(outcome), ['verified', 'runner_crashed']);
});

test('one runner serves many replays, also after it refuses a tape', () => {
  const look = toyDemo({ fault: 'surroundings', claim: undefined });
  const { lines } = verifyAll(toyGames(), [look, toyDemo({ fault: 'refuse' }), look]);
  assert.deepEqual(lines[1].reason, { code: 'bad_input', message: 'step 3: too far' });
  assert.equal(lines[0].result.pid, lines[2].result.pid);
});

test('megabytes on stderr are no fault, and little of them is logged', () => {
  const { json, stderr } = verifyAll(toyGames(), [toyDemo({ fault: 'chatter' })]);
  assert.equal(json.verdict, 'verified');
  assert.match(stderr, /runner toy 1: warning/);
  assert.ok(stderr.split('\n').length < 500);
});

test('a runner starts in its folder, with no secret or descriptor of ours', () => {
  const games = toyGames({ env: { MODE: 'headless' } });
  const descriptor = openSync(binary);
  const { result } = verifyAll(games, [toyDemo({ fault: 'surroundings' })], [], {
    env: { RUNPROOF_ADMIN_KEY: 'made-up', CLOUD_TOKEN: 'made-up' },
    stdio: ['ignore', 'pipe', 'pipe', ...Array(37).fill('ignore'), descriptor],
  }).json;
  closeSync(descriptor);
  assert.equal(result.cwd, realpathSync(join(games, 'toy')));
  assert.equal(result.env.MODE, 'headless');
  assert.ok(!JSON.stringify(result.env).includes('made-up'));
  assert.equal(result.inherited, false);
});

test("a runner's memory is capped, and never above the limit that we inherit", () => {
  const games = toyGames({ memoryMiB: 400 });
  const look = toyDemo({ fault: 'surroundings' });
  const { lines } = verifyAll(games, [toyDemo({ fault: 'glutton' }), look]);
  assert.equal(outcome(lines[0]), 'runner_crashed');
  assert.match(lines[1].result.limits, /data size +419430400 +419430400/);
  assert.match(lines[1].result.limits, /address space +unlimited/);

  const command = [binary, 'verify', '--json', '--games', games, writeDemos([look])];
  const { stdout } = execute('sh', ['-c', 'ulimit -S -d 307200; exec "$@"', 'sh', ...command]);
  assert.match(jsonLines(stdout)[0].result.limits, /data size +314572800 +314572800/);
});

test('a runner that hangs, and its child, do not outlive a runproof that is killed', async () => {
  const games = toyGames();
  const demos = writeDemos([toyDemo({ fault: 'hang' })]);
  const verifier = spawn(binary, ['verify', '--games', games, demos], { stdio: 'ignore' });
  while (!statSync(join(games, 'toy/child.pid'), { throwIfNoEntry: false })?.size) {
    assert.equal(verifier.exitCode, null);
    await new Promise((done) => setTimeout(done, 20));
  }
  verifier.kill('SIGKILL');
  await assertChildEnds(games);
});

const failures = ({ lines }) => lines.filter((each) => each.status === 'failed');

test('runner-check passes a sound runner, with advice', () => {
  const games = toyGames();
  const checked = runJson(['runner-check', '--games', games]);
  assert.equal(checked.status, 0);
  const advice = checked.lines.filter((each) => each.status !== 'ok');
  assert.deepEqual(
    advice.map((each) => [each.game, each.check, each.status]),
    [
      ['toy', 'bad-input', 'warning'],
      ['toy', 'ranges', 'warning'],
    ],
  );
});

test('runner-check names what a runner gets wrong', () => {
  for (const [habit, check, message] of [
    ['leaky', 'isolation', /digest at step 7 .*state leaks/],
    ['random', 'determinism', /not deterministic/],
    ['fewer', 'replay', /299 digests for the 300 steps/],
    ['shifted', 'trail', /at step 1 the trail holds/],
    ['credulous', 'start', /called fresh/],
    ['constant', 'coverage', /same digest/],
    ['lingering', 'exit', /did not exit/],
  ]) {
    const checked = runJson(['runner-check', '--games', withHabit(habit), 'toy']);
    assert.equal(checked.status, 1, habit);
    assert.deepEqual(
      failures(checked).map((each) => each.check),
      [check],
    );
    assert.match(failures(checked)[0].message, message);
  }
});

test('runner-check tells a silent runner to flush, and a mistyped game from a demo', () => {
  const games = withHabit('silent', { startupTimeoutMs: 200 });
  assert.match(failures(runJson(['runner-check', '--games', games]))[0].message, /flush stdout/);
  const mistyped = run(['runner-check', '--games', games, 'tyo']);
  assert.equal(mistyped.status, 2);
  assert.match(mistyped.stderr, /tyo is neither a demo's file nor a game/);
});

test('runner-check holds a runner against the demos that it is given', () => {
  const demo = join(
    writeDemos([toyDemo({ edit: (state) => state.walker.x++ })]),
    '000000.demo.json',
  );
  const { status, stdout } = run(['runner-check', '--games', toyGames(), demo]);
  assert.equal(status, 1);
  assert.match(stdout, /ok +isolation/);
  assert.match(stdout, /failed +demo .*diverged at step 1/);
});
