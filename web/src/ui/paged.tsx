import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { Button } from './button.tsx';

const PAGE_SIZE = 100;

/** A long list, a page at a time. */
export function Paged<T>({ items, render }: { items: readonly T[]; render(item: T, index: number): VNode }): VNode {
  const count = useSignal(PAGE_SIZE);
  const rest = items.length - count.value;
  return (
    <>
      {items.slice(0, count.value).map(render)}
      {rest > 0 && (
        <li>
          <Button
            label={`Show more (${rest.toLocaleString('en')} left)`}
            look="quiet"
            onClick={() => (count.value += PAGE_SIZE)}
          />
        </li>
      )}
    </>
  );
}
