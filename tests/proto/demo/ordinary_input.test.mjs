// Demos as people and their tools really write them: the clean result, a warning, or the cause.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import test from 'node:test';
import { gzipSync } from 'node:zlib';
import { readJson, record, run, runJson, temporaryFolder } from '../../support/runproof.mjs';
import { outcome, toyDemo, toyGames, verifyAll, writeDemos } from '../../support/toy/support.mjs';

const games = toyGames();
const climb = readJson(record({ game: 'climb', level: 'tower', steps: 120, readable: true }));
const withFrames = (change) => ({
  ...climb,
  tape: { ...climb.tape, frames: climb.tape.frames.map(change) },
});
const verdicts = (demos) => verifyAll(games, demos).lines;

test('what is no demo is called so, with what to send', () => {
  const text = JSON.stringify(toyDemo());
  const lines = verdicts([
    `--boundary\r\nContent-Disposition: form-data; name="demo"\r\n\r\n${text}\r\n--boundary--`,
    Buffer.from(text).toString('base64'),
    Buffer.from('89504e470d0a1a0a', 'hex'),
    gzipSync(gzipSync(text)),
    [toyDemo()],
  ]);
  assert.deepEqual(lines.map(outcome), Array(5).fill('malformed'));
  for (const { reason } of lines) {
    assert.match(reason.message, /^this is no demo: .*send its own bytes/);
  }
  assert.match(lines[2].reason.message, /begins with "\\x89PNG/);
  assert.match(lines[3].reason.message, /inside its gzip/);
});

test('a key that differs from a known one only in spelling is warned of', () => {
  const { claim, gameVersion, ...rest } = toyDemo();
  const [clean, claimed, version, moved] = verdicts([
    toyDemo({ note: 'any' }),
    { ...rest, Claim: { ...claim, score: 9000 } },
    { ...rest, game_version: gameVersion },
    withFrames(({ sx, sy, ...others }) => ({ ...others, Sx: sx, Sy: sy })),
  ]);
  assert.equal(clean.warnings, undefined);
  assert.equal(claimed.verdict, 'verified');
  assert.match(claimed.warnings.join(), /^Claim is not read as claim/);
  assert.match(version.warnings.join(), /^game_version is not read as gameVersion/);
  assert.equal(moved.verdict, 'diverged');
  assert.match(moved.warnings.join(), /tape.frames\[\].Sy is not read as sy/);
});

test('an action or a key that the game ignores is warned of, once', () => {
  const [clean, action, key] = verdicts([
    climb,
    withFrames((frame) => ({ ...frame, pressed: [...(frame.pressed ?? []), 'wave'] })),
    withFrames((frame, index) => (index < 4 ? frame : { ...frame, note: 1 })),
  ]);
  assert.equal(clean.warnings, undefined);
  assert.deepEqual(action.warnings, ['step 1: the game ignores the unknown action "wave"']);
  assert.deepEqual(key.warnings, ['step 5: the game ignores the unknown key "note"']);
});

test('empty lists and objects may stand for each other, as Lua writes them', () => {
  const tape = { seed: 1, frames: [{}, { sy: 1 }, {}] };
  const file = join(writeDemos([tape]), '000000.demo.json');
  const demo = readJson(record({ game: 'climb', level: 'tower', tape: file, readable: true }));
  const frames = [[], { sy: 1, pressed: {}, released: {}, values: [], commands: {} }, []];
  const checkpoints = { ...demo.checkpoints, sections: [] };
  const [verdict] = verdicts([{ ...demo, tape: { seed: 1, frames }, checkpoints, claim: [] }]);
  assert.equal(outcome(verdict), 'verified');
});

test("any seed reaches a game's own runner, but a built-in game needs its own kind", () => {
  const seeds = [-5, 1767225600000, '18446744073709551615', undefined];
  const own = seeds.map((seed) => toyDemo({ tape: { seed, frames: [{ sx: 1 }, {}] } }));
  assert.deepEqual(verdicts(own).map(outcome), Array(4).fill('verified'));
  const builtIn = verdicts(seeds.map((seed) => ({ ...climb, tape: { ...climb.tape, seed } })));
  assert.deepEqual(builtIn.map(outcome), Array(4).fill('malformed'));
  builtIn.forEach(({ reason }) => assert.match(reason.message, /^tape.seed: /));
});

test('characters that reorder text are shown as escapes', () => {
  const folder = writeDemos([toyDemo({ platform: 'a\u202eb\u2066c \u00e9\u200d' })]);
  const { stdout } = run(['inspect', join(folder, '000000.demo.json')]);
  assert.ok(stdout.includes('a\\u202eb\\u2066c \u00e9\u200d'), stdout);
});

test('inspect names tracks and their inputs, and convert keeps them', () => {
  const tape = { seed: 7, steps: 61, tracks: { thrust: [1, 1, 40, 0], turn: [] } };
  const folder = writeDemos([
    { ...toyDemo(), tape },
    { ...toyDemo(), tape: { ...tape, tracks: { thrust: 'on' } } },
  ]);
  const [tracks, own] = ['000000', '000001'].map((name) => join(folder, `${name}.demo.json`));
  const { json } = runJson(['inspect', tracks]);
  assert.deepEqual([json.tape, json.inputs], ['tracks', ['thrust', 'turn']]);
  assert.equal(runJson(['inspect', own]).json.tape, 'custom');
  const output = join(temporaryFolder(), 'out.demo.json');
  assert.equal(run(['convert', '--readable', tracks, '-o', output]).status, 0);
  assert.deepEqual(readJson(output).tape, tape);
  assert.match(run(['convert', '--packed', tracks, '-o', output]).stderr, /cannot be packed/);
});
