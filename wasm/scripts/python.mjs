// Packs the Python face, with what is generated for it, into one archive, and copies what draws its figures.
import fs from 'node:fs';
import path from 'node:path';
import { zipSync } from 'fflate';
import { DATE, zipWithBytecode } from './bytecode.mjs';
import { filesIn, root, writeIfChanged } from './shell.mjs';

/** Files of other packages that ship as they are, by their names in dist/. */
export const FIGURE_ASSETS = {
  'resvg.wasm': 'node_modules/@resvg/resvg-wasm/index_bg.wasm',
  'DejaVuSans.ttf': 'node_modules/dejavu-fonts-ttf/ttf/DejaVuSans.ttf',
  'DejaVuSans-Bold.ttf': 'node_modules/dejavu-fonts-ttf/ttf/DejaVuSans-Bold.ttf',
};

/** @param {boolean} withBytecode It shortens each start, and takes seconds to make. */
export async function packPython(withBytecode) {
  /** @param {string} file */
  const read = (file) => fs.readFileSync(path.join(root, file));
  /** @type {Record<string, Uint8Array>} */
  const files = {};
  for (const folder of ['wasm/python', 'wasm/generated/python']) {
    for (const file of filesIn(folder, /\.(py|json)$/)) files[path.relative(folder, file)] = read(file);
  }
  writeIfChanged('dist/python.zip', withBytecode ? await zipWithBytecode(files) : zipSync(files, { mtime: DATE }));
  for (const [name, source] of Object.entries(FIGURE_ASSETS)) writeIfChanged(`dist/${name}`, read(source));
}
