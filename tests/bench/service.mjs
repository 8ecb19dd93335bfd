// Measures the service on loopback, for docs/reference/reliability.md. Costs are CPU time, so that other work
// on the machine matters little. Usage: node tests/bench/service.mjs [VERIFICATIONS]
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { metric, open, post } from '../support/http.mjs';
import { startService, temporaryFolder, writeFile } from '../support/runproof.mjs';
import { childrenOf, flood, knownDemos, processStatus } from '../support/load.mjs';

const verifications = Number(process.argv[2] ?? 1_000_000);
const demos = knownDemos();
const [honest] = demos;
const TICK_US = 10_000;
const VERIFIED = 'runproof_http_requests_total{method="POST",route="/v1/verify",status="200"}';

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const family = ({ child }) => [child.pid, ...childrenOf(child.pid)];
const cpuUs = (pid) => sum(processStatus(pid).slice(11, 13).map(Number)) * TICK_US;

/** "Rss" counts a library once for each process that maps it, and "Pss" shares it out. */
function memory(service) {
  const total = (kind) => {
    const texts = family(service).map((pid) => readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'));
    const kibibytes = texts.map((text) => Number(text.match(`\n${kind}: *(\\d+)`)[1]));
    return `${(sum(kibibytes) / 1024).toFixed(1)} MiB ${kind}`;
  };
  return `${total('Rss')}, ${total('Pss')}, ${total('Anonymous')} in ${family(service).length} processes`;
}

/** Runs wrk for some seconds and resolves to the number of requests. */
async function wrk({ url }, path, seconds, demo) {
  const lua = `wrk.method = "POST"; wrk.body = io.open([[${demo?.path}]], "rb"):read("*a")`;
  const script = demo ? ['-s', writeFile(join(temporaryFolder(), 'post.lua'), lua)] : [];
  const options = ['-t1', '-c16', `-d${seconds}s`, ...script, url + path];
  const { stdout } = await promisify(execFile)('wrk', options);
  if (/Non-2xx|Socket errors/.test(stdout)) {
    throw new Error(stdout);
  }
  return Number(stdout.match(/(\d+) requests in/)[1]);
}

async function measureCost(service) {
  const { pid } = service.child;
  const read = () => [`${pid}/task/${pid}`, pid].map(cpuUs).concat(sum(family(service).map(cpuUs)));
  for (const [path, demo] of [['/healthz'], ['/v1/verify', honest]]) {
    const before = read();
    const count = await wrk(service, path, 10, demo);
    const [loop, own, all] = read().map((after, index) => (after - before[index]) / count);
    const share = ((100 * loop) / all).toFixed(0);
    console.log(
      `${path}: ${all.toFixed(0)} us of CPU each (network loop ${loop.toFixed(0)}, ${share}%; ` +
        `other threads ${(own - loop).toFixed(0)}; runners ${(all - own).toFixed(0)})`,
    );
  }
}

/** Asks /healthz for as long as `work` takes, and describes both. The probe is a process of its
 * own, so that the time is not this one's. */
async function whileProbing({ url }, work) {
  const times = [];
  let result;
  for (work.then((value) => (result = value)); result === undefined; await sleep(50)) {
    const options = ['-sf', '--noproxy', '*', '-w', '%{time_total}', `${url}/healthz`];
    const { stdout } = await promisify(execFile)('curl', options);
    times.push(1000 * Number(stdout.split('\n').at(-1)));
  }
  times.sort((a, b) => a - b);
  const at = (share) => times[Math.floor(share * (times.length - 1))].toFixed(1);
  return `${result.right} right, ${result.busy} got 503; /healthz median ${at(0.5)} ms, worst ${at(1)} ms`;
}

function forSeconds(seconds) {
  const end = performance.now() + seconds * 1000;
  return () => performance.now() > end;
}

async function measureSlowClients(service) {
  const idlers = [];
  while (idlers.length < 1000) {
    idlers.push(await open(service, idlers.length % 2 ? '' : post('x'.repeat(9999)).slice(0, 999)));
  }
  const load = flood(service, demos, { clients: 4, until: forSeconds(5) });
  console.log(`1,000 slow connections: ${await whileProbing(service, load)}; ${memory(service)}`);
  idlers.forEach(({ socket }) => socket.destroy());
}

/** With short runs, since a leak is a matter of requests and not of steps. */
async function measureMemory(service) {
  const [short] = knownDemos({ steps: 30, poke: undefined });
  for (let quarter = 1; quarter <= 4; quarter++) {
    while ((await metric(service, VERIFIED)) < (verifications * quarter) / 4) {
      await wrk(service, '/v1/verify', 3, short);
      service.log.length = 0;
    }
    console.log(`after ${await metric(service, VERIFIED)} verifications: ${memory(service)}`);
  }
}

/** Long runs, so that one client can offer ten times what the service can replay. */
async function measureOverload() {
  const service = await startService(['--rate-limit', '0', '--jobs', '1', '--queue', '32']);
  const load = flood(service, knownDemos({ steps: 40_000 }), {
    clients: 330,
    until: forSeconds(10),
  });
  console.log(`overload: ${await whileProbing(service, load)}; ${memory(service)}`);
  await service.stop();
}

const service = await startService(['--rate-limit', '0']);
console.log(`A bot run of ${honest.verdict.steps} steps, ${honest.body.length} bytes as sent`);
console.log(`idle: ${memory(service)}`);
await measureCost(service);
await measureMemory(service);
await measureSlowClients(service);
await service.stop();
await measureOverload();
