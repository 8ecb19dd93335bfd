// The schemas of a demo and of game.json accept and refuse what the verifier does.
import Ajv from 'ajv/dist/2020.js';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { readJson, record, root } from '../../support/runproof.mjs';
import { runner, toyDemo, toyGames, verifyAll } from '../../support/toy/support.mjs';

const schema = (name) => readJson(join(root, `proto/schemas/${name}.schema.json`));
const compile = (name) => new Ajv({ allowUnionTypes: true }).compile(schema(name));

test('the demo schema agrees with the verifier', () => {
  const recorded = [false, true].map((readable) =>
    readJson(record({ game: 'climb', level: 'tower', steps: 60, readable })),
  );
  const good = [...recorded, toyDemo({ start: null, game: null, note: 1 })];
  const { tape } = toyDemo();
  const bad = [
    { version: 2 },
    { levelHash: undefined },
    { gameVersion: 1 },
    { checkpoints: { every: 61, steps: [61], digests: ['xyz'] } },
    { tape: { seed: 1 } },
    { tape: { ...tape, packed: 'AA==' } },
  ].map((members) => ({ ...toyDemo(), ...members }));
  const expected = [...good.map(() => true), ...bad.map(() => false)];
  const demos = JSON.parse(JSON.stringify([...good, ...bad]));
  const accepts = compile('demo');
  assert.deepEqual(
    demos.map((demo) => accepts(demo)),
    expected,
  );
  assert.deepEqual(
    verifyAll(toyGames(), demos).lines.map((each) => each.verdict === 'verified'),
    expected,
  );
});

test('each key of the game schema is one that the verifier reads', () => {
  const { properties } = schema('game');
  const settings = { name: 'toy', latest: '1', runners: { 1: runner() }, env: {}, $schema: '' };
  for (const [key, property] of Object.entries(properties)) {
    settings[key] ??= property.default;
  }
  const accepts = compile('game');
  assert.ok(accepts(settings));
  const { status, stderr } = verifyAll(toyGames(settings), [toyDemo()]);
  assert.equal(status, 0);
  assert.doesNotMatch(stderr, /ignored/);

  assert.ok(!accepts({ ...settings, memory: 5 }));
  assert.match(verifyAll(toyGames({ memory: 5 }), [toyDemo()]).stderr, /"memory" .* is ignored/);
});
