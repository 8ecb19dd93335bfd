// docs/core/writing-a-game.md, compiled and run as it stands.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { binary, root, succeed, temporaryFolder, writeFile } from '../support/runproof.mjs';

const page = readFileSync(join(root, 'docs/core/writing-a-game.md'), 'utf8');

function blocks(language) {
  const fenced = [...page.matchAll(/^```(\w+)\n(.*?)^```$/gms)];
  return fenced.filter((match) => match[1] === language).map((match) => match[2]);
}

// Stands for an installed library, which tests/install/install.slow.mjs covers.
const PACKAGE = `Name: runproof
Description: the build in this folder
Version: 0
Requires: libcjson libzstd zlib libseccomp
Cflags: -I"${root}/sim/include" -I"${root}/proto/include" -ffp-contract=off -Wall -Wextra -Werror
Libs: "${root}/build/obj/release/everything.a" -lm
`;

test('the game on the page compiles, and its run verifies with the score that the page gives', () => {
  const folder = temporaryFolder();
  const [level, catalog] = blocks('json');
  writeFile(join(folder, 'stomp/stomp.c'), blocks('c').join('\n'));
  writeFile(join(folder, 'stomp/levels/yard.json'), level);
  writeFile(join(folder, 'stomp/game.json'), catalog);
  writeFile(join(folder, 'runproof.pc'), PACKAGE);

  const output = succeed('sh', ['-ec', blocks('sh').join('')], {
    cwd: folder,
    env: { PKG_CONFIG_PATH: folder, PATH: `${dirname(binary)}:${process.env.PATH}` },
  });
  const { verdict, result } = JSON.parse(output);
  assert.equal(verdict, 'verified');
  assert.equal(result.state, 'complete');
  assert.match(page, new RegExp(`with a score of ${result.score}:`));
});
