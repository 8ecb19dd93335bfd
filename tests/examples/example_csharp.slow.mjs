// examples/csharp: a game of floats, recorded on Mono and verified on .NET.
import assert from 'node:assert/strict';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { readJson, root, succeed, temporaryFolder } from '../support/runproof.mjs';
import { assertRunnerPasses, brief, verdictsOf } from './support.mjs';

const example = join(root, 'examples/csharp');
const dotnet = succeed(join(root, 'scripts/dotnet'), []).trim();
const skip = !dotnet && 'needs dotnet or micromamba';
if (dotnet) {
  process.env.PATH = `${dirname(dotnet)}:${process.env.PATH}`;
  succeed('make', ['-C', example]);
}

/** Mono's `-float32` computes with doubles, and rounds to a float only where it must. */
function recorded(client, floats) {
  const path = join(temporaryFolder(), 'run.demo.json');
  succeed('mono', [`-O=${floats}`, `bin/${client}.exe`, path], { cwd: example });
  return path;
}

test('casting each product keeps a run exact, however wide Mono computes', { skip }, () => {
  const demos = ['client', 'careless'].flatMap((client) =>
    ['float32', '-float32'].map((floats) => readJson(recorded(client, floats))),
  );
  const verdicts = verdictsOf(example, demos);
  assert.deepEqual(verdicts.slice(0, 3).map(brief), ['verified', 'verified', 'verified']);
  assert.equal(verdicts[0].result.state, 'complete');
  assert.equal(verdicts[3].verdict, 'diverged');
});

test('the runner keeps to the protocol', { skip }, () =>
  assertRunnerPasses(example, recorded('client', 'float32')),
);
