import os from 'node:os';
import path from 'node:path';
import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { firefoxWithWebGpu } from './tests/gpu/firefox.js';
import { findChromium, findFirefox, hasLavapipe } from './wasm/scripts/setup.mjs';
import manifest from './package.json' with { type: 'json' };

// Tests import the built package by its name, as users do.
const alias = Object.entries(manifest.exports).map(([entry, target]) => ({
  find: new RegExp(`^${path.posix.join(manifest.name, entry)}$`),
  replacement: path.join(import.meta.dirname, target.default ?? target),
}));

const chromium = {
  enabled: true,
  headless: true,
  screenshotFailures: false,
  instances: [{ browser: 'chromium' }],
  provider: playwright({ launchOptions: { executablePath: await findChromium(), args: ['--enable-unsafe-webgpu'] } }),
};

const firefox = { ...chromium, instances: [{ browser: 'firefox' }], provider: firefoxWithWebGpu(findFirefox()) };

const inNode = { setupFiles: ['tests/setup.js'], execArgv: ['--expose-gc'] };

// They fill or measure the whole heap, or change the engine's settings for good.
const NEED_FRESH_ENGINE = 'tests/api/{large-checkpoints,lifetime,limits,misuse}.test.js';

// To load and optimize the engine, or a browser's driver, takes longer than most files do. Without `isolate`, the files
// of a project share their processes.
const projects = {
  node: {
    ...inNode,
    include: ['tests/{api,conformance}/**/*.test.js', 'tests/tensorflow/models.test.js'],
    exclude: [NEED_FRESH_ENGINE],
    isolate: false,
  },
  fresh: { ...inNode, include: [NEED_FRESH_ENGINE] },
  chromium: {
    include: ['tests/{conformance,gpu}/**/*.test.js'],
    setupFiles: ['tests/setup.js'],
    browser: chromium,
  },
  ...(findFirefox() &&
    hasLavapipe() && {
      firefox: {
        include: ['tests/gpu/{arithmetic,failures,kernels}.test.js'],
        setupFiles: ['tests/setup.js'],
        browser: firefox,
      },
    }),
  web: { include: ['tests/web/**/*.test.js'], setupFiles: ['tests/setup.js'], isolate: false },
  playground: { include: ['tests/browser/**/*.test.js'], testTimeout: 300_000, isolate: false },
  python: { include: ['tests/python/**/*.test.js'] },
  docs: { include: ['tests/docs/**/*.test.js'] },
  lint: { include: ['tests/lint/*.test.js'] },
  tensorflow: { include: ['tests/tensorflow/!(models).test.js'], setupFiles: ['tests/setup.js'] },
  package: { include: ['tests/package/**/*.test.js'] },
};

export default defineConfig({
  resolve: { alias },
  test: {
    // By default Vitest keeps a core for itself, which it hardly uses.
    maxWorkers: os.availableParallelism(),
    testTimeout: 120_000,
    hookTimeout: 120_000,
    server: { deps: { external: [/\/dist\//] } },
    projects: Object.entries(projects).map(([name, test]) => ({ extends: true, test: { name, ...test } })),
  },
});
