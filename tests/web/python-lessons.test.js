// Each lesson in Python must print what its words say. One interpreter serves all, which a browser's sandbox would not allow.
import fs from 'node:fs';
import * as tf from 'sessile';
import { loadPython } from 'sessile/python';
import { beforeAll, expect, test } from 'vitest';
import { startPyodide } from '../../wasm/src/command/snapshot.ts';
import { readLessons } from '../../web/plugins/lessons.ts';
import { createDisplay } from '../../web/src/display/display.ts';
import { servicesOf } from '../../web/src/display/python.ts';
import { PRINTS } from '../browser/lesson-prints.js';

let python;
let lines = [];

beforeAll(async () => {
  // The engine learns from this that there is no GPU, which the sandbox tells it at the start.
  await new tf.Session({ config: { defaultDevice: '/gpu:0' } }).run(tf.constant(1));
  const services = servicesOf(createDisplay({ emit() {}, listen() {} }));
  python = await loadPython({ pyodide: await startPyodide(), services });
  python.pyodide.setStdout({ batched: (line) => lines.push(line) });
  python.pyodide.FS.writeFile('digits.csv', fs.readFileSync(new URL('../../web/lessons/digits.csv', import.meta.url)));
  await python.run('import time; time.sleep = lambda seconds: None');
});

test.each(readLessons())('$name', async ({ name, programs }) => {
  lines = [];
  await python.run('import tensorflow; tensorflow.reset_default_graph()');
  // The benchmark would spend a tenth of a second on each batch.
  await python.run(programs.python.replace('math.ceil(100 /', 'math.ceil(0.1 /'));
  for (const line of PRINTS[name]) expect(lines.join('\n')).toMatch(line);
});
