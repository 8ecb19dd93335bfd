import { defineGame } from 'runproof';
import { FULL_AIM, Putt } from './putt.js';
import { state } from './values.js';

export default defineGame({
  name: 'putt',
  version: '1',
  inputs: { hit: [0, 1], aimX: [-FULL_AIM, FULL_AIM], aimZ: [-FULL_AIM, FULL_AIM] },
  begin: (level, seed) => new Putt(JSON.parse(String(level)), seed),
  step: (putt, input) => putt.step(input),
  state,
  result: (putt) => ({ state: putt.outcome, strokes: putt.strokes }),
  dispose: (putt) => putt.physics.free(),
});
