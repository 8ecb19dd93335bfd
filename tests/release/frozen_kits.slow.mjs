// A game that was written on a release's kit builds on today's, and what it stored still serves. A
// failure here is never mended by freezing again.
import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scriptedService } from '../kits/board_mock.mjs';
import { binary, readJson, runJson, succeed, temporaryFolder } from '../support/runproof.mjs';
import { programHolding } from './c_interface.mjs';
import { KITS, buildAndPlay, playUntil } from './kits.mjs';
import { asOf, folderOf, releases } from './release.mjs';

function assertHeaderHolds(folder, cwd) {
  const input = programHolding(readFileSync(join(folder, 'c.tsv'), 'utf8').trimEnd().split('\n'));
  const flags = ['-I.', '-', '-xnone', 'runproof/runproof_kit.o', '-o', 'holds'];
  for (const [compiler, ...language] of [
    ['cc', '-std=c11', '-xc'],
    ['c++', '-std=c++20', '-xc++'],
  ]) {
    succeed(compiler, [...language, ...flags], { cwd, input });
    succeed('./holds', [], { cwd });
  }
}

async function testGame(t, folder, kit) {
  const cwd = join(temporaryFolder(), 'lander');
  const { verdict, unsent } = readJson(join(folder, `${kit}.json`));
  const demo = join(folder, kit, 'run.demo.json');
  cpSync(join(folder, kit), cwd, { recursive: true });
  succeed(binary, ['init', '--kit', kit, '--kit-only', cwd]);
  buildAndPlay(kit, cwd);

  await t.test('records the same digests', () => {
    const [then, now] = [demo, join(cwd, 'run.demo.json')].map(readJson);
    assert.deepEqual(asOf(then.checkpoints, now.checkpoints), then.checkpoints);
  });

  await t.test('gives its demo the same verdict', () => {
    const { json } = runJson(['verify', '--games', cwd, 'run.demo.json'], {
      cwd: join(folder, kit),
    });
    assert.deepEqual(asOf(verdict, json), verdict);
  });

  await t.test('sends the run that it had kept, and still has its account', async (t) => {
    const service = await scriptedService(t, [[201, { id: '1', verdict: 'verified' }]]);
    await playUntil(kit, cwd, service, 2);
    const [sent, next] = service.requests;
    assert.deepEqual([sent, next?.bearer], [unsent, 'the-secret']);
  });

  if (kit === 'c') {
    await t.test('has every function, struct and constant', () => assertHeaderHolds(folder, cwd));
  }
}

for (const release of releases) {
  const folder = join(folderOf(release), 'kits');
  for (const kit of existsSync(folder) ? Object.keys(KITS) : []) {
    test(`the game on the ${kit} kit of release ${release}`, (t) => testGame(t, folder, kit));
  }
}
