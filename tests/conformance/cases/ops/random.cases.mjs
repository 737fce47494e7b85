// Random ops. With an op seed, the Philox stream fixes every number, in the first run and in those after it.
// With a graph seed alone, TensorFlow's versions give different numbers, so only its repeatability is shown.
import { batch, f32, feedsFor, given } from '../../inputs.mjs';
import { all, forward, rejected, started, table } from '../../makers.mjs';

/** Shows two consecutive runs without a graph seed, then two with one. */
const drawn =
  (inputs, build) =>
  async ({ tf, show }) => {
    const feeds = feedsFor(tf, inputs);
    for (const graphSeed of [null, 1234]) {
      tf.setRandomSeed(graphSeed);
      const y = build(tf, ...feeds.map(([x]) => x));
      const session = new tf.Session();
      show(y.shape, await session.run(y, feeds), await session.run(y, feeds));
    }
  };

const INITIALIZERS = {
  randomUniformInitializer: (tf) => tf.randomUniformInitializer(-0.1, 0.3, { seed: 1 }),
  randomNormalInitializer: (tf) => tf.randomNormalInitializer(0.5, 0.3, { seed: 2 }),
  truncatedNormalInitializer: (tf) => tf.truncatedNormalInitializer({ stddev: 0.1, seed: 3 }),
  glorotUniformInitializer: (tf) => tf.glorotUniformInitializer({ seed: 4 }),
  glorotNormalInitializer: (tf) => tf.glorotNormalInitializer({ seed: 5 }),
  varianceScalingInitializer: (tf) => tf.varianceScalingInitializer({ seed: 6 }),
  'varianceScalingInitializer, uniform by fan_avg': (tf) =>
    tf.varianceScalingInitializer(2, 'fan_avg', 'uniform', { seed: 7 }),
  'varianceScalingInitializer, untruncated by fan_out': (tf) =>
    tf.varianceScalingInitializer({ scale: 2, mode: 'fan_out', distribution: 'untruncated_normal', seed: 8 }),
};
const same = (a, b) => a.data.every((x, i) => x === b.data[i]);

export default {
  randomUniform: drawn([], (tf) => tf.randomUniform([7], { seed: 1 })),
  'randomUniform between bounds, in a fed shape': drawn([given('int32', [2, 3])], (tf, shape) =>
    tf.randomUniform(shape, -1, 3, { seed: 2 }),
  ),
  'randomUniform of float64': drawn([], (tf) => tf.randomUniform([5], { dtype: tf.float64, seed: 3 })),
  ...table('randomUniform of %', ['int32', 'int64'], (dtype) =>
    drawn([], (tf) => tf.randomUniform([7], -3, 100, tf[dtype], 4)),
  ),
  randomNormal: drawn([], (tf) => tf.randomNormal([7], { seed: 5 })),
  'randomNormal with a mean and a deviation': drawn([], (tf) => tf.random.normal([2, 3], 10, 0.5, { seed: 6 })),
  'randomNormal of float64': drawn([], (tf) => tf.randomNormal([5], { dtype: tf.float64, seed: 7 })),
  truncatedNormal: drawn([], (tf) => tf.truncatedNormal([3, 19], { stddev: 0.5, seed: 8 })),
  'the far end of a long draw': drawn([], (tf) =>
    tf.stack(
      ['randomUniform', 'randomNormal', 'truncatedNormal'].map((name) => tf[name]([40003], { seed: 9 }).at('-3:')),
    ),
  ),
  'an op seed of 0': drawn([], (tf) => tf.randomUniform([3], { seed: 0 })),
  'dropout with keepProb': drawn([batch(f32([3, 7])), given('float32', 0.75)], (tf, x, keep) =>
    tf.nn.dropout(x, keep, { seed: 10 }),
  ),
  'dropout with a rate and a noise shape': drawn([f32([5, 3])], (tf, x) =>
    tf.nn.dropout(x, { rate: 0.4, noiseShape: [5, 1], seed: 11 }),
  ),
  'the gradient of dropout uses the same mask': drawn([f32([19])], (tf, x) => {
    const y = tf.nn.dropout(x, 0.5, { seed: 12 });
    return tf.stack([y, tf.reshape(tf.gradients(y, [x])[0], [19])]);
  }),
  'dropout that keeps everything': forward([f32([7]), given('float32', 1)], (tf, x, keep) => [
    tf.nn.dropout(x, keep),
    tf.nn.dropout(x, { rate: 0 }),
  ]),
  multinomial: drawn([f32([1, 5])], (tf, logits) => tf.multinomial(logits, 19, { seed: 13 })),
  'multinomial follows the probabilities': forward(
    [
      batch(
        given('float32', [
          [0, -1e9, 0, Math.log(2)],
          [-1e9, 5, -1e9, -1e9],
        ]),
      ),
    ],
    (tf, logits) => {
      const shares = tf.reduceMean(tf.oneHot(tf.multinomial(logits, 20000, { seed: 14 }), 4), 1);
      return tf.round(shares.mul(4));
    },
  ),
  randomShuffle: drawn([f32([7, 2])], (tf, x) => tf.randomShuffle(x, { seed: 15 })),
  randomFlipLeftRight: drawn([f32([1, 2, 1]), f32([5, 1, 2, 1])], (tf, one, many) =>
    tf.concat(
      [tf.image.randomFlipLeftRight(one, { seed: 16 }).at(null), tf.image.randomFlipLeftRight(many, { seed: 17 })],
      0,
    ),
  ),

  ...table('%', INITIALIZERS, (_, make) => async ({ tf, show }) => {
    const variables = [[7], [5, 3], [2, 3, 2, 2]].map((shape, i) =>
      tf.getVariable(`v${i}`, shape, { initializer: make(tf) }),
    );
    show(await (await started(tf)).run(variables));
  }),

  async 'a draw happens once in a run, and starts over in a new session'({ tf, show }) {
    const r = tf.randomUniform([3], { seed: 18 });
    const session = new tf.Session();
    show(
      await session.run([r, r.sub(r), r.add(1)]),
      await session.run([r, r.sub(r), r.add(1)]),
      await new tf.Session().run(r),
    );
  },
  async 'a graph seed repeats across sessions, and differs between ops'({ tf, show }) {
    tf.setRandomSeed(777);
    const draws = [tf.randomNormal([19]), tf.randomNormal([19])];
    const [first, second] = [await new tf.Session().run(draws), await new tf.Session().run(draws)];
    show(same(first[0], second[0]), same(first[1], second[1]), same(...first));
  },
  async 'ops without a seed are not merged or folded'({ tf, show }) {
    const draws = [tf.randomUniform([19]), tf.randomUniform([19])];
    const session = new tf.Session();
    const [first, second] = [await session.run(draws), await session.run(draws)];
    show(same(...first), same(first[0], second[0]));
  },
  async 'nceLoss draws its own samples'({ tf, show }) {
    const feeds = feedsFor(tf, [f32([19, 3]), f32([19]), batch(given('int32', [[2], [11]])), batch(f32([2, 3]))]);
    const loss = tf.nn.nceLoss(...feeds.map(([x]) => x), 5, 19);
    show(loss.shape, await new tf.Session().run(tf.logicalAnd(tf.isFinite(loss), tf.greater(loss, 0)), feeds));
  },
  'bounds and rates that make no sense': all(
    rejected([], (tf) => tf.randomUniform([2], { dtype: tf.int32 })),
    rejected([f32([3])], (tf, x) => tf.nn.dropout(x, { rate: 1.5 })),
  ),
};
