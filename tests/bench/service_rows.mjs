// The service on loopback: its CPU beside bare rp_replay, its latency and its memory. Linux only.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { STEPS_A_MINUTE, alternate, figure, median, milliseconds } from './harness.mjs';
import { recordClimb, room } from './scenes.mjs';
import { familyOf, memoryOf, withService } from './serving.mjs';

const JOBS = 2;
const CLIENTS = 64;

/** Calls `use` with a warm service, whose `post` and `cost` send the room's run, and the recording. */
function withRoom(minutes, use) {
  const recording = recordClimb('room', room(), minutes * STEPS_A_MINUTE);
  const demo = readFileSync(recording.demo);
  const flags = ['--games', recording.catalog, '--jobs', JOBS, '--queue', 10_000];
  return withService(flags, async (service) => {
    const post = () => service.post(demo);
    const cost = (times) => service.cost([demo], times);
    await Promise.all(Array.from({ length: JOBS }, post));
    return use({ pid: service.pid, post, cost }, recording);
  });
}

async function repeat(times, action) {
  for (let i = 0; i < times; i++) {
    await action();
  }
}

/**
 * Sends at a fixed rate and times each from when it was due. With CLIENTS unanswered, the next waits
 * here, on its own time, as the service would refuse one caller much more.
 */
async function latencies(post, perSecond, count) {
  const start = performance.now();
  const pending = [];
  for (let i = 0; i < count; i++) {
    const due = start + (1000 * i) / perSecond;
    while (performance.now() < due) {
      await sleep(1);
    }
    await pending[i - CLIENTS];
    pending.push(post().then(() => (performance.now() - due) / 1000));
  }
  return (await Promise.all(pending)).sort((a, b) => a - b);
}

function overhead(rounds, minutes) {
  return withRoom(minutes, async ({ post, cost }, { replay }) => {
    const times = 600 / minutes;
    const { values, a, b } = await alternate(
      rounds,
      () => cost(times),
      () => replay(times).cpu,
    );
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
    yield* await withRoom(10, async ({ pid, post }) => {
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
