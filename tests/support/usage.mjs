// What a command costs, by GNU time.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execute, temporaryFolder } from './runproof.mjs';

/** As `execute`, with CPU `seconds`, and `peak`: the largest resident size of a process, in KiB. */
export function executeTimed(command, options) {
  const figures = join(temporaryFolder(), 'figures');
  const ran = execute(
    '/usr/bin/time',
    ['-q', '-o', figures, '-f', '%M %U %S', ...command],
    options,
  );
  const [peak, user, system] = readFileSync(figures, 'utf8').split(' ').map(Number);
  return { ...ran, peak, seconds: (user + system).toFixed(2) };
}
