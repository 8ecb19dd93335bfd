// The verifier at scale: a large archive of bot runs, and a large catalog.
import assert from 'node:assert/strict';
import { linkSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as e2e from '../../support/runproof.mjs';
import { outcome } from '../../support/toy/support.mjs';
import { executeTimed } from '../../support/usage.mjs';

const { binary, jsonLines, readJson, record, root, temporaryFolder, writeFile } = e2e;
const DEMOS = Number(process.env.ARCHIVE_DEMOS ?? 10_000);
const BOT_RUNS = 200;
const MIB = 1024;
const bot = { game: 'climb', level: 'tower', steps: 300 };

const measure = (flags, cwd) =>
  executeTimed([binary, 'verify', '--json', ...flags], { cwd, timeout: 1_800_000 });

/** Links bot runs into `archive/` under a new folder, with a bad one at every 997th place. */
function plantArchive(count, honest, bad) {
  const folder = temporaryFolder();
  const planted = [];
  for (let index = 0; index < count; index++) {
    const file = `archive/${String(index).padStart(6, '0').replace(/\d{3}/, '$&/')}.demo.zst`;
    const [expected, source] = index % 997 === 3 ? bad[planted.length % bad.length] : [];
    if (index % 1000 === 0) {
      mkdirSync(join(folder, file, '..'), { recursive: true });
    }
    linkSync(source ?? honest[index % honest.length], join(folder, file));
    if (expected) {
      planted.push(`${file} ${expected}`);
    }
  }
  return { folder, planted };
}

test(`${DEMOS} demos give the planted findings however they are split, in flat memory`, (t) => {
  const sources = temporaryFolder();
  const honest = Array.from({ length: BOT_RUNS }, (_, seed) =>
    record({ ...bot, seed, output: join(sources, `${seed}.zst`) }),
  );
  const plain = readJson(record(bot));
  const bad = [
    ['diverged', record({ ...bot, poke: '120:random.state=5' })],
    ['claim_mismatch', writeFile(join(sources, 'claim'), { ...plain, claim: { score: 999 } })],
    ['malformed', writeFile(join(sources, 'cut'), readFileSync(honest[0]).subarray(0, 400))],
    ['unknown_level', writeFile(join(sources, 'level'), { ...plain, levelHash: 'abcd' })],
  ];
  const [small, large] = [DEMOS / 10, DEMOS].map((count) => plantArchive(count, honest, bad));

  const one = measure(['-j1', 'archive'], large.folder);
  const verdicts = jsonLines(one.stdout);
  assert.equal(verdicts.length, DEMOS);
  assert.deepEqual(
    verdicts
      .filter((each) => each.verdict !== 'verified')
      .map((each) => `${each.file} ${outcome(each)}`),
    large.planted,
  );
  const eight = measure(['-j8', 'archive'], large.folder);
  assert.ok(eight.stdout === one.stdout, '-j 8 gives another report');
  const shards = [0, 1, 2].map((index) => measure([`--shard=${index}/3`, 'archive'], large.folder));
  const joined = shards.flatMap(({ stdout }) => stdout.split(/(?<=\n)/)).sort();
  assert.ok(joined.join('') === one.stdout, 'three shards give another report');

  const tenth = measure(['-j1', 'archive'], small.folder);
  t.diagnostic(
    `-j 1: ${one.seconds} s of CPU, ${one.peak} KiB; a tenth of the demos, ${tenth.peak} KiB`,
  );
  t.diagnostic(`-j 8: ${eight.seconds} s of CPU, ${eight.peak} KiB`);
  // A name costs its text, its offset, and that again while sorting.
  const names = (DEMOS * (verdicts[0].file.length + 1 + 16)) / 1024;
  assert.ok(one.peak - tenth.peak < names + MIB);

  // A bundle's members cost no memory at all, not even for their names.
  const [few, many] = [small, large].map(({ folder }) => {
    const flags = ['--hard-dereference', '--sort=name', '-cf', 'all.tar.gz', '-Igzip -1'];
    e2e.succeed('tar', [...flags, 'archive'], { cwd: folder });
    return measure(['-j1', 'all.tar.gz'], folder);
  });
  t.diagnostic(`as a tar.gz: ${many.peak} KiB; a tenth of the demos, ${few.peak} KiB`);
  assert.ok(many.stdout.replaceAll('all.tar.gz!', '') === one.stdout, 'a tar gives another report');
  assert.ok(many.peak - few.peak < MIB);
});

test('a demo finds its level among 5,000, in bounded memory', (t) => {
  const games = temporaryFolder();
  const level = readJson(join(root, 'games/climb/levels/tower.json'));
  let last;
  for (let index = 1000; index < 6000; index++) {
    level.brushes[0].at[1] -= 0.0001;
    last = writeFile(join(games, `climb/levels/${index}.json`), level);
  }
  const demo = record({ ...bot, level: last });
  const misnamed = writeFile(join(games, 'run.json'), { ...readJson(demo), level: 'another' });
  const [named, searched] = [demo, misnamed].map((path) => measure(['--games', games, path]));
  t.diagnostic(`by name: ${named.seconds} s of CPU, ${named.peak} KiB`);
  t.diagnostic(`hashing all: ${searched.seconds} s of CPU, ${searched.peak} KiB`);
  assert.equal(outcome(JSON.parse(named.stdout)), 'verified');
  assert.equal(outcome(JSON.parse(searched.stdout)), 'verified');
  assert.ok(searched.peak < named.peak + 32 * MIB);
});
