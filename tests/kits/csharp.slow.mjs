// kits/csharp, on Mono and on .NET. `make slow-csharp` builds what this starts.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { root, succeed, temporaryFolder, writeFile } from '../support/runproof.mjs';
import { ACCOUNT_EXCHANGES, assertDelivered, DELIVERIES, scriptedService } from './board_mock.mjs';
import { testRunner, vectors } from './vectors.mjs';

const vectorsFile = join(root, 'kits/vectors/vectors.json');
const dotnet = succeed(join(root, 'scripts/dotnet'), []).trim();
const RUNTIMES = {
  Mono: ['mono', join(root, 'build/csharp/probe.exe')],
  ...(dotnet && { '.NET': [dotnet, join(root, 'build/csharp/dotnet/probe.dll')] }),
};

if (!dotnet) {
  test('.NET', { skip: 'needs dotnet or micromamba' }, () => {});
}

for (const [runtime, [program, assembly]] of Object.entries(RUNTIMES)) {
  const useClient = async (how, url, folder) =>
    JSON.parse(
      (await promisify(execFile)(program, [assembly, how, vectorsFile, url, folder])).stdout,
    );

  testRunner(runtime, [program, assembly, 'runner']);

  test(`${runtime}: passes KitTests.cs`, () =>
    void succeed(program, [assembly, 'units', vectorsFile]));

  for (const [name, delivery] of Object.entries(DELIVERIES)) {
    test(`${runtime}: the client ${name}`, (t) =>
      assertDelivered(t, delivery, (url, folder) => useClient('submit', url, folder)));
  }

  test(`${runtime}: an unsent run outlives the program, beside a damaged record`, async (t) => {
    const { url, requests } = await scriptedService(t, [
      [503, { code: 'busy' }],
      [201, { verdict: 'verified' }],
    ]);
    const folder = temporaryFolder();
    assert.equal((await useClient('quit', url, folder)).answer, true);
    writeFile(join(folder, 'run-0.json'), '{"ticket"');
    assert.deepEqual((await useClient('resume', url, folder)).answer, [
      { verdict: 'verified', status: 201 },
    ]);
    assert.deepEqual(requests[1], requests[0]);
    assert.deepEqual(JSON.parse(requests[1].body), vectors.runs[1].demo);
    assert.deepEqual(readdirSync(folder), ['run-0.json']);
  });

  test(`${runtime}: a player signs in once, plays a series, reads and leaves`, async (t) => {
    const { url, requests } = await scriptedService(
      t,
      ACCOUNT_EXCHANGES.map(([, , reply]) => reply),
    );
    assert.deepEqual((await useClient('account', url, temporaryFolder())).answer, [
      'bytes',
      'Bo',
      false,
    ]);
    assert.deepEqual(
      requests.map(({ line, bearer }) => [line, bearer]),
      ACCOUNT_EXCHANGES.map(([line, bearer]) => [line, bearer]),
    );
    assert.deepEqual(JSON.parse(requests[0].body), { name: 'Åda' });
  });
}
