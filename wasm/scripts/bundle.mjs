// From a built module to the files of the package.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { generate } from './generate/index.mjs';
import { published } from './generate/refinements.mjs';
import { watch } from './jobs.mjs';
import { writeNotices } from './notices.mjs';
import { padCalls } from './pad-calls.mjs';
import { FIGURE_ASSETS, packPython } from './python.mjs';
import { fail, root, writeFile, writeIfChanged } from './shell.mjs';
import { blankDocs } from './strip.mjs';

/** The package's JavaScript files, and their sources in wasm/src. They import one another by name. */
const ENTRIES = { sessile: 'index', data: 'data/index', python: 'python/index', figures: 'figures/index' };

/** What is run and not imported. */
const PROGRAMS = { worker: 'threads/worker', command: 'command/main', interpreter: 'command/interpreter' };

/**
 * @param {string} folder A build folder.
 * @param {boolean} isRelease
 */
export async function bundle(folder, isRelease) {
  if (isRelease) fs.rmSync(path.join(root, 'dist'), { recursive: true, force: true });
  writeIfChanged('wasm/generated/glue.js', fs.readFileSync(path.join(folder, 'sessile.mjs')));
  const declarations = await generate(folder);
  const typing = isRelease && writeTypes();
  writeModules(folder, isRelease, declarations);

  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: Object.entries({ ...ENTRIES, ...PROGRAMS }).map(([name, source]) => ({
      in: `wasm/src/${source}.ts`,
      out: name,
    })),
    outdir: 'dist',
    bundle: true,
    format: 'esm',
    target: 'es2023',
    minify: isRelease,
    metafile: true,
    external: ['pyodide', 'node:*'],
    plugins: [entriesAsImports],
  });
  fs.chmodSync(path.join(root, 'dist/command.js'), 0o755);
  await packPython(isRelease);
  if (!isRelease) return;
  await typing;
  writeNotices([...Object.keys(metafile.inputs), ...Object.values(FIGURE_ASSETS)]);
}

/**
 * Only a release is split. Otherwise the core is the whole, and nothing asks for the rest.
 * @param {string} folder
 * @param {boolean} isRelease
 * @param {{ doc: string }[]} declarations
 */
function writeModules(folder, isRelease, declarations) {
  const docs = declarations.map(({ doc }) => doc);
  for (const name of ['sessile.wasm', 'sessile-core.wasm', 'sessile-rest.wasm']) {
    const module = fs.readFileSync(path.join(folder, isRelease ? name : 'sessile.wasm'));
    if (isRelease) blankDocs(module, docs);
    writeIfChanged(`dist/${name}`, isRelease ? padCalls(module) : module);
  }
}

/** @type {import('esbuild').Plugin} */
const entriesAsImports = {
  name: 'entries',
  setup: (build) =>
    build.onResolve({ filter: /^sessile(\/|$)/ }, (imported) => ({
      path: `./${path.basename(imported.path)}.js`,
      external: true,
    })),
};

async function writeTypes() {
  const options = ['--noEmit', 'false', '--declaration', '--emitDeclarationOnly', '--stripInternal', '--noCheck'];
  if (!(await watch(['node_modules/.bin/tsc', '-p', 'wasm', ...options, '--outDir', 'build/types'])))
    fail('tsc failed');
  fs.cpSync(path.join(root, 'wasm/generated/api.d.ts'), path.join(root, 'build/types/wasm/generated/api.d.ts'));

  // Only what the entries lead to is shipped. The loop also visits the files that it adds.
  const reached = new Set(Object.values(ENTRIES).map((source) => `src/${source}`));
  for (const file of reached) {
    const text = fs.readFileSync(path.join(root, `build/types/wasm/${file}.d.ts`), 'utf8');
    writeFile(`dist/types/${file}.d.ts`, published(text));
    for (const [, imported = ''] of text.matchAll(/['"](\.\.?\/[^'"]+)\.js['"]/g)) {
      reached.add(path.posix.join(file, '..', imported));
    }
  }
  for (const [name, source] of Object.entries(ENTRIES)) {
    writeFile(`dist/${name}.d.ts`, `export * from './types/src/${source}.js';\n`);
  }
}
