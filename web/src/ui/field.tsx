import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface FieldProps {
  label: string;
  value: string;
  placeholder?: string;
  onCommit(text: string): void;
}

/** A line of code with a label. It commits on Enter or on leaving, and Escape takes the typing back. */
export function Field({ label, value, placeholder, onCommit }: FieldProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  const shown = value.replace(/\s*\n\s*/g, ' ');
  const reset = (): void => {
    if (input.current) input.current.value = shown;
  };
  useLayoutEffect(reset, [shown]);
  return (
    <label class="field">
      <span>{label}</span>
      <input
        ref={input}
        placeholder={placeholder}
        spellcheck={false}
        autocapitalize="off"
        onChange={({ currentTarget }) => onCommit(currentTarget.value.trim())}
        onKeyDown={({ key }) => key === 'Escape' && reset()}
      />
    </label>
  );
}
