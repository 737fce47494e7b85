import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';

const [LEAST, MOST, STEP] = [15, 70, 2];

interface SplitterProps {
  label: string;
  /** The side of the parent whose panel it sizes, through the custom property of that name. */
  side: 'left' | 'right' | 'bottom';
  percent: number;
}

export function Splitter({ label, side, percent }: SplitterProps): VNode {
  const size = useSignal(percent);
  const resize = (handle: HTMLElement, next: number): void => {
    size.value = Math.round(Math.min(MOST, Math.max(LEAST, next)) * 10) / 10;
    handle.parentElement?.style.setProperty(`--${side}`, `${size.value}%`);
  };
  const drag = (handle: HTMLElement, { pointerId, clientX, clientY }: PointerEvent): void => {
    const box = handle.parentElement?.getBoundingClientRect();
    if (!box || !handle.hasPointerCapture(pointerId)) return;
    const share = {
      left: (clientX - box.left) / box.width,
      right: (box.right - clientX) / box.width,
      bottom: (box.bottom - clientY) / box.height,
    };
    resize(handle, share[side] * 100);
  };
  const [grow, shrink] = { left: ['Right', 'Left'], right: ['Left', 'Right'], bottom: ['Up', 'Down'] }[side];
  return (
    <div
      class={`splitter ${side}`}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={side === 'bottom' ? 'horizontal' : 'vertical'}
      aria-valuenow={size.value}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={(event) => drag(event.currentTarget, event)}
      onKeyDown={({ key, currentTarget }) => {
        if (key === `Arrow${grow}`) resize(currentTarget, size.value + STEP);
        if (key === `Arrow${shrink}`) resize(currentTarget, size.value - STEP);
      }}
    />
  );
}
