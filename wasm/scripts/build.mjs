// Builds the package into dist/.
//   --dev      unoptimized and quick to build
//   FILE ...   only compile these C++ files
import { parseArgs } from 'node:util';
import { compile } from './cmake.mjs';

const { values: flags, positionals: sources } = parseArgs({
  allowPositionals: true,
  options: { dev: { type: 'boolean', default: false } },
});

compile(flags.dev ? 'dev' : 'release', sources);
