// tf.nn beyond its common uses: other spellings and layouts, default names and second derivatives.
import { named, secondOrder } from '../../derived-makers.mjs';
import { batch, declared, f32, f64, given, i32 } from '../../inputs.mjs';
import { all, failing, forward, op, rejected, table } from '../../makers.mjs';

const ints = (values) => given('int32', values);
const ONES = [1, 1, 1, 1];
const TWOS = [1, 2, 2, 1];
const EXPLICIT = [
  [0, 0],
  [1, 0],
  [1, 2],
  [0, 0],
];

export default {
  'default names in tf.nn': named(
    [batch(f32([2, 4, 4, 2])), f32([2, 2, 2, 2]), f32([2, 2]), f32([2])],
    (tf, x, w, m, v) => [
      [tf.nn.softmax(m), tf.nn.logSoftmax(m), tf.nn.biasAdd(m, v), tf.nn.xwPlusB(m, m, v), tf.nn.reluLayer(m, m, v)],
      [tf.nn.softmaxCrossEntropyWithLogits({ labels: m, logits: m }), tf.nn.softmaxCrossEntropyWithLogitsV2(m, m)],
      [tf.nn.sparseSoftmaxCrossEntropyWithLogits({ labels: [0, 1], logits: m }), tf.nn.inTopK(m, [0, 1], 1)],
      [tf.nn.sigmoidCrossEntropyWithLogits({ labels: m, logits: m }), tf.nn.l2Loss(m), tf.nn.l2Normalize(m)],
      [tf.nn.conv2d(x, w, ONES, 'SAME'), tf.nn.convolution(x, w, 'SAME'), tf.nn.depthwiseConv2d(x, w, ONES, 'SAME')],
      [tf.nn.conv2dTranspose(x, w, [2, 8, 8, 2], TWOS), tf.nn.conv1d(x.at(0), w.at(0), 1, 'SAME')],
      [tf.nn.maxPool(x, TWOS, TWOS, 'SAME'), tf.nn.avgPool(x, TWOS, TWOS, 'SAME'), tf.nn.lrn(x), tf.nn.moments(m, [0])],
      [tf.nn.batchNormalization(m, v, v, v, v, 0.1), tf.nn.fusedBatchNorm(x, v, v), tf.nn.embeddingLookup(m, [0])],
    ],
  ),
  'strides and windows in their short forms': op([f32([1, 5, 6, 2]), f32([2, 2, 2, 3])], (tf, x, filter) => [
    [tf.nn.conv2d(x, filter, 2, 'SAME'), tf.nn.conv2d(x, { filters: filter, strides: [1, 2], padding: 'VALID' })],
    [tf.nn.maxPool(x, 2, [2], 'VALID'), tf.nn.avgPool(x, [3, 2], 1, 'SAME'), tf.nn.maxPool2d(x, 3, 2, 'SAME')],
  ]),
  'conv2d in groups': forward([f32([1, 4, 4, 6]), f32([2, 2, 3, 4])], (tf, ...xs) => tf.nn.conv2d(...xs, 1, 'SAME')),
  'conv2d of int32': forward([i32([1, 3, 3, 2]), i32([2, 2, 2, 2])], (tf, ...xs) => tf.nn.conv2d(...xs, 1, 'SAME')),
  'windows over images of unknown size': op(
    [declared([null, null, null, 2], f32([2, 7, 6, 2])), f32([3, 2, 2, 2])],
    (tf, x, filter) => [
      [tf.nn.conv2d(x, filter, 2, 'VALID'), tf.nn.atrousConv2d(x, filter, 2, 'SAME'), tf.nn.maxPool(x, 2, 2, 'SAME')],
      tf.nn.conv2dTranspose(x, filter, tf.shape(x), ONES),
    ],
  ),
  'an empty batch': op([batch(f32([0, 4, 4, 2])), f32([2, 2, 2, 3])], (tf, x, filter) => [
    [tf.nn.conv2d(x, filter, 1, 'SAME'), tf.nn.maxPool(x, 2, 2, 'VALID'), tf.nn.softmax(x)],
  ]),
  'depthwiseConv2d with a rate, and with explicit padding': op([f32([1, 6, 5, 2]), f32([2, 3, 2, 2])], (tf, ...xs) => [
    tf.nn.depthwiseConv2d(...xs, ONES, 'SAME', [2, 2]),
    tf.nn.depthwiseConv2d(...xs, TWOS, EXPLICIT),
  ]),
  'convolution of sequences': op([batch(f32([2, 9, 2])), f32([3, 2, 2])], (tf, x, filter) => [
    tf.nn.convolution(x, filter, 'SAME', [2]),
    tf.nn.convolution(x, filter, 'VALID', { dilationRate: [3] }),
  ]),
  conv1dTranspose: op([f32([2, 3, 2]), f32([3, 4, 2])], (tf, ...xs) => tf.nn.conv1dTranspose(...xs, [2, 6, 4], 2)),
  atrousConv2dTranspose: forward([f32([1, 5, 5, 2]), f32([3, 3, 1, 2])], (tf, ...xs) =>
    tf.nn.atrousConv2dTranspose(...xs, [1, 5, 5, 1], 2, 'SAME'),
  ),
  'conv2dTranspose to a shape that does not fit': failing([f32([1, 3, 3, 2]), f32([3, 3, 1, 2])], (tf, ...xs) =>
    tf.nn.conv2dTranspose(...xs, [1, 9, 9, 1], TWOS),
  ),
  'pooling of sequences': op([batch(f32([2, 7, 3]))], (tf, x) => [
    [tf.nn.maxPool1d(x, 2, 2, 'SAME'), tf.nn.avgPool1d(x, 3, 1, 'VALID'), tf.nn.pool(x, [3], 'MAX', 'SAME')],
  ]),
  'pool with a dilation': op([f32([1, 7, 6, 2])], (tf, x) => tf.nn.pool(x, [2, 2], 'AVG', 'VALID', [2, 3])),
  'maxPool with explicit padding': op([f32([1, 4, 4, 2], -3, -1)], (tf, x) => tf.nn.maxPool(x, 3, 2, EXPLICIT)),
  'maxPool across channels': forward([batch(f32([2, 2, 3, 6]))], (tf, x) =>
    tf.nn.maxPool(x, [1, 1, 1, 3], [1, 1, 1, 3], 'SAME'),
  ),
  'maxPool of integers': forward([i32([1, 4, 4, 2])], (tf, x) => tf.nn.maxPool(x, 2, 2, 'VALID')),
  maxPoolWithArgmax: op([f32([2, 4, 5, 2])], (tf, x) => [
    tf.nn.maxPoolWithArgmax(x, TWOS, TWOS, 'SAME'),
    tf.nn.maxPoolWithArgmax(x, TWOS, TWOS, 'VALID', { includeBatchInIndex: true }),
  ]),
  'channels first': op([batch(f32([2, 3, 2, 4])), f32([3]), f32([3])], (tf, x, scale, offset) => [
    tf.nn.biasAdd(x, offset, 'NCHW'),
    tf.nn.fusedBatchNorm(x, scale, offset, { dataFormat: 'NCHW' })[0],
  ]),
  'fusedBatchNorm with a running average': forward([f32([2, 2, 2, 3]), f32([3]), f32([3], 0.5, 2)], (tf, x, a, b) =>
    tf.nn.fusedBatchNorm(x, a, a, a, b, { exponentialAvgFactor: 0.25 }),
  ),
  'fusedBatchNorm needs estimates to infer': rejected([f32([1, 2, 2, 3]), f32([3])], (tf, x, v) =>
    tf.nn.fusedBatchNorm(x, v, v, { isTraining: false }),
  ),
  'cross-entropy along another axis': op([batch(f32([2, 3, 4], 0, 1)), batch(f32([2, 3, 4]))], (tf, ...xs) =>
    tf.nn.softmaxCrossEntropyWithLogitsV2(...xs, 1),
  ),
  'cross-entropy of one example, with integer labels': op([ints([0, 1, 0]), f32([3])], (tf, labels, logits) => [
    tf.nn.softmaxCrossEntropyWithLogits({ labels, logits }),
    tf.nn.sparseSoftmaxCrossEntropyWithLogits({ labels: labels.at(1), logits }),
  ]),
  'labels that turn out not to fit': all(
    failing([batch(f32([2, 3])), batch(f32([4, 3]))], (tf, ...xs) => tf.nn.softmaxCrossEntropyWithLogitsV2(...xs)),
    failing(
      [declared([null, null], i32([2, 3], 0, 2)), declared([null, null, 2], f32([3, 2, 2]))],
      (tf, labels, logits) => tf.nn.sparseSoftmaxCrossEntropyWithLogits({ labels, logits }),
    ),
  ),
  'softmax along an axis that is not there': rejected([f32([2, 3])], (tf, x) => tf.nn.softmax(x, 2)),
  logPoissonLoss: op([f32([7], 0.2, 5), f32([7])], (tf, ...xs) =>
    [false, true].map((full) => tf.nn.logPoissonLoss(...xs, full)),
  ),
  weightedMoments: op([f32([4, 3]), f32([4, 1], 0.5, 2)], (tf, x, weights) => tf.nn.weightedMoments(x, [0], weights)),
  zeroFraction: forward([ints([0, 2, 0, 0, 1])], (tf, x) => tf.nn.zeroFraction(x)),
  'inTopK with ties, NaN and a target out of range': forward(
    [
      given('float32', [
        [1, 1, 0],
        [NaN, 3, 0],
        [0, 1, 2],
      ]),
      ints([1, 1, 3]),
    ],
    (tf, ...xs) => tf.nn.inTopK(...xs, 1),
  ),
  'embeddingLookup by div in uneven tables, with maxNorm': op(
    [f32([3, 2]), f32([2, 2]), f32([2, 2]), ints([6, 0, 3, 2, 5, 4])],
    (tf, a, b, c, ids) => tf.nn.embeddingLookup([a, b, c], ids, 'div', { maxNorm: 1.5 }),
  ),

  'second derivatives of softmax and its losses': secondOrder([f64([3, 4]), ints([3, 0, 1])], (tf, logits, labels) => [
    [tf.nn.softmax(logits), tf.nn.logSoftmax(logits), tf.nn.sparseSoftmaxCrossEntropyWithLogits({ labels, logits })],
    tf.nn.softmaxCrossEntropyWithLogits({ labels: tf.oneHot(labels, 4), logits }),
  ]),
  ...table('second derivatives of %', ['conv2d', 'depthwiseConv2d'], (name) =>
    secondOrder([f64([1, 4, 5, 2]), f64([2, 3, 2, 2])], (tf, ...xs) => tf.nn[name](...xs, TWOS, 'SAME')),
  ),
  'second derivatives of pooling and biasAdd': secondOrder([f32([1, 4, 5, 2]), f32([2])], (tf, x, bias) => [
    [tf.nn.maxPool(x, 2, 2, 'SAME'), tf.nn.avgPool(x, 3, 2, 'SAME'), tf.nn.biasAdd(x, bias)],
  ]),
  ...table('second derivatives of fusedBatchNorm in %', { training: true, inference: false }, (_, isTraining) =>
    secondOrder([f32([2, 2, 2, 2]), f32([2]), f32([2])], (tf, ...xs) => {
      const estimates = isTraining ? [null, null] : [tf.constant([0.5, -1]), tf.constant([1.5, 0.25])];
      return tf.nn.fusedBatchNorm(...xs, ...estimates, { isTraining })[0];
    }),
  ),
};
