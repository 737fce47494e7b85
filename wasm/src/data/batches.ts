// Cutting arrays into batches of rows.
import * as tf from 'sessile';
import { checkOptions } from '../values.js';
import { asArray, checkCount } from './compute.js';
import { permutation } from './random.js';

export interface BatchOptions {
  /** Takes the rows in a random order, the same one for every array. */
  shuffle?: boolean;
  seed?: number;
  /** Leaves out a last batch that is short. */
  dropRemainder?: boolean;
}

/** A copy of the chosen rows. */
export function takeRows(array: tf.NDArray, rows: Int32Array): tf.NDArray {
  const { data, shape, dtype, length } = array;
  const takenShape = shape.with(0, rows.length);
  if (Array.isArray(data)) {
    const strings = Array.from(rows).flatMap((row) => array.at<tf.NDArray>(`${row}:${row + 1}`).bytes());
    return new tf.NDArray(strings, takenShape, dtype);
  }
  const width = data.length / length;
  const source = data as Float32Array;
  const taken = new (source.constructor as Float32ArrayConstructor)(rows.length * width);
  rows.forEach((row, at) => taken.set(source.subarray(row * width, (row + 1) * width), at * width));
  return new tf.NDArray(taken, takenShape, dtype);
}

export function rowOrder(count: number, shuffle: boolean, seed?: number): Int32Array {
  return shuffle ? (permutation(count, { seed }).data as Int32Array) : new Int32Array(count).map((_, row) => row);
}

/** One pass over arrays with the same number of rows: `for (const [xs, ys] of batches([x, y], 32))`. */
export function batches<const Arrays extends readonly tf.ArrayData[]>(
  arrays: Arrays,
  batchSize: number,
  options: BatchOptions = {},
): Generator<{ -readonly [Key in keyof Arrays]: tf.NDArray }> {
  checkOptions(options, ['shuffle', 'seed', 'dropRemainder'], 'batches');
  checkCount(batchSize, 'the batch size', 1);
  if (!Array.isArray(arrays) || arrays.length === 0)
    throw new TypeError('batches takes an array of arrays, as in batches([x, y], 32)');
  if (options.seed !== undefined && !options.shuffle) throw new tf.ValueError('batches: a seed needs shuffle: true');
  const sources = arrays.map(asArray);
  const count = sources[0]?.length;
  if (count === undefined || sources.some(({ length }) => length !== count)) {
    const shapes = sources.map(({ shape }) => `[${shape}]`).join(' and ');
    throw new tf.ValueError(`batches needs the same number of rows in every array, but the shapes are ${shapes}`);
  }

  const order = rowOrder(count, options.shuffle ?? false, options.seed);
  const end = options.dropRemainder ? count - (count % batchSize) : count;
  return (function* () {
    for (let start = 0; start < end; start += batchSize) {
      yield sources.map((source) => takeRows(source, order.subarray(start, start + batchSize))) as never;
    }
  })();
}
