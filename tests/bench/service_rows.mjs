// The service on loopback: its CPU beside bare rp_replay, its latency and its memory. Linux only.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { startService } from '../support/runproof.mjs';
import { STEPS_A_MINUTE, alternate, figure, median, milliseconds } from './harness.mjs';
import { recordClimb, room } from './scenes.mjs';

const JOBS = 2;
const CLIENTS = 64;

const threadsOf = (pid) => readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`);
const words = (path) => readFileSync(path, 'utf8').split(/\s+/).filter(Boolean);
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** The service and its runners. */
function familyOf(pid) {
  const children = threadsOf(pid).flatMap((thread) => words(`${thread}/children`));
  return [pid, ...children.flatMap(familyOf)];
}

function cpuOf(pid) {
  const threads = familyOf(pid).flatMap(threadsOf);
  return sum(threads.map((thread) => Number(words(`${thread}/schedstat`)[0]))) / 1e9;
}

/** A figure of /proc/PID/status in MiB, summed over the family. */
function memoryOf(pid, key) {
  const lists = familyOf(pid).map((member) => words(`/proc/${member}/status`));
  return sum(lists.map((list) => Number(list[list.indexOf(`${key}:`) + 1]))) / 1024;
}

/** Calls `use` with the pid of a warm service, a function that posts the run, and the recording. */
async function withService(minutes, use) {
  const recording = recordClimb('room', room(), minutes * STEPS_A_MINUTE);
  const flags = [
    '--games',
    recording.catalog,
    '--jobs',
    JOBS,
    '--rate-limit',
    0,
    '--queue',
    10_000,
  ];
  const service = await startService(flags);
  const agent = new Agent({ keepAlive: true });
  const body = readFileSync(recording.demo);
  const post = async () => {
    const response = await new Promise((answered, failed) =>
      request(`${service.url}/v1/verify`, { method: 'POST', agent }, answered)
        .on('error', failed)
        .end(body),
    );
    const text = Buffer.concat(await response.toArray()).toString();
    assert.equal(JSON.parse(text).verdict, 'verified', text);
  };
  try {
    await Promise.all(Array.from({ length: JOBS }, post));
    return await use(service.child.pid, post, recording);
  } finally {
    agent.destroy();
    await service.stop();
  }
}

async function repeat(times, action) {
  for (let i = 0; i < times; i++) {
    await action();
  }
}

/** Sends at a fixed rate, whatever the answers do, and times each from when it was due. */
async function latencies(post, perSecond, count) {
  const start = performance.now();
  const pending = [];
  for (let i = 0; i < count; i++) {
    const due = start + (1000 * i) / perSecond;
    while (performance.now() < due) {
      await sleep(1);
    }
    pending.push(post().then(() => (performance.now() - due) / 1000));
  }
  return (await Promise.all(pending)).sort((a, b) => a - b);
}

function overhead(rounds, minutes) {
  return withService(minutes, async (pid, post, { replay }) => {
    const times = 600 / minutes;
    const served = async () => {
      const before = cpuOf(pid);
      await repeat(times, post);
      return (cpuOf(pid) - before) / times;
    };
    const { values, a, b } = await alternate(rounds, served, () => replay(times).cpu);
    const halfLoad = JOBS / a / 2;
    const waits = await latencies(post, halfLoad, Math.ceil(3 * halfLoad));
    return {
      unit: 'times `rp_replay`',
      values,
      detail: `${milliseconds(a)} against ${milliseconds(b)}`,
      note:
        `${figure(1 / a)} runs a second a core; at half load, ${figure(halfLoad)} a second on ` +
        `${JOBS} jobs, the median answer takes ${milliseconds(median(waits))} and the 99th ` +
        `percentile ${milliseconds(waits[Math.floor(0.99 * waits.length)])}`,
    };
  });
}

export const serviceRows = {
  async *http(rounds) {
    yield { work: 'a ten-minute run over HTTP', atMost: 1.2, ...(await overhead(rounds, 10)) };
    yield { work: 'a one-minute run over HTTP', atMost: 1.5, ...(await overhead(rounds, 1)) };
  },

  async *memory() {
    yield* await withService(10, async (pid, post) => {
      const idle = {
        work: 'memory of service and runners, idle',
        atMost: 20,
        values: [memoryOf(pid, 'VmRSS')],
        detail: `the sum of ${familyOf(pid).length} processes, shared pages in full`,
      };
      await Promise.all(Array.from({ length: CLIENTS }, () => repeat(10, post)));
      const busy = {
        work: `memory with ${CLIENTS} clients sending ten-minute runs`,
        atMost: 64,
        values: [memoryOf(pid, 'VmHWM')],
        detail: 'the sum of their peaks',
      };
      return [idle, busy].map((row) => ({ unit: 'MiB', ...row }));
    });
  },
};
