import * as tf from 'sessile';
import { describe, expect, test } from 'vitest';
import { difference, observe } from './check.mjs';

const caseFiles = import.meta.glob('./cases/**/*.cases.mjs', { eager: true, import: 'default' });
// Read as text, which spares Vite from turning large records into modules.
const records = import.meta.glob('./cases/**/*.cases.json', { eager: true, import: 'default', query: '?raw' });

for (const [file, cases] of Object.entries(caseFiles)) {
  const recorded = JSON.parse(records[file.replace(/\.mjs$/, '.json')] ?? '{}');
  describe(file.replace(/^\.\/cases\/|\.cases\.mjs$/g, ''), () => {
    for (const [name, testCase] of Object.entries(cases)) {
      test(name, async () => {
        expect(recorded[name], 'the case has no recorded result').toBeDefined();
        expect(difference(await observe(tf, testCase), recorded[name])).toBeNull();
      });
    }
  });
}
