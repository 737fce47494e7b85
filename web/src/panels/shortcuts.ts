import type { Cell } from '../model/cell.ts';

/** Ctrl+Enter runs from anywhere. Outside the editor and other fields, Ctrl+Z still undoes the program's last edit. */
export function handleShortcut(cell: Cell, event: KeyboardEvent): void {
  if (!event.ctrlKey && !event.metaKey) return;
  const isTyping = (event.composedPath()[0] as Element).closest('input, .cm-editor');
  if (event.key === 'Enter') cell.run();
  else if (event.key.toLowerCase() !== 'z' || isTyping) return;
  else if (event.shiftKey) cell.document.redo();
  else cell.document.undo();
  event.preventDefault();
}
