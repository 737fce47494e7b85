// More of the Philox stream: samplers, gamma and Poisson numbers, and seeds.
import { batch, f32, f64, feedsFor, given, i32 } from '../../inputs.mjs';
import { all, failing, forward, rejected, table } from '../../makers.mjs';
import { described, floats, ints, named } from './support.mjs';

/** Shows two consecutive runs. */
const drawn =
  (inputs, build) =>
  async ({ tf, show }) => {
    const feeds = feedsFor(tf, inputs);
    const ys = [build(tf, ...feeds.map(([x]) => x))].flat(Infinity);
    const session = new tf.Session();
    show(
      ys.map((y) => y.shape),
      await session.run(ys, feeds),
      await session.run(ys, feeds),
    );
  };
const classes = batch(
  given('int64', [
    [2, 0],
    [11, 5],
  ]),
);

export default {
  ...table('%', ['uniformCandidateSampler', 'logUniformCandidateSampler'], (name) =>
    drawn([classes], (tf, labels) => [tf.nn[name](labels, 2, 7, true, 12, 1), tf.nn[name](labels, 2, 5, false, 16, 2)]),
  ),
  computeAccidentalHits: forward([classes, given('int64', [5, 3, 2, 0])], named('nn.computeAccidentalHits', 2)),
  gamma: drawn([floats([0.3, 1, 2.5, 40])], (tf, alpha) => [
    tf.random.gamma([3], alpha, { seed: 3 }),
    tf.random.gamma([2], alpha, 2, { seed: 4 }),
  ]),
  'the gradient of gamma': drawn([f64([3], 0.5, 4)], (tf, alpha) =>
    tf.gradients(tf.random.gamma([2], alpha, { dtype: tf.float64, seed: 5 }), [alpha]),
  ),
  poisson: drawn([floats([0.5, 4, 12, 300]), f64([2], 5, 20)], (tf, a, b) => [
    tf.random.poisson(a, [5], { seed: 6 }),
    tf.random.poisson(b, [3], tf.int32, 7),
  ]),
  'categorical of several rows': drawn([f64([3, 4])], (tf, logits) => tf.random.categorical(logits, 5, tf.int32, 8)),
  'shuffles of other dtypes': drawn(
    [given('string', ['a', 'b', 'c', 'd', 'e', 'f']), i32([1, 3]), f32([])],
    (tf, ...xs) => xs.map((x) => tf.random.shuffle(x, 9)),
  ),
  'truncatedNormal of float64, and empty draws': drawn([], (tf) => [
    tf.truncatedNormal([9], 1, 2, tf.float64, 10),
    tf.randomNormal([0, 2], { seed: 11 }),
    tf.randomUniform([], { seed: 12 }),
  ]),
  'integers across a whole range': drawn([], (tf) => [
    tf.randomUniform([5], -2147483648, 2147483647, tf.int32, 13),
    tf.randomUniform([3], -(2n ** 62n), 2n ** 62n + 5n, tf.int64, 14),
  ]),
  // Each run takes 2 ** 28 blocks of the stream.
  async 'the counter carries past 32 bits'({ tf, show }) {
    const numbers = tf.randomUniform([2 ** 20], { seed: 18 }).at(':2');
    const session = new tf.Session();
    for (let i = 0; i < 15; i++) await session.run(numbers);
    show(await session.run(numbers), await session.run(numbers), await session.run(numbers));
  },
  'large and negative seeds': drawn([], (tf) => [-1, 2 ** 40].map((seed) => tf.randomUniform([2], { seed }))),
  'bounds that are tensors': drawn([f32([3]), f32([2, 1], 3, 4)], (tf, low, high) => [
    tf.randomUniform([2, 3], low, high, { seed: 15 }),
    tf.randomNormal([2, 3], low, high, { seed: 16 }),
  ]),
  'dropout with an open noise shape': drawn([f64([3, 4])], (tf, x) =>
    tf.nn.dropout(x, { rate: 0.5, noiseShape: [null, 1], seed: 17 }),
  ),
  getSeed({ tf, show }) {
    show(tf.getSeed(null), tf.getSeed(3));
    tf.setRandomSeed(0);
    show(tf.getSeed(0), tf.getSeed(-1), tf.getDefaultGraph().seed);
  },

  'default names': described([batch(f32([2, 3])), ints([2, 3])], (tf, x, shape) => [
    tf.randomUniform([2]),
    tf.randomUniform([2], 0, 5),
    tf.randomUniform(shape, 1, 5),
    tf.randomUniform([2], 0, 5, tf.int32),
    tf.randomNormal([2]),
    tf.truncatedNormal([2], { name: 'w' }),
    tf.multinomial(x, 2),
    tf.random.categorical(x, 2),
    tf.randomShuffle(x),
    tf.nn.dropout(x, 0.5),
    tf.randomGamma([2], 1.5),
    tf.randomPoisson(1.5, [2]),
  ]),
  refusals: all(
    rejected([], (tf) => tf.randomUniform([2], { dtype: tf.bool })),
    rejected([], (tf) => tf.randomNormal([2], { dtype: tf.int32 })),
    rejected([], (tf) => tf.randomNormal([-2])),
    rejected([f32([3])], named('nn.dropout')),
    rejected([f32([3])], named('nn.dropout', 0.5, { rate: 0.5 })),
    rejected([f32([3])], named('nn.dropout', 0)),
    rejected([i32([3])], named('nn.dropout', 0.5)),
    rejected([f32([3])], named('multinomial', 2)),
  ),
  failures: all(
    failing([ints(3)], (tf, n) => tf.randomUniform([2], n, n, tf.int32)),
    failing([ints([-1])], named('randomNormal')),
    failing([classes], (tf, labels) => tf.nn.uniformCandidateSampler(labels, 2, 20, true, 12)[0]),
  ),
};
