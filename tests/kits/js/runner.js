// The runner of the game of kits/vectors, which prints as it begins.
import { serve } from '../../../kits/js/src/node.js';
import { probe } from './probe.js';

const game = probe(process.argv[2]);
await serve({
  ...game,
  begin(level, seed) {
    console.log('{ stray');
    process.stdout.write('and no line end');
    return game.begin(level, seed);
  },
});
