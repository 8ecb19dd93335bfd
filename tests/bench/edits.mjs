// How many seeded edits `runproof explain` recovers, and whether it sees edits where there are none.
//     node tests/bench/edits.mjs EDITS OTHERS [FIRST_SEED]
import { join } from 'node:path';
import { root, runJson, succeed, temporaryFolder } from '../support/runproof.mjs';
import { kinds, levels, tryEdit } from './seeded_edits.mjs';

const [editCount, otherCount, firstSeed = 0] = process.argv.slice(2).map(Number);
const rules = ['faster', 'slow-enemies', 'swapped', 'score', 'bullets'];

function printRow(name, results) {
  const count = (outcome) => results.filter((each) => each.outcome === outcome).length;
  const share = ((100 * count('recovered')) / Math.max(results.length, 1)).toFixed(1);
  console.log(
    `| ${name} | ${results.length} | ${count('recovered')} (${share}%) | ${count('wrong')} |`,
  );
}

function measureEdits() {
  const results = [];
  for (let number = firstSeed; number < firstSeed + editCount; number++) {
    results.push(tryEdit(number));
    if (results.at(-1).outcome !== 'recovered') {
      console.error(JSON.stringify(results.at(-1)));
    }
  }
  const printWhere = (name, fits) => printRow(name, results.filter(fits));
  console.log('| edits | made | recovered | wrong |\n| --- | --- | --- | --- |');
  Object.keys(kinds).forEach((kind) => printWhere(kind, (each) => each.kind === kind));
  printWhere('that outlast their step', (each) => each.lasts);
  printWhere('that the next step overwrites', (each) => !each.lasts);
  printRow('all', results);
  const seconds = results.map((each) => each.seconds).sort((a, b) => a - b);
  console.log(`explain took ${seconds[seconds.length >> 1]?.toFixed(2)} s at the median`);
  return results.filter((each) => each.outcome === 'wrong').length;
}

/** A run on which the other build agrees with the verifier is drawn again. */
function measureOtherBuilds() {
  const demo = join(temporaryFolder(), 'other.demo.json');
  let [made, reported] = [0, 0];
  for (let seed = firstSeed + 1; made < otherCount; seed++) {
    const isFused = made % 2 === 0;
    const program = join(root, 'build/bench', isFused ? 'fused_client' : 'other_rules');
    const args = [
      ...levels[seed % levels.length],
      seed,
      isFused ? 'same' : rules[seed % rules.length],
    ];
    succeed(program, [...args, 'other', demo]);
    const { verdict, edit } = runJson(['explain', demo]).json;
    made += verdict === 'diverged' ? 1 : 0;
    if (edit) {
      reported++;
      console.error(args.join(' '), JSON.stringify(edit));
    }
  }
  console.log(`${reported} edits reported in ${made} runs of fused builds and other rules`);
  return reported;
}

process.exitCode = measureEdits() + measureOtherBuilds() > 0 ? 1 : 0;
