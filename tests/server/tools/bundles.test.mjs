// `verify` over zips and tars, which are made by the usual tools.
import assert from 'node:assert/strict';
import { linkSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as e2e from '../../support/runproof.mjs';

const { binary, execute, jsonLines, record, run, runJson, temporaryFolder, writeFile } = e2e;
const cwd = temporaryFolder();
const at = (path) => join(cwd, path);
const shell = (script) =>
  e2e.succeed('bash', ['-ec', script], { cwd, env: { LC_ALL: 'C.UTF-8', RUNPROOF: binary } });
const verify = (...flags) => runJson(['verify', ...flags], { cwd });
const findings = (lines) =>
  lines.map((each) => `${each.file} ${each.reason?.code ?? each.verdict}`);

const bot = { game: 'climb', level: 'tower', steps: 200 };
writeFile(at('runs/notes.txt'), 'week 7');
record({ ...bot, seed: 1, output: at('runs/a.demo.zst') });
record({ ...bot, seed: 2, output: at('runs/b.demo.json'), poke: '50:random.state=5' });
record({ ...bot, seed: 3, output: at('runs/zoé.demo.gz') });
const members = 'runs/a.demo.zst runs/b.demo.json runs/notes.txt runs/zoé.demo.gz';
const loose = verify('runs').lines;
const within = (bundle) => loose.map((each) => ({ ...each, file: `${bundle}!${each.file}` }));

const packers = {
  'week.zip': `zip -q - ${members}`,
  'week.tar': `tar -c --format=pax ${members}`,
  'week.tgz': `tar -cz ${members}`,
  'week.tar.zst': `tar -c ${members} | zstd`,
  'week.tar.xz': `tar -c ${members} | xz -1`,
  'week.tar.bz2': `tar -cj ${members}`,
  'week.tar.lz4': `tar -c ${members} | lz4`,
  'week.tar.lzma': `tar -c ${members} | xz -1 --format=lzma`,
  'oldest.tgz': `tar -cz --format=v7 ${members}`,
};
Object.entries(packers).forEach(([name, packer]) => shell(`${packer} >${name}`));

test('a bundle gives the verdicts of its loose files: by name, in a folder and through a pipe', () => {
  assert.deepEqual(
    loose.map((each) => each.verdict),
    ['verified', 'diverged', 'verified'],
  );
  for (const name of Object.keys(packers)) {
    const { status, lines, stderr } = verify(name);
    assert.deepEqual(lines, within(name));
    assert.equal(status, 1);
    assert.match(stderr, /skipped 1 file that is not a demo/);

    writeFile(at('folder/download'), readFileSync(at(name)));
    assert.deepEqual(verify('folder').lines, within('folder/download'), name);
    const piped = shell(`cat ${name} | "$RUNPROOF" verify --json - || true`);
    assert.deepEqual(jsonLines(piped), within('-'), name);
  }
});

test('a member can be named as a report names it', () => {
  assert.deepEqual(verify('week.zip!runs/b.demo.json').json, within('week.zip')[1]);
  assert.match(verify('week.zip!c.demo').json.reason.message, /holds no file called c.demo/);
});

test('shards divide the members, and a fault of the bundle, without gap or overlap', () => {
  shell('head -c -9000 week.tar >sharded.tar');
  const paths = ['week.zip', 'week.tar.zst', 'sharded.tar'];
  const parts = [0, 1, 2].map((index) => findings(verify(`--shard=${index}/3`, ...paths).lines));
  assert.ok(parts.every((part) => part.length > 0));
  assert.deepEqual(parts.flat().sort(), findings(verify(...paths).lines).sort());
});

test('a bundle that is cut anywhere is a finding, unless all of its members were read', () => {
  for (const name of Object.keys(packers)) {
    const whole = readFileSync(at(name));
    // A tar is tried at each of its blocks, as libarchive takes an end there for a proper one.
    const stride = name === 'week.tar' ? 512 : 397;
    rmSync(at('cut'), { recursive: true, force: true });
    const paths = [];
    for (let size = 0; size < whole.length; size += stride) {
      paths.push(`cut/${size}-${name}`);
      writeFile(at(paths.at(-1)), whole.subarray(0, size));
    }
    const { lines } = verify('cut');
    for (const path of paths) {
      const own = lines.filter((each) => each.file.startsWith(path));
      const isReported = own.some((each) => /cut short/.test(each.reason?.message));
      assert.ok(isReported || own.filter((each) => each.result).length === 3, path);
      assert.ok(own.every((each) => each.verdict !== 'error'));
    }
  }
});

test('a bundle that lacks only its last bytes is a finding too, and a large one that is whole is none', () => {
  shell(
    `head -c 300000 /dev/urandom >noise.bin; echo comment | zip -qz large.zip noise.bin ${members}`,
  );
  for (const how of ['$name', '- <$name', '<(cat $name)']) {
    const verdicts = (name) =>
      jsonLines(shell(`name=${name}; "$RUNPROOF" verify --json ${how} || true`));
    assert.equal(verdicts('large.zip').length, 3);
    for (const name of ['large.zip', 'week.tgz', 'week.tar.zst']) {
      shell(`head -c -12 ${name} >short-${name}`);
      assert.match(verdicts(`short-${name}`).at(-1).reason.message, /cut short/);
    }
  }
});

test('the members after a damaged one are still verified', () => {
  for (const [name, offset, first] of [
    ['week.zip', 200, 'week.zip!runs/a.demo.zst malformed'],
    ['plain.tar', 0, 'plain.tar malformed'],
  ]) {
    shell(`tar -cf plain.tar runs/notes.txt ${members}`);
    const content = readFileSync(at(name));
    content[offset || 1024] ^= 0x55;
    writeFile(at(`damaged/${name}`), content);
    const found = findings(runJson(['verify', name], { cwd: at('damaged') }).lines);
    assert.deepEqual(found.sort(), [first, ...findings(within(name).slice(1))]);
  }
});

test('an encrypted, nested or oversized member is a finding with its cause', () => {
  shell(`zip -q -P secret locked.zip runs/a.demo.zst
    cp week.tar.zst backup; head -c 3000000 /dev/zero | tee film.mp4 >huge.demo
    tar -czf outer.tgz week.zip backup film.mp4 huge.demo runs/a.demo.zst`);
  const { lines } = verify('--max-size=1MiB', 'locked.zip', 'outer.tgz');
  assert.deepEqual(findings(lines), [
    'locked.zip!runs/a.demo.zst unsupported_feature',
    'outer.tgz!week.zip unsupported_feature',
    'outer.tgz!backup unsupported_feature',
    'outer.tgz!huge.demo too_large',
    'outer.tgz!runs/a.demo.zst verified',
  ]);
  assert.match(lines[0].reason.message, /encrypted/);
  assert.match(lines[1].reason.message, /nested/);
});

test('what is passed over in a bundle is named, and joined tars are read to the end', () => {
  writeFile(at('mac/__MACOSX/._a.demo.zst'), 'resource fork');
  linkSync(at('runs/a.demo.zst'), at('mac/a.demo.zst'));
  linkSync(at('runs/a.demo.zst'), at('mac/again.demo.zst'));
  shell('tar -c --sort=name -C mac . | cat - week.tar >joined.tar');
  shell('echo text | xz >log.xz; mkdir logs; mv log.xz logs');
  const { lines, stderr } = verify('--list-skipped', 'joined.tar', 'logs');
  assert.deepEqual(findings(lines), [
    'joined.tar!a.demo.zst verified',
    ...findings(within('joined.tar')),
  ]);
  assert.match(stderr, /^joined.tar!__MACOSX\/._a.demo.zst: skipped: a hidden/m);
  assert.match(stderr, /^joined.tar!again.demo.zst: skipped: a link/m);
  assert.match(stderr, /^logs\/log.xz: skipped: a file that is not a demo/m);
});

test('--resume and --baseline follow demos into a bundle, and about within it', () => {
  shell('cp -r runs live');
  run(['verify', '-o', 'r.jsonl', 'live'], { cwd });
  shell('tar -c --sort=name -f live.tar -C live . && rm -r live');
  const packed = verify('--resume=r.jsonl', 'live.tar');
  assert.match(packed.stderr, /3 of the verdicts come from.*\n.*3 moved, 0 replaced, 0 gone/);

  shell('cp -r runs live; cp live/zoé.demo.gz live/copy.demo.gz; rm live/b.demo.json');
  renameSync(at('live/a.demo.zst'), at('live/a2.demo.zst'));
  shell('tar -c --sort=name -f live.tar -C live .');
  assert.deepEqual(
    verify('--baseline=r.jsonl', './live.tar').lines.map((each) => `${each.change} ${each.file}`),
    ['moved ./live.tar!a2.demo.zst', 'new ./live.tar!copy.demo.gz', 'gone live.tar!b.demo.json'],
  );
  assert.match(verify('--baseline=r.jsonl', 'runs/notes.txt').stderr, /0 gone, 3 not looked at/);
});

test('libarchive is loaded for a bundle, and for no demo', () => {
  shell('cp runs/a.demo.zst unnamed');
  const loads = (path) =>
    execute(binary, ['verify', path], { cwd, env: { LD_DEBUG: 'files' } }).stderr.includes(
      'libarchive',
    );
  assert.deepEqual(['runs', 'unnamed', 'week.zip'].map(loads), [false, false, true]);
});
