import { refuseUnknownOptions } from './options.ts';
import type { ControlOutput } from './outputs.ts';

/** Shows a control, and calls back with a slider's value, the index of a choice, or 1 for a click. */
export type Listen = (control: ControlOutput, onChange: (value: number) => void) => void;

export interface SliderOptions {
  min?: number;
  max?: number;
  step?: number;
  value?: number;
}

export interface Control<T> {
  /** What the reader has set at this moment. */
  readonly value: T;
}

export interface Button {
  /** True once for each click. */
  clicked(): boolean;
}

export function createSlider(listen: Listen, id: string, label: string, options: SliderOptions): Control<number> {
  refuseUnknownOptions('slider', options, ['min', 'max', 'step', 'value']);
  const { min = 0, max = 1, step = (max - min) / 100, value = min } = options;
  if (![min, max, step, value].every(Number.isFinite) || !(min < max && step > 0 && value >= min && value <= max)) {
    throw new RangeError(`slider '${label}' needs numbers with min < max, step > 0 and a value between min and max.`);
  }
  const control = { value };
  listen({ kind: 'control', control: 'slider', id, label, min, max, step, value }, (next) => (control.value = next));
  return control;
}

export function createSelect<T>(
  listen: Listen,
  id: string,
  label: string,
  choices: readonly T[],
  value?: T,
): Control<T> {
  const index = value === undefined || !Array.isArray(choices) ? 0 : choices.indexOf(value);
  if (!Array.isArray(choices) || !(index in choices)) {
    throw new RangeError(`select '${label}' needs an array of choices that holds its first value.`);
  }
  const control = { value: choices[index] as T };
  listen(
    { kind: 'control', control: 'select', id, label, choices: choices.map(String), value: index },
    (next) => (control.value = choices[next] as T),
  );
  return control;
}

export function createButton(listen: Listen, id: string, label: string): Button {
  let clicks = 0;
  listen({ kind: 'control', control: 'button', id, label }, () => clicks++);
  return {
    clicked() {
      if (clicks === 0) return false;
      clicks--;
      return true;
    },
  };
}
