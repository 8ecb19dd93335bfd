// The JavaScript and C# starters' board clients, against the service.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { promisify } from 'node:util';
import { call, keyed, serve } from '../support/http.mjs';
import { binary, succeed, temporaryFolder } from '../support/runproof.mjs';

const CLIENTS = { js: ['node', 'client.js'], csharp: ['bin/runtime', 'bin/game.dll'] };

describe(
  'a starter signs in, ranks in a series and plays the top ghost',
  { concurrency: true },
  () => {
    for (const [kit, [program, ...args]] of Object.entries(CLIENTS)) {
      test(kit, async (t) => {
        const cwd = join(temporaryFolder(), 'lander');
        succeed(binary, ['init', '--kit', kit, cwd]);
        succeed('make', ['RUNTIME=mono'], { cwd });
        const service = await serve(t, ['--games', cwd, '--accounts', 'device']);
        const ranking = {
          game: 'lander',
          levels: '*',
          periods: ['all'],
          rankBy: 'score',
          order: 'desc',
        };
        const body = JSON.stringify({ ...ranking, accounts: true, publicTop: 1, clockSlack: 600 });
        const { status, text } = await call(service, '/v1/series/main', {
          method: 'PUT',
          headers: keyed,
          body,
        });
        assert.equal(status, 201, text);

        const flags = ['--url', service.url, '--series', 'main', '--name', 'Åda'];
        const { stdout } = await promisify(execFile)(program, [...args, ...flags], {
          cwd,
          env: { ...process.env, LC_ALL: 'C.UTF-8' },
        });
        const [, steps, score] = /complete after (\d+) steps, score (\d+)/.exec(stdout);
        assert.deepEqual(stdout.split('\n').slice(1), [
          'main:first:all: rank 1',
          `ghost of Åda: ${steps} steps, score ${score}`,
          '',
        ]);
      });
    }
  },
);
