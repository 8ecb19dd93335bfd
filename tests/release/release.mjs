// What freeze.mjs and the tests of the frozen releases share.
import { cpSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { binary, root, runJson, succeed, temporaryFolder } from '../support/runproof.mjs';
import { readOpenApi } from './http_interface.mjs';

export const folderOf = (release) => join(root, 'tests/release', release);
export const releases = readdirSync(folderOf('')).filter((name) => /^\d/.test(name));

export const interfaceOf = (release) => join(folderOf('interfaces'), release);

/** The prefix under which `make installed-library` puts the library and its headers. */
export const installed = join(root, 'build/installed');

/** The flags that a user's program is built with. */
export function installedFlags() {
  const env = { PKG_CONFIG_PATH: join(installed, 'lib/pkgconfig') };
  return succeed('pkg-config', ['--cflags', '--libs', 'runproof'], { env })
    .match(/(\\.|\S)+/g)
    .map((flag) => flag.replaceAll(/\\(.)/g, '$1'));
}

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
  succeed('cc', ['-std=c11', '-Wall', '-Werror', `${relic}.c`, '-o', relic, ...installedFlags()]);
  return { games, relic, level: join(games, 'relic/levels/hall.json') };
}

export function verdictsOf(release, games) {
  return runJson(['verify', '--games', games, 'demos'], { cwd: folderOf(release) }).lines;
}

/** Each public C name, command, flag and route. */
export function publicNames() {
  const headers = join(installed, 'include/runproof');
  const declared = readdirSync(headers).flatMap((name) => [
    `runproof/${name}`,
    ...(readFileSync(join(headers, name), 'utf8')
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
  const { paths } = readOpenApi(root);
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods)
      .filter((method) => method !== 'parameters')
      .map((method) => `${method.toUpperCase()} ${path}`),
  );
  return [...new Set([...declared, ...flags, ...routes])].sort();
}
