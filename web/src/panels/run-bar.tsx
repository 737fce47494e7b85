import { CircleAlert, Play, Redo2, Square, TriangleAlert, Undo2, X } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Cell } from '../model/cell.ts';
import { Button } from '../ui/controls.tsx';
import { OffsetLink } from './editor.tsx';

const STATUS_WORDS = { idle: '', running: 'Running', done: 'Done', stopped: 'Stopped', failed: 'Failed' };

const formatTime = (milliseconds: number): string =>
  milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;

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

export function RunBar({ cell }: { cell: Cell }): VNode {
  const { document, status, notebook } = cell;
  return (
    <div class="run-bar">
      <Button label="Run" icon={Play} look="primary" title="Run (Ctrl+Enter or ⌘Enter)" onClick={() => cell.run()} />
      <Button label="Stop" icon={Square} disabled={status.value !== 'running'} onClick={() => notebook.stop()} />
      <Button
        label="Undo"
        icon={Undo2}
        look="icon"
        disabled={!document.canUndo.value}
        onClick={() => document.undo()}
      />
      <Button
        label="Redo"
        icon={Redo2}
        look="icon"
        disabled={!document.canRedo.value}
        onClick={() => document.redo()}
      />
      <span class="status" data-status={status.value} role="status">
        {STATUS_WORDS[status.value]}
        {status.value === 'done' && <span class="time"> in {formatTime(cell.milliseconds)}</span>}
      </span>
    </div>
  );
}

export function Problems({ cell }: { cell: Cell }): VNode {
  return (
    <div class="problems" role="log" aria-label="Problems">
      {cell.problems.value.map((problem) => (
        <div class={`problem ${problem.severity}`}>
          {problem.severity === 'error' ? (
            <CircleAlert size={15} aria-hidden="true" />
          ) : (
            <TriangleAlert size={15} aria-hidden="true" />
          )}
          <p tabIndex={0}>{problem.message}</p>
          {problem.nodes.length > 0 && (
            <button
              type="button"
              class="link"
              onClick={() => (cell.selection.value = problem.nodes.map((name) => name.replace(/:\d+$/, '')))}
            >
              nodes
            </button>
          )}
          <OffsetLink cell={cell} offset={cell.offsetOfProblem(problem)} />
        </div>
      ))}
    </div>
  );
}

export function Notice({ cell }: { cell: Cell }): VNode {
  return (
    <div class="notice-slot" role="alert">
      {cell.notice.value && (
        <div class="notice">
          <p>{cell.notice.value}</p>
          <Button label="Dismiss" icon={X} look="icon" onClick={() => (cell.notice.value = '')} />
        </div>
      )}
    </div>
  );
}
