// What needs Node: the runner's loop, and storage in files. node.d.ts describes it.
import { readFileSync } from 'node:fs';
import { mkdir, open, readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { createRunner } from './runner.js';

export * from './index.js';

/** @type {typeof import('./node.js').serve} */
export async function serve(game) {
  const { stdin, stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = stderr.write.bind(stderr);

  const loaded = await game;
  const runner = createRunner('default' in loaded ? loaded.default : loaded, readFileSync);
  // What was printed before this call may have left a line open.
  write(`${stdout.bytesWritten > 0 ? '\n' : ''}${runner.greeting}\n`);
  for await (const line of createInterface({ input: stdin, crlfDelay: Infinity })) {
    if (line.trim() !== '') {
      write(`${runner.answer(line)}\n`);
    }
  }
  // The end of the input means exit, even if the game has left a timer running.
  write('', () => process.exit());
}

/**
 * @template T
 * @param {T} value what a missing file gives
 * @returns {(error: NodeJS.ErrnoException) => T}
 */
const ifMissing = (value) => (error) => {
  if (error.code !== 'ENOENT') {
    throw error;
  }
  return value;
};

/** @type {typeof import('./node.js').fileStorage} */
export function fileStorage(folder) {
  const ENDING = '.json';
  /** @param {string} key */
  const pathOf = (key) => join(folder, key + ENDING);
  let writes = 0;
  return {
    async keys() {
      const names = await readdir(folder).catch(ifMissing([]));
      return names
        .filter((name) => name.endsWith(ENDING))
        .map((name) => name.slice(0, -ENDING.length));
    },
    get: (key) => readFile(pathOf(key), 'utf8').catch(ifMissing(null)),
    async set(key, value) {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      const temporary = `${pathOf(key)}.${process.pid}-${writes++}`;
      const file = await open(temporary, 'w', 0o600);
      try {
        await file.writeFile(value);
        await file.sync();
      } finally {
        await file.close();
      }
      await rename(temporary, pathOf(key));
    },
    remove: (key) => rm(pathOf(key), { force: true }),
  };
}
