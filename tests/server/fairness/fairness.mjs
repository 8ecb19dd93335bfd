// Every honest run ranks exactly once, and no cheat does, whatever befalls the service meanwhile.
// Each round starts a crowd of players and then one trouble, which lasts longer than the boards'
// slack. FAIRNESS_SEED chooses the order of the rounds, the runs, and the moments of each mishap.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, newFlag } from '../boards/client.mjs';
import * as players from './players.mjs';
import { MOST_PENDING, SLACK_MS, Site } from './site.mjs';

const { Player, honest, playFor } = players;
const SEED = process.env.FAIRNESS_SEED ?? '1';
const TROUBLE_MS = SLACK_MS + 1500;
const HOUR_MS = 3_600_000;
const MOST_TRIES = 3;

/** Numbers from 0 to below 1, which follow from the seed and the name. */
function randomFor(name) {
  let count = 0;
  const next = () => createHash('sha256').update(`${SEED} ${name} ${count++}`).digest();
  return () => next().readUInt32LE() / 2 ** 32;
}

class Round {
  claims = [];

  constructor(site, board, random) {
    Object.assign(this, { site, board, random });
  }

  between(least, most) {
    return least + this.random() * (most - least);
  }

  shortRun(first) {
    return playFor(this.random, this.between(300, 1000), first);
  }

  player(kind, board = this.board) {
    return new Player(this.site, board, kind).takeTicket();
  }

  add(claim) {
    this.claims.push(claim);
  }

  /** An honest player, and a thief who copies their run. */
  addVictim(player, demo) {
    const claim = honest(player, demo);
    const disguise = players.DISGUISES[Math.floor(this.between(0, players.DISGUISES.length))];
    this.add(claim);
    this.add(
      players.copy(new Player(this.site, this.board, 'copy'), { player, claim }, demo, disguise),
    );
  }

  /** Everyone has a ticket when this resolves, and their runs end within the next few seconds. */
  async addCrowd() {
    const { site, random } = this;
    const later = Date.now() + HOUR_MS;
    const [shortened, closed] = [await site.putBoard(later), await site.putBoard(later)];
    await this.addExtendedBoard();
    this.add(
      players.pastTheClose(await this.player('past the close', closed), playFor(random, 1000)),
    );
    this.add(players.editedDigest(await this.player('edited digest'), this.shortRun()));
    this.add(players.tooEarly(await this.player('too early'), playFor(random, 20_000)));
    const twice = [this.shortRun(), this.shortRun()];
    this.add(players.ticketUsedTwice(await this.player('ticket used twice'), twice));
    this.addVictim(await this.player('honest'), this.shortRun());
    for (const lengthMs of [
      this.between(200, 300),
      this.between(300, 1000),
      this.between(1000, 5000),
    ]) {
      this.add(honest(await this.player('honest'), playFor(random, lengthMs)));
    }
    this.add(honest(await this.player('honest, close moved up', shortened), this.shortRun()));
    await site.putBoard(Date.now() + SLACK_MS + 500, shortened);
  }

  /** A run that ends after the close which its ticket was issued under. */
  async addExtendedBoard() {
    const board = await this.site.putBoard(Date.now() + 2000);
    const player = await this.player('honest, close put off', board).catch((error) =>
      assert.equal(error.code, 'board_closed'),
    );
    await this.site.putBoard(Date.now() + HOUR_MS, board);
    if (player) {
      this.add(honest(player, playFor(this.random, 2500)));
    }
  }

  async killRunnersFor(lengthMs, mostApartMs) {
    const pauses = randomFor(this.random());
    for (const end = Date.now() + lengthMs; Date.now() < end; this.site.killRunners()) {
      await sleep(pauses() * mostApartMs);
    }
  }

  async restart(signal) {
    await this.addCrowd();
    await sleep(this.between(0, 300));
    await this.site.stop(signal);
    await sleep(TROUBLE_MS);
    await this.site.start();
  }
}

