// Every link within the README and the manual leads to a file, and to a heading if it names one.
import fs from 'node:fs';
import path from 'node:path';
import { Marked } from 'marked';
import { expect, test } from 'vitest';
import { filesIn, root } from '../../wasm/scripts/shell.mjs';

const manual = filesIn('docs', /\.md$/);

function tokensOf(page, ...types) {
  const [marked, found] = [new Marked(), []];
  const tokens = marked.lexer(fs.readFileSync(path.join(root, page), 'utf8'));
  marked.walkTokens(tokens, (token) => types.includes(token.type) && found.push(token));
  return found;
}

const linksOf = (page) => tokensOf(page, 'link', 'image').flatMap(({ href }) => (/^\w+:/.test(href) ? [] : href));

const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

test.each(['README.md', ...manual])('the links of %s', (page) => {
  function isBroken(link) {
    const [file, anchor] = link.split('#');
    const target = file ? path.join(page, '..', file) : page;
    if (!fs.existsSync(path.join(root, target))) return true;
    return anchor !== undefined && !tokensOf(target, 'heading').map(anchorOf).includes(anchor);
  }
  expect(linksOf(page).filter(isBroken)).toEqual([]);
});

test('the README leads to every page', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(manual));
});
