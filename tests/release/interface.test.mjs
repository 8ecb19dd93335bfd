// Holds the installed library and the OpenAPI file to each release's frozen interface, and shows
// that a change to either is noticed. A failure here is never mended by freezing again.
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { execute, root, temporaryFolder, writeFile } from '../support/runproof.mjs';
import { programHolding } from './c_interface.mjs';
import { breaksBetween, describeOpenApi, readOpenApi } from './http_interface.mjs';
import { installed, installedFlags, interfaceOf, releases } from './release.mjs';

const compilers = { C: ['cc', '-std=c11', '-xc'], 'C++': ['c++', '-std=c++20', '-xc++'] };
const frozen = (release, name) =>
  readFileSync(join(interfaceOf(release), name), 'utf8')
    .trimEnd()
    .split('\n');

/** Builds and runs a program against the installed library. Gives '' or what went wrong. */
function failureOf(source, language, flags = []) {
  const [compiler, ...options] = compilers[language];
  const program = join(temporaryFolder(), 'program');
  const args = [...options, ...flags, '-', '-o', program, ...installedFlags()];
  const built = execute(compiler, args, { input: source });
  const { status, stderr } = built.status === 0 ? execute(program, []) : built;
  return status === 0 ? '' : `status ${status}: ${stderr}`;
}

for (const release of releases) {
  describe(`the interface of ${release}`, () => {
    for (const language of Object.keys(compilers)) {
      test(`every function, struct and constant is as it was, from ${language}`, () => {
        assert.equal(failureOf(programHolding(frozen(release, 'c.tsv')), language), '');
      });
    }

    test('every route, parameter and JSON key is as it was', () => {
      const now = describeOpenApi(readOpenApi(root));
      assert.deepEqual(breaksBetween(frozen(release, 'http.tsv'), now), []);
    });
  });
}

describe('a change to the C interface is noticed', () => {
  const rows = frozen('1.0.0', 'c.tsv');

  /** Flags that put a copy of the installed headers first, with each [header, old, new] made. */
  function changedHeaders(changes) {
    const folder = temporaryFolder();
    cpSync(join(installed, 'include'), folder, { recursive: true });
    for (const [header, old, replacement] of changes) {
      const path = join(folder, 'runproof', header);
      const text = readFileSync(path, 'utf8');
      assert.ok(text.includes(old), `${header} no longer has ${old}`);
      writeFile(path, text.replace(old, replacement));
    }
    return [`-I${folder}`];
  }

  const changes = {
    rp_world_begin: ['world.h', 'world, uint32_t seed)', 'world, uint64_t seed)'],
    rp_state_size: ['state.h', 'size_t rp_state_size', 'int rp_state_size'],
    rp_state_save: ['state.h', 'rp_state_save(const rp_world', 'rp_state_save(rp_world'],
    'rp_tape.seed': ['tape.h', 'uint32_t seed;', 'int32_t seed;'],
    'rp_system.run': ['game.h', 'void (*run)', 'int inserted; void (*run)'],
    RP_DEAD: ['world.h', 'RP_DEAD,', 'RP_PAUSED, RP_DEAD,'],
    rp_bool: ['fields.h', 'typedef uint32_t rp_bool', 'typedef int32_t rp_bool'],
  };

  for (const language of Object.keys(compilers)) {
    test(`in a parameter, a result, a member, an enum or a typedef, from ${language}`, () => {
      const flags = changedHeaders(Object.values(changes));
      const failure = failureOf(programHolding(rows), language, flags);
      const missed = Object.keys(changes).filter(
        (name) => !failure.includes(`${name} has changed`),
      );
      assert.deepEqual(missed, []);
    });
  }

  test('in the value of a macro', () => {
    const flags = changedHeaders([['level.h', '10000.0f', '9000.0f']]);
    assert.match(failureOf(programHolding(rows), 'C', flags), /RP_LEVEL_EXTENT has changed/);
  });

  test('in a function that is declared and not exported', () => {
    const flags = changedHeaders([['state.h', 'RP_API', 'void rp_lost(void); RP_API']]);
    const program = programHolding([...rows, 'function\trp_lost\tvoid (void)']);
    assert.match(failureOf(program, 'C', flags), /undefined .*rp_lost/);
  });
});

describe('a change to the HTTP interface', () => {
  const entry = () => ({
    type: 'object',
    required: ['rank'],
    properties: { rank: { type: 'integer' }, order: { enum: ['asc', 'desc'] } },
  });
  const json = (name) => ({ content: { 'application/json': { schema: { $ref: `#/${name}` } } } });
  const api = () => ({
    asked: entry(),
    told: entry(),
    paths: {
      '/a': {
        parameters: [{ in: 'query', name: 'limit' }],
        put: { requestBody: json('asked'), responses: { 200: json('told') } },
      },
    },
  });
  function breaksAfter(change) {
    const changed = api();
    change(changed);
    return breaksBetween(describeOpenApi(api()), describeOpenApi(changed));
  }

  test('is noticed if it takes away or demands more', () => {
    for (const change of [
      ({ paths }) => delete paths['/a'].put,
      ({ paths }) => (paths['/a'].parameters = []),
      ({ paths }) => (paths['/a'].parameters[0].required = true),
      ({ told }) => delete told.properties.order,
      ({ told }) => (told.properties.rank.type = 'string'),
      ({ told }) => (told.required = []),
      ({ asked }) => asked.properties.order.enum.pop(),
      ({ asked }) => asked.required.push('order'),
    ]) {
      assert.notDeepEqual(breaksAfter(change), [], String(change));
    }
  });

  test('passes if it only adds or demands less', () => {
    const breaks = breaksAfter(({ asked, told, paths }) => {
      asked.required = [];
      asked.properties.review = entry();
      told.properties.name = { type: 'string' };
      told.required.push('name');
      paths['/b'] = api().paths['/a'];
    });
    assert.deepEqual(breaks, []);
  });
});

for (const language of Object.keys(compilers)) {
  test(`a program in ${language} tunes a body, asks the version and frees, with no warning`, () => {
    const source = `
      #include <runproof/body.h>
      #include <runproof/version.h>
      #include <stdlib.h>
      #include <string.h>
      static const rp_body_tuning bird = RP_BODY_TUNING(.half = {1, 2, 3}, .gravity = 0, .layer = 4);
      int main(void) {
          rp_free(malloc(1));
          rp_free(NULL);
          bool is_tuned = bird.half.y == 2 && bird.gravity == 0 && bird.jump_speed == 7;
          return is_tuned && bird.layer == 4 && strcmp(rp_version(), RP_VERSION) == 0 ? 0 : 1;
      }`;
    assert.equal(failureOf(source, language, ['-Wall', '-Wextra', '-pedantic', '-Werror']), '');
  });
}
