import fs from 'node:fs';
import path from 'node:path';
import { root } from '../../wasm/scripts/shell.mjs';

/** The ```js blocks of a Markdown page, each with the line on which it starts. */
export function examplesIn(page) {
  const text = fs.readFileSync(path.join(root, page), 'utf8');
  return [...text.matchAll(/^```js\n(.*?)^```$/gms)].map((match) => ({
    line: text.slice(0, match.index).split('\n').length,
    code: match[1],
  }));
}
