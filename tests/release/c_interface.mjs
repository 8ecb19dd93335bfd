// A release's C interface as rows of text, and a program that compiles and links only against a
// library that still has all of it. A row is a kind, a name and its details, with tabs between.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { succeed } from '../support/runproof.mjs';

const isPublic = (name) => /^(rpk?|RPK?)_[a-zA-Z]/.test(name ?? '');
const typeOf = (node) => node.type.qualType.replaceAll('_Bool', 'bool');
const inner = (node, kind) => (node.inner ?? []).filter((child) => child.kind === kind);

/** Clang gives the value of an enumerator that has one of its own; the others count on. */
function enumRows(node) {
  const valueIn = (child) => child?.value ?? (child?.inner ? valueIn(child.inner[0]) : undefined);
  let next = 0;
  return inner(node, 'EnumConstantDecl').map((constant) => {
    const value = Number(valueIn(constant) ?? next);
    next = value + 1;
    return ['enumerator', constant.name, value];
  });
}

const isUnnamed = (type) => /^(struct|union) [({]/.test(type);
const declared = ([name, type]) => `${isUnnamed(type) ? type : `__typeof__(${type})`} ${name};`;
const bodyOf = (members) =>
  `{ ${members
    .filter(([name]) => !name.includes('.'))
    .map(declared)
    .join(' ')} }`;

/** Each [name, type]. An unnamed struct, such as an RP_LIST, is spelled out and has its own too. */
function membersOf(record) {
  return inner(record, 'FieldDecl').flatMap((field) => {
    if (!isUnnamed(typeOf(field))) {
      return [[field.name, typeOf(field)]];
    }
    const unnamed = record.inner[record.inner.indexOf(field) - 1];
    const members = membersOf(unnamed);
    return [
      [field.name, `${unnamed.tagUsed} ${bodyOf(members)}`],
      ...members.map(([name, type]) => [`${field.name}.${name}`, type]),
    ];
  });
}

function rowsOf(node) {
  switch (node.kind) {
    case 'FunctionDecl':
      return [['function', node.name, typeOf(node)]];
    case 'VarDecl':
      return [['data', node.name, typeOf(node)]];
    case 'TypedefDecl':
      return [['typedef', node.name, typeOf(node)]];
    case 'RecordDecl':
      return membersOf(node).map((member) => ['member', `${node.tagUsed} ${node.name}`, ...member]);
    default:
      return [];
  }
}

/** The rows of the headers in each folder's `runproof/`, as clang reads them. */
export function describeHeaders(folders) {
  const headers = folders
    .flatMap((folder) => readdirSync(join(folder, 'runproof')))
    .filter((name) => name.endsWith('.h'))
    .sort();
  const input = headers.map((name) => `#include <runproof/${name}>\n`).join('');
  const includes = folders.map((folder) => `-I${folder}`);
  const clang = (...args) =>
    succeed('clang', ['-std=c11', ...includes, ...args, '-xc', '-'], { input });
  const declarations = JSON.parse(clang('-fsyntax-only', '-Xclang', '-ast-dump=json')).inner;
  const numbers = clang('-E', '-dM').matchAll(/^#define (RPK?_[A-Z]\w*) (\(?-?\d.*|\w+_MAX)$/gm);
  const rows = [
    ...headers.map((name) => ['header', name]),
    ...declarations.filter(({ name }) => isPublic(name)).flatMap(rowsOf),
    ...declarations
      .filter(({ kind }) => kind === 'EnumDecl')
      .flatMap(enumRows)
      .filter(([, name]) => isPublic(name)),
    ...[...numbers].map(([, name, value]) => ['number', name, value]).sort(),
  ];
  return [...new Set(rows.map((row) => row.join('\t')))];
}

const PREAMBLE = `
#include <assert.h>
#ifdef __cplusplus
#include <type_traits>
#define SAME(now, ...) std::is_same<now, __VA_ARGS__>::value
#else
#define SAME(now, ...) __builtin_types_compatible_p(now *, __typeof__(__VA_ARGS__) *)
#endif
`;

const holds = (condition, what) => `static_assert(${condition}, "${what} has changed");`;
const hasType = (now, type, what) => holds(`(SAME(${now}, ${type}))`, what);

/**
 * Declares a struct again as it was. Each member must still lie where it lies in that copy, since
 * programs initialise structs by position. A new member at the end is no break.
 */
function structChecks(record, members) {
  const copy = record.replace(' ', ' frozen_');
  return [
    `${copy} ${bodyOf(members)};`,
    ...members
      .filter(([, type]) => !isUnnamed(type))
      .flatMap(([name, type]) => [
        hasType(`__typeof__(((${record} *)0)->${name})`, type, `${record}.${name}`),
        holds(`offsetof(${record}, ${name}) == offsetof(${copy}, ${name})`, `${record}.${name}`),
      ]),
  ];
}

/** A program, in what C and C++ share, that exits with 0 if every row still holds. */
export function programHolding(rows) {
  const fields = rows.map((row) => row.split('\t'));
  const all = (kind) => fields.filter((row) => row[0] === kind).map((row) => row.slice(1));
  const linked = [...all('function'), ...all('data')];
  const membersIn = (record) =>
    all('member')
      .filter((row) => row[0] === record)
      .map((row) => row.slice(1));
  return [
    ...all('header').map(([name]) => `#include <runproof/${name}>`),
    PREAMBLE,
    ...linked.map(([name, type]) => hasType(`__typeof__(${name})`, type, name)),
    ...all('typedef').map(([name, type]) => hasType(name, type, name)),
    ...all('enumerator').map(([name, value]) => holds(`${name} == ${value}`, name)),
    ...[...new Set(all('member').map(([record]) => record))].flatMap((record) =>
      structChecks(record, membersIn(record)),
    ),
    'int main(void) {',
    ...linked.map(([name]) => `{ __typeof__(&${name}) volatile used = &${name}; (void)used; }`),
    ...all('number').map(
      ([name, value]) => `if (${name} != (${value})) { assert(!"${name} has changed"); }`,
    ),
    'return 0; }\n',
  ].join('\n');
}
