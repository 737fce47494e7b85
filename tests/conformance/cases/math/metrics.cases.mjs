// The rest of tf.losses and tf.metrics, with their names and collections.
import { array, batch, bool, declared, f32, f64, feedsFor, generator, i32, i64 } from '../../inputs.mjs';
import { all, failing, listed, op, rejected, started, table } from '../../makers.mjs';
import { described, each, floats, named } from './support.mjs';

const OUTCOMES = ['truePositives', 'falseNegatives', 'trueNegatives', 'falsePositives', 'precision', 'recall'];
const weights = f32([19], 0, 2);
const scored = [bool([19]), f32([19], 0, 1)];
const paired = [f32([19]), f32([19])];
const classified = [i64([19], 0, 3), i32([19], 0, 3)];

/** Shows a metric's variables, and its update and value through two batches. */
const metric =
  (inputs, build) =>
  async ({ tf, show }) => {
    const xs = feedsFor(tf, inputs).map(([x]) => x);
    const [value, update] = build(tf, ...xs);
    show(listed(tf.localVariables()), value.shape, update.shape);
    const session = await started(tf);
    const random = generator(5);
    show(await session.run(value));
    for (let i = 0; i < 2; i++) {
      show(
        await session.run(
          update,
          xs.map((x, k) => [x, array(tf, inputs[k], random)]),
        ),
        await session.run(value),
      );
    }
  };
const weighted = (inputs, name, ...rest) =>
  metric([...inputs, weights].map(batch), (tf, a, b, w) => tf.metrics[name](a, b, ...rest, w));

