import { serve } from 'runproof';
await serve(import('./game.js'));
