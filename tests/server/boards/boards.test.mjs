// The boards' suite on SQLite. tests/server/boards/postgres.slow.mjs runs the same on PostgreSQL.
import { sqlite } from './databases.mjs';
import { describeBoards } from './suite.mjs';

describeBoards(sqlite);
