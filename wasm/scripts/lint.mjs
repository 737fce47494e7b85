// Checks formatting, types and lint rules, after `npm run build`: of everything, or only of --cpp or --scripts. With
// --format it rewrites the formatting instead.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { configure } from './cmake.mjs';
import { installPackages } from './setup.mjs';
import { fail, filesIn, root } from './shell.mjs';
import { useToolchain } from './toolchain.mjs';

const cpp = ['engine', 'wasm/bindings', 'tests'].flatMap((folder) => filesIn(folder, /\.(cpp|h)$/));
const TYPESCRIPT_PROJECTS = ['wasm', 'wasm/scripts', 'web'];

/**
 * The build's commands, as clang-tidy can read them: with what Emscripten's compiler would add, and without the
 * precompiled header, all of which each check would walk.
 * @returns {string} The folder that holds them.
 */
function writeLintCommands() {
  const sysroot = path.join(spawnSync('em-config', ['CACHE'], { encoding: 'utf8' }).stdout.trim(), 'sysroot');
  const flags = `--target=wasm32-unknown-emscripten --sysroot=${sysroot} -isystem${sysroot}/include/compat`;
  const database = fs.readFileSync(path.join(configure('release'), 'compile_commands.json'), 'utf8');
  const folder = path.join(root, 'build', 'lint');
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(
    path.join(folder, 'compile_commands.json'),
    database.replace(
      /-include-pch \S+/g,
      `${flags} -D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES -Wno-unknown-warning-option -Werror`,
    ),
  );
  return folder;
}

/** @returns {string[][]} */
function commands() {
  if (process.argv.includes('--format')) {
    return [
      ['clang-format', '-i', ...cpp],
      ['npx', 'prettier', '--log-level=warn', '--write', '.'],
    ];
  }
  const jobs = String(os.availableParallelism());
  const ofEngine = () => [
    ['clang-format', '--dry-run', '--Werror', ...cpp],
    ['run-clang-tidy', '-quiet', '-p', writeLintCommands(), '-j', jobs],
  ];
  const ofScripts = [
    ['npx', 'prettier', '--check', '.'],
    ['npx', 'eslint', '--max-warnings=0', '.'],
    ...TYPESCRIPT_PROJECTS.map((project) => ['npx', 'tsc', '-p', project]),
  ];
  if (process.argv.includes('--scripts')) return ofScripts;
  return process.argv.includes('--cpp') ? ofEngine() : [...ofScripts, ...ofEngine()];
}

installPackages();
useToolchain();
const failed = commands().flatMap(([program = '', ...args]) => {
  const title = program === 'npx' ? args.join(' ') : program;
  console.log(`> ${title}`);
  return spawnSync(program, args, { cwd: root, stdio: 'inherit' }).status === 0 ? [] : title;
});
if (failed.length > 0) fail(`Failed: ${failed.join(', ')}`);
