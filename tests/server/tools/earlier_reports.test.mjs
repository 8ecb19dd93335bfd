// `verify` and the reports of earlier runs: interruption, resuming, baselines and overwriting.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import * as e2e from '../../support/runproof.mjs';
import { outcome, toyDemo, toyGames, writeDemos } from '../../support/toy/support.mjs';

const { existsSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } = fs;
const { binary, execute, jsonLines, run, runJson, temporaryFolder, writeFile } = e2e;
const verify = ['verify', '-j1', '--games', toyGames({ replayTimeoutMs: 100000 })];
/** Any replay under this is an error, so a verdict that it gives comes from a report. */
const withoutRunner = ['verify', '--games', toyGames({ runners: { 1: ['false'] } })];
const diverging = toyDemo({ edit: (state) => state.walker.x++ });
const boastful = toyDemo({ claim: { score: 1 } });
const walk = (steps) => toyDemo({ steps });
const archive = writeDemos([
  diverging,
  ...Array.from({ length: 14 }, (_, index) => walk(index + 1)),
]);
const whole = run([...verify, '--json', archive]);
const scratch = (name) => join(temporaryFolder(), name);

/** Sends `signal` while the third of four demos is being replayed. */
async function interrupt(signal, flags) {
  const games = toyGames({ replayTimeoutMs: 100000 });
  const folder = writeDemos([toyDemo(), diverging, toyDemo({ fault: 'pause' }), toyDemo()]);
  const child = spawn(binary, ['verify', '--games', games, '-j1', ...flags, folder], {
    stdio: ['ignore', 'pipe', 'ignore'],
    env: e2e.environment(),
  });
  const stdout = text(child.stdout);
  while (!existsSync(join(games, 'toy/paused'))) {
    await new Promise((done) => setTimeout(done, 20));
  }
  child.kill(signal);
  assert.deepEqual(await once(child, 'exit'), [null, signal]);
  return { folder, stdout: await stdout };
}

/** A new folder with these files under t/, and their report in r.jsonl. */
function reported(files) {
  const cwd = temporaryFolder();
  Object.entries(files).forEach(([name, content]) => writeFile(join(cwd, 't', name), content));
  run([...verify, '-o', 'r.jsonl', 't'], { cwd });
  return { cwd, at: (path) => join(cwd, path) };
}

const changes = ({ lines }) =>
  lines.map((each) => [each.change, each.file, each.baseline?.file].join(' ').trim());

for (const signal of ['SIGINT', 'SIGKILL']) {
  test(`a run that is ended by ${signal} resumes from its own report`, async () => {
    const report = scratch('report.jsonl');
    const { folder } = await interrupt(signal, ['-o', report]);
    assert.equal(jsonLines(readFileSync(report, 'utf8')).length, 2);

    writeDemos([toyDemo(), diverging, toyDemo({ steps: 9 })], folder);
    const { status, stdout, stderr } = run([...verify, '--resume', report, '--json', folder]);
    assert.match(stderr, /3 of the verdicts come from the resumed report/);
    assert.equal(status, 1);
    assert.deepEqual(jsonLines(stdout).map(outcome), [
      'verified',
      'diverged',
      'verified',
      'verified',
    ]);
    assert.equal(readFileSync(report, 'utf8'), stdout);
  });

  test(`an earlier report survives a run that is ended by ${signal}`, async () => {
    for (const name of ['report.jsonl', 'report.xml']) {
      const report = scratch(name);
      run([...verify, '-o', report, archive]);
      const earlier = readFileSync(report, 'utf8');
      await interrupt(signal, ['-o', report]);
      assert.equal(readFileSync(report, 'utf8'), earlier);
    }
  });
}

test('interrupted JUnit is not written to a file, and on stdout says that it is incomplete', async () => {
  const report = scratch('report.xml');
  await interrupt('SIGINT', ['-o', report]);
  assert.deepEqual(readdirSync(dirname(report)), []);
  const { stdout } = await interrupt('SIGINT', ['--format=junit']);
  assert.match(stdout, /tests="3" failures="1" errors="1">\n.*<error type="incomplete"/);
});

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
  const folder = writeDemos([toyDemo(), diverging, boastful, toyDemo()]);
  const report = scratch('report.jsonl');
  run([...verify, '-o', report, folder]);
  const same = runJson([...verify, '--baseline', report, folder]);
  assert.deepEqual([same.status, same.lines], [0, []]);

  writeDemos([toyDemo({ steps: 9 }), diverging, toyDemo(), toyDemo(), toyDemo()], folder);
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

