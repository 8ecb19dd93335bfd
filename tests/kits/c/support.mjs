// What the tests of the C kit's probe share.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { readJson, root, temporaryFolder, writeFile } from '../../support/runproof.mjs';
import { bytesOf, vectors } from '../vectors.mjs';

export const probeFor = (variant) => join(root, 'build/tests/kit_c', variant, 'probe');

/** Has `start(args, folder)` run the probe on each vector, over the demo of the one before. */
export function assertRecordsVectors(start, platform) {
  const folder = temporaryFolder();
  for (const { level, seed, plays, demo } of vectors.runs.filter(({ pokes }) => !pokes)) {
    writeFile(join(folder, 'level'), bytesOf(level));
    start(['record', 'level', 'run.json', seed, ...plays.flat()], folder);
    const { platform: label, ...recorded } = readJson(join(folder, 'run.json'));
    assert.deepEqual(recorded, demo);
    assert.match(label, platform);
  }
}
