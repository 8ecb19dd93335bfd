// `verify` over folders: order, shards, skipped files and the forms of a report.
import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import * as e2e from '../../support/runproof.mjs';
import { lane, outcome, toyDemo, toyGames, writeDemos } from '../../support/toy/support.mjs';

const { binary, jsonLines, run, runJson, temporaryFolder, writeFile } = e2e;
const verify = ['verify', '--games', toyGames({ replayTimeoutMs: 100000 })];
const planted = {
  5: toyDemo({ edit: (state) => state.walker.x++, platform: 'switch' }),
  17: toyDemo({ claim: { score: 1 } }),
  30: '{"format": "runproof.demo", "ver',
};
const demos = Array.from(
  { length: 40 },
  (_, index) => planted[index] ?? toyDemo({ platform: 'pc' }),
);
const archive = writeDemos(demos);
const whole = run([...verify, '--json', '-j', 1, archive]);
const scratch = (name) => join(temporaryFolder(), name);

test('an archive gives exactly the planted findings, and a summary', () => {
  const findings = jsonLines(whole.stdout).flatMap((each, index) =>
    each.verdict === 'verified' ? [] : [[index, outcome(each)]],
  );
  assert.deepEqual(findings, [
    [5, 'diverged'],
    [17, 'claim_mismatch'],
    [30, 'malformed'],
  ]);
  assert.equal(whole.status, 1);
  assert.match(whole.stderr, /^40 demos in .*: 37 verified, 1 diverged, 2 rejected, 0 errors/);
  for (const line of [
    /1 {2}claim_mismatch/,
    /39 {2}lane \(2 not/,
    /1 {2}switch \(1 not/,
    /37 {2}pc\n/,
  ]) {
    assert.match(whole.stderr, line);
  }
  assert.ok(!whole.stderr.includes('\r'));
  assert.equal(run([...verify, archive]).stdout.split('\n').length, 4);
});

test('many jobs and three shards give the same report as one job', () => {
  assert.equal(run([...verify, '--json', '-j', 8, archive]).stdout, whole.stdout);
  const parts = [0, 1, 2].map((index) =>
    run([...verify, '--json', '--shard', `${index}/3`, archive]),
  );
  const lines = (text) => text.split('\n').filter(Boolean);
  assert.deepEqual(parts.flatMap((part) => lines(part.stdout)).sort(), lines(whole.stdout));
  for (const shard of ['3/3', '1', '-1/2', '0/0', '1/2x']) {
    assert.equal(run([...verify, `--shard=${shard}`, archive]).status, 2, shard);
  }
});

test('files that are plainly not demos are skipped and counted, and damaged ones are not', () => {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries({
    'README.md': '# Runs',
    'level.json': lane,
    'list.json': [1],
    'log.gz': gzipSync('text'),
    'old.jsonl': whole.stdout,
    '.git/index.json': '{',
    'a/b/no-ending': gzipSync(JSON.stringify(toyDemo())),
    'cut.json': '{"form',
    'empty.demo.json': '{}',
  })) {
    writeFile(join(folder, name), content);
  }
  symlinkSync(folder, join(folder, 'a/loop'));
  e2e.succeed('mkfifo', [join(folder, 'pipe')]);
  symlinkSync('absent', join(folder, 'dangling'));
  const { status, lines, stderr } = runJson([...verify, folder]);
  assert.deepEqual(
    lines.map((each) => `${basename(each.file)} ${outcome(each)}`),
    [
      'no-ending verified',
      'cut.json malformed',
      'dangling unreadable',
      'empty.demo.json malformed',
    ],
  );
  assert.equal(status, 2);
  assert.match(stderr, /skipped 5 files that are not demos; 1 hidden .*; 1 pipe.*; 1 link/);
  assert.deepEqual(
    run([...verify, '--list-skipped', '.'], { cwd: folder }).stderr.match(/.*: skipped: .*/g),
    [
      ...['README.md', 'level.json', 'list.json', 'log.gz', 'old.jsonl'].map(
        (name) => `./${name}: skipped: a file that is not a demo`,
      ),
      './.git: skipped: a hidden file or folder',
      './pipe: skipped: a pipe, socket or device',
      './a/loop: skipped: a link to a folder above it',
    ],
  );
  assert.equal(outcome(runJson([...verify, join(folder, 'README.md')]).json), 'malformed');
  assert.match(run([...verify, temporaryFolder()]).stderr, /found no demos/);
});

test('a list of paths on standard input is verified in path order', () => {
  const paths = jsonLines(whole.stdout)
    .map((each) => each.file)
    .reverse();
  for (const [flags, end] of [
    [['-'], '\n'],
    [['--files-from=-'], '\r\n'],
    [['--files-from=-'], '\0'],
  ]) {
    const { stdout } = run([...verify, '--json', ...flags], { input: paths.join(end) + end });
    assert.equal(stdout, whole.stdout);
  }
});

test('a path that is gone does not spoil its list, and every list is read', () => {
  const [first, second] = jsonLines(whole.stdout).map((each) => each.file);
  const { lines } = runJson([...verify, '-'], { input: `/gone\n${first}\n` });
  assert.deepEqual(lines.map(outcome), ['unreadable', 'verified']);
  assert.equal(outcome(runJson([...verify, '-'], { input: 'no list\n' }).json), 'malformed');

  const lists = [first, second].map((path) => `--files-from=${writeFile(scratch('list'), path)}`);
  assert.equal(runJson([...verify, ...lists]).lines.length, 2);
  assert.match(run([...verify, '-', '--files-from=-'], { input: first }).stderr, /given twice/);
});

test('with --as-version, --game leaves out the other games, and CSV names the version', () => {
  const folder = writeDemos([toyDemo(), toyDemo({ game: undefined })]);
  e2e.record({ game: 'climb', level: 'tower', steps: 30, output: join(folder, 'c.demo.zst') });
  const flags = ['--as-version=1', '--game=toy', '--format=csv', '--list-skipped'];
  const { status, stdout, stderr } = run([...verify, ...flags, folder]);
  assert.equal(status, 0);
  assert.match(stdout, /^file,.*,baseline,asVersion,.*\n(.*,toy,.*,,1,,,,\n){2}$/);
  assert.match(stderr, /c\.demo\.zst: skipped: a demo of another game than --game/);
});

test('CSV, JUnit and the terminal keep a label as text', () => {
  const folder = writeDemos([
    toyDemo({ level: '=A1,"<&\u001b[2J\uffff', claim: { score: 1 } }),
    toyDemo(),
  ]);
  const [csv, xml] = ['report.csv', 'report.xml'].map((name) => {
    const path = scratch(name);
    assert.equal(run([...verify, '-o', path, folder]).status, 1);
    return readFileSync(path, 'utf8');
  });
  assert.match(
    csv,
    /^file,verdict,reason,message,.*\n.*,rejected,claim_mismatch,.*\n.*,verified,,,.*\n$/,
  );
  assert.ok(csv.includes(`,"'=A1,""<&\\x1b[2J\uffff",`));
  assert.match(xml, /<testsuite name="runproof" tests="2" failures="1" errors="0">/);
  assert.ok(xml.includes('"toy.=A1,&quot;&lt;&amp;\\x1b[2J\ufffd"><failure type="claim_mismatch"'));
  assert.ok(xml.endsWith('</testsuites>\n'));
  const { stdout, stderr } = run([
    ...verify,
    join(folder, '000000.demo.json'),
    join(folder, '000001.demo.json'),
  ]);
  assert.ok(!(stdout + stderr).includes('\u001b'));
});

test('a terminal gets a progress bar with the rate and the time left', () => {
  const command = [binary, ...verify, archive].join(' ');
  const { stdout } = e2e.execute('script', ['-qec', command, '/dev/null']);
  assert.match(stdout, /\[[#.]+\] +\d+% +\d+\/40 +\d+\/s +\d+:\d\d left/);
});

test('every form shows a warning, and escapes what would turn text round', () => {
  const folder = temporaryFolder();
  writeFile(join(folder, 'a\u202e.demo'), toyDemo({ Claim: {}, platform: 'pc\u2066' }));
  for (const format of ['text', 'csv', 'junit']) {
    const { status, stdout, stderr } = run([...verify, '--format', format, folder]);
    assert.equal(status, 0);
    assert.match(stdout, /a\\u202e\.demo[^]*Claim/i);
    assert.doesNotMatch(stdout + stderr, /[\u202e\u2066]/);
    assert.match(stderr, /1 of the verdicts has warnings/);
  }
});

test('--explain puts recovered edits into the report and its summary, also on resuming', () => {
  const folder = writeDemos([planted[5]]);
  for (const seed of [1, 2]) {
    const output = join(folder, `${seed}.demo.zst`);
    e2e.record({
      game: 'climb',
      level: 'tower',
      steps: 200,
      seed,
      poke: '90:player.coins=77',
      output,
    });
  }
  const resuming = [...verify, '--resume', scratch('report.jsonl'), folder];
  assert.ok(runJson(resuming).lines.every((each) => !('edit' in each)));
  const { lines, stderr } = runJson([...resuming, '--explain']);
  assert.deepEqual(
    lines.map(({ edit }) => edit && [edit.path, edit.client]),
    [null, ['player.coins', 77], ['player.coins', 77]],
  );
  assert.match(stderr, /edit +2 {2}player.coins\n[^]*edit behind 2 of 3 divergences/);
  const again = run([...resuming, '--explain']);
  assert.match(
    again.stdout,
    /1.demo.zst: diverged at step 90.*: player.coins was 77 on the client/,
  );
  assert.match(again.stderr, /3 of the verdicts come from/);
});
