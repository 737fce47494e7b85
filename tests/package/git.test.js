import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { contentsOf } from '../../wasm/scripts/results.mjs';
import { root, sourceFiles } from '../../wasm/scripts/shell.mjs';
import { examplesIn } from '../support/examples.js';
import { unlessPassed } from './passes.js';
import { installInto, output, README_RESULT, scratchFolder } from './support.js';

// The files at the top but for prose, the build, and this test. What they build is tested as a tarball every time.
const PACKAGING = /^([^/]+(?<!\.md)$|wasm\/(cmake|scripts)\/|web\/(plugins\/|vite)|tests\/package\/(git|support))/;

async function expectToInstall() {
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
}

test('an install from a git URL builds the package', { timeout: 1_200_000 }, async (context) => {
  const tools = [process.version, await output(root, 'npm', '--version')];
  const packaging = contentsOf(sourceFiles().filter((file) => PACKAGING.test(file)));
  await unlessPassed(context, [...tools, ...packaging], expectToInstall);
});
