// Builds the package into dist/.
//   --dev      unoptimized and without types, but quick
//   FILE ...   only compile these C++ files
import { parseArgs } from 'node:util';
import { compile } from './cmake.mjs';
import { installPackages } from './setup.mjs';

const { values: flags, positionals: sources } = parseArgs({
  allowPositionals: true,
  options: { dev: { type: 'boolean', default: false } },
});

if (!flags.dev) installPackages();
const folder = compile(flags.dev ? 'dev' : 'release', sources);
if (sources.length === 0) {
  // It needs the packages that may only just have been installed.
  const { bundle } = await import('./bundle.mjs');
  await bundle(folder, !flags.dev);
}
