// A service on loopback, and what it costs together with its runners. Linux only.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { startService } from '../support/runproof.mjs';

const threadsOf = (pid) => readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`);
const words = (path) => readFileSync(path, 'utf8').split(/\s+/).filter(Boolean);
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** The service and its runners. */
export function familyOf(pid) {
  const children = threadsOf(pid).flatMap((thread) => words(`${thread}/children`));
  return [pid, ...children.flatMap(familyOf)];
}

/** The CPU seconds of a process and its children so far. */
export function cpuOf(pid) {
  const threads = familyOf(pid).flatMap(threadsOf);
  return sum(threads.map((thread) => Number(words(`${thread}/schedstat`)[0]))) / 1e9;
}

/** A figure of /proc/PID/status in MiB, summed over the family. */
export function memoryOf(pid, key) {
  const lists = familyOf(pid).map((member) => words(`/proc/${member}/status`));
  return sum(lists.map((list) => Number(list[list.indexOf(`${key}:`) + 1]))) / 1024;
}

/**
 * Starts `program serve` and calls `use` with {pid, post, cost}. `post(demo)` sends a demo's bytes
 * to /v1/verify, where any verdict but `verified` is a failure. `cost(demos, times)` posts so many
 * of the demos, one after another and in turn, and resolves to the CPU seconds of each.
 */
export async function withService(flags, use, program) {
  const service = await startService(['--rate-limit', 0, ...flags], { program });
  const { pid } = service.child;
  const agent = new Agent({ keepAlive: true });
  const post = async (demo) => {
    const response = await new Promise((answered, failed) =>
      request(`${service.url}/v1/verify`, { method: 'POST', agent }, answered)
        .on('error', failed)
        .end(demo),
    );
    const text = Buffer.concat(await response.toArray()).toString();
    assert.equal(JSON.parse(text).verdict, 'verified', text);
  };
  const cost = async (demos, times) => {
    const before = cpuOf(pid);
    for (let i = 0; i < times; i++) {
      await post(demos[i % demos.length]);
    }
    return (cpuOf(pid) - before) / times;
  };
  try {
    return await use({ pid, post, cost });
  } finally {
    agent.destroy();
    await service.stop();
  }
}