function rearranged() {
  const place = reported({
    'a.demo': walk(1),
    'b.demo': diverging,
    'c.demo': walk(3),
    'd.demo': walk(4),
    'e.demo': walk(5),
    'f.demo': gzipSync('cut').subarray(0, 12),
  });
  writeFile(place.at('t/a.demo'), boastful);
  renameSync(place.at('t/b.demo'), place.at('t/b2.demo'));
  rmSync(place.at('t/c.demo'));
  writeFile(place.at('t/d2.demo'), walk(4));
  writeFile(place.at('t/e.demo'), gzipSync(JSON.stringify(walk(5))));
  renameSync(place.at('t/f.demo'), place.at('t/f2.demo'));
  return place;
}

test('--baseline names what is replaced, moved, new and gone', () => {
  const { cwd, at } = rearranged();
  const compare = (...flags) => [...verify, '--baseline', 'r.jsonl', ...flags];
  assert.deepEqual(changes(runJson(compare('t'), { cwd })), [
    'replaced t/a.demo t/a.demo',
    'moved t/b2.demo t/b.demo',
    'new t/d2.demo',
    'moved t/f2.demo t/f.demo',
    'gone t/c.demo t/c.demo',
  ]);
  const { status, stdout, stderr } = run(compare('t'), { cwd });
  assert.equal(status, 1);
  assert.match(stdout, /^t\/b2.demo: diverged .*\(moved from t\/b.demo; before: diverged/m);
  assert.match(stdout, /^t\/c.demo: gone \(before: verified/m);
  assert.match(stderr, /1 changed, 1 new, 2 moved, 1 replaced, 1 gone, 0 not looked at/);
  assert.match(run(compare('--format=csv', 't'), { cwd }).stdout, /^t\/c.demo,,.*,gone,t\/c/m);
  assert.match(run(compare('--format=junit', 't'), { cwd }).stdout, /c.demo.*<skipped>gone/);
  assert.match(run(compare('t/d.demo'), { cwd }).stderr, /3 gone, 2 not looked at/);

  writeFile(at('t/a.demo'), walk(1));
  assert.equal(run(compare('-o', 'changes.jsonl', 't'), { cwd }).status, 0);
  assert.match(run([...verify, '--baseline=changes.jsonl', 't'], { cwd }).stderr, /0 gone/);
});

test('--resume replays only new content, and keeps one entry a file', () => {
  const { cwd, at } = rearranged();
  const { lines, stderr } = runJson([...verify, '--resume', 'r.jsonl', 't'], { cwd });
  assert.equal(outcome(lines[0]), 'claim_mismatch');
  for (const note of [
    't/a.demo: replaced since r.jsonl',
    't/b2.demo: moved from t/b.demo',
    't/c.demo: gone since r.jsonl',
    '4 of the verdicts come from the resumed report',
  ]) {
    assert.ok(stderr.includes(note), stderr);
  }
  const saved = readFileSync(at('r.jsonl'), 'utf8');
  assert.deepEqual(
    jsonLines(saved)
      .map((each) => basename(each.file, '.demo'))
      .sort(),
    ['a', 'b2', 'c', 'd', 'd2', 'e', 'f2'],
  );
  assert.deepEqual(runJson([...withoutRunner, '--resume', 'r.jsonl', 't'], { cwd }).lines, lines);
  assert.equal(readFileSync(at('r.jsonl'), 'utf8'), saved);
});

test('a file is the same however its path is spelt, and whatever bytes its name has', () => {
  const { cwd, at } = reported({ 'a.demo': walk(1), 'sub/b.demo': diverging });
  for (const byte of [0xe8, 0xe9]) {
    writeFileSync(Buffer.from([...Buffer.from(at('t/')), byte]), JSON.stringify(walk(byte)));
  }
  fs.symlinkSync('t', at('link'));
  run([...verify, '-o', 'r.jsonl', 't'], { cwd });
  const saved = readFileSync(at('r.jsonl'), 'utf8');
  assert.deepEqual(
    jsonLines(saved).map((each) => each.fileBytes),
    [undefined, undefined, 'dC/o', 'dC/p'],
  );
  for (const [from, path] of [
    ...['t', './t', 't//', at('t'), 'link', 't/sub/..'].map((each) => [cwd, each]),
    [at('t'), '.'],
    ['/', at('t')],
  ]) {
    const compared = run([...verify, '--baseline', at('r.jsonl'), path], { cwd: from });
    assert.deepEqual([compared.status, compared.stdout], [0, ''], path);
    const resumed = run([...withoutRunner, '--resume', at('r.jsonl'), path], { cwd: from });
    assert.match(resumed.stderr, /^4 demos.* 0 errors[^]*resumed report\n$/);
    assert.equal(readFileSync(at('r.jsonl'), 'utf8'), saved);
  }
});

test('--retry replays what did not pass', () => {
  const folder = writeDemos([toyDemo()]);
  const report = scratch('report.jsonl');
  const resume = (command) => outcome(runJson([...command, '--resume', report, folder]).json);
  assert.equal(resume(['verify']), 'unknown_game');
  assert.equal(resume(verify), 'unknown_game');
  assert.equal(resume([...verify, '--retry']), 'verified');
  assert.equal(resume([...withoutRunner, '--retry']), 'verified');
  assert.deepEqual(jsonLines(readFileSync(report, 'utf8')).map(outcome), ['verified']);
  assert.match(run([...verify, '--retry', folder]).stderr, /--retry needs --resume/);
});

test('a report of release 1.0.0 serves as a baseline and to resume from', () => {
  const cwd = temporaryFolder();
  const cut = Buffer.from('1f8b0800000000000003', 'hex');
  writeDemos([walk(1), diverging, boastful, cut], join(cwd, 't'));
  writeFileSync(Buffer.from(join(cwd, 't/caf\xe9.demo'), 'latin1'), JSON.stringify(walk(2)));
  fs.copyFileSync(join(e2e.root, 'tests/server/tools/report-1.0.0.jsonl'), join(cwd, 'r.jsonl'));
  const same = run([...verify, '--baseline', 'r.jsonl', './t'], { cwd });
  assert.deepEqual([same.status, same.stdout], [0, '']);

  writeDemos([walk(3)], join(cwd, 't'));
  const { stderr } = run([...verify, '--resume', 'r.jsonl', './t'], { cwd });
  assert.match(stderr, /3 of the verdicts come from.*\n.*0 moved, 1 replaced, 0 gone/);
  assert.equal(jsonLines(readFileSync(join(cwd, 'r.jsonl'), 'utf8')).length, 5);
});

test('a report never replaces a demo, a level, a store or a bundle', () => {
  const folder = temporaryFolder();
  for (const [name, content, kind] of [
    ['a.demo.zst', 'damaged', 'a demo'],
    ['b.json', toyDemo(), 'a demo'],
    ['c', gzipSync('{}'), 'a demo'],
    ['tower.json', readFileSync(join(e2e.root, 'games/climb/levels/tower.json')), 'a level'],
    ['runs.db', 'SQLite format 3\0', 'a store'],
    ['runs.db-wal', '', 'a store'],
    ['week', 'PK\x03\x04', 'a bundle'],
    ['town.glb', 'glTF\x02\0\0\0', 'a binary file'],
  ]) {
    const path = writeFile(join(folder, name), content);
    const before = readFileSync(path);
    const { status, stderr } = run([...verify, '-o', path, folder]);
    assert.equal(status, 2);
    assert.ok(stderr.includes(`${name} is ${kind}`), stderr);
    assert.deepEqual(readFileSync(path), before);
  }
});

test('a report replaces an earlier one, unless it found nothing', () => {
  const report = writeFile(scratch('report.jsonl'), whole.stdout);
  assert.equal(run([...verify, '-o', report, temporaryFolder()]).status, 2);
  assert.equal(readFileSync(report, 'utf8'), whole.stdout);
  assert.equal(run([...verify, '-o', report, writeDemos([toyDemo()])]).status, 0);
  assert.equal(jsonLines(readFileSync(report, 'utf8')).length, 1);
  assert.deepEqual(readdirSync(dirname(report)), ['report.jsonl']);
});
