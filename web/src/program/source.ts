import { parse, type AnyNode, type CallExpression, type NewExpression, type Pattern, type Program } from 'acorn';
import { full, fullAncestor } from 'acorn-walk';

export type CallNode = CallExpression | NewExpression;
export type Statement = Program['body'][number];

export interface Span {
  start: number;
  end: number;
}

export interface Change {
  from: number;
  to: number;
  insert: string;
}

export const insertAt = (offset: number, insert: string): Change => ({ from: offset, to: offset, insert });
export const replace = ({ start, end }: Span, insert: string): Change => ({ from: start, to: end, insert });
export const contains = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;
export const isCall = (node: AnyNode): node is CallNode =>
  node.type === 'CallExpression' || node.type === 'NewExpression';

export function applyChanges(text: string, changes: readonly Change[]): string {
  let [result, copied] = ['', 0];
  for (const { from, to, insert } of changes.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    result += text.slice(copied, from) + insert;
    copied = to;
  }
  return result + text.slice(copied);
}

/** A JavaScript string literal in single quotes. */
export function quote(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

function namesInPattern(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesInPattern);
    case 'ObjectPattern':
      return pattern.properties.flatMap((part) => namesInPattern(part.type === 'Property' ? part.value : part));
    case 'RestElement':
      return namesInPattern(pattern.argument);
    case 'AssignmentPattern':
      return namesInPattern(pattern.left);
    default:
      return [];
  }
}

/** The names that a statement adds to the block it is in. */
export function declaredNames(node: AnyNode | null | undefined): string[] {
  switch (node?.type) {
    case 'VariableDeclaration':
      return node.declarations.flatMap(({ id }) => namesInPattern(id));
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
      return node.id ? [node.id.name] : [];
    case 'ImportDeclaration':
      return node.specifiers.map(({ local }) => local.name);
    case 'ExportNamedDeclaration':
      return declaredNames(node.declaration);
    default:
      return [];
  }
}

/** Every identifier that is read or written within a node. */
export function identifiersIn(root: AnyNode): Extract<AnyNode, { type: 'Identifier' }>[] {
  const found: Extract<AnyNode, { type: 'Identifier' }>[] = [];
  full(root, (node) => {
    if (node.type === 'Identifier') found.push(node);
  });
  return found;
}

/** Where a name is declared, if `scope` is what declares it. */
function declarationIn(scope: AnyNode, name: string): AnyNode | undefined {
  if ('params' in scope) return scope.params.find((param) => namesInPattern(param).includes(name));
  let candidates: (AnyNode | null | undefined)[] = [];
  if (scope.type === 'Program' || scope.type === 'BlockStatement') candidates = scope.body;
  else if (scope.type === 'ForStatement') candidates = [scope.init];
  else if (scope.type === 'ForOfStatement' || scope.type === 'ForInStatement') candidates = [scope.left];
  return candidates.find((candidate) => declaredNames(candidate).includes(name)) ?? undefined;
}

/** A program's text with its syntax tree. The constructor throws acorn's SyntaxError, which has a `pos`. */
export class Source {
  readonly tree: Program;
  readonly calls: CallNode[] = [];
  private readonly parents = new Map<AnyNode, AnyNode>();

  constructor(readonly text: string) {
    this.tree = parse(text, { ecmaVersion: 'latest', sourceType: 'module', locations: true });
    fullAncestor(this.tree, (node, _, ancestors) => {
      const parent = ancestors.at(-2);
      if (parent) this.parents.set(node, parent);
      if (isCall(node)) this.calls.push(node);
    });
  }

  get statements(): Statement[] {
    return this.tree.body;
  }

  textOf({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  parentOf(node: AnyNode): AnyNode | undefined {
    return this.parents.get(node);
  }

  /** The innermost call around an offset. A stack trace points at a call's name, which no inner call covers. */
  callAt(offset: number): CallNode | undefined {
    // The walk lists inner nodes first.
    return this.calls.find(({ start, end }) => start <= offset && offset < end);
  }

  /** Where an argument of a call ends, counting the parentheses around it, which the tree leaves out. */
  endWithParentheses(argument: AnyNode, call: CallNode): number {
    return argument.end + (/^(\s*\))*/.exec(this.text.slice(argument.end, call.end - 1))?.[0].length ?? 0);
  }

  /** The index of the top-level statement that holds an offset, or -1. */
  statementAt(offset: number): number {
    return this.statements.findIndex(({ start, end }) => start <= offset && offset < end);
  }

  /** The statement or parameter that declares `name` as seen from `place`. */
  declarationOf(name: string, place: AnyNode): AnyNode | undefined {
    for (let scope: AnyNode | undefined = place; scope; scope = this.parentOf(scope)) {
      const declaration = declarationIn(scope, name);
      if (declaration) return declaration;
    }
    return undefined;
  }

  /** A name like `wish` that nothing in the program uses. */
  freshName(wish: string, taken: readonly string[] = []): string {
    const base = wish
      .replace(/[^a-z\d]+(.?)/gi, (_, next: string) => next.toUpperCase())
      .replace(/^./, (first) => first.toLowerCase());
    const used = new Set([
      ...identifiersIn(this.tree).map(({ name }) => name),
      ...this.statements.flatMap(declaredNames),
      ...taken,
    ]);
    const stem = /^[a-z]/.test(base) ? base : `value${base}`;
    for (let count = 1; ; count++) {
      const name = count === 1 ? stem : `${stem}${count}`;
      if (!used.has(name) && !syntaxErrorIn(`const ${name} = 0;`)) return name;
    }
  }
}

export function syntaxErrorIn(text: string): (SyntaxError & { pos: number }) | undefined {
  try {
    parse(text, { ecmaVersion: 'latest', sourceType: 'module' });
    return undefined;
  } catch (error) {
    return error as SyntaxError & { pos: number };
  }
}
