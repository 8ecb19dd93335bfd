// The main job over HTTP, with the built-in games.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { call, serve, verify } from '../../support/http.mjs';
import {
  fixture,
  readJson,
  record,
  root,
  runJson,
  succeed,
  temporaryFolder,
  writeFile,
} from '../../support/runproof.mjs';

const tower = { game: 'climb', level: 'tower', seed: 7 };

test('the service', async (t) => {
  const service = await serve(t);
  const honest = record(tower);

  await t.test('gives the verdict that the command gives, whatever the content type', async () => {
    for (const path of [honest, record({ ...tower, poke: '300:random.state=5' })]) {
      const expected = runJson(['verify', path]).json;
      delete expected.file;
      const body = gzipSync(readFileSync(path));
      const { status, json } = await verify(service, body, { 'content-type': 'text/plain' });
      assert.deepEqual({ status, json }, { status: 200, json: expected });
    }
  });

  await t.test('answers a rejection as a problem that is also a verdict', async () => {
    const boastful = JSON.stringify({ ...readJson(honest), claim: { score: 9000 } });
    for (const [body, status, code] of [
      [boastful, 422, 'claim_mismatch'],
      ['', 400, 'malformed'],
    ]) {
      const { json, ...answer } = await verify(service, body);
      assert.equal(answer.headers['content-type'], 'application/problem+json');
      assert.deepEqual(
        [answer.status, json.status, json.code, json.verdict, json.reason.code],
        [status, status, code, 'rejected', code],
      );
    }
  });

  await t.test('lists each level with its hash', async () => {
    const { games } = (await call(service, '/v1/games')).json;
    const { levels } = games.find(({ name }) => name === 'climb');
    assert.equal(levels.find(({ name }) => name === 'tower').levelHash, readJson(honest).levelHash);
  });
});

const flutter3d = fixture('flutter3d');
test('a flutter3d level played with a flutter3d tape verifies', flutter3d, async (t) => {
  const level = join(flutter3d.path, 'levels/first_steps.json');
  const games = temporaryFolder();
  writeFile(join(games, 'climb/levels/first_steps.json'), readFileSync(level));
  const demo = record({ game: 'climb', level, tape: join(flutter3d.path, 'runs/shooter.f3drun') });
  const service = await serve(t, ['--games', games]);
  assert.equal((await verify(service, readFileSync(demo))).json.verdict, 'verified');
});

test('the demo script shows its three verdicts', () => {
  const output = succeed(join(root, 'scripts/demo'), []);
  assert.match(
    output,
    /"verified".*"diverged".*"step":1307.*"player".*player.coins was 9000.*"claim_mismatch"/s,
  );
});
