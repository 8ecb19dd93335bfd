// The runner of tally. A first frame may name a file: while that exists, `stall` keeps the replay
// waiting, and `crash` adds a line to it and ends the runner. Version 2 refuses `oldInput`.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { hash, play } from './tally.mjs';

async function replay({ start, tape, digestsAt }) {
  const { stall, crash, oldInput } = tape.frames[0];
  while (stall && existsSync(stall)) {
    await sleep(10);
  }
  if (crash && existsSync(crash)) {
    appendFileSync(crash, 'crashed\n');
    process.exit(1);
  }
  if (oldInput && process.argv[2] === '2') {
    return { error: { code: 'bad_input', message: 'version 2 has no oldInput' } };
  }
  const { result, digests } = play(process.argv[2], start, tape);
  return {
    steps: tape.frames.length,
    fresh: !start,
    digests: digestsAt.map((step) => digests[step - 1]),
    result,
  };
}

console.log(JSON.stringify({ protocol: 1 }));
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const answer =
    request.op === 'level'
      ? { levelHash: hash(JSON.parse(readFileSync(request.path, 'utf8')).name) }
      : await replay(request);
  console.log(JSON.stringify({ id: request.id, ...answer }));
}
