import fs from 'node:fs';
import * as tf from 'sessile';
import { expect, test } from 'vitest';
import { brokenLines, currentApi, snapshotFile } from './snapshot.js';

test('no recorded name or signature has gone', () => {
  const recorded = fs.readFileSync(snapshotFile, 'utf8').trim().split('\n');
  expect(brokenLines(recorded, currentApi())).toEqual([]);
});

test('every listed function, class and constant is exported', () => {
  const paths = currentApi().flatMap((line) => /^(?:function|class|constant) ([\w.]+)/.exec(line)?.[1] ?? []);
  expect(paths.length).toBeGreaterThan(500);
  expect(paths.filter((path) => path.split('.').reduce((parent, name) => parent?.[name], tf) === undefined)).toEqual(
    [],
  );
});

test.each([
  ['function f(x, axis?): Tensor', true],
  ['function f(x?, axis?, name?): Tensor', true],
  ['function g(x, axis?): Tensor', false],
  ['function f(x): Tensor', false],
  ['function f(x, axis): Tensor', false],
  ['function f(x, name?, axis?): Tensor', false],
  ['function f(x, axis?, more): Tensor', false],
  ['function f(x, axis?): Operation', false],
])('whether %s keeps f(x, axis?): %s', (now, isKept) => {
  expect(brokenLines(['function f(x, axis?): Tensor'], [now]).length === 0).toBe(isKept);
});
