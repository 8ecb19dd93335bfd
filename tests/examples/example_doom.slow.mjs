// examples/doom on the installed dsda-doom and Freedoom, and the archive guide, which uses it.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { followPage } from '../docs/follow_page.mjs';
import * as e2e from '../support/runproof.mjs';
import { ENGINE, copyExample, engineCall, freedoom, wadOf } from './doom_support.mjs';

const { readJson, run, runJson, succeed, temporaryFolder, writeFile } = e2e;
const { game, demos } = freedoom();
const cwd = temporaryFolder();
const games = ['--games', game];
const verify = (...flags) => runJson(['verify', ...games, ...flags], { cwd });
const outcome = (verdict) => verdict.reason?.code ?? verdict.verdict;

const HEADER_SIZE = 13;
const GHOST_RECORD_SIZE = 36;
const FORWARD = [50, 0, 0, 0];
const IDLE = [0, 0, 0, 0];

/** A vanilla demo. Each tic is a list of its players' four bytes. */
function lmp(tics, { episode = 1, map = 1, players = [1, 0, 0, 0], version = 109 } = {}) {
  return Buffer.from([version, 2, episode, map, 0, 0, 0, 0, 0, ...players, ...tics.flat(2), 0x80]);
}

/** What the engine itself makes of a demo, without the runner. */
function ghostOf(wad, demo) {
  const home = temporaryFolder();
  const path = writeFile(join(home, 'demo.lmp'), demo);
  succeed(ENGINE, ...engineCall(wad, path, home, '-export_ghost', 'ghost'));
  return readFileSync(join(home, 'ghost.gst')).subarray(8);
}

/** Seals a demo, and returns it as plain JSON. */
function seal(demo, level) {
  const path = writeFile(join(temporaryFolder(), 'run.lmp'), demo);
  const { json } = runJson(['seal', ...games, '--level', level, path, '-o', temporaryFolder()]);
  assert.equal(outcome(json), 'replayed', json.reason?.message);
  return JSON.parse(succeed('zstd', ['-dc', json.output]));
}

const asFile = (demo) => writeFile(join(temporaryFolder(), 'run.demo.json'), demo);

test("Freedoom's eight demos are replayed from a zip, and verify once sealed", () => {
  succeed('zip', ['-qj', 'demos.zip', ...demos], { cwd });
  const replayed = verify('demos.zip');
  assert.equal(replayed.status, 0);
  assert.deepEqual(
    replayed.lines.map(({ verdict, level, steps }) => [verdict, level, steps]),
    demos.map((path) => [
      'replayed',
      basename(wadOf(path), '.wad'),
      (statSync(path).size - HEADER_SIZE - 1) / 4,
    ]),
  );
  assert.equal(run(['seal', ...games, 'demos.zip', '-o', 'sealed'], { cwd }).status, 0);
  assert.deepEqual(
    verify('sealed').lines.map(({ verdict, sealed }) => [verdict, sealed]),
    Array(8).fill(['verified', true]),
  );
});

test("one changed input diverges at the tic where the engine's own ghost first differs", () => {
  const honest = readFileSync(demos[4]);
  const sealed = seal(honest, 'freedoom2');
  const ghost = ghostOf(wadOf(demos[4]), honest);
  for (const [tic, byte] of [
    [400, 0],
    [700, 2],
    [1000, 1],
  ]) {
    const changed = Buffer.from(honest);
    changed[HEADER_SIZE + (tic - 1) * 4 + byte] ^= 0x10;
    const first = ghostOf(wadOf(demos[4]), changed).findIndex((value, at) => value !== ghost[at]);
    const path = asFile({ ...sealed, tape: seal(changed, 'freedoom2').tape });
    const { step, exact, sections } = verify(path).json.divergence;
    assert.deepEqual([step, exact], [Math.floor(first / GHOST_RECORD_SIZE) + 1, true]);
    assert.ok(sections.every((name) => name === 'player1'));
  }
});

test('each of four players has tracks and a position, through the last tic', () => {
  const tics = [...Array(9).fill([IDLE, FORWARD, IDLE, [0, 0, 3, 0]]), [IDLE, IDLE, IDLE, IDLE]];
  const demo = (list) => lmp(list, { players: [1, 1, 1, 1] });
  const sealed = seal(demo(tics), 'freedoom1');
  assert.deepEqual(sealed.tape.tracks.p2_forward, [1, 50, 9, 0]);
  assert.deepEqual(sealed.tape.tracks.p4_turn, [1, 3, 9, 0]);

  const ghost = ghostOf(wadOf('freedoom1'), demo([...tics, tics[0]]));
  const stateAt = (step) =>
    JSON.parse(succeed(e2e.binary, ['state', ...games, asFile(sealed), '--step', step]));
  const [start, end] = [0, 10].map(stateAt);
  assert.equal(end.player2.x, ghost.readInt32LE((9 * 4 + 1) * GHOST_RECORD_SIZE));
  assert.ok(end.player2.x > start.player2.x);
  assert.equal(end.player4.angle - start.player4.angle, (9 * 3) << 24);

  sealed.tape.tracks.p3_turn = [10, 1];
  const { step, sections } = verify(asFile(sealed)).json.divergence;
  assert.deepEqual([step, sections], [10, ['player3']]);
});

