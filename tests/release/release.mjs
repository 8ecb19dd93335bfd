// What freeze.mjs and the tests of the frozen releases share.
import { cpSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { binary, root, runJson, succeed, temporaryFolder } from '../support/runproof.mjs';

export const folderOf = (release) => join(root, 'tests/release', release);
export const releases = readdirSync(folderOf('')).filter((name) => /^\d/.test(name));

const includes = ['sim/include', 'proto/include'].map((folder) => join(root, folder));

/** `now` without the members that `then` lacks, since a later release may add some. */
export function asOf(then, now) {
  if (Array.isArray(now)) {
    return now.map((item, index) => asOf(then[index], item));
  }
  return then && now && typeof then === 'object'
    ? Object.fromEntries(Object.keys(then).map((key) => [key, asOf(then[key], now[key])]))
    : now;
}

/** Compiles a release's program in a copy of its catalog: {games, relic, level}. */
export function buildCatalog(release) {
  const games = temporaryFolder();
  const relic = join(games, 'relic/relic');
  cpSync(join(folderOf(release), 'games'), games, { recursive: true });
  const libraries = succeed('pkg-config', ['--libs', 'libcjson libzstd zlib libseccomp']);
  succeed('cc', [
    ...['-std=c11', '-ffp-contract=off', '-Wall', '-Werror', `${relic}.c`, '-o', relic],
    ...includes.map((folder) => `-I${folder}`),
    join(root, 'build/obj/release/everything.a'),
    ...libraries.trim().split(/\s+/),
    '-lm',
  ]);
  return { games, relic, level: join(games, 'relic/levels/hall.json') };
}

export function verdictsOf(release, games) {
  return runJson(['verify', '--games', games, 'demos'], { cwd: folderOf(release) }).lines;
}

/** Each public C name, command, flag and route. */
export function publicNames() {
  const headers = includes
    .map((folder) => join(folder, 'runproof'))
    .flatMap((folder) => readdirSync(folder).map((name) => [name, join(folder, name)]));
  const declared = headers.flatMap(([name, path]) => [
    `runproof/${name}`,
    ...(readFileSync(path, 'utf8')
      .replaceAll(/\/\*.*?\*\//gs, '')
      .match(/\b(rp|RP)_[a-zA-Z]\w*/g) ?? []),
  ]);
  const flags = succeed(binary, ['--help'])
    .match(/(?<=^ {2})[a-z-]+(?= {2})/gm)
    .flatMap((command) =>
      succeed(binary, [command, '--help'])
        .match(/(?<=^ {2}(-\w, | {4}))--[a-z-]+/gm)
        .map((flag) => `runproof ${command} ${flag}`),
    );
  const { paths } = parse(readFileSync(join(root, 'proto/openapi.yaml'), 'utf8'));
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods)
      .filter((method) => method !== 'parameters')
      .map((method) => `${method.toUpperCase()} ${path}`),
  );
  return [...new Set([...declared, ...flags, ...routes])].sort();
}
