/** Ships the licences of the site's fonts. The bundler lists only those of the packages whose code it takes. */
import fs from 'node:fs';
import path from 'node:path';
import type { Plugin } from 'vite';

const FONTS = ['inter', 'jetbrains-mono'];

function licenceOf(font: string): string {
  const file = path.join(import.meta.dirname, '../../node_modules/@fontsource-variable', font, 'LICENSE');
  return `## ${font}\n\n${fs.readFileSync(file, 'utf8')}`;
}

export function fontLicences(): Plugin {
  return {
    name: 'sessile:font-licences',
    applyToEnvironment: ({ name }) => name === 'client',
    generateBundle() {
      this.emitFile({ type: 'asset', fileName: 'fonts.licenses.md', source: FONTS.map(licenceOf).join('\n') });
    },
  };
}
