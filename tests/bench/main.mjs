// The benchmark: node tests/bench/main.mjs [--rounds N] [--save] [ROW...], by way of `make bench`.
// Prints a Markdown table, which --save also puts into docs/reference/performance.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { root } from '../support/runproof.mjs';
import { archiveRows } from './archive_rows.mjs';
import { boardsRows } from './boards_rows.mjs';
import { bulletRows } from './bullet_rows.mjs';
import { cookingRows } from './cooking_rows.mjs';
import { figure, median } from './harness.mjs';
import { hordeRows } from './horde_rows.mjs';
import { kitCRows } from './kit_c_rows.mjs';
import { kitDigestRows } from './kit_digest_rows.mjs';
import { levelRows } from './level_rows.mjs';
import { scalingRows } from './scaling_rows.mjs';
import { serviceRows } from './service_rows.mjs';
import { startRows } from './start_rows.mjs';

const ROWS = {
  ...levelRows,
  ...bulletRows,
  ...hordeRows,
  ...startRows,
  ...serviceRows,
  ...boardsRows,
  ...scalingRows,
  ...cookingRows,
  ...archiveRows,
  ...kitCRows,
  ...kitDigestRows,
};
const HEADING = ['| Work | Median (range) | Target | Behind it |', '|---|---|---|---|'];

function targetCell(value, { atLeast, atMost }) {
  if (!atLeast && !atMost) {
    return '';
  }
  const target = atLeast ? `at least ${figure(atLeast)}` : `at most ${figure(atMost)}`;
  const isMet = atLeast ? value >= atLeast : value <= atMost;
  return `${target}: ${isMet ? 'met' : '**missed**'}`;
}

function tableLine({ work, unit, values, detail, ...target }) {
  const middle = median(values);
  const range = `${figure(Math.min(...values))} to ${figure(Math.max(...values))}`;
  const measured = `**${figure(middle)}** ${unit}${values.length > 1 ? ` (${range})` : ''}`;
  return `| ${work} | ${measured} | ${targetCell(middle, target)} | ${detail} |`;
}

function save(lines) {
  const path = join(root, 'docs/reference/performance.md');
  const block = /(<!-- make bench SAVE=1 -->\n)[^]*(<!-- end -->)/;
  const replace = (_, begin, end) => `${begin}\n${lines.join('\n')}\n\n${end}`;
  writeFileSync(path, readFileSync(path, 'utf8').replace(block, replace));
}

function refuse(message) {
  console.error(`bench: ${message}`);
  process.exit(2);
}

const { values: options, positionals } = parseArgs({
  options: { rounds: { type: 'string' }, save: { type: 'boolean' } },
  allowPositionals: true,
});
const rounds = Number(options.rounds ?? 7);
const unknown = positionals.find((name) => !Object.hasOwn(ROWS, name));
if (unknown) {
  refuse(`there is no row "${unknown}"; the rows are ${Object.keys(ROWS).join(', ')}`);
}
if (!Number.isInteger(rounds) || rounds < 1) {
  refuse(`ROUNDS must be a whole number above 0, not "${options.rounds}"`);
}
if (options.save && positionals.length > 0) {
  refuse('SAVE replaces the whole table, so leave out ROWS');
}

const lines = [];
const notes = [];
function print(...more) {
  lines.push(...more);
  console.log(more.join('\n'));
}

const machine = `${cpus().length} cores of ${cpus()[0].model.trim()}`;
print(`${rounds} rounds on ${machine}, with a load of ${loadavg()[0].toFixed(1)} at the start.`);
print('', ...HEADING);
for (const name of positionals.length > 0 ? positionals : Object.keys(ROWS)) {
  for await (const row of ROWS[name](rounds)) {
    print(tableLine(row));
    notes.push(...(row.note ? [`- ${row.work.split(':')[0]}: ${row.note}.`] : []));
  }
}
print('', ...notes);
if (options.save) {
  save(lines);
}
