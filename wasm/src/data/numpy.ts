// A few of NumPy's functions, computed by the engine.
import * as tf from 'sessile';
import { checkOptions, describe } from '../values.js';
import { asArray, checkCount, compute } from './compute.js';

/** An axis of a grid: 'start:stop:step', 'start:stop:5j' for five points that include `stop`, or [start, stop, step]. */
type GridAxis = string | readonly [number, number, number?];

interface DTypeOption {
  /** float32 if left out. */
  dtype?: tf.DTypeLike;
}

function progression(start: number, step: number, count: number): tf.Tensor {
  return tf.cast(tf.range(count), tf.float64).mul(step).add(start);
}

function evenPoints(start: number, stop: number, count: number): tf.Tensor {
  if (count < 2) return progression(start, 0, count);
  return tf.linspace(tf.constant(start, tf.float64), tf.constant(stop, tf.float64), count);
}

/** `count` evenly spaced numbers from `start` to `stop`, both included. */
export function linspace(start: number, stop: number, count = 50, options: DTypeOption = {}): tf.NDArray {
  checkOptions(options, ['dtype'], 'linspace');
  checkCount(count, 'the count of linspace');
  return compute(() => tf.cast(evenPoints(start, stop, count), options.dtype ?? tf.float32));
}

function gridPoints(axis: GridAxis): tf.Tensor {
  const parts = typeof axis === 'string' ? axis.replace(/j$/, '').split(':').map(Number) : axis;
  const [start = NaN, stop = NaN, step = 1] = Array.isArray(parts) ? parts : [];
  if (![start, stop, step].every(Number.isFinite) || step === 0 || parts.length > 3) {
    const found = Array.isArray(axis) ? `[${axis.map(String)}]` : describe(axis);
    throw new tf.ValueError(`an axis of mgrid is 'start:stop:step' or [start, stop, step], not ${found}`);
  }
  if (typeof axis === 'string' && axis.endsWith('j')) return evenPoints(start, stop, step);
  return progression(start, step, Math.max(Math.ceil((stop - start) / step), 0));
}

/** The coordinates of a grid, one array for each axis: `const [y, x] = mgrid('-1:1:0.5', '0:2:0.5')`. */
export function mgrid(...args: GridAxis[] | [...GridAxis[], DTypeOption]): tf.NDArray[] {
  const last = args.at(-1);
  const options = typeof last === 'object' && !Array.isArray(last) ? (args.pop() as DTypeOption) : {};
  checkOptions(options, ['dtype'], 'mgrid');
  return args.map((_, chosen) =>
    compute(() => {
      const axes = (args as GridAxis[]).map(gridPoints);
      const sizes = axes.map(({ shape }) => shape[0] as number);
      const along = tf.reshape(
        axes[chosen] as tf.Tensor,
        sizes.map((size, axis) => (axis === chosen ? size : 1)),
      );
      return tf.broadcastTo(tf.cast(along, options.dtype ?? tf.float32), sizes);
    }),
  );
}

/** The int32 position of the greatest value along an axis, or in the flattened array. */
export function argmax(x: tf.ArrayData, axis?: number): tf.NDArray {
  const array = axis === undefined ? asArray(x).reshape(-1) : asArray(x);
  return compute(() => tf.argmax(array, axis ?? 0, { outputType: tf.int32 }));
}

/** The int32 positions that would sort an axis, the last by default. Equal values keep their order. */
export function argsort(x: tf.ArrayData, axis = -1): tf.NDArray {
  return compute(() => tf.argsort(asArray(x), axis, { stable: true }));
}

/** The mean along an axis, or of everything. That of integers or bools is float32. */
export function mean(x: tf.ArrayData, axis?: number | number[]): tf.NDArray {
  const array = asArray(x);
  if (array.dtype.isFloating || array.dtype.isComplex) return compute(() => tf.reduceMean(array, axis));
  return compute(() => tf.cast(tf.reduceMean(tf.cast(array, tf.float64), axis), tf.float32));
}
