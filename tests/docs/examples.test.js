// Every ```js block of the README and the manual is a whole program, and must run without an error.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { filesIn, root } from '../../wasm/scripts/shell.mjs';
import { examplesIn } from '../support/examples.js';

for (const page of ['README.md', ...filesIn('docs', /\.md$/)]) {
  for (const { line, code } of examplesIn(page)) {
    test(`${page}:${line}`, async () => {
      const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sessile-example-'));
      onTestFinished(() => fs.rmSync(folder, { recursive: true }));
      fs.mkdirSync(path.join(folder, 'node_modules'));
      fs.symlinkSync(root, path.join(folder, 'node_modules/sessile'));
      fs.writeFileSync(path.join(folder, 'example.mjs'), code);
      await expect(promisify(execFile)(process.execPath, ['example.mjs'], { cwd: folder })).resolves.toBeDefined();
    });
  }
}
