// What freeze_kits.mjs and frozen_kits.slow.mjs share: how each kit's starter is built and played.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { environment, succeed } from '../support/runproof.mjs';

const flags = (url) => ['--url', url, '--series', 'main', '--name', 'Ann'];

/** The targets that build all of a starter, where it keeps its runs, and its command for a rank. */
export const KITS = {
  c: {
    targets: ['all', 'online'],
    saved: 'saved.json',
    online: (url) => ['./online', url, '--series', 'main', 'Ann'],
  },
  csharp: {
    targets: ['RUNTIME=mono'],
    saved: 'saved',
    online: (url) => ['bin/runtime', 'bin/game.dll', ...flags(url)],
  },
  js: { targets: [], saved: 'saved', online: (url) => ['node', 'client.js', ...flags(url)] },
};

/** Builds the game in `cwd`, and has its bot write run.demo.json. */
export function buildAndPlay(kit, cwd) {
  succeed('make', ['-s', ...KITS[kit].targets, 'run'], { cwd });
}

/** Plays for a rank against a scripted service, and is killed once that has had `count` requests. */
export async function playUntil(kit, cwd, { url, requests }, count) {
  const [program, ...args] = KITS[kit].online(url);
  const child = spawn(program, args, { cwd, env: environment(), stdio: 'ignore' });
  const watch = setInterval(() => requests.length >= count && child.kill('SIGKILL'), 20);
  await once(child, 'exit').finally(() => clearInterval(watch));
}
