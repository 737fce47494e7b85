// A remembered pass must never hide a fault.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sessile-checks-'));
vi.stubEnv('XDG_CACHE_HOME', folder);
const { runCheck } = await import('../../wasm/scripts/checks.mjs');
afterAll(() => fs.rmSync(folder, { recursive: true }));

const [a, b, settings] = ['a', 'b', 'settings'].map((name) => path.join(folder, name));
beforeEach(({ task }) => [a, b, settings].forEach((file) => fs.writeFileSync(file, task.id)));

/** It prints the names of its files, and fails if one of them says `bad`. */
const LINTER = `const files = process.argv.slice(1);
console.log('checked', ...files.map((file) => path.basename(file)));
process.exitCode = Number(files.some((file) => fs.readFileSync(file, 'utf8') === 'bad'));`;
const perFile = { command: [process.execPath, '-e', LINTER], each: [a, b], reads: [settings] };
const whole = { command: [process.execPath, '-e', LINTER, a], reads: [a, settings] };
const checked = async (check) => (await runCheck(check)).output.match(/^checked (.*)/)?.[1];

test('only the files that have changed are checked again', async () => {
  expect([await checked(perFile), await checked(perFile)]).toEqual(['a b', undefined]);
  fs.writeFileSync(b, 'new');
  expect(await checked(perFile)).toBe('b');
});

test.for([
  [perFile, 'a b'],
  [whole, 'a'],
])('new settings, a new version or a new command check everything again', async ([check, all]) => {
  expect([await checked(check), await checked(check)]).toEqual([all, undefined]);
  fs.appendFileSync(settings, ' changed');
  expect(await checked(check)).toBe(all);
  expect(await checked({ ...check, version: '2' })).toBe(all);
  expect(await checked({ ...check, command: check.command.with(2, `${LINTER};`) })).toBe(all);
});

test.for([perFile, whole])('a fault fails every time', async (check) => {
  fs.writeFileSync(a, 'bad');
  expect([(await runCheck(check)).succeeded, (await runCheck(check)).succeeded]).toEqual([false, false]);
});

test('a file that is saved during its check has not passed as it was', async () => {
  const saving = {
    ...perFile,
    command: perFile.command.with(2, `fs.writeFileSync(process.argv[1], 'new'); ${LINTER}`),
  };
  fs.writeFileSync(a, 'bad');
  expect((await runCheck(saving)).succeeded).toBe(true);
  fs.writeFileSync(a, 'bad');
  expect(await checked(saving)).toBe('a');
});
