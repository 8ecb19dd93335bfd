// Bad input gets its reason code and its place, and never a crash, a hang or a wrong `verified`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { succeed } from '../../support/runproof.mjs';
import { outcome, toyDemo, toyGames, verifyAll } from '../../support/toy/support.mjs';

const games = toyGames();
const plain = Buffer.from(JSON.stringify(toyDemo({ steps: 9, every: 4 })));
const zstd = (input, ...flags) => succeed('zstd', ['-c', ...flags], { input, encoding: 'buffer' });
const outcomes = (demos, flags) => verifyAll(games, demos, flags).lines.map(outcome);

function changed(change) {
  const demo = toyDemo();
  change(demo, demo.checkpoints);
  return demo;
}

test('a demo cut at any byte is malformed, in each compression', () => {
  const cuts = [plain, zstd(plain), gzipSync(plain)].flatMap((whole) =>
    Array.from(whole, (_, size) => whole.subarray(0, size)),
  );
  assert.deepEqual(outcomes(cuts), Array(cuts.length).fill('malformed'));
});

test('no flipped bit gives an error, or a verified demo with another result', () => {
  const flips = [plain, zstd(plain)].flatMap((whole) =>
    Array.from(whole, (_, at) =>
      whole.map((byte, index) => (index === at ? byte ^ (1 << (at % 8)) : byte)),
    ),
  );
  const { lines } = verifyAll(games, [plain, ...flips]);
  assert.equal(lines.length, flips.length + 1);
  for (const line of lines.filter((each) => each.verdict === 'verified')) {
    assert.deepEqual(line.result, lines[0].result, line.file);
  }
  assert.deepEqual(
    lines.filter((each) => each.verdict === 'error'),
    [],
  );
});

test('frames of any kind and number hold the same demo', () => {
  const padded = Buffer.concat([plain, Buffer.alloc(3 << 20, ' ')]);
  const halves = [padded.subarray(0, 100), padded.subarray(100)];
  const skippable = Buffer.from('502a4d1802000000abcd', 'hex');
  const { lines } = verifyAll(games, [
    padded,
    zstd(padded, '--no-content-size'),
    zstd(padded, `--stream-size=${padded.length}`),
    zstd(padded, '--long=30'),
    Buffer.concat(halves.map((half) => zstd(half, `--stream-size=${half.length}`))),
    Buffer.concat([skippable, zstd(padded), skippable]),
    Buffer.concat(halves.map((half) => gzipSync(half))),
    Buffer.concat([gzipSync(padded), gzipSync('')]),
  ]);
  assert.deepEqual(lines.map(outcome), Array(8).fill('verified'));
  assert.equal(new Set(lines.map((each) => each.demoHash)).size, 1);
});

test('text after the last frame is malformed', () => {
  const demos = [zstd(plain), gzipSync(plain)].map((each) => Buffer.concat([each, plain]));
  assert.deepEqual(outcomes(demos), ['malformed', 'malformed']);
});

test("a frame from before zstd's version 1 is malformed, whichever build of zstd is linked", () => {
  const spaceInVersion07 = Buffer.from('27b52ffd200140000120c00000', 'hex');
  const [{ reason }] = verifyAll(games, [Buffer.concat([zstd(plain), spaceInVersion07])]).lines;
  assert.equal(reason.code, 'malformed');
  assert.match(reason.message, new RegExp(`something else at byte offset ${zstd(plain).length}$`));
});

test('a frame that expands past the limit is too large', () => {
  const bomb = Buffer.alloc((64 << 20) + 1, ' ');
  const demos = [
    zstd(bomb),
    zstd(bomb, `--stream-size=${bomb.length}`),
    gzipSync(bomb, { level: 1 }),
  ];
  assert.deepEqual(outcomes(demos), Array(3).fill('too_large'));
});

