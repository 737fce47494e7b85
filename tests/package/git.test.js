import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../wasm/scripts/shell.mjs';
import { examplesIn } from '../support/examples.js';
import { installInto, output, README_RESULT, scratchFolder } from './support.js';

test('an install from a git URL builds the package', { timeout: 1_200_000 }, async () => {
  const folder = scratchFolder();
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const [repository, project] = ['repository', 'project'].map((name) => path.join(folder, name));

  // A repository of the working tree, so that the test also sees what is not committed yet.
  await output(folder, 'git', 'init', '--quiet', repository);
  const git = (...args) => output(root, 'git', `--git-dir=${repository}/.git`, `--work-tree=${root}`, ...args);
  await git('add', '--all');
  await git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '--quiet', '--message=Test');

  await installInto(project, `git+file://${repository}`, '--prefer-offline');
  fs.writeFileSync(path.join(project, 'readme.js'), examplesIn('README.md')[0].code);
  expect(await output(project, process.execPath, 'readme.js')).toBe(`${README_RESULT}\n`);
});
