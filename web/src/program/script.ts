import { DISPLAY_CALLS } from './globals.ts';
import { declaredNames, identifiersIn, Source, syntaxErrorIn } from './source.ts';

/** A program as a script for Node: the same text, below the imports that the playground supplies by itself. */
export function toScript(text: string): string {
  const source = syntaxErrorIn(text) ? undefined : new Source(text);
  const declared = source?.statements.flatMap(declaredNames) ?? [];
  const used = source && new Set(identifiersIn(source.tree).map(({ name }) => name));
  const calls = Object.keys(DISPLAY_CALLS).filter((name) => (used?.has(name) ?? true) && !declared.includes(name));

  const header = ['// To run it: npm install sessile, then node program.mjs'];
  if (!declared.includes('tf')) header.push("import * as tf from 'sessile';");
  if (calls.length > 0) header.push(`import { ${calls.join(', ')} } from 'sessile/display';`);
  if (!/^await tf\.ready\(/m.test(text)) header.push('', 'await tf.ready();');
  return `${header.join('\n')}\n\n${text.trimEnd()}\n`;
}
