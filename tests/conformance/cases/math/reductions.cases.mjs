// Reductions, scans and segments with unknown shapes, rarer dtypes and empty inputs.
import { batch, bool, c128, c64, declared, f32, f64, given, i32, i64, u8 } from '../../inputs.mjs';
import { all, failing, forward, op, rejected, table } from '../../makers.mjs';
import { described, each, floats, ints, named, slopeOf } from './support.mjs';

const REDUCTIONS = [
  'reduceSum',
  'reduceMean',
  'reduceProd',
  'reduceMax',
  'reduceMin',
  'reduceLogsumexp',
  'math.reduceEuclideanNorm',
];
const SORTED = ['segmentSum', 'segmentMean', 'segmentProd', 'segmentMax', 'segmentMin'];
const UNSORTED = ['Sum', 'Mean', 'SqrtN', 'Prod', 'Max', 'Min'].map((name) => `unsortedSegment${name}`);
const WAYS = [{}, { exclusive: true }, { reverse: true }, { exclusive: true, reverse: true }];

export default {
  ...table('% along fed axes of an unknown rank', REDUCTIONS, (name) =>
    all(
      op([declared(null, f64([2, 3, 2], 0.5, 2)), ints([-1, 0])], named(name)),
      op([declared(null, f32([2, 3], 0.5, 2)), ints(1)], named(name, true)),
    ),
  ),
  ...table('the second derivative of %', REDUCTIONS, (name) => op([f64([2, 3], 0.5, 2)], slopeOf(named(name, 1)))),
  'gradients of reductions of nothing': op([batch(f32([0, 3]))], (tf, x) => [
    tf.reduceSum(x, 0),
    tf.reduceMean(x, 1),
    tf.reduceProd(x, 0),
  ]),
  'complex products, norms and variances': all(
    op([c128([2, 3])], named('reduceProd', 1)),
    forward([c64([2, 3])], each('math.reduceEuclideanNorm', 'math.reduceVariance', 'math.reduceStd')),
  ),
  'a mean of integers does not overflow': forward(
    [ints([2147483647, 2147483645]), u8([7], 200, 256), ints([-7, 2])],
    (tf, ...xs) => xs.map((x) => tf.reduceMean(x)),
  ),
  'reductions of uint8': forward([u8([3, 5])], each('reduceSum', 'reduceMax', 'reduceMin')),
  'countNonzero of other dtypes': forward(
    [floats([0, -0, 1, NaN]), bool([7]), given('string', ['', 'a', ' '])],
    (tf, ...xs) => xs.map((x) => tf.countNonzero(x)),
  ),
  'argmax takes the first of equals': forward(
    [
      ints([
        [1, 5, 5, 0, 0],
        [2, 2, 2, 2, 2],
      ]),
      bool([9]),
      u8([9]),
    ],
    (tf, x, flags, bytes) => [
      tf.argmax(x, 1),
      tf.argmin(x, 1),
      tf.argmax(flags),
      tf.argmin(bytes),
      tf.argMax(x, 0),
      tf.argmin(x, { dimension: 0 }),
    ],
  ),
  'argmax among infinities': forward(
    [
      floats([
        [-Infinity, -Infinity],
        [0, Infinity],
      ]),
      ints(1),
    ],
    each('argmax', 'argmin'),
  ),

  ...table('% of each kind', ['cumsum', 'cumprod'], (name) =>
    all(
      forward([c128([2, 3])], named(name, 1)),
      op([declared(null, f64([2, 3, 2])), ints(-2)], named(name)),
      forward([i64([5], 1, 9), u8([5])], (tf, ...xs) => xs.map((x) => tf[name](x))),
      forward([f32([0, 2])], named(name)),
    ),
  ),
  'cumprod at a zero': op([floats([2, 0, 3])], named('cumprod')),
  cumulativeLogsumexp: all(
    op([f64([2, 4])], (tf, x) => [{}, { reverse: true }].map((way) => tf.math.cumulativeLogsumexp(x, 1, way))),
    forward([floats([1000, -Infinity, 1001])], (tf, x) => WAYS.map((way) => tf.math.cumulativeLogsumexp(x, 0, way))),
  ),

  ...table('% with a gap', SORTED, (name) =>
    all(
      op([batch(f64([5, 2])), batch(given('int64', [1, 1, 3, 3, 3]))], named(name)),
      forward([i32([5]), ints([0, 0, 2, 2, 2])], named(name)),
      forward([f32([0, 2]), i32([0])], named(name)),
    ),
  ),
  ...table('% with dropped rows and empty segments', UNSORTED, (name) =>
    all(
      op([batch(f64([5, 2])), batch(ints([3, -1, 0, 3, 0])), ints(5)], named(name)),
      op([f32([2, 2, 3]), i32([2, 2], 0, 2)], named(name, 2)),
    ),
  ),
  'unsorted extremes of integers': forward(
    [i32([4]), ints([0, 2, 2, 0]), ints(3)],
    each('unsortedSegmentMax', 'unsortedSegmentMin', 'unsortedSegmentProd'),
  ),
  'segments of complex numbers': all(
    op([c64([4]), ints([0, 0, 1, 1])], named('segmentSum')),
    forward([c64([4]), ints([1, 0, 1, 1]), ints(3)], each('unsortedSegmentSum', 'unsortedSegmentProd')),
  ),
  'segment gradients at ties and zeros': op([floats([2, 2, 0, 3, 0, 0]), ints([0, 0, 1, 1, 2, 2])], (tf, x, ids) => [
    tf.segmentMax(x, ids),
    tf.unsortedSegmentMin(x, ids, 3),
    tf.unsortedSegmentProd(x, ids, 3),
  ]),
  ...table('%', ['sparseSegmentSum', 'sparseSegmentMean', 'sparseSegmentSqrtN'], (name) =>
    op([f32([4, 2]), ints([3, 0, 3, 1]), ints([0, 0, 2, 2])], (tf, ...xs) => [
      tf[name](...xs),
      tf[name](...xs, { numSegments: 4 }),
    ]),
  ),
  'bincount with weights and limits': forward([i32([9], 0, 5), f32([9]), i32([0])], (tf, x, weights, none) => [
    tf.bincount(x, weights),
    tf.bincount(x, { minlength: 8 }),
    tf.bincount(x, { maxlength: 2, dtype: tf.float32 }),
    tf.bincount(none),
  ]),
  'confusionMatrix with weights and no count': forward(
    [i64([9], 0, 3), i32([9], 0, 4), f32([9])],
    (tf, labels, guesses, weights) => [
      tf.confusionMatrix(labels, guesses),
      tf.confusionMatrix(labels, guesses, 5, tf.float32, { weights }),
    ],
  ),

  'default names': described([batch(f32([2, 3])), batch(ints([0, 1]))], (tf, x, ids) => [
    each(
      ...REDUCTIONS,
      'math.reduceVariance',
      'math.reduceStd',
      'countNonzero',
      'argmax',
      'argmin',
      'cumsum',
      'cumprod',
    )(tf, x),
    each('reduceAll', 'reduceAny')(tf, x.less(0)),
    each(...SORTED)(tf, x, ids),
    each('unsortedSegmentSum', 'unsortedSegmentMax')(tf, x, ids, 2),
    tf.confusionMatrix(ids, ids, 2),
  ]),
  refusals: all(
    rejected([f32([2, 3])], named('reduceSum', { axis: 0, reductionIndices: 0 })),
    rejected([c64([3])], named('reduceMax')),
    rejected([i32([3])], named('math.reduceVariance')),
    rejected([f32([2, 3]), f32([])], named('reduceSum')),
    rejected([f32([3]), i32([4])], named('unsortedSegmentSum', 2)),
    rejected([f32([3]), i32([3, 1])], named('segmentSum')),
  ),
  failures: all(
    failing([f32([2, 3])], named('reduceSum', [0, -2])),
    failing([f32([3])], named('cumsum', 1)),
    failing([f32([3]), ints([0, 1])], named('segmentSum')),
    failing([f32([2]), ints([-1, 0])], named('segmentSum')),
    failing([ints([1, -1])], named('bincount')),
    failing([ints([0, 3]), ints([0, 1])], named('confusionMatrix', 2)),
    failing([f32([2]), ints([0, 0]), ints(-1)], named('unsortedSegmentSum')),
  ),
};
