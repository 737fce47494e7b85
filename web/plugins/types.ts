import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Plugin } from 'vite';

/** The type declarations of `sessile/embed`, which exports nothing, and of `sessile/display`. */
export function types(): Plugin {
  return {
    name: 'sessile:types',
    generateBundle() {
      if (this.environment.name === 'loader')
        this.emitFile({ type: 'asset', fileName: 'embed.d.ts', source: 'export {};\n' });
    },
    writeBundle() {
      // The package's quick build has no types for these to refer to.
      if (this.environment.name !== 'display' || !existsSync(path.join(import.meta.dirname, '../../dist/sessile.d.ts')))
        return;
      const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
      execFileSync(process.execPath, [tsc, '-p', path.join(import.meta.dirname, '../src/display')], {
        stdio: 'inherit',
      });
    },
  };
}
