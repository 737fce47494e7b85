import type { VNode } from 'preact';
import { countOf } from '../../display/format.ts';
import { Folding } from './folding.ts';

export function Legend({ folding }: { folding: Folding }): VNode {
  const { omittedLinks } = folding.scene.value;
  return (
    <div class="legend">
      {['data', 'control', 'reference'].map((kind) => (
        <span class="key">
          <svg width="20" height="8" class={`link-${kind}`} aria-hidden="true">
            <path class="line" d="M0 4h20" />
          </svg>
          {kind}
        </span>
      ))}
      {omittedLinks > 0 && <span>{countOf(omittedLinks, 'edge')} not drawn: fold a scope</span>}
      <span class="chips">
        {folding.hierarchy.value.aside.length > 0 && 'put aside'}
        {folding.hierarchy.value.aside.slice(0, 8).map((item) => (
          <button
            type="button"
            class="chip"
            aria-pressed={folding.broughtIn.value.has(item.key)}
            onClick={() => folding.toggleAside(item)}
          >
            {item.label}
          </button>
        ))}
      </span>
    </div>
  );
}
