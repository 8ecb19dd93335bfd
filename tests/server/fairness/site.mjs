// A service with its store and its games, and the ways in which an operator or a machine upsets it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startService, temporaryFolder } from '../../support/runproof.mjs';
import { ADMIN_KEY, abacus, eventually, games } from '../boards/client.mjs';

export const SLACK_MS = 3000;
export const MOST_PENDING = 12;
export const SHARE_SIZE = 8 << 20;

// By the environment, so that a release which lacks a setting still starts.
const SETTINGS = {
  RUNPROOF_ADMIN_KEY: ADMIN_KEY,
  RUNPROOF_JOBS: '2',
  RUNPROOF_QUEUE: '8',
  RUNPROOF_MAX_PENDING: String(MOST_PENDING),
  RUNPROOF_MAX_MEMORY: String(16 * SHARE_SIZE),
  RUNPROOF_RATE_LIMIT: '0',
  RUNPROOF_ANSWER_WAIT: '1',
  RUNPROOF_LEASE: '1',
  RUNPROOF_STOP_TIMEOUT: '1',
  RUNPROOF_RESEND_GRACE: '3',
};

/** Calls `action`, and gives `otherwise` if the process or thread that it is about has just ended. */
function unlessGone(action, otherwise) {
  try {
    return action();
  } catch (error) {
    if (!['ENOENT', 'ESRCH'].includes(error.code)) {
      throw error;
    }
    return otherwise;
  }
}

function childrenOf(pid) {
  const read = (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8');
  return unlessGone(() => readdirSync(`/proc/${pid}/task`), [])
    .flatMap((thread) => unlessGone(() => read(thread), '').match(/\d+/g) ?? [])
    .map(Number);
}

export class Site {
  service = null;
  killedRunners = 0;
  boardCount = 0;

  constructor(database) {
    this.database = database;
    this.store = database.create().location;
    this.games = join(temporaryFolder(), 'games');
    cpSync(games, this.games, { recursive: true });
  }

  async start() {
    const flags = ['--store', this.store, '--games', this.games];
    this.service = await startService(flags, { env: SETTINGS });
  }

  async stop(signal) {
    await this.service?.stop(signal);
    this.service = null;
  }

  /** Takes a path for a URL, as each start of the service has another port. */
  fetch = async (path, init) => {
    if (!this.service) {
      throw new Error('the service is stopped');
    }
    return fetch(this.service.url + path, init);
  };

  /** A request with the admin key, sent until the service takes it. */
  async call(method, path, body) {
    const headers = { authorization: `Bearer ${ADMIN_KEY}` };
    const { ok, json } = await eventually(() =>
      this.fetch(path, { method, headers, body: JSON.stringify(body) })
        .then(async (reply) => reply.status < 500 && { ok: reply.ok, json: await reply.json() })
        .catch(() => false),
    );
    if (!ok) {
      throw Object.assign(new Error(`${method} ${path}: ${json.detail}`), { code: json.code });
    }
    return json;
  }

  /** Makes a board, or moves the close of the one named. Resolves to its name. */
  async putBoard(closesAtMs, name = `board-${++this.boardCount}`) {
    await this.call('PUT', `/v1/boards/${name}`, {
      game: 'tally',
      levelHash: abacus,
      rankBy: 'score',
      order: 'desc',
      seed: 1,
      clockSlack: SLACK_MS / 1000,
      closesAt: new Date(closesAtMs).toISOString(),
    });
    return name;
  }

  killRunners() {
    for (const pid of this.service ? childrenOf(this.service.child.pid) : []) {
      this.killedRunners += unlessGone(() => process.kill(pid, 'SIGKILL'), false);
    }
  }

  async reload() {
    const { child, log } = this.service;
    const before = log.length;
    child.kill('SIGHUP');
    await eventually(() => /reloaded|kept the old/.test(JSON.stringify(log.slice(before))));
  }

  /** Reloads while the boards' level is missing, and puts it back a little later. */
  async reloadWithoutLevel(forMs) {
    const [level, aside] = [join(this.games, 'tally/levels/abacus.json'), `${this.games}.aside`];
    renameSync(level, aside);
    await this.reload();
    await sleep(forMs);
    renameSync(aside, level);
  }

  /** SQLite has no server to stop, so another program holds its lock. */
  async withoutDatabase(forMs) {
    if (this.database.stop) {
      this.database.stop();
      await sleep(forMs);
      this.database.start();
      return;
    }
    const holder = spawn('sqlite3', ['-bail', '-cmd', '.timeout 60000', this.store]);
    holder.stdin.write("BEGIN EXCLUSIVE; SELECT 'locked';\n");
    await once(holder.stdout, 'data');
    await sleep(forMs);
    holder.stdin.end();
    await once(holder, 'close');
  }
}
