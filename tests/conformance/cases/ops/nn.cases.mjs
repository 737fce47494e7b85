// tf.nn: activations, cross-entropies, convolutions, pooling, normalization and embeddings.
import { batch, f32, f64, feedsFor, given, i32, i64 } from '../../inputs.mjs';
import { all, failing, forward, listed, op, rejected, startedWithWeights, table } from '../../makers.mjs';

const nn =
  (name, ...rest) =>
  (tf, ...xs) =>
    tf.nn[name](...xs, ...rest);
const ints = (values) => given('int32', values);
const spatial = (rows, columns = rows) => [1, rows, columns, 1];
const HUGE_LOGITS = given('float32', [
  [1000, 999, -1000],
  [-500, -501, -502],
  [0, -1e9, 90],
]);

// Image shape, filter shape, strides, padding.
const CONVOLUTIONS = {
  SAME: [[2, 4, 5, 2], [3, 3, 2, 3], spatial(1), 'SAME'],
  VALID: [[1, 5, 7, 3], [3, 2, 3, 2], spatial(1), 'VALID'],
  'SAME, an even filter': [[1, 4, 5, 1], [2, 4, 1, 2], spatial(1), 'SAME'],
  'SAME, stride 2': [[1, 6, 7, 2], [3, 3, 2, 3], spatial(2), 'SAME'],
  'VALID, unequal strides': [[1, 7, 9, 1], [2, 2, 1, 3], spatial(2, 3), 'VALID'],
  'a 1 x 1 filter': [[2, 2, 3, 7], [1, 1, 7, 5], spatial(1), 'VALID'],
  'a filter larger than the image': [[1, 2, 3, 1], [5, 5, 1, 2], spatial(1), 'SAME'],
  'explicit padding': [
    [1, 4, 4, 1],
    [3, 3, 1, 2],
    spatial(2),
    [
      [0, 0],
      [2, 1],
      [0, 3],
      [0, 0],
    ],
  ],
};
// Image shape, window, strides, padding.
const POOLS = {
  VALID: [[2, 5, 4, 3], spatial(2), spatial(2), 'VALID'],
  'SAME on an odd size': [[1, 5, 7, 2], spatial(2), spatial(2), 'SAME'],
  'overlapping windows': [[1, 5, 6, 2], spatial(3), spatial(2, 1), 'SAME'],
};
const transposed = (shape, strides, padding) => (tf, x, filter) =>
  tf.nn.conv2dTranspose(x, filter, shape, strides, padding);

const partitionedLookup =
  (partitionStrategy) =>
  async ({ tf, show }) => {
    const embeddings = tf.getVariable('table', [7, 2], { partitioner: tf.fixedSizePartitioner(3) });
    const feeds = feedsFor(tf, [
      batch(
        ints([
          [6, 0],
          [3, 3],
          [1, 5],
        ]),
      ),
    ]);
    const rows = tf.nn.embeddingLookup(embeddings, feeds[0][0], { partitionStrategy });
    const gradients = tf
      .gradients(tf.reduceSum(tf.square(rows)), tf.trainableVariables())
      .map((g) => tf.convertToTensor(g));
    const session = await startedWithWeights(tf);
    show(listed(tf.trainableVariables()), rows.shape, await session.run([rows, gradients], feeds));
  };

// The sampled classes are given, with the expected counts of the true and the sampled ones.
const sampledLoss = (name) =>
  op([f32([7, 3]), f32([7]), given('int64', [[2], [5], [0]]), f32([3, 3])], (tf, weights, biases, labels, x) =>
    tf.nn[name](weights, biases, labels, x, 4, 7, {
      sampledValues: [
        tf.constant([1, 5, 3, 6], tf.int64),
        tf.constant([[0.5], [0.25], [0.9]]),
        tf.constant([0.7, 0.25, 0.4, 0.2]),
      ],
    }),
  );

