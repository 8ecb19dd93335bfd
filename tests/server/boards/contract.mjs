// Holds real responses to proto/openapi.yaml.
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { root } from '../../support/runproof.mjs';

export const description = parse(readFileSync(join(root, 'proto/openapi.yaml'), 'utf8'));

const ajv = addFormats(new Ajv({ strict: false }));
const validators = new Map();

function follow(node) {
  const path = node?.$ref?.split('/').slice(1);
  return path ? path.reduce((parent, key) => parent[key], description) : node;
}

function findOperation(method, path) {
  const template = Object.keys(description.paths).find((candidate) =>
    new RegExp(`^${candidate.replaceAll(/\{\w+\}/g, '[^/]+')}$`).test(path.split('?')[0]),
  );
  return description.paths[template]?.[method.toLowerCase()];
}

/** Fails unless the description has this route, status, content type and shape of body. */
export function checkResponse(method, path, { status, headers, body }) {
  const label = `${method} ${path} answered ${status}`;
  const responses = findOperation(method, path)?.responses ?? {};
  const described = follow(responses[status] ?? responses[`${Math.floor(status / 100)}XX`]);
  assert.ok(described, `${label}, which is not described: ${JSON.stringify(body)}`);
  for (const name of Object.keys(described.headers ?? {})) {
    assert.ok(headers.has(name), `${label} without ${name}`);
  }
  if (!described.content) {
    return;
  }
  const type = headers.get('content-type').split(';')[0];
  assert.ok(type in described.content, `${label} as ${type}`);
  const { schema } = described.content[type];
  if (schema) {
    if (!validators.has(schema)) {
      validators.set(schema, ajv.compile({ ...schema, components: description.components }));
    }
    const validate = validators.get(schema);
    assert.ok(validate(body), `${label}: ${ajv.errorsText(validate.errors)}`);
  }
}
