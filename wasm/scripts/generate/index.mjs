// Writes everything that follows from the declarations in the built module. None of it is committed.
import { filesIn, isStale, writeFile, writeIfChanged } from '../shell.mjs';
import { listDeclarations, parseDeclarations } from './declarations.mjs';
import { apiJson, referencePage } from './reference.mjs';
import { exportsModule, tableModule } from './runtime.mjs';
import { typesModule } from './types.mjs';

const LIST = 'wasm/generated/declarations.txt';

/** @param {string} folder A build folder. */
export async function generate(folder) {
  const text = await listDeclarations(folder);
  writeIfChanged(LIST, text);
  if (!isStale('dist/api.json', [LIST, ...filesIn('wasm/src', /\.ts$/), ...filesIn('wasm/scripts', /\.mjs$/)])) return;

  // TypeScript's parser takes a while to load.
  const { handwrittenDeclarations, handwrittenTypes } = await import('./handwritten.mjs');
  const declarations = parseDeclarations(text);
  writeFile('wasm/generated/declarations.js', tableModule(declarations));
  writeFile(
    'wasm/generated/declarations.d.ts',
    "export declare const declarations: import('../src/api/declaration.js').Declaration[];\n",
  );
  writeFile('wasm/generated/glue.d.ts', 'export default function createModule(settings: object): Promise<unknown>;\n');
  writeFile('wasm/generated/api.js', exportsModule(declarations));
  writeFile('wasm/generated/api.d.ts', typesModule(declarations, handwrittenTypes()));

  const everything = [...declarations, ...handwrittenDeclarations()];
  writeFile('dist/reference.md', referencePage(everything));
  writeFile('dist/api.json', apiJson(everything));
}
