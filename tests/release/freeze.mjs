// Freezes what a release stores and offers, for tests/release/release.test.mjs to hold ever after:
//
//     node tests/release/freeze.mjs VERSION
//
// The release's folder must hold its `games` already, and nothing else that this writes.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { record, succeed, writeFile } from '../support/runproof.mjs';
import { buildCatalog, folderOf, publicNames, verdictsOf } from './release.mjs';

const release = process.argv[2];
const path = (name) => join(folderOf(release), name);
mkdirSync(path('demos'));

const climb = { game: 'climb', level: 'tower', steps: 200 };
const demos = {
  'packed.demo.json': climb,
  'packed.demo.zst': { game: 'delve', level: 'town', steps: 200 },
  'frames.demo.json': { ...climb, readable: true, 'no-trail': true, 'no-sections': true },
  'frames.demo.gz': { game: 'delve', level: 'vault', steps: 200, readable: true },
  'poked.demo.zst': { ...climb, poke: '107:random.state=5' },
};
for (const [name, options] of Object.entries(demos)) {
  record({ ...options, output: path(`demos/${name}`) });
}

const { games, relic, level } = buildCatalog(release);
succeed(relic, [level, path('hall.level')]);
const saved = ['relic.demo.zst', 'relic-late.demo.json'].map((name) => path(`demos/${name}`));
writeFile(path('relic.txt'), succeed(relic, [path('hall.level'), ...saved]));

const lines = (items) => `${items.join('\n')}\n`;
writeFile(
  path('verdicts.jsonl'),
  lines(verdictsOf(release, games).map((it) => JSON.stringify(it))),
);
writeFile(path('names.txt'), lines(publicNames()));
