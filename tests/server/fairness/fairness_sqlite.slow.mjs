import { sqlite } from '../boards/databases.mjs';
import { describeFairness } from './fairness.mjs';

describeFairness(sqlite);
