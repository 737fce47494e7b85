// tf.losses, and tf.metrics with their local variables and update ops.
import { array, batch, bool, f32, feedsFor, generator, given, i32, i64 } from '../../inputs.mjs';
import { forward, listed, op, rejected, started, table } from '../../makers.mjs';

const ROW_WEIGHTS = [[2], [0], [0.5]];
// Labels and predictions.
const ELEMENTWISE_LOSSES = {
  meanSquaredError: [f32([3, 5]), f32([3, 5])],
  absoluteDifference: [f32([3, 5]), f32([3, 5])],
  huberLoss: [f32([3, 5]), f32([3, 5])],
  logLoss: [f32([3, 5], 0, 1), f32([3, 5], 0.05, 0.95)],
  hingeLoss: [i32([3, 5], 0, 2), f32([3, 5])],
  sigmoidCrossEntropy: [i32([3, 5], 0, 2), f32([3, 5])],
};

// The inputs of a batch, and what follows them.
const METRICS = {
  accuracy: [[i64([7], 0, 3), i64([7], 0, 3)]],
  mean: [[f32([7], 0, 3)]],
  precision: [[bool([7]), bool([7])]],
  recall: [[bool([7]), bool([7])]],
  meanSquaredError: [[f32([7]), f32([7])]],
  meanAbsoluteError: [[f32([7]), f32([7])]],
  rootMeanSquaredError: [[f32([7]), f32([7])]],
  auc: [[bool([19]), f32([19], 0, 1)], { numThresholds: 11 }],
};

/** Shows a metric before any update, through three batches, and after its variables are initialized again. */
const metric =
  (name, [inputs, ...rest]) =>
  async ({ tf, show }) => {
    const xs = feedsFor(tf, inputs.map(batch)).map(([x]) => x);
    const [value, update] = tf.metrics[name](...xs, ...rest);
    show(listed(tf.localVariables()), tf.globalVariables(), value.shape);
    const session = await started(tf);
    const random = generator(5);
    for (let i = 0; i < 3; i++) {
      show(
        await session.run(
          update,
          xs.map((x, k) => [x, array(tf, inputs[k], random)]),
        ),
        await session.run(value),
      );
    }
    await session.run(tf.localVariablesInitializer());
    show(await session.run(tf.localVariables()));
  };

export default {
  ...table('losses.%', ELEMENTWISE_LOSSES, (name, inputs) =>
    op(inputs.map(batch), (tf, labels, predictions) => [
      tf.losses[name](labels, predictions),
      tf.losses[name](labels, predictions, tf.constant(ROW_WEIGHTS)),
    ]),
  ),
  'losses.softmaxCrossEntropy': op([batch(i32([3], 0, 5)), batch(f32([3, 5]))], (tf, labels, logits) =>
    [{}, { weights: tf.constant([2, 0, 0.5]), labelSmoothing: 0.1 }].map((options) =>
      tf.losses.softmaxCrossEntropy(tf.oneHot(labels, 5), logits, options),
    ),
  ),
  'losses.sparseSoftmaxCrossEntropy': op([batch(i32([3], 0, 5)), batch(f32([3, 5]))], (tf, labels, logits) => [
    tf.losses.sparseSoftmaxCrossEntropy(labels, logits),
    tf.losses.sparseSoftmaxCrossEntropy(labels.at(':', null), logits, 0.5),
  ]),
  'losses.Reduction': forward([f32([3, 2]), f32([3, 2])], (tf, a, b) =>
    ['NONE', 'SUM', 'MEAN', 'SUM_OVER_BATCH_SIZE', 'SUM_BY_NONZERO_WEIGHTS'].map((name) =>
      tf.losses.meanSquaredError(a, b, tf.constant(ROW_WEIGHTS), { reduction: tf.losses.Reduction[name] }),
    ),
  ),
  'a loss whose weights are all 0 is 0': op([f32([3]), f32([3])], (tf, a, b) =>
    tf.losses.meanSquaredError(a, b, tf.zeros([3])),
  ),
  async 'getTotalLoss adds the collected losses and the regularizers'({ tf, show }) {
    const w = tf.getVariable('w', { initializer: [1, -2], regularizer: (v) => tf.nn.l2Loss(v) });
    tf.losses.meanSquaredError(tf.constant([0, 1]), w);
    tf.losses.absoluteDifference(tf.constant([0, 1]), w, { lossCollection: null });
    tf.losses.addLoss(tf.constant(0.25));
    const session = await started(tf);
    show(
      await session.run([
        tf.losses.getLosses(),
        tf.losses.getRegularizationLoss(),
        tf.losses.getTotalLoss(),
        tf.losses.getTotalLoss(false),
      ]),
    );
  },
  'labels must have the shape of the predictions': rejected([f32([3]), f32([3, 1])], (tf, a, b) =>
    tf.losses.meanSquaredError(a, b),
  ),

  ...table('metrics.%', METRICS, metric),
  'metrics.accuracy with weights and a name': metric('accuracy', [
    [i32([7], 0, 2), i32([7], 0, 2), f32([7], 0, 2)],
    { name: 'hits' },
  ]),
  async 'a metric needs the local initializer, and starts at 0'({ tf, show, raises }) {
    const feeds = feedsFor(tf, [given('int32', [1, 2]), given('int32', [1, 0])]);
    const [value, update] = tf.metrics.accuracy(feeds[0][0], feeds[1][0]);
    const session = new tf.Session();
    await session.run(tf.globalVariablesInitializer());
    await raises(() => session.run(update, feeds));
    await session.run(tf.localVariablesInitializer());
    show(await session.run(value), listed(tf.getCollection(tf.GraphKeys.METRIC_VARIABLES)));
  },
};
