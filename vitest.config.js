import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const built = fileURLToPath(new URL('dist/sessile.js', import.meta.url));

export default defineConfig({
  resolve: { alias: [{ find: /^sessile$/, replacement: built }] },
  test: {
    testTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'node',
          include: ['tests/api/**/*.test.js'],
          setupFiles: ['tests/setup.js'],
          execArgv: ['--expose-gc'],
          server: { deps: { external: [/\/dist\//] } },
        },
      },
    ],
  },
});
