import { useSignal } from '@preact/signals';
import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

interface MenuProps {
  label: string;
  icon: LucideIcon;
  /** Drawn only while the menu is open, so that it is never stale. */
  items(): ComponentChildren;
}

/** A button that opens a list of buttons and links. */
export function Menu({ label, icon: Icon, items }: MenuProps): VNode {
  const root = useRef<HTMLDivElement>(null);
  const isOpen = useSignal(false);
  useEffect(() => {
    const closeIfOutside = (event: Event): void => {
      if (root.current && !event.composedPath().includes(root.current)) isOpen.value = false;
    };
    const watching = new AbortController();
    for (const type of ['pointerdown', 'focusin']) document.addEventListener(type, closeIfOutside, watching);
    return () => watching.abort();
  }, []);
  const close = (): void => {
    isOpen.value = false;
    root.current?.querySelector('button')?.focus();
  };
  return (
    <div class="menu" ref={root} onKeyDown={({ key }) => key === 'Escape' && close()}>
      <button
        type="button"
        class="button quiet"
        aria-label={label}
        aria-expanded={isOpen.value}
        onClick={() => (isOpen.value = !isOpen.value)}
      >
        <Icon size={15} aria-hidden="true" />
        <span>{label}</span>
      </button>
      {isOpen.value && (
        <div class="menu-items" onClick={close}>
          {items()}
        </div>
      )}
    </div>
  );
}
