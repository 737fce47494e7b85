// Checks formatting, types and lint rules, after `npm run build`: of everything, or only of --cpp or --scripts. With
// --format it rewrites the formatting instead.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { runCheck } from './checks.mjs';
import { onEveryCore } from './jobs.mjs';
import { installPackages } from './setup.mjs';
import { fail, filesIn, sourceFiles } from './shell.mjs';
import { findRuff, useToolchain } from './toolchain.mjs';

/** @import { Check } from './checks.mjs' */

useToolchain();
await installPackages();

const sources = sourceFiles();

/** @param {RegExp} pattern */
const sourcesLike = (pattern) => sources.filter((file) => pattern.test(file));

/** @param {string} name */
const tool = (name) => `node_modules/.bin/${name}`;

const cpp = sourcesLike(/\.(cpp|h)$/);

/** @returns {Check[]} */
function formatters() {
  return [
    { command: ['clang-format', '-i', ...cpp] },
    { command: [tool('prettier'), '--log-level=warn', '--write', '.'] },
    { command: [findRuff(), 'format'] },
  ];
}

/** @returns {Check[]} */
function ofEngine() {
  const faces = [...sourcesLike(/^wasm\/(scripts|src)\//), ...filesIn('wasm/generated', /^declarations\.txt$/)];
  return [
    { command: ['node', 'wasm/scripts/tidy.mjs'] },
    { command: ['node', 'wasm/scripts/names/main.mjs'], reads: [...cpp, ...faces] },
    {
      command: ['clang-format', '--dry-run', '--Werror'],
      each: cpp,
      reads: sourcesLike(/\.clang-format/),
      version: execFileSync('clang-format', ['--version'], { encoding: 'utf8' }),
    },
  ];
}

/** @returns {Check[]} */
function ofScripts() {
  // The projects import from one another, and from what the build writes.
  const typed = [
    ...sourcesLike(/^(package\.json|(wasm|web)\/.*\.([cm]?[jt]sx?|json))$/),
    ...['wasm/generated', 'dist'].flatMap((folder) => filesIn(folder, /\.d\.ts$|^api\.json$/)),
  ];
  const python = [...sourcesLike(/^(pyrightconfig|wasm\/python\/)/), ...filesIn('wasm/generated/python', /\.pyi?$/)];
  return [
    { command: [tool('pyright')], reads: python },
    ...['wasm', 'web', 'wasm/scripts'].map((project) => ({ command: [tool('tsc'), '-p', project], reads: typed })),
    {
      command: [tool('prettier'), '--check', '--ignore-unknown'],
      each: sources.filter((file) => !cpp.includes(file)),
      reads: sourcesLike(/\.(prettier|gitignore|editorconfig)/),
    },
    {
      command: [tool('eslint'), '--max-warnings=0'],
      each: sourcesLike(/\.[cm]?[jt]sx?$/),
      reads: sourcesLike(/eslint\.config/),
    },
    { command: [findRuff(), 'format', '--check'] },
    { command: [findRuff(), 'check'] },
  ];
}

/** @returns {Check[]} */
function checks() {
  if (process.argv.includes('--format')) return formatters();
  if (process.argv.includes('--scripts')) return ofScripts();
  return process.argv.includes('--cpp') ? ofEngine() : [...ofScripts(), ...ofEngine()];
}

/** @type {string[]} */
const failed = [];
await onEveryCore(checks(), async (check) => {
  const [program = '', ...args] = check.command.filter((word) => !cpp.includes(word));
  const title = [path.basename(program), ...args].join(' ');
  const { succeeded, output } = await runCheck(check);
  process.stdout.write(`> ${title}\n${output}`);
  if (!succeeded) failed.push(title);
});
if (failed.length > 0) fail(`Failed: ${failed.join(', ')}`);
