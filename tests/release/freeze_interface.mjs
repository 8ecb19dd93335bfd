// Freezes a release's C and HTTP interfaces, for tests/release/interface.test.mjs to hold ever after:
//
//     node tests/release/freeze_interface.mjs VERSION [TREE]
//
// TREE is that release's source, and is this checkout by default.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { root, writeFile } from '../support/runproof.mjs';
import { describeHeaders } from './c_interface.mjs';
import { describeOpenApi, readOpenApi } from './http_interface.mjs';
import { interfaceOf } from './release.mjs';

const [release, tree = root] = process.argv.slice(2);
const folder = interfaceOf(release);
const write = (name, rows) => writeFile(join(folder, name), `${rows.join('\n')}\n`);

// This fails if the release is frozen already.
mkdirSync(folder);
write('c.tsv', describeHeaders(['sim/include', 'proto/include'].map((path) => join(tree, path))));
write('http.tsv', describeOpenApi(readOpenApi(tree)));
