// A finished run, cut after each byte and with each byte flipped.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { outcome, verifyAll } from '../../support/toy/support.mjs';
import { games, isThorough, yardDemo } from '../../support/short_run.mjs';

// Each bit alone and all eight, or else one bit a byte.
const masksAt = (at) => (isThorough ? [1, 2, 4, 8, 16, 32, 64, 128, 255] : [1 << (at % 8)]);

function* flipsOf(whole) {
  for (let at = 0; at < whole.length; at++) {
    for (const mask of masksAt(at)) {
      const flipped = Buffer.from(whole);
      flipped[at] ^= mask;
      yield flipped;
    }
  }
}

for (const [name, whole] of Object.entries({
  packed: yardDemo('json'),
  frames: Buffer.from(JSON.stringify(JSON.parse(yardDemo('json', { readable: true })))),
  zstd: yardDemo('zst'),
  gzip: yardDemo('gz'),
})) {
  test(`no cut or flip of a demo as ${name} gives an error or another result`, (t) => {
    const cuts = Array.from(whole, (_, size) => whole.subarray(0, size));
    const demos = [whole, ...cuts, ...flipsOf(whole)];
    const { status, lines } = verifyAll(games, demos, [], { timeout: 1_800_000 });
    assert.deepEqual([status, lines.length], [1, demos.length]);

    const [honest, ...damaged] = lines;
    assert.deepEqual([honest.verdict, honest.result.state], ['verified', 'complete']);
    assert.ok(honest.result.score > 0);
    const counts = { verified: 0, diverged: 0, rejected: 0 };
    damaged.forEach((line, index) => {
      counts[line.verdict]++;
      if (line.verdict === 'verified') {
        assert.deepEqual(line.result, honest.result, line.file);
      }
      // Only the line end of a plain demo can be spared.
      if (index < cuts.length && !whole.subarray(index).equals(Buffer.from('\n'))) {
        assert.equal(outcome(line), 'malformed', line.file);
      }
    });
    t.diagnostic(`${whole.length} bytes, ${damaged.length} copies: ${JSON.stringify(counts)}`);
  });
}
