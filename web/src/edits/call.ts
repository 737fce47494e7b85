import type { AnyNode, ObjectExpression, Property } from 'acorn';
import type { Catalog, Parameter } from '../program/catalog.ts';
import { insertAt, replace, type CallNode, type Change, type Source } from '../program/source.ts';
import { EditRefused } from './refusal.ts';

/** The function that each operator method stands for. Only the function takes keywords. */
const OPERATOR_FUNCTIONS = new Map(
  Object.entries({
    add: 'add',
    sub: 'subtract',
    mul: 'multiply',
    div: 'divide',
    pow: 'pow',
    neg: 'negative',
    matmul: 'matmul',
    less: 'less',
    greater: 'greater',
  }),
);

/** These end in a body, which comes after their keywords. */
const TAKES_BODY = ['variableScope', 'nameScope', 'controlDependencies', 'device'];

/** `nn.relu` for the callee `tf.nn.relu`. */
export function apiPathOf(callee: AnyNode): string | undefined {
  const names: string[] = [];
  let node = callee;
  for (
    ;
    node.type === 'MemberExpression' && !node.computed && node.property.type === 'Identifier';
    node = node.object
  ) {
    names.unshift(node.property.name);
  }
  return node.type === 'Identifier' && node.name === 'tf' && names.length > 0 ? names.join('.') : undefined;
}

export function stringIn(node: AnyNode | undefined): string | undefined {
  return node?.type === 'Literal' && typeof node.value === 'string' ? node.value : undefined;
}

const keyOf = ({ key }: Property): string | undefined => (key.type === 'Identifier' ? key.name : stringIn(key));

/** Takes an item out of a list, with the comma on one side of it. */
export function removeFromList({ text }: Source, list: readonly (AnyNode | null)[], item: AnyNode): Change {
  if (item === list.at(-1) && list.length > 1)
    return { from: text.lastIndexOf(',', item.start), to: item.end, insert: '' };
  return { from: item.start, to: item.end + (/^\s*,\s*/.exec(text.slice(item.end))?.[0].length ?? 0), insert: '' };
}

/** A call in the program, read by the package's convention: positional arguments, then one object of keywords. */
export class Call {
  /** The function of the API that is called, if it is one. */
  readonly path?: string;
  readonly parameters: readonly Parameter[];
  /** For `a.add(b)`, both `a` and `b`. */
  readonly positional: AnyNode[];
  private readonly isOperator: boolean;
  private readonly keywords?: ObjectExpression;

  constructor(
    private readonly source: Source,
    readonly node: CallNode,
    catalog: Catalog,
  ) {
    const { callee } = node;
    const direct = apiPathOf(callee);
    const method = !direct && callee.type === 'MemberExpression' ? callee : undefined;
    const operator = method && OPERATOR_FUNCTIONS.get(source.textOf(method.property));
    this.path = direct ?? operator;
    this.isOperator = operator !== undefined;
    this.parameters = (catalog.get(this.path ?? '')?.params ?? []).filter(({ name }) => name !== 'body');
    this.positional = [...(method && operator ? [method.object] : []), ...node.arguments];
    if (TAKES_BODY.includes(this.path ?? '')) this.positional.pop();
    const last = this.positional.at(-1);
    if (last?.type === 'ObjectExpression') {
      this.keywords = last;
      this.positional.pop();
    }
  }

  get title(): string {
    const { callee } = this.node;
    if (this.path) return `tf.${this.path}`;
    return this.source.textOf(callee.type === 'MemberExpression' ? callee.property : callee);
  }

  /** Every expression that is passed, with arrays opened. */
  get operands(): AnyNode[] {
    return [...this.positional, ...this.properties.map(({ value }) => value)].flatMap((value) =>
      value.type === 'ArrayExpression' && !isLiteral(value)
        ? value.elements.filter((element) => element !== null)
        : [value],
    );
  }

  argument(name: string): AnyNode | undefined {
    const index = this.parameters.findIndex((parameter) => parameter.name === name);
    const isKeywordOnly = this.parameters.slice(0, index).some(({ rest }) => rest);
    return this.property(name)?.value ?? (isKeywordOnly ? undefined : this.positional[index]);
  }

  /** Replaces an operand, also one that is written as a shorthand property. */
  replaceOperand(operand: AnyNode, text: string): Change {
    const shorthand = this.properties.find((property) => property.shorthand && property.value === operand);
    if (shorthand) return replace(shorthand, `${keyOf(shorthand)}: ${text}`);
    const isReceiver = this.isOperator && operand === this.positional[0];
    if (!isReceiver || /^[a-z_$][\w$.]*(\(.*\))?$/is.test(text)) return replace(operand, text);
    return replace(operand, /^[-\d.[]/.test(text) ? `tf.constant(${text})` : `(${text})`);
  }

  /** Passes `text` for a parameter; with no text, leaves the parameter to its default. */
  set(name: string, text: string): Change[] {
    const present = this.argument(name);
    if (present) return text ? [this.replaceOperand(present, text)] : this.unset(name, present);
    if (!text) return [];
    if (!this.parameters.some((parameter) => parameter.name === name)) {
      throw new EditRefused(`${this.title} takes no ${name}.`);
    }
    return this.addKeyword(`${name}: ${text}`);
  }

  private get properties(): Property[] {
    return this.keywords?.properties.filter((property) => property.type === 'Property') ?? [];
  }

  private property(name: string): Property | undefined {
    return this.properties.find((property) => keyOf(property) === name);
  }

  private addKeyword(keyword: string): Change[] {
    const { keywords, positional, node, source } = this;
    const lastKeyword = keywords?.properties.at(-1);
    if (lastKeyword) return [insertAt(lastKeyword.end, `, ${keyword}`)];
    if (keywords) return [replace(keywords, `{ ${keyword} }`)];
    if (this.isOperator) {
      return [
        replace(
          node,
          `${this.title}(${positional.map((operand) => source.textOf(operand)).join(', ')}, { ${keyword} })`,
        ),
      ];
    }
    const last = positional.at(-1);
    if (last) return [insertAt(source.endWithParentheses(last, node), `, { ${keyword} }`)];
    return [
      insertAt(node.arguments[0]?.start ?? node.end - 1, `{ ${keyword} }${node.arguments.length > 0 ? ', ' : ''}`),
    ];
  }

  private unset(name: string, present: AnyNode): Change[] {
    if (!this.parameters.find((parameter) => parameter.name === name)?.optional) {
      throw new EditRefused(`${this.title} needs its ${name}.`);
    }
    const [property, { keywords }] = [this.property(name), this];
    if (!property || !keywords) {
      return [
        present === this.positional.at(-1)
          ? removeFromList(this.source, this.node.arguments, present)
          : replace(present, 'null'),
      ];
    }
    const isOnly = keywords.properties.length === 1;
    return [
      isOnly
        ? removeFromList(this.source, this.node.arguments, keywords)
        : removeFromList(this.source, keywords.properties, property),
    ];
  }
}

/** A number, string or boolean written out, or arrays of them. */
export function isLiteral(node: AnyNode | null): boolean {
  if (node?.type === 'ArrayExpression') return node.elements.every(isLiteral);
  return node?.type === 'Literal' || (node?.type === 'UnaryExpression' && isLiteral(node.argument));
}

/** Puts a call in the body of another: `opening` is the text up to the body. */
export function wrap({ start, end }: AnyNode, opening: string): Change[] {
  return [insertAt(start, `${opening}, () => `), insertAt(end, ')')];
}
