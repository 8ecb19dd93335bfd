// The files under deploy/ and the Dockerfile, checked by the offline tools that know their formats.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parseAllDocuments } from 'yaml';
import { call, heldDemo, serveHeld, verify } from '../support/http.mjs';
import { execute, root, run, succeed, writeFile } from '../support/runproof.mjs';

const deploy = (path) => join(root, 'deploy', path);
const tools = join(root, 'build/deploy-tools');
const text = (path) => readFileSync(path, 'utf8');
const needs = (tool) => ({
  skip: execute('sh', ['-c', `command -v ${tool}`]).status !== 0 && `needs ${tool} on PATH`,
});

test('/metrics passes promtool, and has every metric that an alert uses', async (t) => {
  const service = await serveHeld(t);
  await verify(service, heldDemo(1, { platform: 'a"\\\n{}é', buildStamp: '1.5' }));
  await verify(service, '{');
  const { text: metrics } = await call(service, '/metrics');
  succeed('promtool', ['check', 'metrics'], { input: metrics });
  for (const name of text(deploy('prometheus/alerts.yaml')).match(/runproof_\w+/g)) {
    assert.match(metrics, new RegExp(`^${name}[{ ]`, 'm'));
  }
});

test('the alert rules pass their own tests', () => {
  succeed('promtool', ['check', 'rules', deploy('prometheus/alerts.yaml')]);
  succeed('promtool', ['test', 'rules', deploy('prometheus/alerts.test.yaml')]);
});

test('systemd accepts the unit and rates its exposure at 2.0 or less', () => {
  const unit = deploy('systemd/runproof.service');
  const { status, stderr } = execute('systemd-analyze', ['verify', unit]);
  assert.equal(status, 0);
  assert.doesNotMatch(stderr, /runproof/);
  succeed('systemd-analyze', ['security', '--offline=true', '--threshold=20', unit]);
});

test('the Dockerfile passes its linter', () => {
  assert.equal(
    succeed(join(tools, 'node_modules/.bin/dockerfile-utils'), ['lint', join(root, 'Dockerfile')]),
    '',
  );
});

test('Compose accepts both files', needs('docker-compose'), () => {
  for (const name of ['single', 'replicas']) {
    succeed('docker-compose', ['-f', deploy(`compose/${name}.yaml`), 'config', '-q']);
  }
});

test('the kustomization builds', needs('kustomize'), () => {
  assert.match(succeed('kustomize', ['build', deploy('kubernetes')]), /example\.com\/runproof/);
});

// kustomize lets a misspelt field through. TypeScript does not, in an object literal.
test('every Kubernetes manifest fits the types of its API', () => {
  const typeCheck = (manifests) => {
    const source = manifests.map((manifest, index) => {
      const group = manifest.apiVersion.replace(/^v1$/, 'core/v1').replace('.k8s.io', '');
      const type = `import('kubernetes-types/${group}').${manifest.kind}`;
      return `export const manifest${index}: ${type} = ${JSON.stringify(manifest, null, 1)};`;
    });
    writeFile(join(tools, 'manifests.ts'), source.join('\n'));
    writeFile(join(tools, 'tsconfig.json'), {
      files: ['manifests.ts'],
      compilerOptions: { noEmit: true, skipLibCheck: true, types: [], lib: ['es5'] },
    });
    return execute(join(root, 'node_modules/.bin/tsc'), ['-p', tools]).stdout;
  };
  const manifests = readdirSync(deploy('kubernetes'))
    .filter((name) => name !== 'kustomization.yaml')
    .flatMap((name) => parseAllDocuments(text(deploy(`kubernetes/${name}`))))
    .map((document) => document.toJS());
  const misspelt = { apiVersion: 'v1', kind: 'Service', spec: { prots: [] } };
  assert.match(typeCheck([...manifests, misspelt]), /^[^\n]*prots[^\n]*\n$/);
});

test('every variable in these files is a setting', () => {
  const help = run(['serve', '--help']).stdout;
  const variables = succeed('grep', [
    '-rhoE',
    'RUNPROOF_[A-Z_]+',
    deploy(''),
    join(root, 'Dockerfile'),
  ]);
  for (const variable of variables.trim().split('\n')) {
    assert.ok(help.includes(`[${variable.replace(/_FILE$/, '')}]`), variable);
  }
});