export default {
  ...table('%', ['relu', 'relu6', 'elu', 'selu', 'softplus', 'softsign', 'swish'], (name) =>
    all(op([f32([19], -5, 8)], nn(name)), op([batch(f64([5]))], nn(name))),
  ),
  leakyRelu: op([f32([19])], (tf, x) => [tf.nn.leakyRelu(x), tf.nn.leakyRelu(x, 0.01)]),
  'nn.sigmoid and nn.tanh': op([f32([7])], (tf, x) => [tf.nn.sigmoid(x), tf.nn.tanh(x)]),
  'relu has no gradient at 0': op([given('float32', [-1, 0, 1, 6, 7])], (tf, x) => [tf.nn.relu(x), tf.nn.relu6(x)]),
  'activations of huge arguments': op([given('float32', [-1e4, -100, 100, 1e4])], (tf, x) =>
    ['softplus', 'elu', 'selu', 'sigmoid', 'tanh'].map((name) => tf.nn[name](x)),
  ),
  ...table('%', ['softmax', 'logSoftmax'], (name) => all(op([batch(f32([3, 7]))], nn(name)), op([f64([5])], nn(name)))),
  'softmax along another axis': op([f32([2, 3, 4])], (tf, x) => [
    tf.nn.softmax(x),
    tf.nn.softmax(x, 1),
    tf.nn.logSoftmax(x, { axis: 0 }),
  ]),
  'softmax of huge logits': all(
    op([HUGE_LOGITS], (tf, x) => [tf.nn.softmax(x), tf.nn.logSoftmax(x)]),
    forward([given('float32', [0, -Infinity, 1])], nn('softmax')),
  ),

  'softmaxCrossEntropyWithLogits holds the labels constant': op(
    [batch(f32([3, 7])), batch(f32([3, 7]))],
    (tf, y, logits) => tf.nn.softmaxCrossEntropyWithLogits({ labels: tf.nn.softmax(y), logits }),
  ),
  'softmaxCrossEntropyWithLogitsV2 does not': op([f32([2, 2, 5]), f32([2, 2, 5])], (tf, y, logits) =>
    tf.nn.softmaxCrossEntropyWithLogitsV2(tf.nn.softmax(y), logits),
  ),
  sparseSoftmaxCrossEntropyWithLogits: all(
    ...[
      [batch(i32([5], 0, 7)), batch(f32([5, 7]))],
      [i64([2, 2], 0, 3), f64([2, 2, 3])],
    ].map((inputs) =>
      op(inputs, (tf, labels, logits) => tf.nn.sparseSoftmaxCrossEntropyWithLogits({ labels, logits })),
    ),
  ),
  sigmoidCrossEntropyWithLogits: op([f32([3, 7], 0, 1), f32([3, 7], -6, 6)], (tf, labels, logits) =>
    tf.nn.sigmoidCrossEntropyWithLogits({ labels, logits }),
  ),
  'sigmoidCrossEntropyWithLogits at a logit of 0': op(
    [given('float32', [0, 1, 0.25]), given('float32', [0, 0, 0])],
    (tf, labels, logits) => tf.nn.sigmoidCrossEntropyWithLogits({ labels, logits }),
  ),
  weightedCrossEntropyWithLogits: op([f32([7], 0, 1), f32([7], -6, 6)], nn('weightedCrossEntropyWithLogits', 2.5)),
  'cross-entropies of huge logits': op([ints([2, 1, 0]), HUGE_LOGITS], (tf, labels, logits) => [
    tf.nn.sparseSoftmaxCrossEntropyWithLogits({ labels, logits }),
    tf.nn.softmaxCrossEntropyWithLogits({ labels: tf.oneHot(labels, 3), logits }),
    tf.nn.sigmoidCrossEntropyWithLogits({ labels: tf.oneHot(labels, 3), logits }),
  ]),
  'nceLoss with given samples': sampledLoss('nceLoss'),
  'sampledSoftmaxLoss with given samples': sampledLoss('sampledSoftmaxLoss'),
  biasAdd: all(op([batch(f32([3, 7])), f32([7])], nn('biasAdd')), op([f32([2, 2, 2, 3]), f32([3])], nn('biasAdd'))),
  xwPlusB: op([batch(f32([3, 5])), f32([5, 2]), f32([2])], nn('xwPlusB')),

  ...table('conv2d: %', CONVOLUTIONS, (_, [image, filter, ...rest]) =>
    op([batch(f32(image)), f32(filter)], nn('conv2d', ...rest)),
  ),
  // TensorFlow's CPU kernels have no gradient for `dilations`; `convolution` and `atrousConv2d` show it.
  ...table('conv2d: %, dilated', ['SAME', 'VALID'], (padding) =>
    forward(
      [batch(f32([1, 7, 6, 2])), f32([3, 2, 2, 2])],
      nn('conv2d', spatial(1), padding, { dilations: spatial(2, 3) }),
    ),
  ),
  'convolution with a dilation rate': op(
    [f32([1, 7, 6, 1]), f32([3, 2, 1, 2])],
    nn('convolution', 'VALID', { dilationRate: [2, 3] }),
  ),
  'conv2d of float64': op(
    [f64([1, 3, 3, 2]), f64([2, 2, 2, 1])],
    nn('conv2d', { strides: spatial(1), padding: 'SAME' }),
  ),
  'conv2d with many channels': forward([f32([2, 13, 11, 19], 0, 1), f32([3, 3, 19, 35], 0, 1)], (tf, x, filter) => {
    const y = tf.nn.conv2d(x, filter, spatial(1), 'SAME');
    return [y.at(1, '::6', '::5', '::17'), tf.reduceMean(y, [0, 1, 2]), tf.reduceMean(y, [0, 3]).at('::3')];
  }),
  conv1d: op([batch(f32([2, 7, 2])), f32([3, 2, 3])], (tf, x, filter) => [
    tf.nn.conv1d(x, filter, 1, 'SAME'),
    tf.nn.conv1d(x, filter, 2, 'VALID'),
  ]),
  atrousConv2d: op([f32([1, 5, 6, 1]), f32([3, 3, 1, 2])], nn('atrousConv2d', 2, 'SAME')),
  depthwiseConv2d: op([batch(f32([1, 4, 5, 3])), f32([3, 3, 3, 1])], nn('depthwiseConv2d', spatial(1), 'SAME')),
  'depthwiseConv2d with a multiplier and a stride': op(
    [f32([2, 5, 6, 2]), f32([2, 3, 2, 3])],
    nn('depthwiseConv2d', spatial(2), 'VALID'),
  ),
  separableConv2d: op(
    [f32([1, 4, 4, 2]), f32([3, 3, 2, 2]), f32([1, 1, 4, 3])],
    nn('separableConv2d', spatial(1), 'SAME'),
  ),
  'conv2dTranspose: SAME, to an even and an odd size': op([f32([1, 3, 3, 2]), f32([3, 3, 1, 2])], (tf, x, filter) =>
    [6, 5].map((size) => transposed([1, size, size, 1], spatial(2), 'SAME')(tf, x, filter)),
  ),
  'conv2dTranspose: VALID': op(
    [f32([2, 2, 3, 1]), f32([3, 2, 2, 1])],
    transposed([2, 5, 4, 2], spatial(2, 1), 'VALID'),
  ),
  ...table('maxPool: %', POOLS, (_, [image, ...rest]) => op([batch(f32(image, -3, 1))], nn('maxPool', ...rest))),
  ...table('avgPool: %', POOLS, (_, [image, ...rest]) => op([batch(f32(image))], nn('avgPool', ...rest))),
  lrn: op([f32([1, 2, 2, 7])], (tf, x) => [
    tf.nn.lrn(x),
    tf.nn.localResponseNormalization(x, 2, { bias: 2, alpha: 0.3, beta: 0.75 }),
  ]),

  moments: op([batch(f32([3, 2, 5]))], (tf, x) => [
    tf.nn.moments(x, [0, 1]),
    tf.nn.moments(x, [2], { keepDims: true }),
  ]),
  'moments around a large mean': forward([f32([19, 2], 999, 1001)], nn('moments', [0])),
  batchNormalization: op(
    [batch(f32([3, 5])), f32([5]), f32([5], 0.5, 2), f32([5]), f32([5])],
    (tf, x, mean, variance, offset, scale) => [
      tf.nn.batchNormalization(x, mean, variance, offset, scale, 1e-3),
      tf.nn.batchNormalization(x, mean, variance, null, null, 0.1),
    ],
  ),
  batchNormWithGlobalNormalization: op(
    [f32([1, 2, 2, 3]), f32([3]), f32([3], 0.5, 2), f32([3]), f32([3])],
    (tf, ...xs) => [true, false].map((scaled) => tf.nn.batchNormWithGlobalNormalization(...xs, 1e-3, scaled)),
  ),
  'fusedBatchNorm in training': all(
    forward([batch(f32([2, 2, 3, 3])), f32([3]), f32([3])], nn('fusedBatchNorm')),
    op([f32([2, 1, 3, 3]), f32([3]), f32([3])], (tf, ...xs) => tf.nn.fusedBatchNorm(...xs, { epsilon: 0.01 })[0]),
  ),
  'fusedBatchNorm in inference': op(
    [f32([2, 1, 3, 3]), f32([3]), f32([3])],
    (tf, ...xs) =>
      tf.nn.fusedBatchNorm(...xs, tf.constant([0.5, -1, 0]), tf.constant([1, 0.25, 3]), { isTraining: false })[0],
  ),
  l2Loss: op([batch(f32([3, 7]))], nn('l2Loss')),
  l2Normalize: all(
    op([f32([3, 5])], (tf, x) => [tf.nn.l2Normalize(x, 1), tf.nn.l2Normalize(x)]),
    forward([given('float32', [0, 0])], nn('l2Normalize', 0)),
  ),
  inTopK: forward([batch(f32([7, 5])), batch(i32([7], 0, 5))], (tf, scores, labels) =>
    [1, 3].map((k) => tf.nn.inTopK(scores, labels, k)),
  ),
  embeddingLookup: op([f32([7, 3]), batch(i32([3, 3], 0, 7))], nn('embeddingLookup')),
  'embeddingLookup with maxNorm': op([f32([5, 3]), i64([4], 0, 5)], nn('embeddingLookup', { maxNorm: 1.75 })),
  'embeddingLookup in a list of tables': op([f32([3, 2]), f32([2, 2]), ints([4, 1, 0, 3, 4])], (tf, a, b, ids) =>
    tf.nn.embeddingLookup([a, b], ids),
  ),
  ...table('embeddingLookup in a partitioned variable, by %', ['mod', 'div'], partitionedLookup),

  'conv2d of shapes that do not fit': all(
    rejected([f32([1, 4, 4, 3]), f32([3, 3, 2, 1])], nn('conv2d', spatial(1), 'SAME')),
    rejected([f32([1, 2, 2, 1]), f32([5, 5, 1, 1])], nn('conv2d', spatial(1), 'VALID')),
    rejected([f32([4, 4]), f32([3, 3, 1, 1])], nn('conv2d', spatial(1), 'SAME')),
  ),
  'an unknown padding': rejected([f32([1, 4, 4, 1]), f32([3, 3, 1, 1])], nn('conv2d', spatial(1), 'FULL')),
  'a bias of the wrong length': rejected([f32([2, 3]), f32([2])], nn('biasAdd')),
  'sparse labels of the wrong rank, dtype or range': all(
    ...[
      [rejected, i32([2, 3], 0, 3)],
      [rejected, f32([2])],
      [failing, ints([0, 3])],
    ].map(([check, input]) =>
      check([input, f32([2, 3])], (tf, labels, logits) =>
        tf.nn.sparseSoftmaxCrossEntropyWithLogits({ labels, logits }),
      ),
    ),
  ),
  'sigmoid labels must have the shape of the logits': rejected([f32([3]), f32([3, 1])], (tf, labels, logits) =>
    tf.nn.sigmoidCrossEntropyWithLogits({ labels, logits }),
  ),
};
