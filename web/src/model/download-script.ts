import { strToU8 } from 'fflate';
import { downloadFiles } from '../io/download.ts';
import { toScript } from '../program/script.ts';
import type { Cell } from './cell.ts';

/** Downloads all that a cell runs as one script for Node; in a zip with its data, if it has any. */
export function downloadScript(cell: Cell): void {
  const { cells, files } = cell.notebook;
  const texts = cells.slice(0, cells.indexOf(cell) + 1).flatMap(({ setup, document }) => [setup, document.text]);
  const script = strToU8(toScript(texts.filter(Boolean).join('\n\n')));
  downloadFiles('program.zip', new Map([['program.mjs', script], ...files.value]));
}
