// explain recovers an edit from the demo alone, and matches the items of long lists.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { tryEdit } from '../../bench/seeded_edits.mjs';
import {
  readJson,
  record,
  run,
  runJson,
  temporaryFolder,
  writeFile,
} from '../../support/runproof.mjs';

const scratch = temporaryFolder();
const tower = { game: 'climb', level: 'tower', steps: 600 };
const explain = (options) => runJson(['explain', record({ ...tower, ...options })]).json;
const stateAt = (options, step) => runJson(['state', record(options), '--step', step]).json;

test('an edited score is recovered, and proved by playing on', () => {
  const demo = record({ ...tower, poke: '237:player.coins=9000' });
  const { coins } = stateAt(tower, 237).player;
  const { status, json } = runJson(['explain', demo]);
  assert.deepEqual([status, json.verdict, json.laterEdits], [1, 'diverged', []]);
  assert.deepEqual(json.edit, {
    step: 237,
    path: 'player.coins',
    replay: coins,
    client: 9000,
    proven: true,
    repeats: 0,
    holdsThrough: 600,
  });
  assert.ok(
    run(['explain', demo]).stdout.endsWith(
      `player.coins was 9000 on the client and ${coins} in the replay, after step 237.\n` +
        'With that one edit, every later digest matches.\n',
    ),
  );
});

test('an honest run has no edit', () => {
  assert.equal(explain({}).edit, null);
});

test('later edits are found in turn, each holding until the next', () => {
  const { edit, laterEdits } = explain({ poke: ['100:player.coins=4711', '402:player.lives=2'] });
  assert.deepEqual(
    [edit, ...laterEdits].map(({ path, client, holdsThrough }) => [path, client, holdsThrough]),
    [
      ['player.coins', 4711, 401],
      ['player.lives', 2, 600],
    ],
  );
});

test('two fields changed at once are no edit, and end what an earlier one explains', () => {
  const both = ['301:player.coins=50', '301:player.lives=2'];
  assert.equal(explain({ poke: both }).edit, null);
  assert.equal(explain({ poke: ['90:player.coins=70', ...both] }).edit.holdsThrough, 300);
});

test('without a trail, an edit is found at the next checkpoint', () => {
  const { edit } = explain({ poke: '237:player.lives=4', 'no-trail': true, 'no-sections': true });
  assert.deepEqual([edit.step, edit.path, edit.client], [250, 'player.lives', 4]);
});

test('an edit at the last step is found, and one in a run that starts from a snapshot', () => {
  assert.equal(explain({ poke: '600:player.coins=31337' }).edit.client, 31337);
  const { edit } = explain({ poke: ['0:player.coins=500', '7:player.coins=600'] });
  assert.deepEqual([edit.replay, edit.client], [500, 600]);
});

test('a flag that the next step overwrites is given as likely, not proven', () => {
  const { edit } = explain({ poke: '237:player.on_ice=true' });
  assert.deepEqual([edit.path, edit.client, edit.proven], ['player.on_ice', true, false]);
  const demo = record({ ...tower, poke: '237:player.on_ice=true' });
  assert.match(run(['explain', demo]).stdout, /likely but not proven/);
  assert.match(run(['verify', '--explain', demo]).stdout, /step 237 \(likely, but not proven\)/);
});

test('such a flag is proven once it has been set at four steps, which pin 64 bits', () => {
  const findings = [3, 4].map((length) => {
    const poke = Array.from({ length }, (_, index) => `${237 + index}:player.on_ice=true`);
    const { edit } = explain({ poke });
    return [edit.repeats, edit.proven];
  });
  assert.deepEqual(findings, [
    [2, false],
    [3, true],
  ]);
});

test('checkpoints that were tampered with give no edit', () => {
  const demo = readJson(record(tower));
  demo.checkpoints.digests[3] = 'f'.repeat(40);
  const { json } = runJson(['explain', writeFile(join(scratch, 'tampered.json'), demo)]);
  assert.deepEqual([json.verdict, json.edit], ['diverged', null]);
});

test('a seeded sample of each kind of edit on each level is recovered', () => {
  for (let number = 0; number < 15; number++) {
    const result = tryEdit(number);
    assert.equal(result.outcome, 'recovered', JSON.stringify(result));
  }
});

const vault = { game: 'delve', level: 'vault', steps: 60 };

function compareWith(change, ...flags) {
  const demo = record(vault);
  const state = runJson(['state', demo]).json;
  change(state);
  const client = writeFile(join(scratch, 'client.json.gz'), gzipSync(JSON.stringify(state)));
  const args = ['explain', demo, '--step', 60, '--client-state', client, ...flags];
  return { ...runJson(args).json, text: run(args).stdout };
}

test('the fields shown are capped, and counted', () => {
  const extras = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`n${index}`, 1]));
  const change = (state) => Object.assign(state, extras);
  const { fields, fieldCount, text } = compareWith(change);
  assert.deepEqual([fields.length, fieldCount], [64, 100]);
  assert.match(text, /100 fields differ[^]*and 36 more, which --all-fields lists/);
  assert.equal(compareWith(change, '--all-fields').fields.length, 100);
});