/** A PWAD of one square room, E1M1, whose walls are exit switches. */
function exitRoom() {
  const shorts = (...values) => Buffer.from(Int16Array.from(values).buffer);
  const name = (text) => Buffer.from(text.padEnd(8, '\0'));
  const sides = [0, 1, 2, 3];
  const each = (make) => Buffer.concat(sides.map(make));
  const lumps = Object.entries({
    E1M1: Buffer.alloc(0),
    THINGS: shorts(32, 32, 0, 1, 7),
    LINEDEFS: each((side) => shorts(side, (side + 1) % 4, 1, 11, 0, side, -1)),
    SIDEDEFS: each(() => Buffer.concat([shorts(0, 0), ...['-', '-', '-'].map(name), shorts(0)])),
    VERTEXES: shorts(0, 0, 0, 64, 64, 64, 64, 0),
    SEGS: each((side) => shorts(side, (side + 1) % 4, (1 - side) << 14, side, 0, 0)),
    SSECTORS: shorts(4, 0),
    NODES: Buffer.alloc(0),
    SECTORS: Buffer.concat([shorts(0, 128), name('FLAT1'), name('FLAT1'), shorts(160, 0, 0)]),
    REJECT: Buffer.alloc(1),
    BLOCKMAP: Buffer.alloc(0),
  });
  const longs = (...values) => Buffer.from(Int32Array.from(values).buffer);
  let offset = 12 + 16 * lumps.length;
  const directory = lumps.flatMap(([title, { length }]) => [
    longs((offset += length) - length, length),
    name(title),
  ]);
  const contents = lumps.map(([, content]) => content);
  return Buffer.concat([Buffer.from('PWAD'), longs(lumps.length, 12), ...directory, ...contents]);
}

test("a PWAD's map is finished, with its time, and the next map follows", () => {
  writeFile(join(game, 'levels/room.wad'), exitRoom());
  const idle = (count) => Array(count).fill([IDLE]);
  const path = writeFile(join(cwd, 'exit.lmp'), lmp([...idle(69), [[0, 0, 0, 2]], ...idle(50)]));
  assert.match(verify(path).json.reason.message, /--level/);
  assert.deepEqual(verify('--level=room', path).json.result, {
    ...{ state: 'complete', endStep: 120, maps: 1, tics: 70 },
    ...{ kills: 0, items: 0, secrets: 0 },
  });

  const tapping = Array.from({ length: 300 }, (_, tic) => [[0, 0, 0, (tic % 2) * 2]]);
  const onwards = asFile(seal(lmp(tapping), 'room'));
  const state = succeed(e2e.binary, ['state', ...games, onwards, '--step', 300]);
  assert.equal(JSON.parse(state).player1.map, 2);
});

test('a demo that cannot be played is rejected with its cause', () => {
  const cases = [
    [readFileSync(demos[0]).subarray(0, 500), 'malformed', /cut short/],
    [Buffer.from('hello'), 'malformed', /too short/],
    [lmp([[IDLE]], { version: 202 }), 'unsupported_feature', /version is 202/],
    [lmp([[IDLE, IDLE]], { players: [1, 0, 1, 0] }), 'unsupported_feature', /player 3/],
    [lmp([[IDLE]], { episode: 7 }), 'unknown_level', /no map 1 in episode 7/],
  ];
  const folder = temporaryFolder();
  cases.forEach(([content], index) => writeFile(join(folder, `${index}.LMP`), content));
  const { lines } = verify('--level=freedoom1', folder);
  cases.forEach(([, code, cause], index) => {
    assert.equal(outcome(lines[index]), code);
    assert.match(lines[index].reason.message, cause);
  });
});

test('the runner passes runner-check, and leaves no folder behind', () => {
  const env = { TMPDIR: temporaryFolder() };
  const demo = asFile(seal(lmp(Array(80).fill([FORWARD])), 'freedoom1'));
  const { status, stdout } = run(['runner-check', ...games, 'doom', demo], { env });
  assert.equal(status, 0, stdout);
  assert.deepEqual(readdirSync(env.TMPDIR), []);
  assert.equal(readJson(demo).sealed, true);
});

test('the runner and the engine work when confined', () => {
  const settings = readJson(join(game, 'game.json'));
  writeFile(join(game, 'game.json'), { ...settings, confine: true });
  assert.equal(outcome(verify(demos[2]).json), 'replayed');
});

const GUIDE_WAD_SIZE = 27284992;
const skip = statSync(wadOf('freedoom1')).size !== GUIDE_WAD_SIZE && 'needs Freedoom 0.12.1';

test('the archive guide does what it says', { skip }, () => {
  const source = temporaryFolder();
  copyExample(source);
  assert.equal(followPage('docs/adopting/archives.md', { cwd: source }), 8);
});
