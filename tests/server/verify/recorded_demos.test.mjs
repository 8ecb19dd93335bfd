// From the recorder through the verifier, with the built-in game and its C runner.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import * as e2e from '../../support/runproof.mjs';
import { outcome, toyDemo, writeDemos } from '../../support/toy/support.mjs';

const { binary, fixture, readJson, record, run, runJson, succeed, temporaryFolder, writeFile } =
  e2e;
const tower = { game: 'climb', level: 'tower' };
const scratch = (name) => join(temporaryFolder(), name);

function seededRandom(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** Each number and flag of a snapshot, as [path, value]. */
function leaves(value, path = '') {
  if (typeof value !== 'object' || value === null) {
    return ['number', 'boolean'].includes(typeof value) ? [[path, value]] : [];
  }
  return Object.entries(value).flatMap(([key, inner]) =>
    leaves(inner, Array.isArray(value) ? `${path}[${key}]` : `${path}${path && '.'}${key}`),
  );
}

/** A random field of the honest run's state at a random step, and another value for it. */
function choosePoke(honest, steps, random) {
  const step = 1 + random(steps);
  const state = JSON.parse(succeed(binary, ['state', honest, '--step', step]));
  const sections = Object.entries(state).filter(([, value]) => leaves(value).length > 0);
  const [section, content] = sections[random(sections.length)];
  const fields = leaves(content, section);
  const [path, value] = fields[random(fields.length)];
  const other = typeof value === 'boolean' ? !value : value + (value > 0 ? -1 : 1);
  return { step, section, flag: `--poke=${step}:${path}=${other}` };
}

test('a poke of any field at any step is found at that step, or in its interval', () => {
  const random = seededRandom(2);
  const honest = record({ ...tower, seed: 5, steps: 610 });
  const recipe = ['record', '--game=climb', '--level=tower', '--seed=5', '--steps=610', '-o-'];
  // The recorder refuses a value that is out of its field's range.
  const pokes = Array.from({ length: 80 }, () => choosePoke(honest, 610, random))
    .map((poke) => ({ ...poke, ...run([...recipe, poke.flag]) }))
    .filter(({ status }) => status === 0);
  const demos = pokes.map(({ stdout }) => JSON.parse(stdout));
  const bare = demos.map((demo) => ({
    ...demo,
    checkpoints: { ...demo.checkpoints, trail: undefined },
  }));
  const [exact, rough] = [demos, bare].map((each) => runJson(['verify', writeDemos(each)]).lines);

  const honestDigests = readJson(honest).checkpoints.digests;
  const lasting = pokes.filter(({ step, flag }, index) => {
    const found = exact[index].divergence;
    assert.deepEqual([found.lastGoodStep, found.step, found.exact], [step - 1, step, true], flag);

    // An edit that the game undoes before the next checkpoint is for the trail alone to see.
    const next = Math.ceil(step / 25) - 1;
    const lasts = demos[index].checkpoints.digests[next] !== honestDigests[next];
    if (lasts) {
      const { lastGoodStep, step: seen } = rough[index].divergence;
      assert.deepEqual([lastGoodStep, seen], [next * 25, Math.min(next * 25 + 25, 610)], flag);
    }
    return lasts;
  });
  const sections = new Set(lasting.map(({ section }) => section));
  assert.ok(lasting.length >= 25 && sections.size >= 4, `${lasting.length} in ${[...sections]}`);
});

test('convert goes between spellings and compressions, and the verdict stays', () => {
  const original = record({ ...tower, seed: 3 });
  const [readable, zipped, packed] = ['a.demo.json', 'b.demo.gz', 'c.demo.zst'].map(scratch);
  succeed(binary, ['convert', '--readable', original, '-o', readable]);
  succeed(binary, ['convert', '--readable', readable, '-o', zipped]);
  succeed(binary, ['convert', zipped, '-o', packed]);
  assert.deepEqual(gunzipSync(readFileSync(zipped)), readFileSync(readable));
  assert.ok(JSON.parse(succeed('zstd', ['-dc', packed])).tape.packed);

  const [first, ...others] = [original, readable, zipped, packed].map((path) => ({
    ...runJson(['verify', path]).json,
    file: null,
    demoHash: null,
  }));
  assert.deepEqual([first.verdict, first.result.state], ['verified', 'complete']);
  others.forEach((other) => assert.deepEqual(other, first));

  const facts = runJson(['inspect', packed]).json;
  assert.deepEqual(
    [facts.level, facts.steps, facts.seed, facts.tape, facts.compression, facts.checkpoints.trail],
    ['tower', readJson(readable).tape.frames.length, 3, 'packed', 'zstd', true],
  );
  assert.match(run(['inspect', packed]).stdout, /^level +tower$/m);
});

test('convert will not spell out an action or a command whose name is not UTF-8', () => {
  const demo = readJson(record({ ...tower, steps: 30 }));
  for (const header of ['01 01 c700 00', '01 00 01 c700']) {
    demo.tape.packed = Buffer.from(header.replaceAll(' ', ''), 'hex').toString('base64');
    const damaged = writeFile(scratch('names.json'), demo);
    const { status, stderr } = run(['convert', '--readable', damaged, '-o', scratch('out.json')]);
    assert.equal(status, 1);
    assert.match(stderr, /tape\.packed: one of its names is not UTF-8/);
  }
});

test("convert leaves another game's tape as it is", () => {
  const original = writeFile(scratch('toy.json'), toyDemo());
  const zipped = scratch('toy.gz');
  succeed(binary, ['convert', original, '-o', zipped]);
  assert.deepEqual(gunzipSync(readFileSync(zipped)), readFileSync(original));
});

test('a start out of range and an impossible input are rejected, with their place', () => {
  const path = record({ ...tower, steps: 30, readable: true });
  const demo = readJson(path);
  const start = JSON.parse(succeed(binary, ['state', path, '--step', 0]));
  const frames = demo.tape.frames.map((frame, index) => (index === 11 ? { sx: 3 } : frame));
  const { lines } = runJson([
    'verify',
    writeDemos([
      { ...demo, start: { ...start, random: { state: -1 } } },
      { ...demo, tape: { ...demo.tape, frames } },
      { ...demo, start: undefined },
    ]),
  ]);
  assert.deepEqual(lines.map(outcome), ['bad_start', 'bad_input', 'verified']);
  assert.match(lines[0].reason.message, /random.state/);
  assert.match(lines[1].reason.message, /step 12/);
});

test('record and level find the present edition of a level by its name under --games', () => {
  const games = temporaryFolder();
  const level = readJson(join(e2e.root, 'games/climb/levels/tower.json'));
  const [, present] = ['2019/annex.json', 'annex.json', 'old/annex.json'].map((name) => {
    level.brushes[0].at[1] -= 0.01;
    return writeFile(join(games, 'climb/levels', name), level);
  });
  const hashOf = (...args) => succeed(binary, ['level', 'hash', '--game=climb', ...args]).trim();
  const demo = record({ game: 'climb', games, level: 'annex', steps: 30 });
  const { verdict, levelHash } = runJson(['verify', '--games', games, demo]).json;
  assert.deepEqual([verdict, levelHash], ['verified', hashOf(present)]);
  assert.equal(hashOf('--games', games, 'annex'), levelHash);

  const missing = run(['level', 'hash', '--game=climb', '--games', games, 'attic']);
  assert.equal(missing.status, 2);
  assert.match(missing.stderr, /attic .*not under --games/);
});

test('record exits with 1 for a tape that it cannot read or play, and names the step', () => {
  for (const frame of [{ sx: 3 }, { sx: 'far' }]) {
    const tape = writeFile(scratch('tape.json'), { seed: 1, frames: [{}, frame] });
    const flags = ['--game=climb', '--level=tower', '--tape', tape, '-o-'];
    const { status, stdout, stderr } = run(['record', ...flags]);
    assert.deepEqual([status, stdout], [1, '']);
    assert.match(stderr, /tape\.json: step 2: /);
  }
});

test('the built-in runners pass runner-check with no warning', () => {
  const { status, lines } = runJson(['runner-check']);
  assert.deepEqual([status, lines.filter((each) => each.status !== 'ok')], [0, []]);
  assert.ok(lines.some((each) => each.game === 'climb' && each.check === 'isolation'));
});

const { path: samples, skip } = fixture('flutter3d');

test(
  'a real level with a real tape verifies, whatever its art, until a brush moves',
  { skip },
  async () => {
    const levelPath = join(samples, 'levels/first_steps.json');
    const demo = record({
      game: 'climb',
      level: levelPath,
      tape: join(samples, 'runs/shooter.f3drun'),
    });
    const catalogOf = (content) => {
      const games = temporaryFolder();
      writeFile(join(games, 'climb/levels/first_steps.json'), content);
      return games;
    };
    const verdictOn = (content) => runJson(['verify', '--games', catalogOf(content), demo]).json;
    const level = readJson(levelPath);
    const real = verdictOn(readFileSync(levelPath));
    assert.deepEqual([real.verdict, real.steps], ['verified', 220]);
    assert.deepEqual(verdictOn({ ...level, fogDensity: 0.5 }), real);

    const service = await e2e.startService(['--games', catalogOf(level), '--store=none']);
    const response = await fetch(`${service.url}/v1/verify`, {
      method: 'POST',
      body: readFileSync(demo),
    });
    assert.deepEqual({ ...(await response.json()), file: demo }, real);
    await service.stop();

    level.brushes[0].at[0] += 0.5;
    const { reason } = verdictOn(level);
    assert.equal(reason.code, 'unknown_level');
    assert.match(reason.message, /level "first_steps" has hash/);
  },
);
