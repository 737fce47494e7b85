// Runs every test against the built package, and ends with one count.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { compile } from './cmake.mjs';
import { installChromium } from './setup.mjs';
import { root } from './shell.mjs';

/** @typedef {{ passed: number, failed: number, skipped: number }} Count */

/**
 * Runs a test program that writes a JSON report. A program that fails without one counts as a failed test.
 * @template Report
 * @param {string} program
 * @param {(reportFile: string) => string[]} args
 * @param {(report: Report) => Count} count
 * @returns {Count}
 */
function runSuite(program, args, count) {
  const reportFile = path.join(root, 'build', `${path.basename(program)}.json`);
  fs.rmSync(reportFile, { force: true });
  const { status } = spawnSync(program, args(reportFile), { cwd: root, stdio: 'inherit' });
  if (!fs.existsSync(reportFile)) return { passed: 0, failed: 1, skipped: 0 };
  const result = count(JSON.parse(fs.readFileSync(reportFile, 'utf8')));
  return { ...result, failed: Math.max(result.failed, status === 0 ? 0 : 1) };
}

/** @returns {Count[]} Of the generated kernels' tests, with plain SIMD and then with relaxed SIMD. */
function runKernelTests() {
  const program = path.join(compile('release', [], 'kernel_tests'), 'kernel_tests.cjs');
  const flag = '--experimental-wasm-relaxed-simd'; // Later versions of Node have it on, and no longer know the flag.
  const variants = spawnSync(process.execPath, [flag, '-e', '']).status === 0 ? [[], [flag]] : [[]];
  return variants.map((flags) => {
    const { status } = spawnSync(process.execPath, [...flags, program], { stdio: 'inherit' });
    return { passed: Number(status === 0), failed: Number(status !== 0), skipped: 0 };
  });
}

await installChromium();
const counts = [
  ...runKernelTests(),
  runSuite(
    path.join(compile('native'), 'engine_tests'),
    (report) => ['--gtest_brief=1', `--gtest_output=json:${report}`],
    /** @param {{ tests: number, failures: number, disabled: number }} report */
    ({ tests, failures, disabled }) => ({ passed: tests - failures - disabled, failed: failures, skipped: disabled }),
  ),
  runSuite(
    path.join(root, 'node_modules/.bin/vitest'),
    (report) => [
      'run',
      '--project=!tensorflow',
      '--reporter=default',
      '--reporter=json',
      `--outputFile.json=${report}`,
    ],
    /** @param {{ numPassedTests: number, numFailedTests: number, numPendingTests: number }} report */
    (report) => ({ passed: report.numPassedTests, failed: report.numFailedTests, skipped: report.numPendingTests }),
  ),
];

/** @param {keyof Count} outcome */
const total = (outcome) => counts.reduce((sum, count) => sum + count[outcome], 0);
console.log(`\nTests: ${total('passed')} passed, ${total('failed')} failed, ${total('skipped')} skipped`);
process.exitCode = total('failed') === 0 ? 0 : 1;
