// The C kit, as the one file that games get, against the vectors.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { execute, root, succeed } from '../support/runproof.mjs';
import { assertRecordsVectors, probeFor } from './c/support.mjs';
import { testRunner } from './vectors.mjs';

testRunner('C', [probeFor('asan')]);

test("C: records the vectors' demos", () => {
  assertRecordsVectors((args, cwd) => succeed(probeFor('asan'), args, { cwd }), /^linux-/);
});

test('C: exports only names of its own', () => {
  const object = join(root, 'build/obj/asan/build/kits/c/runproof_kit.o');
  const names = succeed('nm', ['-gj', '--defined-only', object]).trim().split('\n');
  assert.ok(names.includes('rpk_serve'));
  assert.deepEqual(
    names.filter((name) => !name.startsWith('rpk_')),
    [],
  );
});

test('C: names the language that it needs to a compiler of another', () => {
  const source = join(root, 'build/kits/c/runproof_kit.c');
  const { stderr } = execute('cc', ['-x', 'c', '-std=c99', '-E', source]);
  assert.match(stderr, /Compile runproof_kit.c as C11 or later/);
});
