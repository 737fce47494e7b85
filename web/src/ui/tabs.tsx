import type { VNode } from 'preact';

interface TabsProps<Name extends string> {
  label: string;
  names: readonly Name[];
  current: Name;
  onChoose(name: Name): void;
}

export function Tabs<Name extends string>({ label, names, current, onChoose }: TabsProps<Name>): VNode {
  const step = ({ key, currentTarget }: KeyboardEvent): void => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const index = (names.indexOf(current) + (move ?? 0) + names.length) % names.length;
    if (!move) return;
    onChoose(names[index] ?? current);
    (currentTarget as HTMLElement).querySelectorAll('button')[index]?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={step}>
      {names.map((name) => (
        <button
          type="button"
          role="tab"
          aria-selected={name === current}
          tabIndex={name === current ? 0 : -1}
          onClick={() => onChoose(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
