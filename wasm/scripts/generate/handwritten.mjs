// The public declarations that are written in TypeScript, in the form of the engine's own.
import path from 'node:path';
import ts from 'typescript';
import { fail, filesIn, root } from '../shell.mjs';
import { publicDeclaration, typeOfLiteral } from './declarations.mjs';

/** @import { Declaration, Parameter } from './declarations.mjs' */
/** @typedef {ts.NamedDeclaration & { type?: ts.TypeNode, parameters?: readonly ts.ParameterDeclaration[] }} Described */
/** @typedef {ts.InterfaceDeclaration | ts.TypeAliasDeclaration} NamedType */

// With no import followed, what is generated or belongs to a library stays out.
const program = ts.createProgram(
  ['wasm/src', 'web/src/display'].flatMap((folder) => filesIn(folder, /\.ts$/)).map((file) => path.join(root, file)),
  { noResolve: true, module: ts.ModuleKind.Preserve, lib: ['lib.es5.d.ts'], types: [] },
);
const checker = program.getTypeChecker();

/**
 * @param {string} file
 * @returns {ts.Symbol}
 */
function moduleAt(file) {
  const source = program.getSourceFile(path.join(root, file));
  return (source && checker.getSymbolAtLocation(source)) ?? fail(`${file} is not a module`);
}

/**
 * @param {string} file
 * @returns {string[]}
 */
export function exportedNames(file) {
  return checker.getExportsOfModule(moduleAt(file)).map(({ name }) => name);
}

/**
 * What a module exports, and the types that those exports mention.
 * @param {string} file
 * @returns {Declaration[]}
 */
export function handwrittenDeclarations(file) {
  /** @type {Set<NamedType>} */
  const types = new Set();
  const all = describeExports(moduleAt(file), '', types);
  // The loop also visits the types that it adds.
  for (const type of types) all.push(describeType(type, types));
  return all;
}

/**
 * @param {ts.Symbol | undefined} symbol
 * @returns {ts.Declaration | undefined}
 */
function definitionOf(symbol) {
  const isAlias = symbol && symbol.flags & ts.SymbolFlags.Alias;
  const node = (isAlias ? checker.getAliasedSymbol(symbol) : symbol)?.declarations?.[0];
  return node?.getSourceFile().isDeclarationFile ? undefined : node;
}

/** @param {ts.Node} node */
const isType = (node) => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);

/**
 * @param {ts.Symbol} module
 * @param {string} namespace
 * @param {Set<NamedType>} types Gathers the types that are met.
 * @returns {Declaration[]}
 */
function describeExports(module, namespace, types) {
  return checker.getExportsOfModule(module).flatMap((symbol) => {
    const [name, node] = [namespace + symbol.name, definitionOf(symbol)];
    if (node && isType(node)) types.add(node);
    if (!node || isType(node)) return [];
    if (ts.isSourceFile(node)) return describeExports(checker.getAliasedSymbol(symbol), `${name}.`, types);
    if (ts.isClassDeclaration(node)) return describeClass(node, name, types);
    const signature = checker.getTypeAtLocation(node).getCallSignatures()[0]?.getDeclaration();
    return describe(signature ?? node, { kind: signature ? 'function' : 'constant', names: [name] }, types);
  });
}

/**
 * Only the members that have a doc comment are public.
 * @param {ts.ClassDeclaration} node
 * @param {string} title
 * @param {Set<NamedType>} types
 * @returns {Declaration[]}
 */
function describeClass(node, title, types) {
  const owner = node.name?.text ?? '';
  const published = node.members.filter((member) => docOf(member) && !member.name?.getText().startsWith('#'));
  const members = published.map((member) => {
    const name = member.name?.getText() ?? owner;
    if (ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Static) {
      return describe(member, { kind: 'function', names: [`${owner}.${name}`] }, types);
    }
    const kind = ts.isMethodDeclaration(member) ? 'method' : member.name ? 'property' : 'constructor';
    return describe(member, { kind, owner, names: [name] }, types);
  });
  return [describe(node, { kind: 'class', names: [title] }, types), ...members];
}

/**
 * An interface is given as an object type, with the members that it inherits.
 * @param {NamedType} node
 * @param {Set<NamedType>} types
 * @returns {Declaration}
 */
function describeType(node, types) {
  const parameters = node.typeParameters?.map(({ name }) => name.text).join(', ');
  const title = `${node.name.text}${parameters ? `<${parameters}>` : ''}`;
  const alias = describe(node, { kind: 'type', names: [title] }, types);
  if (ts.isTypeAliasDeclaration(node)) return alias;
  /** @type {Described[]} */
  const members = checker.getPropertiesOfType(checker.getTypeAtLocation(node)).flatMap((s) => definitionOf(s) ?? []);
  for (const member of members) gatherTypes(member, types);
  const docs = members.filter(docOf).map((member) => `\`${member.name?.getText()}\`: ${docOf(member)}`);
  return { ...alias, result: `{ ${members.map(textOf).join(' ')} }`, doc: [alias.doc, ...docs].join(' ').trim() };
}

/**
 * @param {Described} node
 * @param {Parameters<typeof publicDeclaration>[0]} identity
 * @param {Set<NamedType>} types
 * @returns {Declaration}
 */
function describe(node, identity, types) {
  const { type, parameters = [] } = node;
  for (const part of [type, ...parameters]) if (part) gatherTypes(part, types);
  return publicDeclaration({
    ...identity,
    parameters: parameters.map(describeParameter),
    result: type ? textOf(type) : '',
    doc: docOf(node),
  });
}

/**
 * @param {ts.ParameterDeclaration} parameter
 * @returns {Parameter}
 */
function describeParameter({ name, type, initializer, questionToken, dotDotDotToken }) {
  const defaultText = initializer?.getText() ?? '';
  return {
    name: name.getText(),
    type: type ? textOf(type) : typeOfLiteral(defaultText),
    defaultText,
    isOptional: Boolean(questionToken ?? initializer ?? dotDotDotToken),
    isRest: Boolean(dotDotDotToken),
  };
}

/**
 * @param {ts.Node} node
 * @param {Set<NamedType>} types
 */
function gatherTypes(node, types) {
  const named = ts.isTypeReferenceNode(node) && definitionOf(checker.getSymbolAtLocation(node.typeName));
  if (named && isType(named)) types.add(named);
  node.forEachChild((child) => gatherTypes(child, types));
}

/**
 * @param {ts.Node} node
 * @returns {string}
 */
function textOf(node) {
  return node.getText().replace(/\s+/g, ' ').replace(/^\| /, '');
}

/**
 * @param {ts.Node} node
 * @returns {string} Empty for what is internal. A comment that starts a file is about the file.
 */
function docOf(node) {
  const comment = ts.getJSDocCommentsAndTags(node).find(ts.isJSDoc);
  if (!comment || comment.pos === 0 || comment.getText().includes('@internal')) return '';
  return (ts.getTextOfJSDocComment(comment.comment) ?? '').replace(/\s+/g, ' ');
}
