// Seeded edits of the shipped levels, made with `record --poke` and chosen from the JSON snapshots,
// so that nothing here knows how the search works.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { readJson, run, runJson, temporaryFolder } from '../support/runproof.mjs';

export const levels = [
  ['climb', 'tower'],
  ['delve', 'town'],
  ['delve', 'vault'],
];
const STEPS = 1500;
const LONGEST_FREEZE = 60;
const folder = temporaryFolder();
const demo = join(folder, 'edited.demo.json');

export function generator(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) >>> 0;
  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>>= 0);
  };
  return { next, below: (bound) => next() % bound, pick: (list) => list[next() % list.length] };
}

function draw(state) {
  state ^= state << 13;
  state ^= state >>> 17;
  return (state ^ (state << 5)) >>> 0;
}

function floatAway(value, lastBits) {
  const float = new Float32Array([value]);
  new Int32Array(float.buffer)[0] += value === 0 ? Math.abs(lastBits) : lastBits;
  return float[0];
}

/** Every number and flag by its path. A set of bits is spelled as run lengths, and is left out. */
function leavesOf(value, path = '', found = new Map()) {
  if (typeof value === 'number' || typeof value === 'boolean') {
    found.set(path, value);
  } else if (Array.isArray(value) && !/\.(seen|spent)$/.test(path)) {
    value.forEach((item, index) => leavesOf(item, `${path}[${index}]`, found));
  } else if (value?.constructor === Object) {
    for (const [key, member] of Object.entries(value)) {
      leavesOf(member, path ? `${path}.${key}` : key, found);
    }
  }
  return found;
}

/** Each field is as likely as any other, however many monsters have it. */
function pickPath(random, leaves, fits) {
  const byField = new Map();
  for (const [path, value] of leaves) {
    const field = path.replaceAll(/\[\d+\]/g, '[]');
    if (fits(value, path) && !/^run\.step$|\.generation$|\.id$/.test(path)) {
      byField.set(field, [...(byField.get(field) ?? []), path]);
    }
  }
  return byField.size > 0 ? random.pick(random.pick([...byField.values()])) : undefined;
}

// Each gives [path, value], and for a frozen value the steps for which it is held.
export const kinds = {
  whole(random, now) {
    const path = pickPath(random, now, (value) => typeof value === 'number');
    return [path, Math.floor(10 ** (random.below(5000) / 1000)) - 1];
  },
  frozen(random, now, before) {
    const path = pickPath(random, now, (value, at) => before.has(at) && before.get(at) !== value);
    return [path, before.get(path), 1 + random.below(LONGEST_FREEZE)];
  },
  flag(random, now) {
    const path = pickPath(random, now, (value) => typeof value === 'boolean');
    return [path, !now.get(path)];
  },
  'last bit'(random, now) {
    const path = pickPath(random, now, (value) => typeof value === 'number' && value % 1 !== 0);
    return [path, floatAway(now.get(path), random.pick([-1, 1]))];
  },
  draws(random, now) {
    let state = now.get('random.state');
    for (let left = 1 + random.below(16); left > 0; left--) {
      state = draw(state);
    }
    return ['random.state', state];
  },
};

const record = ([game, level], seed, ...more) =>
  run(['record', '--game', game, '--level', level, '--seed', seed, '-o', demo, ...more]);

/** The steps at which the demo's trail is not the replay's, as far as three. */
function stepsThatDiffer(place, seed) {
  const edited = Buffer.from(readJson(demo).checkpoints.trail, 'base64');
  const honest = join(folder, 'honest.demo.json');
  const [game, level] = place;
  run(['record', '--game', game, '--level', level, '--seed', seed, '--tape', demo, '-o', honest]);
  const trail = Buffer.from(readJson(honest).checkpoints.trail, 'base64');
  let count = 0;
  for (let at = 0; at < trail.length && count < 3; at += 2) {
    count += trail.readUInt16LE(at) !== edited.readUInt16LE(at) ? 1 : 0;
  }
  return count;
}

const isSame = (first, second) =>
  first === second || (typeof first === 'number' && Math.fround(first) === Math.fround(second));

/**
 * Makes edit number `number`, and has `explain` look for it. An edit that the game refuses, or that
 * changes nothing, is drawn again. `outcome` is "recovered", "missed" or "wrong"; `lasts` is false
 * if the edit showed in the digest of one step alone.
 */
export function tryEdit(number) {
  const random = generator(number);
  const kind = Object.keys(kinds)[number % Object.keys(kinds).length];
  const place = levels[number % levels.length];
  const seed = 1 + random.below(1000);
  for (;;) {
    const step = 2 + random.below(STEPS - 100);
    const files = [step - 1, step].map((at) => [at, join(folder, `${at % 2}.json`)]);
    record(place, seed, '--steps', step, ...files.map((each) => `--state=${each.join(':')}`));
    const [before, now] = files.map(([, file]) => leavesOf(readJson(file)));
    for (let tries = 0; tries < 8; tries++) {
      const [path, value, held = 1] = kinds[kind](random, now, before);
      const pokes = Array.from({ length: held }, (_, n) => `--poke=${step + n}:${path}=${value}`);
      if (
        !path ||
        value === now.get(path) ||
        record(place, seed, '--steps', STEPS, ...pokes).status
      ) {
        continue;
      }
      const started = performance.now();
      const { json, stderr } = runJson(['explain', demo]);
      assert.ok(json, `edit ${number}, ${pokes[0]}: ${stderr}`);
      const { edit, laterEdits } = json;
      const seconds = (performance.now() - started) / 1000;
      const isRight = (found) => found.path === path && isSame(found.client, value);
      const verdict = edit?.step === step && [edit, ...laterEdits].every(isRight);
      const outcome = edit ? (verdict ? 'recovered' : 'wrong') : 'missed';
      const lasts = stepsThatDiffer(place, seed) > 1;
      return {
        number,
        kind,
        level: place[1],
        step,
        path,
        value,
        held,
        lasts,
        outcome,
        edit,
        seconds,
      };
    }
  }
}
