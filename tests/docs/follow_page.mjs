// Does what a page of the docs says, word for word.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { binary, execute, root, temporaryFolder, writeFile } from '../support/runproof.mjs';

const BLOCK = /(?:`([^`\n]+)`:\n\n)?```(\w+)\n(.*?)^```$/gms;
const ourBuild = { PATH: dirname(binary) + delimiter + process.env.PATH };

/**
 * A block after "`PATH`:" is that file. An `sh` block is run, and must succeed unless a `text` block
 * follows with what it printed. Returns how many outputs were compared.
 */
export function followPage(page, { cwd = temporaryFolder(), env = ourBuild } = {}) {
  let last = { status: 0 };
  let compared = 0;
  for (const [, path, language, body] of readFileSync(join(root, page), 'utf8').matchAll(BLOCK)) {
    if (language === 'text') {
      assert.equal(last.stdout, body, last.stderr || undefined);
      last = { status: 0 };
      compared++;
      continue;
    }
    assert.equal(last.status, 0, last.stderr + last.stdout);
    if (language === 'sh') {
      // Each block starts in `cwd` here, but a reader's shell stays where the last one left it.
      assert.equal(body.match(/^cd .*/gm)?.at(-1) ?? 'cd ..', 'cd ..', body);
      last = execute('bash', ['-ec', body], { cwd, env });
    } else if (path) {
      writeFile(join(cwd, path), body);
    }
  }
  assert.equal(last.status, 0, last.stderr + last.stdout);
  return compared;
}