test('each limit holds at its value and refuses one past it', () => {
  for (const [flag, value, demos] of [
    ['--max-size', plain.length, [plain]],
    ['--max-uncompressed', plain.length, [plain, zstd(plain), gzipSync(plain)]],
    ['--max-depth', 4, [plain]],
    ['--max-steps', 9, [plain]],
    ['--max-checkpoints', 3, [plain]],
  ]) {
    assert.deepEqual(
      outcomes(demos, [flag, value]),
      demos.map(() => 'verified'),
      flag,
    );
    assert.deepEqual(
      outcomes(demos, [flag, value - 1]),
      demos.map(() => 'too_large'),
      flag,
    );
  }
});

test('each flaw of a demo has its code, and a message with the place', () => {
  const incomplete = 'incomplete_checkpoints';
  const flaws = [
    [(demo) => delete demo.checkpoints, incomplete, /^checkpoints: missing/],
    [(_, marks) => (marks.steps = marks.digests = []), incomplete, /step 25 is missing/],
    [(_, marks) => marks.steps.pop() && marks.digests.pop(), incomplete, /step 61 is missing/],
    [(_, marks) => (marks.steps = [25, 25, 61]), incomplete, /steps\[1\]: expected step 50/],
    [(_, marks) => (marks.steps = [50, 25, 61]), incomplete, /steps\[0\]: expected step 25/],
    [(_, marks) => marks.steps.push(61), incomplete, /steps\[3\]: .*too many/],
    [(_, marks) => marks.digests.pop(), incomplete, /2 digests for 3 checkpoints/],
    [(_, marks) => (marks.every = 0), 'malformed', /^checkpoints.every/],
    [(_, marks) => (marks.steps[1] = 50.5), 'malformed', /^checkpoints.steps\[1\]/],
    [(_, marks) => (marks.digests[2] = 'xyz'), 'malformed', /^checkpoints.digests\[2\]/],
    [(_, marks) => (marks.digests[0] = ''), 'malformed', /^checkpoints.digests\[0\]/],
    [(_, marks) => (marks.trail = 'AAAA'), 'malformed', /^checkpoints.trail: expected 122 bytes/],
    [(_, marks) => (marks.trail = '*'), 'malformed', /^checkpoints.trail: .*base64/],
    [(_, marks) => (marks.sections.walker = 'AA=='), 'malformed', /^checkpoints.sections.walker/],
    [(demo) => (demo.version = 2), 'unsupported_version', /version 2/],
    [(demo) => delete demo.format, 'malformed', /^format: missing/],
    [(demo) => delete demo.levelHash, 'malformed', /^levelHash: missing/],
    [(demo) => (demo.gameVersion = 1), 'malformed', /^gameVersion: expected a string/],
    [(demo) => (demo.start = []), 'malformed', /^start/],
    [(demo) => (demo.claim = 5), 'malformed', /^claim/],
    [(demo) => (demo.tape.frames = []), 'malformed', /^tape.frames/],
    [(demo) => (demo.tape.packed = 'AA=='), 'malformed', /both frames and packed/],
    [(demo) => (demo.tape.steps = 60), 'malformed', /^tape.steps/],
    [(demo) => (demo.tape = { seed: 1, steps: 2000001 }), 'too_large', /2000000 steps/],
  ];
  const { status, lines } = verifyAll(
    games,
    flaws.map(([change]) => changed(change)),
  );
  assert.equal(status, 1);
  flaws.forEach(([change, code, message], index) => {
    assert.equal(outcome(lines[index]), code, String(change));
    assert.match(lines[index].reason.message, message);
  });
});

test('a demo as an editor saves it is the same demo, or gets the cause by name', () => {
  const text = JSON.stringify(toyDemo({ note: { any: 'thing' }, start: null }), null, '\t');
  const { lines } = verifyAll(games, [
    `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`,
    text.replace('"every": 25', '"every": 2.5e1').replaceAll('/', '\\/'),
    Buffer.from(`\ufeff${text}`, 'utf16le'),
    text.replace('"version": 1,', '"version": 1, "version": 1,'),
  ]);
  assert.deepEqual(lines.map(outcome), ['verified', 'verified', 'malformed', 'malformed']);
  assert.match(lines[2].reason.message, /UTF-16/);
});
