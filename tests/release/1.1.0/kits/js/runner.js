// The runner, which the verifier starts to replay demos.
import { serve } from './runproof/src/node.js';

await serve(import('./game.js'));
