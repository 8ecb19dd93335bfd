// The two promises: what was written against a release, or stored with it, keeps working. A failure
// here is never mended by freezing again. tests/server/boards/frozen.mjs opens the releases' stores,
// and frozen_kits.slow.mjs builds their games on the kits.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { asOf, buildCatalog, folderOf, publicNames, releases, verdictsOf } from './release.mjs';
import { jsonLines, succeed } from '../support/runproof.mjs';

for (const release of releases) {
  describe(`release ${release}`, () => {
    const path = (name) => join(folderOf(release), name);
    const text = (name) => readFileSync(path(name), 'utf8');
    const { games, relic, level } = buildCatalog(release);

    test('its program compiles, opens its cooked level and plays the same run', () => {
      const saved = ['whole.json', 'late.json'].map((name) => join(games, name));
      assert.equal(succeed(relic, [path('hall.level'), ...saved]), text('relic.txt'));
    });

    test('its level cooks to the same block', () => {
      const block = join(games, 'hall.level');
      succeed(relic, [level, block]);
      assert.deepEqual(readFileSync(block), readFileSync(path('hall.level')));
    });

    test('its demos, in each spelling and compression, get the same verdicts', () => {
      const frozen = jsonLines(text('verdicts.jsonl'));
      assert.deepEqual(asOf(frozen, verdictsOf(release, games)), frozen);
    });

    test('its C names, commands, flags and routes are all still there', () => {
      const now = new Set(publicNames());
      const frozen = text('names.txt').trim().split('\n');
      assert.deepEqual(
        frozen.filter((name) => !now.has(name)),
        [],
      );
    });
  });
}
