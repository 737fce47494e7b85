// What `npm run release` writes, used as its users will use it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import webpack from 'webpack';
import { contentsOf } from '../../wasm/scripts/results.mjs';
import { findFirefox } from '../../wasm/scripts/setup.mjs';
import { root } from '../../wasm/scripts/shell.mjs';
import { encodeProgram } from '../../web/src/app/link.ts';
import { examplesIn } from '../support/examples.js';
import { unlessPassed } from './passes.js';
import {
  DEPENDENCIES,
  firstLog,
  installInto,
  launch,
  output,
  README_RESULT,
  scratchFolder,
  serve,
  tool,
} from './support.js';

const EXPECTED = '{"counts":[[20,1],[20,4]],"traced":true}';
const STRICT_POLICY = { 'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const TYPED = /\.ts$|^tsconfig\.json$|^node_modules\/.*package\.json$/;
const SIZE_TOLERANCE_KB = 3;
const folder = scratchFolder();
const inFolder = (...names) => path.join(folder, ...names);
const installed = inFolder('node_modules/sessile');
let tarball;

/** Writes a page that loads one module. */
function writePage(page, script) {
  fs.writeFileSync(inFolder(page), `<!doctype html><script type="module" src="${script}"></script>`);
}

beforeAll(async () => {
  await output(root, process.execPath, 'wasm/scripts/release.mjs', folder);
  tarball = inFolder(fs.readdirSync(folder).find((name) => name.endsWith('.tgz')));
  await installInto(folder, tarball, '--offline');
  fs.writeFileSync(inFolder('readme.js'), examplesIn('README.md')[0].code);
});
afterAll(() => fs.rmSync(folder, { recursive: true }));

test('publint finds nothing', async () => {
  expect(await output(folder, tool('publint'), '--strict', tarball)).toContain('All good');
});

test('arethetypeswrong finds nothing', async () => {
  const options = ['--profile', 'esm-only', '--exclude-entrypoints', 'sessile.wasm'];
  await expect(output(folder, tool('attw'), tarball, ...options)).resolves.toBeDefined();
});

/** As in the lint, the type checker does not read again what it has passed. */
function expectTypesToHold(context, options = []) {
  const names = fs.readdirSync(folder, { recursive: true }).filter((name) => TYPED.test(name));
  const files = names.sort().flatMap((name) => [name, fs.readFileSync(inFolder(name))]);
  return unlessPassed(
    context,
    [...files, ...contentsOf(['package-lock.json', 'tests/package/tarball.test.js'])],
    async () => {
      expect(await output(folder, tool('tsc'), '--project', '.', ...options)).toBe('');
    },
  );
}

test('a strict TypeScript consumer gets precise types', (context) => expectTypesToHold(context));

test('so does one that has the types of Node and not those of a browser, and resolves as bundlers do', (context) => {
  const node = ['--lib', 'es2022', '--types', 'node', '--typeRoots', path.join(root, 'node_modules/@types')];
  const stricter = ['--module', 'preserve', '--exactOptionalPropertyTypes', '--noUncheckedIndexedAccess'];
  return expectTypesToHold(context, [...node, ...stricter]);
});

test('a bundle without import.meta gets advice, and works with wasmUrl', async () => {
  const contents = `import * as tf from 'sessile';
    tf.ready()
      .catch((error) => console.log(error.message))
      .then(() => tf.ready({ wasmUrl: 'node_modules/sessile/dist/sessile.wasm' }))
      .then(() => console.log(new tf.Session().runSync(tf.add(1, 2)).item()));`;
  const options = { bundle: true, platform: 'node', outfile: path.join(folder, 'bundle.cjs'), logLevel: 'error' };
  await esbuild.build({ stdin: { contents, resolveDir: folder }, ...options });
  expect(await output(folder, process.execPath, 'bundle.cjs')).toMatch(/--format=esm.*wasmUrl.*\n3/);
});

test('the declarations have no `any`', () => {
  for (const name of fs.readdirSync(path.join(installed, 'dist'), { recursive: true })) {
    if (!name.endsWith('.d.ts')) continue;
    const code = fs.readFileSync(path.join(installed, 'dist', name), 'utf8').replace(/\/\*.*?\*\//gs, '');
    expect(code, name).not.toMatch(/[:<|] ?any\b/);
  }
});

test('the licences of what is bundled ship with it', () => {
  const inEngine = ['Emscripten', 'Eigen', 'musl', 'LLVM', 'jpeg-js', 'notmasteryet', 'papaparse'];
  const inFigures = ['vega', 'd3-contour', 'resvg', 'DejaVu'];
  const inPlayground = ['preact', '@codemirror/view', 'elkjs'];
  const notices = {
    'node_modules/sessile/LICENSE': ['MIT'],
    'node_modules/sessile/dist/THIRD-PARTY-NOTICES.txt': [...inEngine, ...inFigures],
    'node_modules/sessile/dist/display/display.licenses.md': ['fast-png'],
    'node_modules/sessile/dist/embed/playground.licenses.md': inPlayground,
    'site/LICENSE': ['MIT'],
    'site/THIRD-PARTY-NOTICES.txt': inEngine,
    'site/licenses.md': inPlayground,
    'site/fonts.licenses.md': ['Open Font License'],
  };
  for (const [file, names] of Object.entries(notices)) {
    for (const name of names) expect(fs.readFileSync(inFolder(file), 'utf8'), file).toContain(name);
  }
});

test('installing it runs no script and adds no other package than Pyodide', () => {
  expect(JSON.parse(fs.readFileSync(path.join(installed, 'package.json'), 'utf8'))).not.toHaveProperty('scripts');
  const { packages } = JSON.parse(fs.readFileSync(inFolder('package-lock.json'), 'utf8'));
  const names = Object.keys(packages).map((name) => name.replace('node_modules/', ''));
  expect(names.sort()).toEqual(['', 'sessile', ...DEPENDENCIES].sort());
});

// The manual's figure is the ratchet: it cannot be outgrown unnoticed, and must follow the download when that shrinks.
test('the download has the size that the manual and the README give', () => {
  // Node's own zlib packs nearly 1% worse than the program that the manual names.
  const gzipped = (name) => execFileSync('gzip', ['-9nc', path.join(installed, 'dist', name)]).length;
  const size = Math.round((gzipped('sessile.js') + gzipped('sessile-core.wasm')) / 1000);
  const read = (page) => fs.readFileSync(path.join(root, page), 'utf8');
  const stated = Number(read('docs/performance.md').match(/^\| Sessile \|.*\| (\d+) \|$/m)[1]);
  const advice = `it is ${size} kB, not ${stated}. If that is meant, say so under "Starting" in docs/performance.md`;
  expect(Math.abs(size - stated), advice).toBeLessThanOrEqual(SIZE_TOLERANCE_KB);
  expect(read('README.md')).toContain(`${stated} kB`);
});

test('Node runs the Mandelbrot program and the example of the README', async () => {
  expect((await output(folder, process.execPath, 'main.js')).trim()).toBe(EXPECTED);
  expect(await output(folder, process.execPath, 'readme.js')).toBe(`${README_RESULT}\n`);
});

test.each(['collections_and_scopes', 'mandelbrot'])(
  '`npx sessile run` prints for %s what TensorFlow does',
  async (name) => {
    const printed = await output(folder, 'npx', '--offline', 'sessile', 'run', `python/${name}.py`);
    expect(printed).toBe(fs.readFileSync(inFolder(`python/${name}.out`), 'utf8'));
    expect(fs.existsSync(inFolder(`${name}-figure-1.png`))).toBe(name === 'mandelbrot');
  },
);

test('a bundle that uses only JavaScript holds nothing of Python', async () => {
  const options = { bundle: true, format: 'esm', write: false, metafile: true, absWorkingDir: folder };
  const { metafile, outputFiles } = await esbuild.build({ entryPoints: ['main.js'], ...options });
  expect(Object.keys(metafile.inputs).filter((file) => file.includes('node_modules'))).toEqual([
    'node_modules/sessile/dist/sessile.js',
  ]);
  expect(outputFiles[0].text).not.toMatch(/pyodide|python\.zip/i);
});

const bundlers = {
  async vite(entry = 'main') {
    writePage(`${entry}.html`, `./${entry}.js`);
    const build = { outDir: `vite-${entry}`, rollupOptions: { input: inFolder(`${entry}.html`) } };
    await vite.build({ root: folder, base: './', configFile: false, logLevel: 'error', build });
    return `vite-${entry}/${entry}.html`;
  },

  async webpack() {
    const config = { mode: 'production', context: folder, entry: './main.js', performance: false };
    const stats = await new Promise((resolve, reject) => {
      const target = { path: inFolder('webpack'), publicPath: '/webpack/' };
      webpack({ ...config, output: target }, (error, stats) => (error ? reject(error) : resolve(stats)));
    });
    expect([...stats.compilation.errors, ...stats.compilation.warnings].map(String)).toEqual([]);
    writePage('webpack/index.html', 'main.js');
    return 'webpack/index.html';
  },

  // esbuild does not follow `new URL(…, import.meta.url)`, so its users copy the module beside the bundle.
  async esbuild() {
    const options = { bundle: true, minify: true, format: 'esm', outdir: inFolder('esbuild') };
    expect((await esbuild.build({ entryPoints: [inFolder('main.js')], ...options })).warnings).toEqual([]);
    fs.copyFileSync(path.join(installed, 'dist/sessile.wasm'), inFolder('esbuild/sessile.wasm'));
    writePage('esbuild/index.html', 'main.js');
    return 'esbuild/index.html';
  },
};

const pages = {};

/** Both browsers open the same bundle. */
const pageBy = (bundler, entry) => (pages[[bundler, entry]] ??= bundlers[bundler](entry));

for (const name of ['chromium', 'firefox']) {
  describe.skipIf(name === 'firefox' && !findFirefox())(name, () => {
    let browser;
    beforeAll(async () => void (browser = await launch(name)));
    afterAll(() => browser?.close());

    async function visit(page, headers) {
      const site = await serve(folder, headers);
      onTestFinished(site.close);
      const logged = await firstLog(browser, `${site.origin}/${page}`);
      if (!page.includes('python')) expect(site.asked.join()).not.toMatch(/pyodide|python|figures|resvg/);
      return logged;
    }

    test.each(Object.keys(bundlers))('a %s bundle runs under a strict content security policy', async (bundler) => {
      expect(await visit(await pageBy(bundler), STRICT_POLICY)).toBe(EXPECTED);
    });

    test('a Vite bundle runs the example of the README', async () => {
      expect(await visit(await pageBy('vite', 'readme'))).toBe(README_RESULT);
    });

    test('a Vite bundle computes on threads where the page is isolated, and on one elsewhere', async () => {
      const page = await pageBy('vite', 'threads');
      expect(await visit(page, { ...STRICT_POLICY, ...ISOLATION })).toBe('2 threads: 16777216');
      expect(await visit(page)).toBe('1 threads: 16777216');
    });

    test.skipIf(name === 'firefox')('a Vite bundle runs Python, and draws its figure', async () => {
      const page = await pageBy('vite', 'python');
      fs.cpSync(inFolder('node_modules/pyodide'), inFolder('vite-python/assets'), { recursive: true });
      expect(await visit(page)).toBe('>sum 42<');
    });

    test('a worker runs the plain files', async () => {
      const start = "new Worker('worker.js', { type: 'module' }).onmessage = ({ data }) => console.log(data);";
      fs.writeFileSync(inFolder('start-worker.js'), start);
      writePage('worker.html', 'start-worker.js');
      expect(await visit('worker.html', STRICT_POLICY)).toBe(EXPECTED);
    });

    test('the site runs a program from a folder of a plain file server', async () => {
      const host = await serve(folder);
      const page = await browser.newPage();
      onTestFinished(() => page.close().finally(host.close));
      const failures = [];
      page.on('response', (response) => response.status() === 404 && failures.push(response.url()));
      await page.goto(
        `${host.origin}/site/index.html#program=${encodeProgram('show(`sum ${await new tf.Session().run(tf.add(20, 22))}`);')}`,
      );
      await page.waitForFunction(() => document.body.textContent.includes('sum 42'), { timeout: 0 });
      expect(failures).toEqual([]);
    });

    test('a bare module script loads it from another origin', async () => {
      const host = await serve(installed);
      onTestFinished(host.close);
      const main = fs.readFileSync(inFolder('main.js'), 'utf8');
      fs.writeFileSync(inFolder('bare.js'), main.replace("'sessile'", `'${host.origin}/dist/sessile.js'`));
      writePage('bare.html', 'bare.js');
      expect(await visit('bare.html')).toBe(EXPECTED);
    });
  });
}
