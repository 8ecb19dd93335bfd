// The golden demos pin the reference games: a released game version never changes behaviour.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { root, runJson } from '../support/runproof.mjs';

test('a whole bot run of each shipped level verifies, to the result that it claims', () => {
  const { lines } = runJson(['verify', join(root, 'tests/golden')]);
  assert.deepEqual(
    lines.map((it) => [it.game, it.level, it.verdict, it.fresh, it.result?.state]),
    [
      ['climb', 'tower', 'verified', true, 'complete'],
      ['delve', 'town', 'verified', true, 'complete'],
      ['delve', 'vault', 'verified', true, 'complete'],
    ],
  );
});
