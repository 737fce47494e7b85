/** Adding, removing and moving whole statements. */
import type { AnyNode } from 'acorn';
import { applyChanges, declaredNames, identifiersIn, insertAt } from '../program/source.ts';
import type { Change, Source, Span } from '../program/source.ts';
import type { EditContext } from './context.ts';
import { EditRefused } from './refusal.ts';

/** Past a comment that ends the statement's line. */
function endOfLine({ text }: Source, { end }: Span): number {
  return end + (/^[ \t]*\/\/.*/.exec(text.slice(end))?.[0].length ?? 0);
}

/** Puts a statement on a line of its own after top-level statement `index`, or first of all for -1. */
export function insertAfter(source: Source, index: number, statement: string): Change {
  const previous = source.statements[index];
  if (previous) return insertAt(endOfLine(source, previous), `\n${statement}`);
  return source.statements.length > 0
    ? insertAt(0, `${statement}\n`)
    : insertAt(source.text.length, `\n${statement}\n`);
}

/** The last statement before the program opens a session: the place for what adds to the graph. */
export function endOfConstruction({ source }: EditContext): number {
  const opensSession = source.statements.findIndex(
    (statement) =>
      statement.type !== 'FunctionDeclaration' && /\bnew tf\.(Interactive)?Session\b/.test(source.textOf(statement)),
  );
  return (opensSession < 0 ? source.statements.length : opensSession) - 1;
}

/** Removes a statement, and its line if it has one to itself. */
export function removeStatement(source: Source, statement: AnyNode): Change {
  const parent = source.parentOf(statement);
  if (parent?.type !== 'Program' && parent?.type !== 'BlockStatement')
    return { from: statement.start, to: statement.end, insert: '{}' };
  const lineStart = source.text.lastIndexOf('\n', statement.start - 1) + 1;
  const end = endOfLine(source, statement);
  const isAlone = !source.text.slice(lineStart, statement.start).trim() && (source.text[end] ?? '\n') === '\n';
  return isAlone
    ? { from: lineStart, to: Math.min(end + 1, source.text.length), insert: '' }
    : { from: statement.start, to: statement.end, insert: '' };
}

/**
 * Moves top-level statement `late`, and those that it needs, to just before statement `early`. Changes that fall
 * inside a moved statement travel with it.
 */
export function moveBefore(source: Source, late: number, early: number, changes: readonly Change[]): Change[] {
  const moved: AnyNode[] = [];
  const needed = new Set<string>();
  for (let index = late; index >= early; index--) {
    const statement = source.statements[index];
    if (!statement || (index < late && !declaredNames(statement).some((name) => needed.has(name)))) continue;
    if (index === early) throw new EditRefused('Its source is made from something that the same statement declares.');
    moved.unshift(statement);
    for (const { name } of identifiersIn(statement)) needed.add(name);
  }

  const within = ({ start, end }: Span): Change[] => changes.filter(({ from, to }) => start <= from && to <= end);
  const texts = moved.map((statement) => {
    const shifted = within(statement).map((change) => ({
      ...change,
      from: change.from - statement.start,
      to: change.to - statement.start,
    }));
    return applyChanges(source.text.slice(statement.start, endOfLine(source, statement)), shifted);
  });
  const carried = moved.flatMap(within);
  return [
    insertAt(source.statements[early]?.start ?? 0, `${texts.join('\n')}\n`),
    ...changes.filter((change) => !carried.includes(change)),
    ...moved.map((statement) => removeStatement(source, statement)),
  ];
}
