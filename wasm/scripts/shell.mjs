// What every script needs: the project's folders, and running other programs.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url)).replace(/[\\/]$/, '');

/** Downloads and compiler caches live outside the checkout, so that a fresh clone reuses them. */
export const cache = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'sessile');

/**
 * The first of the named programs that is on PATH.
 * @param {string[]} names
 * @returns {string | undefined}
 */
export function which(...names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find((file) => fs.existsSync(file));
}

/**
 * Ends the script with a message and no stack trace.
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Runs a program in the project's root, and ends the script if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options });
  if (status !== 0) fail(`${path.basename(program)} failed${error ? `: ${error.message}` : ''}`);
}

/**
 * The files below a folder of the project whose names match, as paths from its root.
 * @param {string} folder
 * @param {RegExp} pattern
 * @returns {string[]}
 */
export function filesIn(folder, pattern) {
  if (!fs.existsSync(path.join(root, folder))) return [];
  return fs
    .readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => pattern.test(name))
    .sort()
    .map((name) => path.join(folder, name));
}

/** @returns {string[]} The project's files that git does not ignore, as paths from its root. */
export function sourceFiles() {
  // To an empty repository all of them are new, and the project need not be a clone.
  const empty = path.join(root, 'build/empty.git');
  if (!fs.existsSync(empty)) run('git', ['init', '--quiet', '--bare', empty]);
  const listing = [`--git-dir=${empty}`, `--work-tree=${root}`, 'ls-files', '-z', '--others', '--exclude-standard'];
  return execFileSync('git', listing, { cwd: root, encoding: 'utf8' }).split('\0').slice(0, -1);
}

/**
 * Whether `output` is missing or older than one of `inputs`. Paths are from the project's root.
 * @param {string} output
 * @param {string[]} inputs
 * @returns {boolean}
 */
export function isStale(output, inputs) {
  /** @param {string} file */
  const changed = (file) => fs.statSync(path.resolve(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const built = changed(output);
  return built === 0 || inputs.some((input) => changed(input) > built);
}

/**
 * Writes a file of the project, and the folders that it needs.
 * @param {string} file
 * @param {string | Uint8Array} contents
 */
export function writeFile(file, contents) {
  fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
  fs.writeFileSync(path.join(root, file), contents);
}

/**
 * Leaves a file alone if it has these contents, so that what depends on it is not made again.
 * @param {string} file
 * @param {string | Uint8Array} contents
 */
export function writeIfChanged(file, contents) {
  const target = path.join(root, file);
  if (!fs.existsSync(target) || !fs.readFileSync(target).equals(Buffer.from(contents))) writeFile(file, contents);
}
