// Kills replicas at random while runs pour in, and then accounts for every run.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, demoOf, distinctiveDemo, eventually } from './client.mjs';

const SENDERS = 8;
const BOARDS = 3;

/** Seeded, so that a failure's order of kills can be had again. */
function randomNumbers(state) {
  return (limit) => ((state = (Math.imul(state, 1103515245) + 12345) >>> 1) % 65521) % limit;
}

/** Resolves to undefined if the replica died before it had answered. */
async function unlessKilled(request) {
  try {
    return await request;
  } catch (error) {
    assert.ok(error instanceof TypeError, error);
  }
}

export async function killUnderLoad(t, location, { replicaCount, kills }) {
  const random = randomNumbers(7);
  // The first replica acknowledges with 202 at once, so that its runs are left for others to finish.
  const start = (index) =>
    Client.startFor(t, location, ['--lease=1', `--answer-wait=${index * 9}`]);
  const replicas = await Promise.all([...Array(replicaCount).keys()].map(start));
  const boards = await Promise.all([...Array(BOARDS)].map(() => replicas[0].board()));
  const acknowledged = new Map();
  const followed = [];
  let isOver = false;

  async function send(sender) {
    for (let count = 0; !isOver; count++) {
      const [board, player, score] = [boards[random(BOARDS)], `${sender}-${count}`, random(20)];
      const demo = demoOf({ score });
      let answer;
      while (
        !(answer = await unlessKilled(
          replicas[random(replicaCount)].submit(board, player, demo),
        )) ||
        answer.status === 503
      ) {
        await sleep(20);
      }
      assert.ok([200, 201, 202].includes(answer.status), String(answer.bytes));
      acknowledged.set(answer.body.id, { board, player, value: score, run: answer.body.id });
    }
  }

  async function follow() {
    const after = followed.at(-1)?.id ?? 0;
    const page = await unlessKilled(
      replicas[random(replicaCount)].get(`/v1/events?after=${after}`),
    );
    followed.push(...(page?.events ?? []));
  }

  async function followUntilOver() {
    while (!isOver) {
      await follow();
      await sleep(2);
    }
  }

  async function kill() {
    for (let count = 0; count < kills; count++) {
      const target = acknowledged.size + 20 + random(40);
      await eventually(() => acknowledged.size >= target);
      const index = random(replicaCount);
      await replicas[index].service.stop('SIGKILL');
      replicas[index] = await start(index);
    }
  }

  const senders = [...Array(SENDERS).keys()].map(send);
  await Promise.all([...senders, followUntilOver(), kill().finally(() => (isOver = true))]);

  const [api] = replicas;
  await eventually(async () => (await api.get('/v1/runs?verdict=pending')).runs.length === 0);
  assert.equal((await api.all('/v1/runs?limit=1000', 'runs')).length, acknowledged.size);
  for (const name of boards) {
    const expected = [...acknowledged.values()]
      .filter(({ board }) => board === name)
      .sort((left, right) => right.value - left.value || left.run - right.run)
      .map(({ player, value, run }, index) => ({ rank: index + 1, player, value, run }));
    assert.deepEqual(
      (await api.all(`/v1/boards/${name}?limit=50`, 'entries')).map(
        ({ rank, player, value, run }) => ({ rank, player, value, run }),
      ),
      expected,
    );
  }
  followed.push(...(await api.events(followed.at(-1)?.id)));
  assert.deepEqual(followed.map(({ run }) => run).sort(), [...acknowledged.keys()].sort());
  t.diagnostic(`${acknowledged.size} runs, ${kills} kills`);
}

/** What each event would say of its run, had the runs been decided one by one in the feed's order. */
function eventsInTurn(events) {
  let entries = [];
  const isAhead = (left, right) => (right.value - left.value || left.run - right.run) < 0;
  return events.map(({ run, player, value }) => {
    const [offered, leader] = [{ run, player, value }, entries[0]];
    const old = entries.find((entry) => entry.player === player);
    const best = !old || isAhead(offered, old);
    if (best) {
      entries = [...entries.filter((entry) => entry !== old), offered];
      entries.sort((left, right) => (isAhead(left, right) ? -1 : 1));
    }
    const rank = 1 + entries.findIndex((entry) => entry.player === player);
    const record = best && rank === 1;
    return { run, rank, best, record, formerHolder: record ? leader?.player : undefined };
  });
}

/** Crowds one board through two replicas, with enough players that its spans are cut. */
export async function crowdOneBoard(t, location) {
  const random = randomNumbers(11);
  const replicas = [await Client.startFor(t, location), await Client.startFor(t, location)];
  const [api] = replicas;
  const [board, contested] = [await api.board(), await api.board()];
  const ranks = new Map();
  const send = async (sender) => {
    for (let count = 0; count < 30; count++) {
      const score = random(40) + count;
      const { id, rank } = await replicas[sender % 2].rank(board, `p${random(300)}`, { score });
      ranks.set(id, rank);
    }
  };
  await Promise.all([...Array(2 * SENDERS).keys()].map(send));
  const events = await api.events();
  assert.deepEqual(
    events.map(({ run, rank, best, record, formerHolder }) => ({
      run,
      rank,
      best,
      record,
      formerHolder,
    })),
    eventsInTurn(events),
  );
  assert.deepEqual(new Map(events.map(({ run, rank }) => [run, rank])), ranks);

  const originals = [];
  for (let round = 0; round < 5; round++) {
    const demo = distinctiveDemo();
    const copy = (sender) => replicas[sender % 2].submit(contested, `${round}-${sender}`, demo);
    const answers = await Promise.all([...Array(SENDERS).keys()].map(copy));
    originals.push(Math.min(...answers.map(({ body }) => Number(body.id))));
  }
  const { entries } = await api.get(`/v1/boards/${contested}`);
  assert.deepEqual(new Set(entries.map(({ run }) => Number(run))), new Set(originals));
}
