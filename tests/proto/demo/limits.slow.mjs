// The default limits at their values and one past them, and small uploads that expand to just under
// the limit. The kernel caps the memory and CPU time of each process, runners included.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { metric, serve, verify } from '../../support/http.mjs';
import { binary, jsonLines, succeed, temporaryFolder, writeFile } from '../../support/runproof.mjs';
import { outcome } from '../../support/toy/support.mjs';
import { executeTimed } from '../../support/usage.mjs';
import { games, isThorough, yardDemo } from '../../support/short_run.mjs';

const MIB = 1 << 20;
const CAPS = [`--data=${192 * MIB}`, '--cpu=30'];
const BOMB_SIZE = 63 * MIB;
const UPLOADS = isThorough ? 64 : 10;

const honest = JSON.parse(yardDemo('json', { readable: true }));
const zstd = (text) => succeed('zstd', ['-c'], { input: Buffer.from(text), encoding: 'buffer' });
const scratch = temporaryFolder();

// The cap on CPU time stands in for the runner's clock, which a busy machine would run out.
writeFile(join(games, 'climb/game.json'), { replayTimeoutMs: 600_000 });

/** Verifies under the caps. `peak` is the largest resident size of any one process, in MiB. */
function verifyCapped(t, name, upload) {
  const { stdout, stderr, peak, seconds } = executeTimed([
    ...['prlimit', ...CAPS, binary, 'verify', '--json'],
    ...['-j1', '--games', games, writeFile(join(scratch, 'upload'), upload)],
  ]);
  assert.notEqual(stdout, '', `${name}: ${stderr}`);
  const found = { outcome: outcome(JSON.parse(stdout)), peak: Math.round(peak / 1024) };
  t.diagnostic(
    `${name}: ${upload.length} bytes, ${found.outcome}, ${found.peak} MiB, ` +
      `${seconds} s of CPU`,
  );
  return found;
}

/** The honest demo as text, with `json` as the value at a path such as "tape.frames". */
function withValue(path, json) {
  const demo = structuredClone(honest);
  const keys = path.split('.');
  keys.slice(0, -1).reduce((value, key) => value[key], demo)[keys.at(-1)] = '@';
  return JSON.stringify(demo).replace('"@"', () => json);
}

/** A demo that stands still. Its digests are made up, so a replay to its end gives `diverged`. */
function idleDemo(length, every) {
  const count = Math.ceil(length / every);
  const steps = Array.from({ length: count }, (_, at) => Math.min((at + 1) * every, length));
  const tape = { seed: 7, frames: Array(length).fill({}) };
  return JSON.stringify({
    ...honest,
    tape,
    checkpoints: { every, steps, digests: steps.map(() => '0') },
  });
}

const padded = (size) => JSON.stringify(honest).padEnd(size);
const nested = (depth) => withValue('note', '['.repeat(depth - 1) + ']'.repeat(depth - 1));

for (const [name, limit, expected, make] of [
  ['bytes as sent', 16 * MIB, 'verified', padded],
  ['bytes uncompressed', 64 * MIB, 'verified', (size) => zstd(padded(size))],
  ['levels of nesting', 64, 'verified', nested],
  ['steps', 2_000_000, 'diverged', (steps) => idleDemo(steps, 25)],
  ['checkpoints', 100_000, 'diverged', (count) => idleDemo(count, 1)],
]) {
  test(`${limit} ${name} are judged, and one more is too large`, (t) => {
    assert.equal(verifyCapped(t, 'at', make(limit)).outcome, expected);
    assert.equal(verifyCapped(t, 'past', make(limit + 1)).outcome, 'too_large');
  });
}

const zeros = `[${'0,'.repeat(BOMB_SIZE / 2)}0]`;

test('63 MiB of zeros cost little more than that, wherever in a demo they are', (t) => {
  for (const [path, expected] of [
    ['note', 'verified'],
    ['claim.score', 'claim_mismatch'],
    ['checkpoints.steps', 'incomplete_checkpoints'],
    ['checkpoints.digests', 'malformed'],
    ['tape.frames', 'too_large'],
    ['tape.frames.0.pressed', 'bad_input'],
    ['start.random.state', 'bad_start'],
  ]) {
    const found = verifyCapped(t, path, zstd(withValue(path, zeros)));
    assert.equal(found.outcome, expected, path);
    assert.ok(found.peak < 63 + 16, path);
  }
});

test('a million keys or more in one object are checked for a repeat within the caps', (t) => {
  const length = isThorough ? 4_800_000 : 1_000_000;
  const members = Array.from({ length }, (_, index) => `"${index.toString(36)}_":null`);
  const upload = zstd(withValue('claim', `{${members}}`));
  assert.equal(verifyCapped(t, 'claim', upload).outcome, 'verified');
});

test('twelve such files at once stay within the budget that verify is given', () => {
  const [folder, bomb] = [temporaryFolder(), zstd(withValue('note', zeros))];
  for (let index = 0; index < 12; index++) {
    writeFile(join(folder, `${index}.zst`), bomb);
  }
  const flags = ['--json', '-j12', '--max-memory=200MiB', '--games', games];
  const { stdout, peak } = executeTimed([binary, 'verify', ...flags, folder]);
  assert.deepEqual(jsonLines(stdout).map(outcome), Array(12).fill('verified'));
  assert.ok(peak / 1024 < 200 + 20, `${peak} KiB`);
});

test(`${UPLOADS} such uploads at once stay within the service's budget`, async (t) => {
  const service = await serve(t, ['--games', games, '--jobs', UPLOADS, '--rate-limit', 0]);
  const bomb = zstd(withValue('note', zeros));
  const answers = await Promise.all(Array.from({ length: UPLOADS }, () => verify(service, bomb)));
  const verified = answers.filter(({ json }) => json.verdict === 'verified').length;
  const busy = answers.filter(({ status }) => status === 503).length;
  const status = readFileSync(`/proc/${service.child.pid}/status`, 'utf8');
  const [peak, kept] = ['VmHWM', 'VmRSS'].map((name) =>
    Math.round(Number(status.match(`${name}:\\s*(\\d+)`)[1]) / 1024),
  );
  t.diagnostic(`${verified} verified, ${busy} got 503, ${peak} MiB, then ${kept} MiB`);
  assert.ok(verified > 0 && verified + busy === UPLOADS);
  assert.ok(peak < 512 + 32 && kept < 48);
  assert.equal(await metric(service, 'runproof_in_flight_bytes'), 0);
});
