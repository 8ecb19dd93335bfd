// Freezes a game on each kit, for tests/release/frozen_kits.slow.mjs to hold ever after:
//
//     node tests/release/freeze_kits.mjs VERSION
//
// Each is the starter without the kit, with a demo of its bot, and with the files of a client that
// was killed while it had an account and an unsent run. The C kit's header is frozen as rows.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { scriptedService } from '../kits/board_mock.mjs';
import { binary, runJson, succeed, temporaryFolder, writeFile } from '../support/runproof.mjs';
import { describeHeaders } from './c_interface.mjs';
import { KITS, buildAndPlay, playUntil } from './kits.mjs';
import { folderOf } from './release.mjs';

const folder = join(folderOf(process.argv[2]), 'kits');
const SCRIPT = [
  [201, { player: 'p1', name: 'Ann', secret: 'the-secret' }],
  [201, { ticket: 'the-ticket', seed: 7, boards: ['main:first:all'] }],
  [503, { code: 'busy' }, { 'retry-after': '10' }],
];

// This fails if the release is frozen already.
mkdirSync(folder);
for (const [kit, { saved }] of Object.entries(KITS)) {
  const [cwd, frozen] = [join(temporaryFolder(), 'lander'), join(folder, kit)];
  succeed(binary, ['init', '--kit', kit, cwd]);
  cpSync(cwd, frozen, { recursive: true });
  for (const name of ['runproof', '.gitignore']) {
    rmSync(join(frozen, name), { recursive: true });
  }
  if (kit === 'c') {
    writeFile(join(folder, 'c.tsv'), `${describeHeaders([cwd]).join('\n')}\n`);
  }

  buildAndPlay(kit, cwd);
  const { json: verdict } = runJson(['verify', '--games', '.', 'run.demo.json'], { cwd });
  assert.equal(verdict.verdict, 'verified');

  let closeService;
  const service = await scriptedService({ after: (close) => (closeService = close) }, SCRIPT);
  await playUntil(kit, cwd, service, SCRIPT.length);
  closeService();
  for (const name of ['run.demo.json', saved]) {
    cpSync(join(cwd, name), join(frozen, name), { recursive: true });
  }
  writeFile(join(folder, `${kit}.json`), { verdict, unsent: service.requests[2] });
}
