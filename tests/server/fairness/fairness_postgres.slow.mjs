import { startPostgres } from '../boards/databases.mjs';
import { describeFairness } from './fairness.mjs';

describeFairness(await startPostgres());
