// The public API for tools (api.json) and for readers (reference.md).
import { shortName, titlesOf } from './declarations.mjs';
import { plainSignature } from './signatures.mjs';

/** @import { Declaration } from './declarations.mjs' */

/**
 * @param {Declaration} declaration
 * @param {string} title
 * @returns {string}
 */
function signatureOf(declaration, title) {
  const { kind, result, isHandwritten } = declaration;
  if (kind === 'class') return `class ${title}${result ? ` extends ${result}` : ''}`;
  if (kind === 'constructor') return `${title}${plainSignature(declaration)}`;
  if (kind === 'type' || (kind === 'constant' && !isHandwritten)) return `${title} = ${result}`;
  if (kind === 'property' || kind === 'constant') return `${title}: ${result}`;
  return `${title.replace('()', '')}${plainSignature(declaration)}: ${result}`;
}

/**
 * @param {Declaration[]} declarations
 * @returns {Declaration[]}
 */
function publicOnes(declarations) {
  /** @param {Declaration} declaration */
  const title = (declaration) => titlesOf(declaration)[0] ?? '';
  return declarations.filter(({ isInternal }) => !isInternal).sort((a, b) => title(a).localeCompare(title(b), 'en'));
}

/**
 * One entry for each public name. That of a class has the parameters of its constructor.
 * @param {Declaration[]} declarations
 * @returns {string}
 */
export function apiJson(declarations) {
  const all = publicOnes(declarations);
  const entries = all.flatMap((declaration) => {
    const { kind, names, result, doc } = declaration;
    const name = shortName(names[0] ?? '');
    const constructor = kind === 'class' && all.find((each) => each.kind === 'constructor' && each.owner === name);
    const params = (constructor || declaration).parameters.map(({ name, type, isOptional, isRest, defaultText }) => ({
      name,
      type,
      optional: isOptional,
      ...(isRest && { rest: true }),
      ...(defaultText && { default: defaultText }),
    }));
    const outcome =
      kind === 'class' ? { returns: name, ...(result && { base: shortName(result) }) } : { returns: result };
    return titlesOf(declaration).map((title) => ({
      name: title,
      kind,
      signature: signatureOf(declaration, title),
      params,
      ...outcome,
      doc,
    }));
  });
  return `[\n${entries.map((entry) => JSON.stringify(entry)).join(',\n')}\n]\n`;
}

/**
 * @param {Declaration} declaration
 * @returns {string}
 */
function sectionOf({ kind, owner, names: [path = ''] }) {
  if (kind === 'type') return 'Types';
  if (owner || kind === 'class') return `class ${owner || shortName(path)}`;
  return ['tf', ...path.split('.').slice(0, -1)].join('.');
}

/**
 * @param {Declaration[]} declarations
 * @returns {string}
 */
export function referencePage(declarations) {
  /** @type {Map<string, string[]>} */
  const sections = new Map();
  for (const declaration of publicOnes(declarations)) {
    const [title = '', ...aliases] = titlesOf(declaration);
    const also = aliases.length > 0 ? ` Also ${aliases.map((alias) => `\`${alias}\``).join(', ')}.` : '';
    const item = `- \`${signatureOf(declaration, title)}\`  \n  ${declaration.doc}${also}`.trimEnd();
    const items = sections.get(sectionOf(declaration)) ?? [];
    sections.set(sectionOf(declaration), declaration.kind === 'class' ? [item, ...items] : [...items, item]);
  }
  /** @param {string} title */
  const order = (title) => `${['tf', 'cl', 'Ty'].indexOf(title.slice(0, 2))}${title}`;
  const titles = [...sections.keys()].sort((a, b) => order(a).localeCompare(order(b), 'en'));
  return `# API reference

Generated from the engine's declarations. Pass arguments by position, then any others in one plain object of keywords:
\`tf.reduceSum(x, 1)\` or \`tf.reduceSum(x, { axis: 1, keepdims: true })\`.

${titles.map((title) => `## ${title}\n\n${sections.get(title)?.join('\n')}\n`).join('\n')}`;
}
