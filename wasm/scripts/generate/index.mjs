// Writes everything that follows from the declarations in the built module. None of it is committed.
import { filesIn, isStale, writeFile, writeIfChanged } from '../shell.mjs';
import { listDeclarations, parseDeclarations } from './declarations.mjs';
import { apiJson, referencePage } from './reference.mjs';
import { apiModule } from './runtime.mjs';
import { typesModule } from './types.mjs';

/** @import { Declaration } from './declarations.mjs' */

const LIST = 'wasm/generated/declarations.txt';

/**
 * @param {string} folder A build folder.
 * @returns {Promise<Declaration[]>}
 */
export async function generate(folder) {
  const text = await listDeclarations(folder);
  writeIfChanged(LIST, text);
  const declarations = parseDeclarations(text);
  const inputs = [LIST, ...filesIn('wasm/src', /\.ts$/), ...filesIn('wasm/scripts', /\.mjs$/)];
  if (isStale('dist/api.json', inputs)) await write(declarations);
  return declarations;
}

/** @param {Declaration[]} declarations */
async function write(declarations) {
  // TypeScript's parser takes a while to load.
  const { handwrittenDeclarations, handwrittenTypes } = await import('./handwritten.mjs');
  writeFile('wasm/generated/glue.d.ts', 'export default function createModule(settings: object): Promise<unknown>;\n');
  writeFile('wasm/generated/api.js', apiModule(declarations));
  writeFile('wasm/generated/api.d.ts', typesModule(declarations, handwrittenTypes()));

  const everything = [...declarations, ...handwrittenDeclarations()];
  writeFile('dist/reference.md', referencePage(everything));
  writeFile('dist/api.json', apiJson(everything));
}
