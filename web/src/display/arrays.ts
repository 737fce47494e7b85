import type { Range } from './outputs.ts';

/** As for a tensor. It also ends the walk of an array that holds itself. */
const MAX_RANK = 32;

/** The part of an NDArray that the display needs. */
export interface DenseArray {
  readonly shape: readonly number[];
  readonly dtype: { readonly name: string };
  readonly data: ArrayLike<unknown>;
}

/** An NDArray, a typed array, or numbers in nested arrays. */
export type ArrayValue = DenseArray | ArrayLike<number | bigint | boolean | ArrayValue>;

export function isDense(value: unknown): value is DenseArray {
  return typeof value === 'object' && value !== null && 'shape' in value && 'data' in value && 'dtype' in value;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

export const isComplex = (array: DenseArray): boolean => array.dtype.name.startsWith('complex');
export const sizeOf = (shape: readonly number[]): number => shape.reduce((product, size) => product * size, 1);

/** Reads a value as one rectangular array, or gives undefined when it is ragged or holds other things. */
export function toDense(value: unknown, depth = 0): DenseArray | undefined {
  if (isDense(value)) return value;
  if (['number', 'bigint', 'boolean'].includes(typeof value)) return { shape: [], dtype: { name: '' }, data: [value] };
  if (!isList(value) || depth === MAX_RANK) return undefined;
  const items = Array.from(value);
  if (items.every((item) => typeof item === 'number'))
    return { shape: [items.length], dtype: { name: '' }, data: items };

  const first = toDense(items[0], depth + 1);
  if (!first) return undefined;
  const rows = items.map((item, index) => (index === 0 ? first : toDense(item, depth + 1)));
  if (!rows.every((row): row is DenseArray => String(row?.shape) === String(first.shape))) return undefined;
  return {
    shape: [rows.length, ...first.shape],
    dtype: first.dtype,
    data: rows.flatMap((row) => Array.from(row.data)),
  };
}

/** Like `toDense`, for a caller that can only draw real numbers. */
export function toReal(caller: string, value: unknown): DenseArray {
  const array = toDense(value);
  if (!array) {
    const isSymbolic = typeof value === 'object' && value !== null && 'graph' in value;
    const isPromise = value instanceof Promise;
    let advice = 'pass an NDArray, or numbers in rows of equal length';
    if (isSymbolic) advice = `${String(value)} has no value until it is run: pass await session.run(…)`;
    if (isPromise) advice = 'it was given a promise: put await before session.run(…)';
    throw new TypeError(`${caller} draws numbers; ${advice}.`);
  }
  if (isComplex(array) || array.dtype.name === 'string') {
    throw new TypeError(`${caller} draws real numbers, not ${array.dtype.name}. For complex values, run tf.abs(…).`);
  }
  return array;
}

/** The least and greatest finite values; [0, 1] when there are none. */
export function extentOf(lists: readonly ArrayLike<number>[]): Range {
  let [low, high] = [Infinity, -Infinity];
  for (const values of lists) {
    for (let i = 0; i < values.length; i++) {
      const value = values[i] ?? NaN;
      if (!Number.isFinite(value)) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  return low <= high ? [low, high] : [0, 1];
}