const ROUNDS = {
  async 'the queue is full'(round) {
    const stall = newFlag();
    round.addVictim(await round.player('honest'), playFor(round.random, 200, { stall }));
    for (let count = 0; count < MOST_PENDING + 2; count++) {
      round.add(honest(await round.player('honest'), playFor(round.random, 200, { stall })));
    }
    await round.addCrowd();
    await sleep(TROUBLE_MS);
    rmSync(stall);
  },

  'the service is stopped': (round) => round.restart('SIGTERM'),

  'the service is killed': (round) => round.restart('SIGKILL'),

  async 'the database is out'(round) {
    await round.addCrowd();
    await sleep(round.between(0, 300));
    await round.site.withoutDatabase(TROUBLE_MS);
  },

  async 'runners are killed, and reloads lack a level'(round) {
    const { site } = round;
    const [stall, killedBefore] = [newFlag(), site.killedRunners];
    round.addVictim(await round.player('honest'), round.shortRun({ stall }));
    await round.addCrowd();
    await site.reloadWithoutLevel(round.between(500, 1000));
    await Promise.all([round.killRunnersFor(2500, 400), site.reload()]);
    rmSync(stall);
    await site.reload();
    assert.ok(site.killedRunners > killedBefore, 'no runner was found to kill');
  },

  async 'all is well, and cheats play for time'(round) {
    const { slowMotion, fillOwnShare, crashRunners } = players;
    const hog = await round.player('own share filled');
    round.add(slowMotion(hog, round.shortRun(), fillOwnShare));
    round.add(slowMotion(await round.player('runner crashed'), round.shortRun(), crashRunners));
    round.add(slowMotion(await round.player('slow motion'), round.shortRun()));
    round.add(players.tooEarly(await round.player('too early'), playFor(round.random, 3000)));
    round.addVictim(await round.player('honest'), round.shortRun());
    await Promise.all(round.claims);
    assert.ok(hog.resends > 0, 'a player who filled their share was never turned away');
  },
};

/** What is wrong with a player's answers, runs and entry, as a list of sentences. */
async function faultsOf(site, { player, board, answers, ranks, code, counts }) {
  const { runs } = await site.call('GET', `/v1/runs?player=${encodeURIComponent(player)}`);
  const { entries } = await site.call('GET', `/v1/boards/${board}?limit=1000`);
  const ranked = runs.filter(({ verdict }) => verdict === 'verified').map(({ id }) => id);
  const listed = entries.filter((entry) => entry.player === player).map(({ run }) => run);
  const accepted = answers.filter(({ verdict }) => verdict === 'verified');
  const refused = answers.filter((answer) => !accepted.includes(answer));
  const told = answers.map((answer) => answer.detail ?? answer.verdict).join('; ');
  const checks = {
    [`${ranked.length} runs rank`]: counts ? ranked.length === ranks : ranked.length <= 1,
    'the board lists another run': String(listed) === String(ranked),
    'an accepted run is lost': accepted.every(({ id }) => ranked.includes(id)),
    'a ranked run was refused': answers.length === 0 || accepted.length === ranked.length,
    'a run was stored twice':
      runs.filter(({ verdict }) => verdict !== 'error').length <= Math.max(answers.length, 1),
    [`the refusal is not ${code}`]:
      !counts || !code || refused.every((answer) => (answer.code ?? answer.verdict) === code),
  };
  return Object.keys(checks)
    .filter((fault) => !checks[fault])
    .map((fault) => `${player}: ${fault} (${told})`);
}

async function assertFair(site, claims) {
  await eventually(
    async () => (await site.call('GET', '/v1/runs?verdict=pending')).runs.length === 0,
  );
  const faults = [];
  for (const claim of claims) {
    faults.push(...(await faultsOf(site, claim)));
  }
  assert.deepEqual(faults, []);
}

function kindsLeftOut(claims) {
  const counted = new Set(claims.filter(({ counts }) => counts).map(({ kind }) => kind));
  return claims.map(({ kind }) => kind).filter((kind) => !counted.has(kind));
}

export function describeFairness(database) {
  describe(`fairness on ${database.name}, seed ${SEED}`, () => {
    const site = new Site(database);
    const everyClaim = [];
    before(() => site.start());
    after(() => site.stop('SIGKILL'));

    const order = (name) => randomFor(`order ${name}`)();
    for (const name of Object.keys(ROUNDS).sort((left, right) => order(left) - order(right))) {
      test(name, async (t) => {
        const claims = [];
        // A round is played again only if the machine kept some kind of player from their part.
        for (
          let tries = 0;
          tries === 0 || (tries < MOST_TRIES && kindsLeftOut(claims).length > 0);
          tries++
        ) {
          const board = await site.putBoard(Date.now() + HOUR_MS);
          const round = new Round(site, board, randomFor(`${name} ${tries}`));
          await ROUNDS[name](round);
          claims.push(...(await Promise.all(round.claims)));
          await assertFair(site, claims);
        }
        everyClaim.push(...claims);
        const counted = claims.filter(({ counts }) => counts).length;
        const resent = claims.filter(({ resends }) => resends > 0).length;
        t.diagnostic(`${counted} of ${claims.length} players count, and ${resent} sent again`);
      });
    }

    test('no later trouble has changed a rank, and each was announced once', async () => {
      await assertFair(site, everyClaim);
      assert.deepEqual(kindsLeftOut(everyClaim), []);
      const { events } = await site.call('GET', '/v1/events?limit=1000');
      const announced = events.filter(({ verdict }) => verdict === 'verified');
      for (const { player } of everyClaim.filter(({ ranks, counts }) => ranks > 0 && counts)) {
        assert.equal(announced.filter((event) => event.player === player).length, 1, player);
      }
    });
  });
}
