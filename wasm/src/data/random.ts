// Random arrays, in the manner of numpy.random: one stream, which `seed` restarts.
import * as tf from 'sessile';
import { checkOptions } from '../values.js';
import { checkCount, compute } from './compute.js';

export interface RandomOptions {
  /** Makes this call repeatable, and leaves the stream alone. */
  seed?: number;
}

type Sizes = number[] | [...number[], RandomOptions];

let stream: { seed: number; calls: number } | undefined;

/** Makes every later call that has no seed of its own repeatable. */
export function seed(value: number): void {
  checkCount(value, 'a seed');
  stream = { seed: value, calls: 0 };
}

/** Seeds the graph in which one call computes, and gives the seed of its random op. */
function seeded(options: RandomOptions): RandomOptions {
  checkOptions(options, ['seed'], 'a random function');
  if (options.seed !== undefined || !stream) return options;
  tf.setRandomSeed(stream.seed);
  return { seed: ++stream.calls };
}

function sample(args: Sizes, distribution: (shape: number[], options: RandomOptions) => tf.Tensor): tf.NDArray {
  const last = args.at(-1);
  const hasOptions = typeof last === 'object' && !Array.isArray(last);
  const shape = (hasOptions ? args.slice(0, -1) : args).flat() as number[];
  for (const size of shape) checkCount(size, 'a size');
  return compute(() => distribution(shape, seeded(hasOptions ? last : {})));
}

/** Uniform float32 numbers in [0, 1): `rand(2, 3)` has the shape [2, 3]. */
export function rand(...sizes: Sizes): tf.NDArray {
  return sample(sizes, tf.randomUniform);
}

/** Standard normal float32 numbers: `randn(2, 3)` has the shape [2, 3]. */
export function randn(...sizes: Sizes): tf.NDArray {
  return sample(sizes, tf.randomNormal);
}

/** The int32 numbers below `x` in a random order; or, given an array, its rows in a random order. */
export function permutation(x: tf.ArrayData, options: RandomOptions = {}): tf.NDArray {
  if (typeof x === 'number') checkCount(x, 'the length of a permutation');
  return compute(() => tf.randomShuffle(typeof x === 'number' ? tf.range(x) : x, seeded(options)));
}
