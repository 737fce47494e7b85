// Builds the package into dist/.
//   --dev      unoptimized and without types, but quick
//   --asan     the same, with AddressSanitizer
//   FILE ...   only compile these C++ files
import { parseArgs } from 'node:util';
import { compile } from './cmake.mjs';
import { installPackages } from './setup.mjs';
import { useToolchain } from './toolchain.mjs';

const { values: flags, positionals: sources } = parseArgs({
  allowPositionals: true,
  options: { dev: { type: 'boolean', default: false }, asan: { type: 'boolean', default: false } },
});

const configuration = flags.asan ? 'asan' : flags.dev ? 'dev' : 'release';

useToolchain();
// The compiler needs none of the packages, and the link leaves a core idle.
const installing = configuration !== 'dev' && installPackages();
const folder = compile(configuration, sources);
await installing;
if (sources.length === 0) {
  // It needs the packages that may only just have been installed.
  const { bundle } = await import('./bundle.mjs');
  await bundle(folder, configuration === 'release');
}
