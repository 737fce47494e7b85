// Runs clang-tidy on each source file, unless it has passed with the same text, headers, flags, checks and version.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { configure } from './cmake.mjs';
import { capture, onEveryCore } from './jobs.mjs';
import { joined } from './joined.mjs';
import { contentsOf, digest, resultsOf } from './results.mjs';
import { fail, root, sourceFiles } from './shell.mjs';
import { useToolchain } from './toolchain.mjs';

/** @typedef {{ directory: string, file: string, command: string }} Source */

const BATCH_SIZE = 16;

const ENGINE_AND_BUILD = /\.(cpp|h|clang-tidy)$|CMakeLists\.txt$|^environment\.yml$|^wasm\/(cmake|scripts)\//;

/** @param {string[]} command */
const outputOf = ([program = '', ...args]) => execFileSync(program, args, { encoding: 'utf8' });

useToolchain();
const passes = resultsOf('tidy');
const version = outputOf(['clang-tidy', '--version']).replace(/Host CPU.*/, '');

// It takes seconds to learn what each file includes, which a change outside the engine is spared.
const keyOfAll = () => digest([version, ...contentsOf(sourceFiles().filter((file) => ENGINE_AND_BUILD.test(file)))]);
const keyAtStart = keyOfAll();
if (passes.get(keyAtStart)) {
  console.log('It has passed these files as they are.');
  process.exit();
}

// A folder of its own lets it work during a build.
const folder = configure('lint');
const scratch = fs.mkdtempSync(path.join(folder, 'scratch-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true }));

/**
 * The build's commands as clang-tidy can read them: with what Emscripten's compiler would add, and without the
 * precompiled header, all of which each check would walk.
 * @returns {Source[]}
 */
function listSources() {
  outputOf(['ninja', '-C', folder, 'build.ninja']); // It finds the files that are new.
  const sysroot = path.join(outputOf(['em-config', 'CACHE']).trim(), 'sysroot');
  const flags = [
    `--target=wasm32-unknown-emscripten --sysroot=${sysroot} -isystem${sysroot}/include/compat`,
    `-resource-dir=${outputOf(['clang', '-print-resource-dir']).trim()}`,
    '-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES -Wno-unknown-warning-option -Werror',
  ];
  const commands = fs.readFileSync(path.join(folder, 'compile_commands.json'), 'utf8');
  return JSON.parse(commands.replace(/-include-pch \S+/g, '').replaceAll(' -c ', ` ${flags.join(' ')} -c `));
}

/**
 * @param {Source[]} sources
 * @returns {string} A file of their commands, in a new folder.
 */
function writeDatabase(sources) {
  const database = path.join(fs.mkdtempSync(scratch + path.sep), 'compile_commands.json');
  fs.writeFileSync(database, JSON.stringify(sources));
  return database;
}

/**
 * @param {Source[]} sources
 * @returns {Promise<Map<string, string[]>>} Every file that each reads. One that does not preprocess is left out.
 */
async function scanIncludes(sources) {
  const report = path.join(scratch, 'includes.json');
  const options = ['-format=experimental-full', '-o', report];
  await capture(['clang-scan-deps', '-compilation-database', writeDatabase(sources), ...options]);
  if (!fs.existsSync(report)) return new Map();
  /** @type {{ commands: { 'input-file': string, 'file-deps': string[] }[] }[]} */
  const units = JSON.parse(fs.readFileSync(report, 'utf8'))['translation-units'];
  return new Map(units.flatMap(({ commands }) => commands).map((unit) => [unit['input-file'], unit['file-deps']]));
}

/** @type {Map<string, string>} */
const digests = new Map();

/** @param {string} file */
function digestOfFile(file) {
  const known = digests.get(file) ?? digest([file.replace(root, ''), fs.readFileSync(path.resolve(root, file))]);
  digests.set(file, known);
  return known;
}

/**
 * @param {Source[]} sources
 * @returns {Source[][]} Files of one folder, which share most of their headers.
 */
function batchesOf(sources) {
  return [...new Set(sources.map(({ file }) => path.dirname(file)))].flatMap((each) => {
    const own = sources.filter(({ file }) => path.dirname(file) === each);
    const count = Math.ceil(own.length / BATCH_SIZE);
    return Array.from({ length: count }, (_, batch) => own.filter((_, index) => index % count === batch));
  });
}

/**
 * @param {Source[]} batch
 * @returns {Source} Its one file, or all of them joined.
 */
function asOneSource(batch) {
  const first = /** @type {Source} */ (batch[0]);
  if (batch.length === 1) return first;
  const file = path.join(fs.mkdtempSync(scratch + path.sep), 'joined.cpp');
  fs.writeFileSync(file, joined(batch.map((source) => source.file)));
  return {
    ...first,
    file,
    command: `${first.command.replace(first.file, file)} -iquote "${path.dirname(first.file)}"`,
  };
}

const sources = listSources();
const started = Date.now();
const includes = await scanIncludes(sources);
const settings = ['.clang-tidy', 'wasm/scripts/joined.mjs', 'wasm/scripts/tidy.mjs'];
const common = [version, ...settings.map(digestOfFile)];
const keys = new Map(
  sources.map((source) => {
    const read = includes.get(source.file)?.map(digestOfFile);
    return [source, read && digest([...common, source.command.replaceAll(root, ''), ...read])];
  }),
);
let failures = 0;

/**
 * A file that was saved during its check may not have been checked as its key describes it.
 * @param {Source} source
 */
const isUntouched = ({ file }) => includes.get(file)?.every((read) => fs.statSync(read).mtimeMs < started);

/**
 * A batch that fails is halved, so that only what a file shows on its own is reported.
 * @param {Source[]} batch
 */
async function check(batch) {
  const source = asOneSource(batch);
  const options = ['--quiet', '--config-file=.clang-tidy', '-p', path.dirname(writeDatabase([source]))];
  const { succeeded, output } = await capture(['clang-tidy', ...options, source.file]);
  if (succeeded) {
    for (const key of batch.filter(isUntouched).map((each) => keys.get(each))) if (key) passes.set(key, '');
  } else if (batch.length > 1) {
    await check(batch.slice(0, batch.length >> 1));
    await check(batch.slice(batch.length >> 1));
  } else {
    failures++;
    process.stdout.write(output);
  }
}

const pending = [...keys].flatMap(([source, key]) => (key && passes.get(key) ? [] : source));
await onEveryCore(batchesOf(pending), check);
console.log(`Checked ${pending.length} of ${sources.length} files; the others had passed as they are.`);
if (failures > 0) fail(`${failures} did not pass.`);
if (keyOfAll() === keyAtStart) passes.set(keyAtStart, '');
