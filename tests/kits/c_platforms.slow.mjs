// The C kit records the same demos when it is built for Windows and for wasm32.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { execute, root, succeed } from '../support/runproof.mjs';
import { assertRecordsVectors, probeFor } from './c/support.mjs';

// The same prefix as the conformance test's, since making one takes longer than this whole file.
const env = {
  WINEDEBUG: '-all',
  WINEDLLOVERRIDES: 'mscoree,mshtml=,winemenubuilder.exe=d',
  WINEPREFIX: join(root, 'build/conformance/wine'),
};

test('Windows, under Wine', () => {
  succeed('mkdir', ['-p', env.WINEPREFIX]);
  assertRecordsVectors((args, cwd) => {
    // Wine's server outlives the program, and would hold a pipe open.
    const options = { cwd, env, stdio: 'ignore', timeout: 600_000 };
    assert.equal(execute('wine', [`${probeFor('windows')}.exe`, ...args], options).status, 0);
  }, /^windows-x86_64$/);
});

const WASI_IN_THIS_FOLDER = `
  const args = process.argv.slice(1);
  const wasi = new (require('node:wasi').WASI)({ version: 'preview1', args, preopens: { '.': '.' } });
  const module = new WebAssembly.Module(require('node:fs').readFileSync(args[0]));
  process.exitCode = wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));`;

test('wasm32, under Node', () => {
  const node = ['--no-warnings', '-e', WASI_IN_THIS_FOLDER, '--', probeFor('wasm32')];
  assertRecordsVectors(
    (args, cwd) => succeed(process.execPath, [...node, ...args], { cwd }),
    /^web-wasm32$/,
  );
});
