// A game whose replays a test can hold up, so that queues fill without any reliance on timing.
// A replay notes its seed in the file "started", then waits for as long as the file "hold" exists.
import { appendFileSync, existsSync } from 'node:fs';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

async function replay({ tape, digestsAt }) {
  appendFileSync('started', `${tape.seed}\n`);
  while (existsSync('hold')) {
    await sleep(5);
  }
  return {
    steps: tape.steps,
    fresh: true,
    digests: digestsAt.map(() => 'aa'),
    result: { state: 'complete', endStep: tape.steps },
  };
}

console.log('{"protocol":1}');
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const answer =
    request.op === 'level' ? { levelHash: basename(request.path, '.json') } : await replay(request);
  console.log(JSON.stringify({ id: request.id, ...answer }));
}
