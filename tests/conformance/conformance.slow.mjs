// Every digest of every step of the golden demos is the same on every platform, and the self-test
// catches the builds and modes in which it would not be. mk/conformance.mk builds the programs.
import assert from 'node:assert/strict';
import { closeSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  binary,
  execute,
  readJson,
  root,
  succeed,
  temporaryFolder,
  writeFile,
} from '../support/runproof.mjs';

const scratch = temporaryFolder();
const program = (name) => join(root, 'build/conformance', name);
const wine = {
  WINEDEBUG: '-all',
  WINEDLLOVERRIDES: 'mscoree,mshtml=,winemenubuilder.exe=d',
  WINEPREFIX: program('wine'),
};
const node = [process.execPath, '--no-warnings', '--experimental-wasi-unstable-preview1'];

const platforms = {
  'gcc -O0': [program('unoptimised')],
  'gcc -O3 -march=native': [program('native')],
  clang: [program('clang')],
  'aarch64 under qemu': ['qemu-aarch64', program('aarch64')],
  'i686 under qemu': ['qemu-i386', program('i686')],
  'wasm32 under Node': [...node, join(root, 'tests/conformance/wasi.mjs'), program('wasm32')],
  'Windows under Wine': ['wine', program('windows.exe')],
};

const folder = join(root, 'tests/golden');
const goldens = readdirSync(folder)
  .filter((name) => name.includes('.demo.'))
  .map((name) => {
    const plain = join(scratch, `${name}.json`);
    succeed(binary, ['convert', join(folder, name), '-o', plain]);
    return { name, ...readJson(plain) };
  });

const input = writeFile(
  join(scratch, 'input'),
  goldens
    .map(({ game, level, tape }) => {
      const block = succeed(binary, ['level', 'cook', '--game', game, level], {
        encoding: 'buffer',
      });
      const packed = Buffer.from(tape.packed, 'base64');
      return `${game} ${tape.seed} ${tape.steps} ${block.toString('hex')} ${packed.toString('hex')}\n`;
    })
    .join(''),
);

/** {selfTest, runs: [{levelHash, digests}]}. WASI cannot wait on a pipe, so both ends are files. */
function replayAll([command, ...args]) {
  const output = join(scratch, 'output');
  const errors = join(scratch, 'errors');
  const stdio = [openSync(input, 'r'), openSync(output, 'w'), openSync(errors, 'w')];
  const { status } = execute(command, args, { stdio, env: wine, timeout: 600_000 });
  stdio.forEach((descriptor) => closeSync(descriptor));
  assert.equal(status, 0, readFileSync(errors, 'utf8'));
  const [selfTest, ...lines] = readFileSync(output, 'utf8').trim().split(/\r?\n/);
  const runs = lines.map((line) => line.split(' '));
  return { selfTest, runs: runs.map(([levelHash, ...digests]) => ({ levelHash, digests })) };
}

const reference = replayAll(platforms['gcc -O0']);

/** Names the first step of each golden demo whose digest is not the reference's. */
function partings({ runs }) {
  return goldens.flatMap(({ name }, index) => {
    const step = reference.runs[index].digests.findIndex(
      (it, at) => it !== runs[index].digests[at],
    );
    return step < 0 ? [] : [`${name} at step ${step + 1}`];
  });
}

test('the reference has the checkpoints and trail of the golden demos of both games', () => {
  assert.deepEqual([...new Set(goldens.map(({ game }) => game))].sort(), ['climb', 'delve']);
  goldens.forEach(({ name, checkpoints }, index) => {
    const { digests } = reference.runs[index];
    const trail = Buffer.from(digests.map((digest) => digest.slice(-4)).join(''), 'hex').swap16();
    assert.deepEqual(
      checkpoints.steps.map((step) => digests[step - 1]),
      checkpoints.digests,
      name,
    );
    assert.equal(trail.toString('base64'), checkpoints.trail, name);
  });
});

for (const [name, command] of Object.entries(platforms)) {
  test(`${name} passes the self-test and gives the same digest at every step`, (context) => {
    const outcome = replayAll(command);
    assert.equal(outcome.selfTest, 'sound');
    assert.deepEqual(partings(outcome), []);
    assert.deepEqual(
      outcome.runs.map((it) => it.levelHash),
      goldens.map((it) => it.levelHash),
    );
    context.diagnostic(`${outcome.runs.flatMap((it) => it.digests).length} digests`);
  });
}

test('the self-test catches -ffp-contract=fast in the library, which does diverge', () => {
  const outcome = replayAll(['qemu-aarch64', program('fused-library')]);
  assert.match(outcome.selfTest, /^the runproof library fuses multiply and add/);
  assert.notDeepEqual(partings(outcome), []);
});

test("the self-test catches -ffp-contract=fast in the game's own code", () => {
  const selfTest = succeed('qemu-aarch64', [program('fused-game')], { input: '' });
  assert.match(selfTest, /^the game fuses multiply and add/);
});

test('the self-test catches another rounding mode, which does diverge', () => {
  const outcome = replayAll(['qemu-i386', program('i686'), 'round-down']);
  assert.match(outcome.selfTest, /does not round to nearest/);
  assert.notDeepEqual(partings(outcome), []);
});

test('the self-test catches flush to zero', () => {
  const selfTest = succeed('qemu-i386', [program('i686'), 'flush-to-zero'], { input: '' });
  assert.match(selfTest, /flushes subnormal numbers to zero/);
});

test('fast math and excess precision stop the build', () => {
  const include = join(root, 'sim/include');
  const header = ['-fsyntax-only', '-xc', `-I${include}`, join(include, 'runproof/math.h')];
  assert.match(execute('gcc', ['-ffast-math', ...header]).stderr, /runproof: fast math/);
  assert.match(execute('clang', ['-ffast-math', ...header]).stderr, /runproof: fast math/);
  assert.match(execute('i686-linux-gnu-gcc', header).stderr, /runproof: excess precision/);
});

test('the symbol check names libm, a clock and I/O, and lets sqrtf through', () => {
  const source = writeFile(
    join(scratch, 'impure.c'),
    `#include <math.h>
     #include <stdio.h>
     #include <time.h>
     float step(float x) { printf("%ld", time(NULL)); return sinf(x) + sqrtf(x); }`,
  );
  const object = join(scratch, 'impure.o');
  succeed('gcc', ['-O2', '-D_FORTIFY_SOURCE=2', '-c', source, '-o', object]);
  const { status, stderr } = execute(join(root, 'scripts/check-symbols'), [object]);
  assert.equal(status, 1);
  assert.deepEqual(stderr.match(/(?<=impure\.o refers to )\w+/g).sort(), [
    'printf',
    'sinf',
    'time',
  ]);
});
