// `verify` over folders: order, shards, reports, resuming and baselines.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import * as e2e from '../../support/runproof.mjs';
import { lane, outcome, toyDemo, toyGames, writeDemos } from '../../support/toy/support.mjs';

const { binary, execute, jsonLines, run, runJson, temporaryFolder, writeFile } = e2e;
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
  assert.match(stderr, /skipped 5 files/);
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

for (const signal of ['SIGINT', 'SIGKILL']) {
  test(`a run that is ended by ${signal} resumes from its own report`, async () => {
    const games = toyGames({ replayTimeoutMs: 100000 });
    const folder = writeDemos([toyDemo(), planted[5], toyDemo({ fault: 'pause' }), toyDemo()]);
    const report = scratch('report.jsonl');
    const command = ['verify', '--games', games, '-j', '1', '--resume', report, folder];
    const child = spawn(binary, command, { stdio: 'ignore', env: e2e.environment() });
    while (!existsSync(join(games, 'toy/paused'))) {
      await new Promise((done) => setTimeout(done, 20));
    }
    child.kill(signal);
    assert.deepEqual(await once(child, 'exit'), [null, signal]);
    assert.equal(jsonLines(readFileSync(report, 'utf8')).length, 2);

    writeDemos(['a replay of this would be malformed', planted[5], toyDemo()], folder);
    const { status, stdout } = run([...command, '--json']);
    assert.equal(status, 1);
    assert.deepEqual(jsonLines(stdout).map(outcome), [
      'verified',
      'diverged',
      'verified',
      'verified',
    ]);
    assert.equal(readFileSync(report, 'utf8'), stdout);
  });
}

test('a report cut anywhere in a line is completed', () => {
  for (const size of [0, 3, whole.stdout.indexOf('\n'), 5000, whole.stdout.length]) {
    const report = writeFile(scratch('report.jsonl'), whole.stdout.slice(0, size));
    assert.equal(run([...verify, '--resume', report, '-o', report, archive]).status, 1);
    assert.equal(readFileSync(report, 'utf8'), whole.stdout);
  }
});

test('a report that another program has saved is understood, or refused by name and kept', () => {
  const stranger = '{"file":"elsewhere.demo.json","verdict":"verified"}';
  const unended = writeFile(scratch('report.jsonl'), stranger);
  run([...verify, '--resume', unended, archive]);
  assert.equal(readFileSync(unended, 'utf8'), `${stranger}\n${whole.stdout}`);

  for (const [content, cause] of [
    [Buffer.from(whole.stdout.replaceAll('\n', '\r')), /report\.jsonl:1:.*one verdict a line/],
    [Buffer.from(`\ufeff${whole.stdout}`, 'utf16le'), /report\.jsonl:1:1: .*UTF-16/],
    [Buffer.from(`${stranger}\n{"file":NaN}\n`), /report\.jsonl:2:9: NaN/],
  ]) {
    const report = writeFile(scratch('report.jsonl'), content);
    for (const flag of ['--resume', '--baseline']) {
      const { status, stderr } = run([...verify, flag, report, archive]);
      assert.equal(status, 2);
      assert.match(stderr, cause);
    }
    assert.deepEqual(readFileSync(report), content);
  }
});

test('a baseline may come through a pipe', () => {
  const command = [binary, ...verify, '--baseline', '/dev/stdin', archive];
  const piped = execute('sh', ['-c', 'cat | "$@"', 'sh', ...command], { input: whole.stdout });
  assert.deepEqual([piped.status, piped.stdout], [0, '']);
  assert.match(piped.stderr, /0 changed, 0 new/);
});

test('no file is lost to a mistaken --resume or -o', () => {
  const notes = writeFile(scratch('notes.txt'), 'dear diary');
  const report = writeFile(scratch('report.jsonl'), whole.stdout);
  for (const flags of [
    ['--resume', notes],
    ['-o', notes, notes],
    ['-o', report, '--baseline', report],
    ['--resume', report, '--as-version', 1],
  ]) {
    assert.equal(run([...verify, ...flags, archive]).status, 2, flags.join(' '));
  }
  assert.equal(readFileSync(notes, 'utf8'), 'dear diary');
  assert.equal(readFileSync(report, 'utf8'), whole.stdout);
  assert.match(run([...verify, '-o', '/dev/full', archive]).stderr, /cannot write.*No space/);
});

test('--baseline lists only what changed', () => {
  const folder = writeDemos([toyDemo(), planted[5], planted[17], toyDemo()]);
  const report = scratch('report.jsonl');
  run([...verify, '-o', report, folder]);
  const same = runJson([...verify, '--baseline', report, folder]);
  assert.deepEqual([same.status, same.lines], [0, []]);

  writeDemos([toyDemo({ steps: 9 }), planted[5], toyDemo(), toyDemo(), toyDemo()], folder);
  const { status, lines, stderr } = runJson([...verify, '--baseline', report, folder]);
  assert.equal(status, 1);
  assert.deepEqual(
    lines.map((each) => [parseInt(basename(each.file)), each.baseline && outcome(each.baseline)]),
    [
      [0, 'verified'],
      [2, 'claim_mismatch'],
      [4, null],
    ],
  );
  assert.match(stderr, /2 changed, 1 new/);
});
