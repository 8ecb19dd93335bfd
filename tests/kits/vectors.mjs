// What holds a kit to kits/vectors, given a way to start its runner of the game "probe".
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { exactJson } from '../../kits/js/src/encoding.js';
import {
  jsonLines,
  readJson,
  root,
  succeed,
  temporaryFolder,
  writeFile,
} from '../support/runproof.mjs';

export const vectors = readJson(join(root, 'kits/vectors/vectors.json'));
export const bytesOf = (base64) => Buffer.from(base64, 'base64');

const folder = temporaryFolder();
const fileOf = (base64) =>
  writeFile(join(folder, `level-${bytesOf(base64).toString('hex')}`), bytesOf(base64));

/** A request to replay one of `vectors.runs`, with more members. */
export const replayOf = ({ level, demo }, more) => ({
  op: 'replay',
  path: fileOf(level),
  levelHash: demo.levelHash,
  tape: demo.tape,
  digestsAt: demo.checkpoints.steps,
  ...more,
});

/** The greeting of one runner, and then its answers. A request that is text is sent as it is. */
export function converse([program, ...args], requests, options) {
  const lines = requests.map((request, i) =>
    typeof request === 'string' ? request : exactJson({ id: i + 1, ...request }),
  );
  return jsonLines(succeed(program, args, { input: `${lines.join('\n')}\n`, ...options }));
}

/**
 * Declares the tests of a runner. With the argument `forgetful` its game keeps a count outside the
 * state that first matters at step 30, with `nan` its x becomes NaN at the third push, and with
 * `plain` it neither restores nor imports. It prints "{ stray" in each `begin`, and imports a file
 * that is a number of steps.
 */
