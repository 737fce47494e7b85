// Each test starts the engine in a process of its own.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { root } from '../../wasm/scripts/shell.mjs';

function printedBy(program) {
  const code = `import * as tf from 'sessile'; import fs from 'node:fs'; ${program}`;
  return execFileSync(process.execPath, ['--input-type=module', '--eval', code], {
    cwd: root,
    encoding: 'utf8',
  }).trim();
}

test('constants and arrays work before ready(), and calls say to await it', () => {
  const program = `console.log(tf.GraphKeys.LOSSES, tf.NDArray.from([1], tf.int32).dtype.name);
    try { tf.constant(1); } catch (error) { console.log(error.message); }`;
  expect(printedBy(program)).toMatch(/^losses int32\n.*await tf\.ready\(\)/);
});

test.each([
  "{ wasmBinary: fs.readFileSync('dist/sessile.wasm') }",
  "{ wasmBinary: new WebAssembly.Module(fs.readFileSync('dist/sessile.wasm')) }",
  "{ wasmUrl: 'dist/sessile.wasm' }",
])('it starts from %s, once', (options) => {
  const program = `const first = await tf.ready(${options}); console.log(first === await tf.ready(), tf.constant(1).name);`;
  expect(printedBy(program)).toBe('true Const:0');
});

test('a start that fails says why, and can be tried again', () => {
  const program = `for (const options of [{ wasmUrl: 'missing.wasm' }, { thread: 2 }, { threads: 0 }, {}]) {
      console.log(await tf.ready(options).then(() => 'started', (error) => error.name));
    }`;
  expect(printedBy(program).split('\n')).toEqual(['NotFoundError', 'TypeError', 'TypeError', 'started']);
});
