import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Cell } from '../model/cell.ts';
import { Button } from '../ui/button.tsx';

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
