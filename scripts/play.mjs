// Starts the service with accounts and two series for each built-in game, and prints the page's address.
// RUNPROOF_LISTEN and RUNPROOF_STORE work as they do for `runproof serve`.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const build = fileURLToPath(new URL('../build/', import.meta.url));
const adminKey = process.env.RUNPROOF_ADMIN_KEY ?? randomBytes(24).toString('hex');
const store = process.env.RUNPROOF_STORE ?? `${build}play.db`;

const contests = {
  time: { rankBy: 'endStep', order: 'asc' },
  score: { rankBy: 'score', order: 'desc', endStates: ['complete', 'dead'] },
};

/**
 * Resolves to the service's address. Its log is shown only while it starts, and only on a failure.
 * @returns {Promise<{url: string, stop: () => void}>}
 */
function startService() {
  const service = spawn(`${build}runproof`, ['serve', '--accounts', 'device'], {
    env: { ...process.env, RUNPROOF_ADMIN_KEY: adminKey, RUNPROOF_STORE: store },
    stdio: ['ignore', 'inherit', 'pipe'],
  });
  const stop = () => service.kill('SIGTERM');
  process.on('SIGINT', stop).on('SIGTERM', stop);
  return new Promise((listening) => {
    let early = '';
    service.on('close', (status) => {
      process.stderr.write(early);
      // Ctrl-C reaches the service too, so the signal from here may cut its exit short.
      process.exitCode ||= service.killed ? 0 : (status ?? 1);
    });
    const lines = createInterface({ input: service.stderr });
    lines.on('line', (line) => {
      const address = /"listen":"([^"]+)"/.exec(line)?.[1];
      early += `${line}\n`;
      if (address) {
        early = '';
        lines.removeAllListeners('line');
        listening({ url: `http://${address}`, stop });
      }
    });
  });
}

/** @param {string} url */
async function createSeries(url) {
  const { games } = await (await fetch(`${url}/v1/games`)).json();
  const shared = { levels: '*', periods: ['all', 'week'], accounts: true, demos: 'public' };
  for (const { name: game } of games) {
    for (const [contest, rules] of Object.entries(contests)) {
      const series = `${game}-${contest}`;
      const address = `${url}/v1/series/${encodeURIComponent(series)}`;
      if ((await fetch(address)).ok) {
        continue; // it keeps whatever an admin has changed since
      }
      const answer = await fetch(address, {
        method: 'PUT',
        headers: { authorization: `Bearer ${adminKey}` },
        body: JSON.stringify({ game, ...shared, ...rules }),
      });
      if (!answer.ok) {
        throw new Error(`series ${series}: ${(await answer.json()).detail}`);
      }
    }
  }
}

const { url, stop } = await startService();
try {
  await createSeries(url);
  console.log(`Play at ${url}/ (Ctrl-C stops the service)`);
} catch (error) {
  console.error(`play: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
  stop();
}
