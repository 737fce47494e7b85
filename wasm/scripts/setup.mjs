// Installs what a fresh clone lacks: the npm packages, and a browser for the tests.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { watch } from './jobs.mjs';
import { contentsOf, digest, resultsOf } from './results.mjs';
import { fail, root, run, which } from './shell.mjs';

/** Installs the npm packages, unless each is there in the version that the lock file names. */
export async function installPackages() {
  /** @param {string} file */
  const read = (file) => JSON.parse(fs.readFileSync(path.join(root, file), 'utf8'));
  const { packages } = read('package-lock.json');
  const folders = Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies }).map(
    (name) => `node_modules/${name}`,
  );
  /** @param {string} folder */
  const isCurrent = (folder) =>
    fs.existsSync(path.join(root, folder)) && read(`${folder}/package.json`).version === packages[folder].version;
  if (folders.every(isCurrent)) return;
  console.log('Installing the npm packages');
  // npm takes half a minute even with all of them in its own cache, and an archive takes seconds.
  const installs = resultsOf('packages');
  const key = digest([process.platform, process.arch, ...contentsOf(['package.json', 'package-lock.json'])]);
  const archive = installs.get(key);
  if (archive) {
    fs.rmSync(path.join(root, 'node_modules'), { recursive: true, force: true });
    return run('tar', ['-xf', '-'], { input: archive, stdio: ['pipe', 'inherit', 'inherit'] });
  }
  if (!(await watch(['npm', 'ci', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund']))) fail('npm failed');
  installs.set(key, execFileSync('tar', ['-cf', '-', 'node_modules'], { cwd: root, maxBuffer: 2 ** 31 }));
}

/**
 * Chromium or Chrome: the one that CHROMIUM names, one on PATH, or Playwright's own.
 * @param {{ preferShell?: boolean }} [options] The headless shell opens pages sooner, but is not what users run.
 * @returns {Promise<string | undefined>}
 */
export async function findChromium({ preferShell = true } = {}) {
  const shell = 'chromium-headless-shell';
  const whole = ['chromium', 'chromium-browser', 'google-chrome'];
  const found = process.env.CHROMIUM ?? which(...(preferShell ? [shell, ...whole] : [...whole, shell]));
  if (found) return found;
  // Playwright takes most of a second to load.
  const { chromium } = await import('playwright-core');
  const elsewhere = ['/Applications/Google Chrome.app/Contents/MacOS/Google Chrome', chromium.executablePath()];
  return elsewhere.find((file) => fs.existsSync(file));
}

/** @returns {string | undefined} */
export function findFirefox() {
  return process.env.FIREFOX ?? which('firefox-esr', 'firefox');
}

/** @returns {boolean} Whether Mesa's software Vulkan is installed, on which Firefox's WebGPU can run. */
export function hasLavapipe() {
  const drivers = '/usr/share/vulkan/icd.d';
  return fs.existsSync(drivers) && fs.readdirSync(drivers).some((name) => name.startsWith('lvp_icd'));
}

/**
 * WebKitGTK's driver, if there is also an X server without a screen to run it on.
 * @returns {string | undefined}
 */
export function findWebKit() {
  return which('Xvfb') && which('WebKitWebDriver');
}

/** Makes sure that there is a Chromium: from Debian's packages when running as root, otherwise from Playwright. */
export async function installChromium() {
  if (await findChromium()) return;
  console.log('Installing Chromium for the browser tests');
  if (process.getuid?.() === 0 && which('apt-get')) {
    spawnSync('apt-get update && apt-get install -y --no-install-recommends chromium-headless-shell', {
      shell: true,
      stdio: 'inherit',
    });
  }
  if (!(await findChromium())) spawnSync('npx', ['playwright', 'install', 'chromium'], { cwd: root, stdio: 'inherit' });
  if (!(await findChromium())) fail('The tests need Chromium or Chrome. Install one, or set CHROMIUM to its path.');
}
