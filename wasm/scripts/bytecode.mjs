// Python's bytecode, made ahead of time: compiling is most of what a start of Python would otherwise do.
import fs from 'node:fs';
import path from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { loadPyodide, version } from 'pyodide';
import { digest, resultsOf } from './results.mjs';
import { root } from './shell.mjs';

/** @typedef {Record<string, Uint8Array>} Files */

// A fixed date makes an archive the same for the same sources.
export const DATE = new Date(2020, 0);

// Unchecked bytecode needs no dates of files. A Python of another version passes it over, and reads the source.
const HELPERS = `
import importlib.util, py_compile, sys

def compile_file(name):
    py_compile.compile("/source", "/bytecode", name, True, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)

def imported_files():
    return [getattr(module, "__file__", None) or "" for module in sys.modules.values()]`;

const SCRIPT = fs.readFileSync(new URL(import.meta.url));

async function startCompiler() {
  const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: '0' } });
  pyodide.runPython(HELPERS);
  return {
    pyodide,
    /**
     * @param {string} name As tracebacks show it.
     * @param {Uint8Array} source
     * @returns {Uint8Array}
     */
    compile(name, source) {
      pyodide.FS.writeFile('/source', source);
      pyodide.globals.get('compile_file')(name);
      return pyodide.FS.readFile('/bytecode');
    },
  };
}

/**
 * An archive of files that are to be unpacked, with the bytecode of each module in `__pycache__`.
 * @param {Files} files
 * @returns {Promise<Uint8Array>}
 */
export function zipWithBytecode(files) {
  return resultsOf('bytecode').getOrMake(digest([SCRIPT, version, ...Object.entries(files).flat()]), async () => {
    const { pyodide, compile } = await startCompiler();
    const placeOf = pyodide.runPython('importlib.util.cache_from_source');
    const modules = Object.entries(files).filter(([name]) => name.endsWith('.py'));
    const compiled = modules.map(([name, source]) => [placeOf(name), compile(name, source)]);
    return zipSync({ ...files, ...Object.fromEntries(compiled) }, { mtime: DATE });
  });
}

/**
 * Pyodide's standard library, with bytecode for what a start and `preload` import. An archive that is imported from
 * has it beside the source.
 * @param {string} preload
 * @returns {Promise<Uint8Array>}
 */
export function compiledLibrary(preload) {
  return resultsOf('bytecode').getOrMake(digest([SCRIPT, version, preload]), async () => {
    const { pyodide, compile } = await startCompiler();
    pyodide.runPython(preload);
    const archive = pyodide.runPython('next(place for place in sys.path if place.endswith(".zip"))');
    const imported = new Set(pyodide.runPython('imported_files()'));
    const files = unzipSync(fs.readFileSync(path.join(root, 'node_modules/pyodide/python_stdlib.zip')));
    const modules = Object.entries(files).filter(([name]) => imported.has(`${archive}/${name}`));
    const compiled = modules.map(([name, source]) => [`${name}c`, compile(`${archive}/${name}`, source)]);
    return zipSync({ ...files, ...Object.fromEntries(compiled) }, { mtime: DATE, level: 9 });
  });
}
