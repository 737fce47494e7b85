// The types that the engine's declarations may name.
import type { IndexedSlices, Operation, Tensor, TensorShape, Variable } from '../generated/api.js';
import type { DType, DTypeName } from './arrays/dtype.js';
import type { NDArray } from './arrays/ndarray.js';

export type TypedArray =
  | Float32Array
  | Float64Array
  | Int8Array
  | Int16Array
  | Int32Array
  | BigInt64Array
  | Uint8Array
  | Uint8ClampedArray
  | Uint16Array
  | Uint32Array
  | BigUint64Array;

/** A value, or arrays of such values to any depth. */
export type Nested<T> = T | readonly Nested<T>[];

/** A value, or arrays and plain objects of such values to any depth. */
export type Structure<T> = T | readonly Structure<T>[] | { readonly [key: string]: Structure<T> };

/** Data that can be fed, or made into a constant. */
export type ArrayData = Nested<number | bigint | boolean | string | TypedArray | NDArray>;

/** An object that stands for a tensor, as a variable does. */
export interface TensorSource {
  readonly dtype: DType;
}

export type TensorLike = Nested<ArrayData | Tensor | TensorShape | TensorSource>;
export type DTypeLike = DType | DTypeName;
export type ShapeLike = TensorShape | NDArray | TypedArray | readonly (number | null)[] | number | null;

/** A callback whose arguments depend on how it is used. */
export type Fn = (...args: never[]) => unknown;

/** A place in the user's program. Lines and columns count from 1. */
export interface Traceback {
  file: string;
  line: number;
  column: number;
}

export type Fetches = Structure<Tensor | Variable | Operation | IndexedSlices | string>;

/** What a run gives for `F`: the same structure, with an NDArray for each tensor and null for each operation. */
export type Fetched<F> = F extends Tensor | Variable | `${string}:${number}`
  ? NDArray
  : F extends Operation
    ? null
    : F extends string
      ? NDArray | null
      : F extends IndexedSlices
        ? SlicesValue
        : F extends readonly unknown[]
          ? FetchedArray<F>
          : { -readonly [Key in keyof F]: Fetched<F[Key]> };

// A named tuple, a list or a tuple. Mapping a list's keys would never end for a type that holds lists of itself.
type FetchedArray<F extends readonly unknown[]> = [Exclude<keyof F, keyof unknown[] | `${number}`>] extends [never]
  ? number extends F['length']
    ? Fetched<F[number]>[]
    : { -readonly [Key in keyof F]: Fetched<F[Key]> }
  : NDArray[] & { [Key in keyof F as F[Key] extends Tensor ? Key : never]: NDArray };

/** The value of an IndexedSlices: a named tuple. */
export type SlicesValue = [NDArray, NDArray, NDArray | null] & {
  values: NDArray;
  indices: NDArray;
  denseShape: NDArray | null;
};

export type FeedKey = Structure<Tensor | Variable | IndexedSlices | string>;
export type FeedValue = Structure<ArrayData | null>;
export type Feeds =
  | ReadonlyMap<FeedKey, FeedValue>
  | readonly (readonly [FeedKey, FeedValue])[]
  | { readonly [tensorName: string]: ArrayData };

export interface RunOptions {
  /** Ends the run with a DeadlineExceededError after this long. */
  timeoutInMs?: number;
}

/** A plan as data. */
export interface Explanation {
  kernels: { device: string; ops: string[] }[];
  bytes: number;
}
