// Reductions, scans and segments.
import { batch, bool, c128, c64, declared, f32, f64, given, i32, i64 } from '../../inputs.mjs';
import { all, failing, forward, op, rejected, table } from '../../makers.mjs';

const REDUCTIONS = ['reduceSum', 'reduceMean', 'reduceProd', 'reduceMax', 'reduceMin'];
const overAxes = (name) => (tf, x) => [
  tf[name](x),
  tf[name](x, 0),
  tf[name](x, -1),
  tf[name](x, [0, 2]),
  tf[name](x, { axis: 1, keepdims: true }),
];
const scans = (name) => (tf, x) => [
  tf[name](x),
  tf[name](x, 1, { exclusive: true }),
  tf[name](x, -1, { reverse: true }),
  tf[name](x, 0, { exclusive: true, reverse: true }),
];

export default {
  ...table('% of floats', [...REDUCTIONS, 'reduceLogsumexp'], (name) =>
    all(
      op([batch(f32([2, 3, 7], 0.5, 1.5))], overAxes(name)),
      op([f64([2, 3])], (tf, x) => tf[name](x, 1)),
    ),
  ),
  ...table('% of integers', REDUCTIONS, (name) =>
    all(...[i32, i64].map((make) => forward([make([3, 7])], (tf, x) => [tf[name](x, 0), tf[name](x, 1)]))),
  ),
  ...table('%', ['reduceAll', 'reduceAny'], (name) => forward([bool([2, 3, 2])], overAxes(name))),
  'reduceSum and reduceMean of complex numbers': all(
    op([c64([2, 3])], (tf, z) => tf.reduceSum(z, 0)),
    op([c128([2, 3])], (tf, z) => tf.reduceMean(z, 1)),
  ),
  'reduceStd and reduceVariance': op([f32([3, 7])], (tf, x) => [tf.math.reduceStd(x, 1), tf.math.reduceVariance(x, 0)]),
  countNonzero: forward([i32([3, 7], -1, 2)], (tf, x) => [
    tf.countNonzero(x),
    tf.countNonzero(x, 1, { dtype: tf.int32 }),
  ]),
  'the older keywords reductionIndices and keepDims': op([f32([3, 5])], (tf, x) => [
    tf.reduceSum(x, { reductionIndices: [1] }),
    tf.reduceMean(x, 0, { keepDims: true }),
  ]),
  'a reduction over no axes, or of a scalar': all(
    op([f32([2, 3])], (tf, x) => tf.reduceSum(x, [])),
    op([f32([])], (tf, x) => tf.reduceMean(x)),
  ),
  'a reduction along a fed axis': op([f32([2, 3, 4]), given('int32', [2, 0])], (tf, x, axes) => tf.reduceMean(x, axes)),
  'a reduction of an unknown rank': op([declared(null, f32([3, 5]))], (tf, x) => [tf.reduceSum(x), tf.reduceMax(x, 1)]),
  'a reduction of nothing gives its identity': all(
    forward([f32([0, 3])], (tf, x) => [...REDUCTIONS.map((name) => tf[name](x, 0)), tf.reduceSum(x, 1)]),
    forward([bool([0])], (tf, x) => [tf.reduceAll(x), tf.reduceAny(x)]),
  ),
  'long reductions stay accurate': forward([f32([100003], 0, 1), f32([1031, 5], 0, 1)], (tf, x, y) => [
    tf.reduceSum(x),
    tf.reduceMean(x),
    tf.reduceMax(x),
    tf.reduceSum(y, 0),
    tf.reduceSum(tf.transpose(y), 1),
  ]),
  'infinity and NaN pass through reductions': forward(
    [
      given('float32', [
        [1, Infinity, 2],
        [Infinity, -Infinity, 0],
        [1, NaN, 2],
      ]),
    ],
    (tf, x) => ['reduceSum', 'reduceMax', 'reduceMin'].map((name) => tf[name](x, 1)),
  ),
  'reduceMax shares its gradient among equal values': op(
    [
      given('float32', [
        [1, 3, 3],
        [2, 2, 2],
        [5, 0, 1],
      ]),
    ],
    (tf, x) => tf.reduceMax(x, 1),
  ),
  'reduceProd has a gradient at zeros': op(
    [
      given('float32', [
        [2, 0, 3],
        [0, 0, 4],
        [1, 2, 3],
      ]),
    ],
    (tf, x) => tf.reduceProd(x, 1),
  ),
  'reduceLogsumexp does not overflow': forward(
    [
      given('float32', [
        [1000, 1001],
        [-1000, -1002],
        [-Infinity, 0],
        [-Infinity, -Infinity],
      ]),
    ],
    (tf, x) => tf.reduceLogsumexp(x, 1),
  ),

  ...table('%', ['argmax', 'argmin'], (name) =>
    all(
      forward([batch(f32([3, 5, 19]))], (tf, x) => [tf[name](x, 2), tf[name](x, -2, { outputType: tf.int32 })]),
      forward([f64([7, 3]), i32([7], 0, 7000), i64([7], 0, 7000)], (tf, ...xs) => xs.map((x) => tf[name](x))),
    ),
  ),
  'the accuracy of predictions': forward([batch(f32([19, 3])), batch(f32([19, 3]))], (tf, a, b) =>
    tf.reduceMean(tf.cast(tf.equal(tf.argmax(a, 1), tf.argmax(b, 1)), tf.float32)),
  ),
  ...table('%', ['cumsum', 'cumprod'], (name) =>
    all(op([f32([3, 7], 0.5, 1.5)], scans(name)), forward([i32([2, 5], 1, 5)], scans(name))),
  ),

  ...table('%', ['segmentSum', 'segmentMean', 'segmentMax', 'segmentMin'], (name) =>
    op([f32([7, 3]), given('int32', [0, 0, 1, 3, 3, 3, 4])], (tf, x, ids) => tf[name](x, ids)),
  ),
  'unsortedSegmentSum drops negative ids': op([f32([7, 3]), given('int32', [2, 0, -1, 2, 4, 0, 2])], (tf, x, ids) =>
    tf.unsortedSegmentSum(x, ids, 5),
  ),
  'unsortedSegmentSum with a matrix of ids': forward([i32([2, 3, 2]), i64([2, 3], 0, 3)], (tf, x, ids) =>
    tf.unsortedSegmentSum(x, ids, 3),
  ),
  ...table('%', ['unsortedSegmentMean', 'unsortedSegmentMax'], (name) =>
    op([f32([7, 2]), i32([7], 0, 3)], (tf, x, ids) => tf[name](x, ids, 3)),
  ),
  bincount: forward([i32([19], 0, 6)], (tf, x) => tf.bincount(x)),
  confusionMatrix: forward([i32([19], 0, 3), i32([19], 0, 3)], (tf, labels, guesses) =>
    tf.confusionMatrix(labels, guesses, 3),
  ),

  'an axis out of range': all(
    rejected([f32([2, 3])], (tf, x) => tf.reduceSum(x, 2)),
    rejected([f32([2, 3])], (tf, x) => tf.argmax(x, -3)),
    failing([declared(null, f32([2, 3]))], (tf, x) => tf.reduceSum(x, 2)),
  ),
  'reductions refuse the wrong dtype': all(
    rejected([bool([3])], (tf, x) => tf.reduceSum(x)),
    rejected([f32([3])], (tf, x) => tf.reduceAll(x)),
  ),
  'argmax of an empty axis': failing([batch(f32([0, 3]))], (tf, x) => tf.argmax(x, 0)),
  'segment ids out of order or range': all(
    failing([f32([3]), given('int32', [1, 0, 2])], (tf, x, ids) => tf.segmentSum(x, ids)),
    failing([f32([3]), given('int32', [0, 5, 1])], (tf, x, ids) => tf.unsortedSegmentSum(x, ids, 2)),
  ),
};
