// A copy of examples/doom with Freedoom's WADs as its levels, and the engine by itself.
import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { root, succeed, temporaryFolder } from '../support/runproof.mjs';

export const ENGINE = '/usr/games/dsda-doom';
export const wadOf = (name) => `/usr/share/games/doom/${basename(name).split('-')[0]}.wad`;

/** Copies the example into `folder` as examples/doom, without levels or a built runner. */
export function copyExample(folder = temporaryFolder()) {
  const game = join(folder, 'examples/doom');
  const filter = (path) => !/(\/runner|\.wad)$/i.test(path);
  cpSync(join(root, 'examples/doom'), game, { recursive: true, filter });
  return game;
}

/** The game's folder, built, and the paths of Freedoom's eight demos. */
export function freedoom() {
  const game = copyExample();
  const wads = ['freedoom1', 'freedoom2'].map(wadOf);
  wads.forEach((wad) => symlinkSync(wad, join(game, 'levels', basename(wad))));
  succeed('make', ['-C', game, 'CFLAGS=-O2 -Wall -Wextra -Werror']);
  const folder = temporaryFolder();
  succeed(join(game, 'extract-demos'), [folder, ...wads]);
  return { game, demos: readdirSync(folder).map((name) => join(folder, name)) };
}

/** The arguments and options with which the engine plays a demo as fast as it can, in `home`. */
export function engineCall(wad, demo, home, ...flags) {
  const quiet = ['-nodraw', '-nosound', '-nomusic', '-no_message_box', ...flags];
  return [
    ['-iwad', wad, '-fastdemo', demo, ...quiet, '-assign', 'dsda_auto_key_frame_depth=0'],
    { cwd: home, env: { HOME: home, SDL_VIDEODRIVER: 'dummy', SDL_AUDIODRIVER: 'dummy' } },
  ];
}