export default {
  'losses with options': op([f32([3, 4], 0, 1), f32([3, 4], 0.1, 0.9)], (tf, labels, x) => [
    tf.losses.huberLoss(labels, x, { delta: 0.2 }),
    tf.losses.logLoss(labels, x, { epsilon: 0.01 }),
    tf.losses.sigmoidCrossEntropy(labels, x, { labelSmoothing: 0.2 }),
    tf.losses.cosineDistance(labels, x, 1),
    tf.losses.meanPairwiseSquaredError(labels, x),
    tf.losses.meanPairwiseSquaredError(labels, x, 2),
  ]),
  'losses of float64 and of an unknown rank': all(
    described([f64([2, 3], 0, 1), f64([2, 3])], each('losses.meanSquaredError', 'losses.sigmoidCrossEntropy')),
    op(
      [declared(null, f32([2, 3])), declared(null, f32([2, 3])), declared(null, f32([2, 1], 0.5, 2))],
      named('losses.absoluteDifference'),
    ),
  ),
  'weights have a gradient': op([f32([2, 3]), f32([1, 3], 0.5, 2)], (tf, x, w) =>
    ['SUM', 'MEAN', 'SUM_BY_NONZERO_WEIGHTS'].map((name) =>
      tf.losses.computeWeightedLoss(x, w, { reduction: tf.losses.Reduction[name] }),
    ),
  ),
  'sparseSoftmaxCrossEntropy squeezes its weights': op(
    [declared(null, i32([3, 1], 0, 4)), batch(f32([3, 4])), f32([3, 1], 0.5, 2)],
    named('losses.sparseSoftmaxCrossEntropy'),
  ),
  'the names of losses': described([batch(f32([2, 3])), batch(i32([2], 0, 3))], (tf, x, ids) => [
    each(
      ...[
        'absoluteDifference',
        'meanSquaredError',
        'huberLoss',
        'hingeLoss',
        'logLoss',
        'sigmoidCrossEntropy',
        'softmaxCrossEntropy',
        'meanPairwiseSquaredError',
      ].map((name) => `losses.${name}`),
    )(tf, x, x),
    tf.losses.sparseSoftmaxCrossEntropy(ids, x),
    tf.losses.computeWeightedLoss(x),
    tf.losses.getTotalLoss(),
    tf.losses.meanSquaredError(x, x, { scope: 'fit', reduction: tf.losses.Reduction.SUM }),
  ]),
  'losses are collected by scope and key'({ tf, show }) {
    const x = tf.constant([1.5, 2.5]);
    tf.nameScope('a', () => tf.losses.meanSquaredError(x, x));
    tf.nameScope('b', () => tf.losses.hingeLoss(x, x));
    tf.losses.logLoss(x, x, { lossCollection: 'extra' });
    show(
      [
        tf.losses.getLosses('b'),
        tf.losses.getLosses({ lossCollection: 'extra' }),
        tf.losses.getRegularizationLosses(),
      ].map((losses) => losses.map((loss) => loss.name)),
    );
  },
  'weights that do not fit': all(
    rejected([f32([2, 3]), f32([3])], named('losses.computeWeightedLoss')),
    rejected([f32([2, 3]), f32([2, 2])], named('losses.computeWeightedLoss')),
    rejected([f32([2])], named('losses.computeWeightedLoss', { reduction: 'mean' })),
    rejected([], (tf) => tf.losses.getTotalLoss()),
    rejected([f32([2]), f32([2])], named('losses.cosineDistance')),
    failing([batch(f32([1])), batch(f32([3]))], named('losses.computeWeightedLoss')),
  ),

  ...table('%', OUTCOMES, (name) => weighted([bool([19]), i32([19], 0, 2)], name)),
  ...table('%AtThresholds', OUTCOMES, (name) => weighted(scored, `${name}AtThresholds`, [0.2, 0.5, 0.9])),
  ...table('auc by %', ['trapezoidal', 'careful_interpolation', 'minoring', 'majoring'], (summationMethod) =>
    all(
      ...['ROC', 'PR'].map((curve) =>
        metric([...scored, weights], (tf, ...xs) =>
          tf.metrics.auc(...xs, { numThresholds: 7, curve, summationMethod }),
        ),
      ),
    ),
  ),
  'auc at given thresholds': metric(scored, named('metrics.auc', { thresholds: [0.7, 0.2, 0.5] })),
  ...table('%', ['sensitivityAtSpecificity', 'specificityAtSensitivity'], (name) => weighted(scored, name, 0.6)),
  ...table('%', ['meanIou', 'meanPerClassAccuracy'], (name) => weighted(classified, name, 4)),
  meanTensor: metric([f32([2, 3]), f32([2, 1], 0, 2)], named('metrics.meanTensor')),
  meanRelativeError: metric([...paired, f32([19], 0.5, 2)], named('metrics.meanRelativeError')),
  meanCosineDistance: metric([f32([4, 3]), f32([4, 3])], named('metrics.meanCosineDistance', 1)),
  percentageBelow: metric([f32([19])], named('metrics.percentageBelow', 0.5)),
  'an extra last axis is dropped': all(
    metric([i32([5, 1], 0, 2), i32([5], 0, 2), f32([5, 1], 0, 1)], named('metrics.accuracy')),
    metric([declared(null, f32([5])), declared(null, f32([5, 1]))], named('metrics.meanSquaredError')),
    metric([f32([5, 2]), f32([5], 0, 1)], named('metrics.mean')),
  ),
  'metrics are named and collected'({ tf, show }) {
    const x = tf.constant([0.5, 0.25]);
    const options = { metricsCollections: ['values'], updatesCollections: ['updates'] };
    for (let i = 0; i < 2; i++) {
      tf.metrics.mean(x, options);
      for (const name of ['accuracy', 'precision', 'auc', 'rootMeanSquaredError', 'truePositives'])
        tf.metrics[name](x, x, options);
    }
    show(
      ['values', 'updates', tf.GraphKeys.METRIC_VARIABLES].map((key) => tf.getCollection(key).map((item) => item.name)),
    );
  },
  async 'scores outside [0, 1]'({ tf, raises }) {
    const feeds = feedsFor(tf, [i32([2], 0, 2), floats([0.5, 1.5])]);
    const [, update] = tf.metrics.auc(...feeds.map(([x]) => x));
    const session = await started(tf);
    await raises(() => session.run(update, feeds));
  },
  'refusals of metrics': all(
    rejected([i32([3]), i32([4])], named('metrics.accuracy')),
    rejected(scored, named('metrics.auc', { curve: 'S' })),
    rejected(scored, named('metrics.sensitivityAtSpecificity', 2)),
  ),
};
