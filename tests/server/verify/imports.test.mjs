// A game's native replays, through its runner's `import`.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import test from 'node:test';
import { runJson, temporaryFolder, writeFile } from '../../support/runproof.mjs';
import { outcome, runner, toyDemo, toyGames } from '../../support/toy/support.mjs';

const replayWith = (members) => `>>.<>\n${JSON.stringify(members)}`;

function verifyFiles(games, contents, flags = []) {
  const folder = temporaryFolder();
  const files = contents.map((each, index) => writeFile(join(folder, `${index}.MOVES`), each));
  return { files, ...runJson(['verify', '--games', games, ...flags, ...files]) };
}

const games = toyGames({ replays: ['*.other', '*.moves'] });

test('a replay without digests is replayed, and known by the hash of its file', () => {
  const { status, json, files } = verifyFiles(games, ['>>.<>']);
  assert.equal(status, 0);
  assert.deepEqual(
    [json.verdict, json.game, json.level, json.steps, json.result.score],
    ['replayed', 'toy', 'lane', 5, 2],
  );
  assert.equal(json.demoHash, `${execFileSync('b2sum', ['-l', '256', files[0]])}`.slice(0, 64));
});

test("its claim and its digests are held to, and the runner's faults are not the player's", () => {
  const { tape, checkpoints } = toyDemo();
  const { lines } = verifyFiles(games, [
    replayWith({ claim: { score: 2 } }),
    replayWith({ claim: { score: 3 } }),
    replayWith({ tape, checkpoints }),
    replayWith({ tape: { ...tape, seed: 8 }, checkpoints }),
    'no moves',
    replayWith({ tape: null }),
    replayWith({ tape: {} }),
    toyDemo({ checkpoints: undefined }),
  ]);
  assert.deepEqual(lines.map(outcome), [
    'replayed',
    'claim_mismatch',
    'verified',
    'diverged',
    'malformed',
    'runner_protocol',
    'runner_protocol',
    'incomplete_checkpoints',
  ]);
});

test('the level is the one that the replay names, or else --level', () => {
  const two = toyGames({ replays: '*.moves' });
  writeFile(join(two, 'toy/levels/short.json'), { goal: 2 });
  writeFile(join(two, 'toy/levels/old/short.json'), { goal: 9 });
  const contents = ['>>', replayWith({ level: 'lane' }), replayWith({ level: 'gone' })];
  const [unplaced] = verifyFiles(two, contents).lines;
  assert.match(unplaced.reason.message, /choose with --level. toy has lane, short/);
  const [given, named, unknown] = verifyFiles(two, contents, ['--level', 'short']).lines;
  assert.deepEqual([given.level, given.result.state], ['short', 'complete']);
  assert.equal(named.level, 'lane');
  assert.equal(outcome(unknown), 'unknown_level');
});

test('--as-version compares it with the version that imported it', () => {
  const runners = { 1: runner(), 2: runner('fast') };
  const both = toyGames({ replays: '*.moves', runners, latest: '1' });
  const { json } = verifyFiles(both, ['>>>'], ['--as-version', 2]);
  assert.deepEqual(
    [json.verdict, json.previousResult.score, json.result.score, json.changed],
    ['replayed', 3, 6, true],
  );
});

test('--game chooses between two games that take the same files', () => {
  const both = toyGames({ name: 'twin', replays: '*.moves' }, toyGames({ replays: '*.moves' }));
  assert.match(verifyFiles(both, ['>']).json.reason.message, /both toy and twin import 0.MOVES/);
  assert.equal(verifyFiles(both, ['>'], ['--game', 'twin']).json.game, 'twin');
});
