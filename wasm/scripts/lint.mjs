// Checks formatting, types and lint rules, after `npm run build`. With --format it rewrites the formatting instead.
import { spawnSync } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import { configure } from './cmake.mjs';
import { installPackages } from './setup.mjs';
import { fail, filesIn, root } from './shell.mjs';
import { useToolchain } from './toolchain.mjs';

const cpp = ['engine', 'wasm/bindings', 'tests'].flatMap((folder) => filesIn(folder, /\.(cpp|h)$/));
const TYPESCRIPT_PROJECTS = ['wasm', 'wasm/scripts', 'web'];

/** @returns {string[]} clang-tidy reads Emscripten's commands, but must be told what its compiler would add. */
function clangTidy() {
  const sysroot = path.join(spawnSync('em-config', ['CACHE'], { encoding: 'utf8' }).stdout.trim(), 'sysroot');
  const flags = ['--target=wasm32-unknown-emscripten', `--sysroot=${sysroot}`, `-isystem${sysroot}/include/compat`];
  return [
    ...['run-clang-tidy', '-quiet', '-p', configure('release'), '-j', String(os.availableParallelism())],
    ...[...flags, '-Wno-unknown-warning-option', '-Werror'].map((flag) => `-extra-arg=${flag}`),
  ];
}

/** @returns {string[][]} */
function commands() {
  if (process.argv.includes('--format')) {
    return [
      ['clang-format', '-i', ...cpp],
      ['npx', 'prettier', '--log-level=warn', '--write', '.'],
    ];
  }
  return [
    ['clang-format', '--dry-run', '--Werror', ...cpp],
    ['npx', 'prettier', '--check', '.'],
    ['npx', 'eslint', '--max-warnings=0', '.'],
    ...TYPESCRIPT_PROJECTS.map((project) => ['npx', 'tsc', '-p', project]),
    clangTidy(),
  ];
}

installPackages();
useToolchain();
const failed = commands().flatMap(([program = '', ...args]) => {
  const title = program === 'npx' ? args.join(' ') : program;
  console.log(`> ${title}`);
  return spawnSync(program, args, { cwd: root, stdio: 'inherit' }).status === 0 ? [] : title;
});
if (failed.length > 0) fail(`Failed: ${failed.join(', ')}`);
