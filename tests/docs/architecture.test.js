// The table of folders in the architecture page is the rule for includes.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, root } from '../../wasm/scripts/shell.mjs';

const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');
const section = read('docs/architecture.md').match(/^## The engine$[^]*?^## /m)[0];
const rows = [...section.matchAll(/^\| (`.*?) \|/gm)];
const levels = new Map(rows.flatMap(([, cell], level) => cell.match(/\w+/g).map((folder) => [folder, level])));

test('the table lists every folder of the engine', () => {
  expect([...levels.keys()].sort()).toEqual(fs.readdirSync(path.join(root, 'engine')).sort());
});

test('a folder includes only from those above it', () => {
  const upward = filesIn('engine', /\.(h|cpp)$/).flatMap((file) => {
    const own = file.split(path.sep)[1];
    const included = [...read(file).matchAll(/^#include "(\w+)\//gm)].map(([, folder]) => folder);
    return included.filter((folder) => folder !== own && levels.get(folder) >= levels.get(own)).map((to) => [file, to]);
  });
  expect(upward).toEqual([]);
});
