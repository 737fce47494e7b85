// The public declarations that are written in TypeScript, in the form of the engine's own.
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { root } from '../shell.mjs';

/** @import { Declaration, Parameter } from './declarations.mjs' */

/** The files that wasm/src/index.ts publishes from, each with its namespace. */
const PUBLISHED_FILES = {
  'wasm/src/arrays/dtype.ts': '',
  'wasm/src/arrays/dtypes.ts': '',
  'wasm/src/arrays/ndarray.ts': '',
  'wasm/src/errors/building.ts': '',
  'wasm/src/errors/running.ts': 'errors.',
  'wasm/src/ready.ts': '',
  'wasm/src/version.ts': '',
};

/**
 * @param {string} file
 * @returns {ts.Statement[]}
 */
function exportsOf(file) {
  const source = ts.createSourceFile(
    file,
    fs.readFileSync(path.join(root, file), 'utf8'),
    ts.ScriptTarget.Latest,
    true,
  );
  return source.statements.filter((statement) => statement.getText().startsWith('export '));
}

/** @returns {string[]} The names of the types in wasm/src/types.ts. */
export function handwrittenTypes() {
  return exportsOf('wasm/src/types.ts').map((node) => /** @type {ts.TypeAliasDeclaration} */ (node).name.text);
}

/** @returns {Declaration[]} */
export function handwrittenDeclarations() {
  return Object.entries(PUBLISHED_FILES).flatMap(([file, namespace]) =>
    exportsOf(file).flatMap((node) => {
      if (ts.isFunctionDeclaration(node)) return describe(node, 'function', namespace);
      if (ts.isVariableStatement(node)) return describe(node.declarationList.declarations[0], 'constant', namespace);
      if (!ts.isClassDeclaration(node)) return [];
      const owner = node.name?.text ?? '';
      return [
        ...describe(node, 'class', namespace),
        ...node.members.flatMap((member) => describeMember(member, owner)),
      ];
    }),
  );
}

/**
 * @param {ts.ClassElement} member
 * @param {string} owner
 * @returns {Declaration[]}
 */
function describeMember(member, owner) {
  if (ts.isConstructorDeclaration(member)) return describe(member, 'constructor', '', owner);
  if (ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Static) return describe(member, 'function', `${owner}.`);
  return describe(member, ts.isMethodDeclaration(member) ? 'method' : 'property', '', owner);
}

/**
 * Only what has a doc comment is public.
 * @param {(ts.NamedDeclaration & { type?: ts.TypeNode, parameters?: readonly ts.ParameterDeclaration[] }) | undefined} node
 * @param {Declaration['kind']} kind
 * @param {string} prefix
 * @param {string} owner
 * @returns {Declaration[]}
 */
function describe(node, kind, prefix, owner = '') {
  const comment = node && ts.getJSDocCommentsAndTags(node).find(ts.isJSDoc);
  if (!node || !comment || comment.getText().includes('@internal')) return [];
  return [
    {
      kind,
      isInternal: false,
      isHandwritten: true,
      owner,
      names: [prefix + (node.name?.getText() ?? owner)],
      parameters: node.parameters?.map(describeParameter) ?? [],
      result: node.type?.getText() ?? '',
      doc: (ts.getTextOfJSDocComment(comment.comment) ?? '').replace(/\s+/g, ' '),
    },
  ];
}

/**
 * @param {ts.ParameterDeclaration} parameter
 * @returns {Parameter}
 */
function describeParameter({ name, type, initializer, questionToken, dotDotDotToken }) {
  return {
    name: name.getText(),
    type: type?.getText() ?? '',
    defaultText: initializer?.getText() ?? '',
    isOptional: Boolean(questionToken ?? initializer ?? dotDotDotToken),
    isRest: Boolean(dotDotDotToken),
  };
}
