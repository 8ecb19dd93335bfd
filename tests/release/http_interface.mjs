// A release's HTTP interface as rows of text: each route, parameter, header and JSON key of its
// OpenAPI file. A later release keeps every row, and asks nothing more of an old request.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';

const METHODS = ['get', 'put', 'post', 'patch', 'delete', 'head', 'options'];

export const readOpenApi = (tree) => parse(readFileSync(join(tree, 'proto/openapi.yaml'), 'utf8'));

function resolved(document, node) {
  if (!node?.$ref) {
    return node ?? {};
  }
  const { $ref, ...beside } = node;
  const target = $ref
    .split('/')
    .slice(1)
    .reduce((parent, key) => parent[key], document);
  return { ...resolved(document, target), ...beside };
}

/** Rows for the value at `path`. Nothing within one of several choices is certain to be there. */
function schemaRows(document, node, path, { isCertain = true, within = [] } = {}) {
  if (within.includes(node?.$ref ?? 'no reference')) {
    return [];
  }
  const schema = resolved(document, node);
  const descend = (child, to, certain = isCertain) =>
    schemaRows(document, child, to, { isCertain: certain, within: [...within, node?.$ref] });
  const values = schema.enum ?? ('const' in schema ? [schema.const] : []);
  return [
    ...[schema.type ?? []].flat().map((type) => `${path}\ttype ${type}`),
    ...values.map((value) => `${path}\tvalue ${JSON.stringify(value)}`),
    ...(isCertain ? (schema.required ?? []) : []).map((key) => `${path}.${key}\trequired`),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, child]) => [
      `${path}.${key}\tknown`,
      ...descend(child, `${path}.${key}`),
    ]),
    ...(schema.items ? descend(schema.items, `${path}[]`) : []),
    ...(schema.allOf ?? []).flatMap((part) => descend(part, path)),
    ...(schema.oneOf ?? schema.anyOf ?? []).flatMap((choice) => descend(choice, path, false)),
  ];
}

function bodyRows(document, { content = {} }, place) {
  return Object.entries(content).flatMap(([type, { schema }]) => [
    `${place}\tmedia ${type}`,
    ...schemaRows(document, schema, `${place} $`),
  ]);
}

function requestRows(document, parameters, body) {
  return [
    ...parameters.flatMap((parameter) => {
      const { in: place, name, required, schema } = resolved(document, parameter);
      const path = `request ${place} ${name}`;
      const needed = required ? [`${path}\trequired`] : [];
      return [`${path}\tknown`, ...needed, ...schemaRows(document, schema, path)];
    }),
    ...bodyRows(document, resolved(document, body), 'request'),
  ];
}

/** A route may stop failing in some way, so all its failures count as one kind of answer. */
function answerRows(document, responses) {
  return Object.entries(responses).flatMap(([status, node]) => {
    const response = resolved(document, node);
    const place = /^[23]/.test(status) ? `answer ${status}` : 'failure';
    return [
      `${place}\tknown`,
      ...Object.keys(response.headers ?? {}).map((name) => `${place} header ${name}\tknown`),
      ...bodyRows(document, response, place),
    ];
  });
}

// These are the same for every route.
const isFailureCode = (row) => /^failure .*\tvalue /.test(row);

export function describeOpenApi(document) {
  const rows = Object.entries(document.paths).flatMap(([path, item]) =>
    METHODS.filter((method) => item[method]).flatMap((method) => {
      const { parameters = [], requestBody, responses } = item[method];
      return [
        ...requestRows(document, [...(item.parameters ?? []), ...parameters], requestBody),
        ...answerRows(document, responses),
      ].map((row) => `${isFailureCode(row) ? 'any' : `${method.toUpperCase()} ${path}`}\t${row}`);
    }),
  );
  return [...new Set(rows)].sort();
}

/** What would break a client of the rows `then`, if it met the rows `now`. */
export function breaksBetween(then, now) {
  const isDemand = (row) => /\trequest .*\trequired$/.test(row);
  const [before, after] = [new Set(then), new Set(now)];
  // An old request meets a new demand only on an old route, and within an object that it could send.
  const meetsOldRequest = (row) => {
    const [route, path] = row.split('\t');
    const parent = path.includes('$') ? path.replace(/\.[^.]*$/, '') : null;
    const start = parent ? `${route}\t${parent}\t` : `${route}\t`;
    return then.some((old) => old.startsWith(start));
  };
  return [
    ...then.filter((row) => !after.has(row) && !isDemand(row)).map((row) => `gone: ${row}`),
    ...now
      .filter((row) => isDemand(row) && !before.has(row) && meetsOldRequest(row))
      .map((row) => `new: ${row}`),
  ];
}