export function testRunner(name, command, options) {
  const ask = (requests, ...args) => converse([...command, ...args], requests, options).slice(1);
  const codes = (answers) => answers.map(({ error }) => error?.code);
  const [, playing, ended] = vectors.runs;
  const idle = { seed: 1, steps: 10, tracks: {} };

  test(`${name}: greets with its inputs, channels and operations`, () => {
    const inputs = { push: [0, 1], turn: [-127, 127], big: [-(2 ** 31), 2 ** 31 - 1] };
    const greeting = {
      protocol: 1,
      inputs,
      channels: ['score'],
      ops: ['pokes', 'synctest', 'import'],
    };
    assert.deepEqual(converse(command, [], options), [greeting]);
  });

  test(`${name}: hashes the vectors' levels`, () => {
    const answers = ask(vectors.levels.map(({ level }) => ({ op: 'level', path: fileOf(level) })));
    assert.deepEqual(
      answers,
      vectors.levels.map(({ levelHash }, i) => ({ id: i + 1, levelHash })),
    );
  });

  test(`${name}: replays the vectors' runs`, () => {
    const requests = vectors.runs.map((run) => {
      const statesAt = Object.keys(run.states).map(Number);
      return replayOf(run, { trail: true, sections: true, statesAt, pokes: run.pokes });
    });
    const expected = vectors.runs.map(({ demo, fingerprint, inputChanges, states }, i) => {
      const { digests, trail, sections } = demo.checkpoints;
      const result = { endStep: null, ...demo.claim };
      const always = { id: i + 1, steps: demo.tape.steps, fresh: true, digests, result };
      return { ...always, fingerprint, inputChanges, trail, sections, states };
    });
    assert.deepEqual(ask(requests), expected);
  });

  test(`${name}: refuses bad tapes and pokes, and goes on`, () => {
    const bad = [
      ...vectors.badTapes.map(({ tape }) => ({ tape })),
      { tape: { ...idle, frames: [] } },
      { tape: { ...idle, seed: -1 } },
      ...vectors.badPokes.map((poke) => ({ tape: idle, pokes: [poke] })),
    ];
    const requests = bad.map((more) => replayOf(playing, { digestsAt: [], ...more }));
    const answers = ask([...requests, replayOf(playing)]);
    assert.deepEqual(codes(answers), [...bad.map(() => 'bad_input'), undefined]);
    assert.equal(answers[0].error.message, 'step 1: push is 2, not a whole number from 0 to 1');
    assert.deepEqual(answers.at(-1).digests, playing.demo.checkpoints.digests);
  });

  test(`${name}: answers a request that it cannot serve with the cause`, () => {
    const answers = ask([
      '{"id": 1, "op"',
      { op: 'dance' },
      { op: 'level', path: join(folder, 'absent') },
      replayOf(playing, { levelHash: 'ab' }),
      replayOf(playing, { digestsAt: [5, 5] }),
      replayOf(playing, { statesAt: [121] }),
    ]);
    const expected = [
      'malformed',
      'unsupported_feature',
      'unreadable',
      'unreadable',
      'malformed',
      'malformed',
    ];
    assert.deepEqual(codes(answers), expected);
  });

  test(`${name}: gives one fingerprint to tapes that differ only in what does nothing`, () => {
    const { tape } = playing.demo;
    const turning = (turn) =>
      replayOf(playing, { tape: { ...tape, tracks: { ...tape.tracks, turn } } });
    const padded = replayOf(ended, { tape: { ...ended.demo.tape, steps: 500 } });
    const [useless, other, longer] = ask([turning([12, -3, 50, 9]), turning([12, -4]), padded]);
    assert.equal(useless.fingerprint, playing.fingerprint);
    assert.notEqual(other.fingerprint, playing.fingerprint);
    assert.equal(longer.fingerprint, ended.fingerprint);
  });

  test(`${name}: starts from a snapshot, which must fit`, () => {
    const [first] = vectors.runs;
    const from = (start) => replayOf(first, { start, statesAt: [0] });
    const edited = (edit) => {
      const start = structuredClone(ended.states[11]);
      edit(start);
      return from(start);
    };
    const awkward = [
      0.1 + 0.2,
      Number.MIN_VALUE,
      2.2250738585072014e-308,
      1 - 2 ** -53,
      1e21,
      '-Infinity',
    ];
    const [fresh, later, ...rest] = ask([
      from(first.states[0]),
      from(ended.states[11]),
      ...awkward.map((x) => edited(({ ship }) => (ship.body.x = x))),
      edited(({ ship }) => delete ship.body.lit),
      edited(({ ship }) => ship.last.push(1)),
      edited(({ ship }) => (ship.fuel = -1)),
      edited(({ marks }) => marks.all.push({ id: 1, at: 1 })),
    ]);
    assert.deepEqual([fresh.fresh, later.fresh], [true, false]);
    assert.deepEqual(later.states[0], ended.states[11]);
    assert.deepEqual(
      rest.splice(0, awkward.length).map(({ states }) => states[0].ship.body.x),
      awkward,
    );
    assert.deepEqual(
      rest.map(({ error }) => `${error.code} ${error.message.split(': ')[1]}`),
      ['ship.body.lit', 'ship.last', 'ship.fuel', 'marks.all'].map((path) => `bad_start ${path}`),
    );
  });

  test(`${name}: synctest finds state outside the snapshot`, () => {
    const request = replayOf(ended, { synctest: true });
    assert.deepEqual(ask([request])[0].synctest, { restores: 131, step: null });
    const { step, expected, found } = ask([request], 'forgetful')[0].synctest;
    assert.deepEqual([step, expected.world.score - found.world.score], [30, 100]);
  });

  test(`${name}: names the step and field of a NaN`, () => {
    const error = { code: 'bad_input', message: 'step 3: ship.body.x is NaN' };
    assert.deepEqual(ask([replayOf(playing)], 'nan')[0].error, error);
  });

  test(`${name}: imports a game's own file`, () => {
    const [good, bad] = ask(
      ['25', 'x'].map((text) => ({ op: 'import', file: 'a.txt', data: btoa(text) })),
    );
    assert.deepEqual(good.demo, {
      level: 'a.txt',
      tape: { seed: 1, steps: 25, tracks: { push: [1, 1] } },
    });
    assert.equal(bad.error.code, 'malformed');
  });

  test(`${name}: refuses what its game does not say that it can do`, () => {
    const requests = [
      replayOf(playing, { start: playing.states[2] }),
      replayOf(playing, { synctest: true }),
      { op: 'import', file: 'a.txt', data: '' },
    ];
    const [greeting, ...answers] = converse([...command, 'plain'], requests, options);
    assert.deepEqual(greeting.ops, ['pokes']);
    assert.deepEqual(codes(answers), ['bad_start', 'unsupported_feature', 'unsupported_feature']);
  });
}
