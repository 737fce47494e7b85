import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Cell } from '../model/cell.ts';

export function Editor({ cell }: { cell: Cell }): VNode {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const { view } = cell.document;
    host.current?.append(view.dom);
    view.setRoot(view.dom.getRootNode() as Document | ShadowRoot);
  }, [cell]);
  return <div class="editor" ref={host} />;
}
