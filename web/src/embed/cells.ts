/** Reads `<sessile-playground>` elements as cells. */
import { fetchFiles } from '../io/fetch-files.ts';
import { Cell } from '../model/cell.ts';
import { Notebook } from '../model/notebook.ts';

const cells = new WeakMap<Element, Cell>();

export const wordsOf = (element: Element, attribute: string): string[] =>
  element.getAttribute(attribute)?.split(/\s+/).filter(Boolean) ?? [];

/** Without the indentation that the page gave it. */
function dedent(text: string): string {
  const lines = text
    .replace(/^\s*\n/, '')
    .trimEnd()
    .split('\n');
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return lines.map((line) => line.slice(indent)).join('\n');
}

function codeIn(element: Element, selector: string): string {
  return Array.from(element.querySelectorAll(selector), (script) => dedent(script.textContent ?? '')).join('\n');
}

export function programOf(element: Element): string {
  return element.querySelector('script')
    ? codeIn(element, 'script:not([data-setup])')
    : dedent(element.textContent ?? '');
}

/** The elements that share a session are all read at once, since one in view may build on one that never was. */
export function cellOf(element: Element): Cell {
  const known = cells.get(element);
  if (known) return known;

  const session = element.getAttribute('session');
  const root = element.getRootNode() as ParentNode;
  const group =
    session === null ? [element] : [...root.querySelectorAll(`${element.localName}[session="${CSS.escape(session)}"]`)];
  const notebook = group.map((member) => cells.get(member)).find(Boolean)?.notebook ?? new Notebook();
  const cellFor = (member: Element): Cell => {
    const cell = cells.get(member) ?? new Cell(notebook, programOf(member), codeIn(member, 'script[data-setup]'));
    cells.set(member, cell);
    return cell;
  };
  notebook.cells.splice(0, Infinity, ...group.map(cellFor));
  notebook.filesReady = fetchFiles(group.flatMap((member) => wordsOf(member, 'files'))).then(
    (files) => (notebook.files.value = files),
  );
  // A failure is reported by the run that waits for the files.
  notebook.filesReady.catch(() => undefined);
  return cellFor(element);
}
