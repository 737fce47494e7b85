// The two generated modules of the face: the table of declarations, and the exports that are built from it.
import { bodyOf, DTYPE_NAME, shortName } from './declarations.mjs';

/** @import { Declaration } from './declarations.mjs' */

const VERBATIM_TYPES = ['unknown', 'unknown[]', 'Files'];

/**
 * @param {Declaration[]} declarations
 * @returns {string}
 */
export function tableModule(declarations) {
  return `import * as dtypes from '../src/arrays/dtypes.js';
export const declarations = [\n${declarations.map(row).join(',\n')}\n];\n`;
}

/**
 * As wasm/src/api/declaration.ts describes it. What is false or empty is left out.
 * @param {Declaration} declaration
 * @returns {string}
 */
function row(declaration) {
  const { kind, names, owner, parameters, result, isInternal, isHandwritten } = declaration;
  const restAt = parameters.findIndex(({ isRest }) => isRest);
  const verbatim = parameters.flatMap(({ name, type, isOptional, isRest }, at) =>
    VERBATIM_TYPES.includes(type) ? { name, position: restAt >= 0 && at > restAt ? -1 : at, isOptional, isRest } : [],
  );
  const fields = {
    kind,
    names: kind === 'type' ? [] : names,
    owner,
    base: kind === 'class' && shortName(result),
    arity: parameters.filter(({ isOptional }) => !isOptional).length,
    isInternal,
    isHandwritten,
    isAsync: kind !== 'type' && result.startsWith('Promise<'),
    takesSession: parameters[0]?.type === 'Session' && !parameters[0].isOptional,
    hasBody: Boolean(bodyOf(declaration)),
    verbatim: verbatim.length > 0 && verbatim,
  };
  const text = JSON.stringify(Object.fromEntries(Object.entries(fields).filter(([, value]) => value)));
  return kind === 'constant' ? `${text.slice(0, -1)},value:${result.replace(DTYPE_NAME, 'dtypes.$&')}}` : text;
}

/**
 * @param {Declaration[]} declarations
 * @returns {string}
 */
export function exportsModule(declarations) {
  const published = declarations.filter(({ kind, owner, isInternal }) => !owner && !isInternal && kind !== 'type');
  const names = [...new Set(published.flatMap(({ names }) => names.map((path) => path.split('.')[0])))].sort();
  // Some names, such as `case`, are reserved words.
  return `import { defineApi } from '../src/api/define.js';
const { ${names.map((name) => `${name}: $${name}`).join(', ')} } = defineApi();
export { ${names.map((name) => `$${name} as ${name}`).join(', ')} };\n`;
}
