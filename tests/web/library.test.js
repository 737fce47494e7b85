import fs from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';

const read = (file) => fs.readFileSync(new URL(`../../${file}`, import.meta.url));

test("the site has Pyodide's standard library whole, with bytecode only for what a start imports", () => {
  const original = unzipSync(read('node_modules/pyodide/python_stdlib.zip'));
  const served = unzipSync(gunzipSync(read('build/site/python/python_stdlib.zip.packed')));
  expect(Object.keys(original).filter((name) => !Buffer.from(original[name]).equals(served[name]))).toEqual([]);
  const added = Object.keys(served).filter((name) => !(name in original));
  expect(added).toEqual(expect.arrayContaining(['_pyodide/_base.pyc', 'json/__init__.pyc', 'typing.pyc']));
  expect(added).not.toContain('unittest/__init__.pyc');
});
