// The cost of a step's digest in the JavaScript and C# kits.
import { join } from 'node:path';
import { jsonLines, root, succeed } from '../support/runproof.mjs';
import { figure, median } from './harness.mjs';

function row(runtime, output) {
  const rounds = jsonLines(output);
  const middle = (key) => median(rounds.map((round) => round[key]));
  const times = `${figure(middle('digest') * 1e6)} µs against ${figure(middle('bare') * 1e6)} µs, each in its fastest batch`;
  return {
    work: `a step's digest of 1,000 values, ${runtime}`,
    unit: 'times hashing its bytes bare',
    values: rounds.map(({ digest, bare }) => digest / bare),
    atMost: 3,
    detail: `${times}; allocates ${Math.max(Math.round(middle('bytes')), 0)} bytes`,
  };
}

export const kitDigestRows = {
  async *'kit-js'(rounds) {
    const flags = ['--expose-gc', '--min-semi-space-size=64'];
    const script = join(root, 'tests/bench/kit_digest.mjs');
    yield row('JavaScript kit', succeed(process.execPath, [...flags, script, rounds]));
  },

  async *'kit-csharp'(rounds) {
    const built = (name) => {
      succeed('make', ['-C', root, `build/csharp/${name}`]);
      return join(root, 'build/csharp', name);
    };
    const dotnet = succeed(join(root, 'scripts/dotnet'), []).trim();
    if (dotnet) {
      yield row('C# kit on .NET', succeed(dotnet, [built('bench/digest.dll'), rounds]));
    }
    yield row('C# kit on Mono', succeed('mono', [built('digest.exe'), rounds]));
  },
};
