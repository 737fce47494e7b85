/** The small controls that all panels share. */
import { useSignal } from '@preact/signals';
import { X, type LucideIcon } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useId, useLayoutEffect, useRef } from 'preact/hooks';

interface ButtonProps {
  label: string;
  icon?: LucideIcon;
  /** `icon` shows the label as a tooltip only. */
  look?: 'primary' | 'quiet' | 'icon';
  title?: string;
  disabled?: boolean;
  pressed?: boolean;
  /** Left out for the button that submits a form. */
  onClick?: () => void;
}

export function Button({ label, icon: Icon, look, title, disabled, pressed, onClick }: ButtonProps): VNode {
  const isIcon = look === 'icon';
  return (
    <button
      type={onClick ? 'button' : 'submit'}
      class={`button ${look ?? ''}`}
      title={title ?? (isIcon ? label : undefined)}
      aria-label={isIcon ? label : undefined}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      {Icon && <Icon size={15} aria-hidden="true" />}
      {!isIcon && <span>{label}</span>}
    </button>
  );
}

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

export function onSubmit(action: () => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    action();
  };
}

export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector('input')?.select();
    element?.querySelector('input')?.focus();
    // Closing it, and not only removing it, is what gives the focus back.
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <div class="dialog-head">
        <h2 id={id}>{title}</h2>
        <Button label="Close" icon={X} look="icon" onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}

interface AskButtonProps extends Omit<ButtonProps, 'onClick'> {
  question: string;
  suggestion: string;
  onAnswer(name: string): void;
}

/** A button that asks for a name before it acts. */
export function AskButton({ question, suggestion, onAnswer, ...button }: AskButtonProps): VNode {
  const answer = useSignal<string | undefined>(undefined);
  const close = (): void => void (answer.value = undefined);
  const submit = (): void => {
    const name = answer.value?.trim() ?? '';
    close();
    onAnswer(name);
  };
  return (
    <>
      <Button {...button} onClick={() => (answer.value = suggestion)} />
      {answer.value !== undefined && (
        <Dialog title={button.label} onClose={close}>
          <form class="stack" onSubmit={onSubmit(submit)}>
            <label class="field">
              <span>{question}</span>
              <input
                required
                spellcheck={false}
                value={answer.value}
                onInput={(event) => (answer.value = event.currentTarget.value)}
              />
            </label>
            <div class="row end">
              <Button label="Apply" look="primary" />
            </div>
          </form>
        </Dialog>
      )}
    </>
  );
}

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

/** A long list, a hundred items at a time. */
export function Paged<T>({ items, render }: { items: readonly T[]; render(item: T, index: number): VNode }): VNode {
  const count = useSignal(100);
  const rest = items.length - count.value;
  return (
    <>
      {items.slice(0, count.value).map(render)}
      {rest > 0 && (
        <li>
          <Button
            label={`Show more (${rest.toLocaleString('en')} left)`}
            look="quiet"
            onClick={() => (count.value += 100)}
          />
        </li>
      )}
    </>
  );
}
