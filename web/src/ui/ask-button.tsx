import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { Button, type ButtonProps } from './button.tsx';
import { Dialog } from './dialog.tsx';
import { onSubmit } from './on-submit.ts';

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
