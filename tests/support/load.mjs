// Load for the stress tests and the service's benchmark, with every answer checked.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { record, runJson, temporaryFolder } from './runproof.mjs';

/** Bot runs, honest and edited, each with the verdict that the command gives: {path, body, verdict}. */
export function knownDemos(options = {}) {
  return [undefined, '300:random.state=5', undefined, '77:random.state=5'].map((poke, seed) => {
    const output = join(temporaryFolder(), 'run.demo.zst');
    const path = record({
      game: 'climb',
      level: 'tower',
      seed: seed + 1,
      poke,
      output,
      ...options,
    });
    const verdict = runJson(['verify', path]).json;
    delete verdict.file;
    return { path, body: readFileSync(path), verdict };
  });
}

/** One request on a loopback port: {status, headers, text}. Much lighter than fetch. */
export function exchange(options, body, send = request) {
  return new Promise((done, failed) => {
    const sent = send({ host: '127.0.0.1', ...options }, (response) => {
      let text = '';
      response.on('data', (data) => (text += data));
      response.on('error', failed);
      response.on('end', () =>
        done({ status: response.statusCode, headers: response.headers, text }),
      );
    });
    sent.on('error', failed).end(body);
  });
}

/**
 * Has `clients` connections submit demos until `until(done)`. Fails on any answer but the demo's own
 * verdict or a 503 with Retry-After. Resolves to {right, busy}.
 */
export async function flood({ port }, demos, { clients, until }) {
  const agent = new Agent({ keepAlive: true });
  const counts = { right: 0, busy: 0 };
  const client = async (_, first) => {
    for (let turn = first; !until(counts.right + counts.busy); turn++) {
      const { body, verdict } = demos[turn % demos.length];
      const answer = await exchange({ port, agent, method: 'POST', path: '/v1/verify' }, body);
      if (answer.status === 503 && answer.headers['retry-after']) {
        counts.busy++;
      } else {
        assert.deepEqual(JSON.parse(answer.text), verdict);
        counts.right++;
      }
    }
  };
  await Promise.all(Array.from({ length: clients }, client)).finally(() => agent.destroy());
  return counts;
}

/** The fields of /proc/PID/stat after the name, so that the state is at 0; none if it has gone. */
export function processStatus(pid) {
  try {
    return readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  } catch {
    return [];
  }
}

/** The living children of a process. */
export function childrenOf(pid) {
  return readdirSync('/proc')
    .map(Number)
    .filter((each) => {
      const [state, parent] = each > 0 ? processStatus(each) : [];
      return Number(parent) === pid && state !== 'Z';
    });
}
