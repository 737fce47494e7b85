// Ops that make, move, pick and clip elements.
import { batch, bool, c128, c64, declared, f32, f64, feedsFor, given, i32, i64, u8 } from '../../inputs.mjs';
import { all, failing, forward, op, rejected, started, table } from '../../makers.mjs';

const ints = (values) => given('int32', values);
const OTHER_DTYPES = [f64, i32, i64, u8, bool, c64, c128];
const inOtherDtypes = (shape, build) =>
  forward(
    OTHER_DTYPES.map((make) => make(shape)),
    (tf, ...xs) => xs.map((x) => build(tf, x)),
  );

const INDEXES = {
  'one index': [1],
  'negative indices': [-1, -2],
  'every axis': [2, 0, 4],
  ranges: ['1:', ':2', '1:-1'],
  strides: ['::2', ':', '1::3'],
  'negative strides': ['::-1', 1, '3:0:-2'],
  'an ellipsis': ['...', 2],
  'new axes': [null, 1, '...', null, '-2:'],
  'bounds past the ends': ['-9:9', '3:99'],
  'an empty range': [':', '3:1'],
};

/** Applies `tf[name](variable, indices, updates)` twice. */
const scatter =
  (name, indices, updates) =>
  async ({ tf, show }) => {
    const variable = new tf.Variable([
      [1, 2],
      [3, 4],
      [5, 6],
      [7, 8],
      [9, 10],
    ]);
    const feeds = feedsFor(tf, [indices, updates]);
    const updated = tf[name](variable, feeds[0][0], feeds[1][0]);
    const session = await started(tf);
    show(
      updated.shape,
      await session.run(updated, feeds),
      await session.run(updated, feeds),
      await session.run(variable),
    );
  };

export default {
  reshape: op([f32([2, 3, 2])], (tf, x) => [tf.reshape(x, [4, -1]), tf.reshape(x, [-1])]),
  'reshape with an unknown batch': op([batch(f32([3, 4]))], (tf, x) => [
    tf.reshape(x, [-1, 2, 2, 1]),
    tf.reshape(x, [tf.shape(x).at(0), 2, 2]),
  ]),
  'reshape to a fed shape, and to a scalar': op([f32([6]), ints([3, -1]), f32([1, 1])], (tf, x, shape, one) => [
    tf.reshape(x, shape),
    tf.reshape(one, []),
  ]),
  'transpose of a matrix': op([batch(f32([7, 9]))], (tf, x) => tf.transpose(x)),
  'transpose by a permutation': op([f32([2, 3, 1, 5])], (tf, x) => [
    tf.transpose(x, [0, 3, 1, 2]),
    tf.transpose(x, { perm: [1, 0, 2, 3] }),
    tf.transpose(x),
  ]),
  'transpose of other dtypes': all(
    inOtherDtypes([2, 3], (tf, x) => tf.transpose(x)),
    op([c64([2, 3])], (tf, z) => tf.transpose(z, { conjugate: true })),
  ),
  concat: op([batch(f32([2, 3])), f32([2, 1]), f32([1, 3])], (tf, a, b, c) => [
    tf.concat([a, b, a], 1),
    tf.concat([a, c], 0),
    tf.concat([b], -1),
  ]),
  'concat of other dtypes': all(
    inOtherDtypes([2, 1], (tf, x) => tf.concat([x, x], -1)),
    forward([given('string', ['a', 'bé'])], (tf, x) => tf.concat([x, x], 0)),
  ),
  'split into equal parts': op([batch(f32([2, 6]))], (tf, x) => tf.split(x, 3, 1)),
  'split by sizes': op([f32([7, 2])], (tf, x) => tf.split(x, [2, -1, 1])),
  'split with an unused part': op([f32([2, 6])], (tf, x) => tf.split(x, 3, { axis: -1 })[1]),
  stack: op([batch(f32([2, 3])), f32([2, 3])], (tf, a, b) => [
    tf.stack([a, b]),
    tf.stack([a, b, a], 1),
    tf.stack([b, a], { axis: -1 }),
  ]),
  'an array of tensors and numbers is stacked': op([f32([]), f32([])], (tf, a, b) =>
    tf.identity([
      [a, 1],
      [b, a],
    ]),
  ),
  unstack: op([batch(f32([2, 3, 2]))], (tf, x) => [tf.unstack(x, { axis: 1 }), tf.unstack(x, 2)]),
  tile: all(
    op([batch(f32([2, 3]))], (tf, x) => tf.tile(x, [2, 3])),
    forward([i32([2, 1]), ints([1, 3])], (tf, x, counts) => tf.tile(x, counts)),
  ),
  broadcastTo: op([f32([3, 1])], (tf, x) => tf.broadcastTo(x, [2, 3, 4])),
  'pad with a constant': all(
    op([batch(f32([2, 3]))], (tf, x) =>
      tf.pad(x, [
        [0, 1],
        [2, 1],
      ]),
    ),
    forward([i32([3])], (tf, x) => tf.pad(x, [[1, 2]], { constantValues: -1 })),
  ),
  ...table('pad in % mode', ['REFLECT', 'SYMMETRIC'], (mode) =>
    op([f32([3, 4])], (tf, x) =>
      tf.pad(
        x,
        [
          [1, 2],
          [3, 0],
        ],
        mode,
      ),
    ),
  ),
  slice: op([batch(f32([3, 4, 5]))], (tf, x) => [
    tf.slice(x, [1, 0, 2], [2, 1, 3]),
    tf.slice(x, [0, 3, 1], [-1, -1, 2]),
  ]),
  'slice from a fed start': op([f32([4, 5]), ints([1, 2])], (tf, x, start) => tf.slice(x, start, [2, 3])),
  stridedSlice: op([f32([4, 7])], (tf, x) => [
    tf.stridedSlice(x, [0, 1], [3, 7], [2, 3]),
    tf.stridedSlice(x, [-1, 5], [0, 1], [-2, -1]),
  ]),
  'stridedSlice with masks': op([f32([3, 4, 2])], (tf, x) => [
    tf.stridedSlice(x, [2, 1, 0], [3, 2, 1], [1, 1, 1], { beginMask: 1, endMask: 4, shrinkAxisMask: 2 }),
    tf.stridedSlice(x, [0, 0, 1], [0, 0, 2], [1, 1, 1], { newAxisMask: 1, ellipsisMask: 2 }),
  ]),
  ...table('at with %', INDEXES, (_, parts) => op([f32([3, 4, 5])], (tf, x) => x.at(...parts))),
  'at with an unknown batch and a fed index': op([batch(f32([3, 4])), ints(2)], (tf, x, i) => [
    x.at(':', -1),
    x.at('1:'),
    x.at(i),
    x.at(':', i),
  ]),
  'at on other dtypes': inOtherDtypes([2, 3], (tf, x) => x.at(1, '::-2')),
  'gather sums the gradient of repeated rows': op([f32([5, 3]), batch(ints([4, 0, 4, 2]))], (tf, x, ids) =>
    tf.gather(x, ids),
  ),
  'gather along an axis': op([f32([2, 5, 2]), i64([2, 2], 0, 5), ints(1)], (tf, x, ids, i) => [
    tf.gather(x, ids, { axis: 1 }),
    tf.gather(x, i, { axis: -1 }),
  ]),
  'gather with batchDims': op([f32([3, 5]), i32([3, 2], 0, 5)], (tf, x, ids) =>
    tf.gather(x, ids, { axis: 1, batchDims: 1 }),
  ),
  'gather of other dtypes': inOtherDtypes([5], (tf, x) => tf.gather(x, [3, 0, 3])),
  'gatherNd of elements': op(
    [
      f32([3, 4]),
      ints([
        [0, 1],
        [2, 3],
        [0, 1],
      ]),
    ],
    (tf, x, ids) => tf.gatherNd(x, ids),
  ),
  'gatherNd of slices': op([f32([3, 2, 2]), i64([2, 2, 1], 0, 3)], (tf, x, ids) => tf.gatherNd(x, ids)),
  'scatterNd sums repeats': all(
    op([ints([[3], [0], [3]]), f32([3, 2])], (tf, ids, x) => tf.scatterNd(ids, x, [5, 2])),
    forward(
      [
        ints([
          [0, 1],
          [1, 2],
        ]),
        i32([2]),
      ],
      (tf, ids, x) => tf.scatterNd(ids, x, [2, 3]),
    ),
  ),
  scatterUpdate: scatter('scatterUpdate', ints([3, 0]), f32([2, 2])),
  scatterAdd: scatter('scatterAdd', ints([3, 0, 3]), f32([3, 2])),
  scatterSub: scatter('scatterSub', given('int64', [[1], [4]]), f32([2, 1, 2])),
  scatterNdUpdate: scatter(
    'scatterNdUpdate',
    ints([
      [0, 1],
      [4, 0],
    ]),
    f32([2]),
  ),
  'oneHot leaves an index out of range blank': forward([batch(ints([2, 0, -1, 4, 3])), u8([3], 0, 3)], (tf, a, b) => [
    tf.oneHot(a, 4),
    tf.oneHot(b, 3, { dtype: tf.int32 }),
  ]),
  'oneHot with values and an axis': forward([i64([2, 3], 0, 4)], (tf, ids) =>
    tf.oneHot(ids, 4, { onValue: 0.9, offValue: 0.05, axis: 1 }),
  ),
  'where picks elements': all(
    op([bool([19]), f32([19]), f32([19])], (tf, ...xs) => tf.where(...xs)),
    forward([bool([5]), i64([5]), i64([5])], (tf, ...xs) => tf.where(...xs)),
  ),
  'where with a vector picks rows': op([bool([3]), f32([3, 3]), f32([3, 3])], (tf, ...xs) => tf.where(...xs)),
  'whereV2 broadcasts': op([bool([3]), f32([3, 1]), f32([])], (tf, ...xs) => tf.whereV2(...xs)),
  'where lists the true positions': forward([bool([3, 5]), given('bool', [0, 0])], (tf, some, none) => [
    tf.where(some),
    tf.where(none),
  ]),
  'where hides log(0) from the value, not from the gradient': op([given('float32', [4, 0, 9])], (tf, x) =>
    tf.where(tf.greater(x, 0), tf.log(x), tf.zerosLike(x)),
  ),
  booleanMask: op([f32([5, 3]), bool([5]), bool([5, 3]), bool([3])], (tf, x, rows, cells, columns) => [
    tf.booleanMask(x, rows),
    tf.booleanMask(x, cells),
    tf.booleanMask(x, columns, { axis: 1 }),
  ]),
  sequenceMask: forward([batch(ints([1, 0, 4]))], (tf, lengths) => [
    tf.sequenceMask(lengths),
    tf.sequenceMask(lengths, 3, tf.float32),
  ]),
  reverse: op([f32([2, 3, 3])], (tf, x) => [tf.reverse(x, [1]), tf.reverse(x, [0, -1])]),
  reverseSequence: op([f32([3, 4, 2]), ints([4, 0, 3])], (tf, x, lengths) =>
    tf.reverseSequence(x, lengths, { seqAxis: 1, batchAxis: 0 }),
  ),
  squeeze: op([f32([1, 3, 1, 2]), batch(f32([2, 1]))], (tf, x, y) => [
    tf.squeeze(x),
    tf.squeeze(x, [-2]),
    tf.squeeze(y, 1),
    tf.squeeze(y),
  ]),
  expandDims: op([batch(f32([2, 3]))], (tf, x) => [0, 1, -1].map((axis) => tf.expandDims(x, axis))),
  'depthToSpace and spaceToDepth': op([f32([1, 2, 2, 8])], (tf, x) => [tf.depthToSpace(x, 2), tf.spaceToDepth(x, 2)]),
  'identity, zerosLike and onesLike': forward([batch(f32([2, 3]))], (tf, x) => [
    tf.identity(x),
    tf.zerosLike(x),
    tf.onesLike(x),
    tf.onesLike(x, tf.int64),
    tf.zerosLike(x, tf.bool),
  ]),
  'zeros and ones': forward([ints(2)], (tf, n) => [
    tf.zeros([2, 3]),
    tf.ones([3], tf.int32),
    tf.ones([], tf.complex64),
    tf.zeros([n, 3]),
    tf.ones([2], { dtype: tf.bool }),
  ]),
  fill: all(
    op([ints([2, 3]), f32([])], (tf, shape, x) => tf.fill(shape, x)),
    forward([], (tf) => tf.fill([2], 7)),
  ),
  'constant with a shape': forward([], (tf) => [
    tf.constant(0.1, { shape: [2, 2] }),
    tf.constant([1, 2, 3, 4, 5, 6], tf.int32, [2, 3]),
    tf.constant([true, false]),
  ]),
  'range of integers': forward([ints(5), given('int64', 9)], (tf, n, m) => [
    tf.range(n),
    tf.range(n, -2, -3),
    tf.range(n, n),
    tf.range(m),
    tf.range(2, 9, 3, tf.int32),
  ]),
  'range of floats': forward([given('float32', 2.1)], (tf, limit) => [
    tf.range(0.5, limit, 0.25),
    tf.range(1.5, -1.25, -0.5),
  ]),
  linspace: forward([f32([]), f32([], 3, 4)], (tf, a, b) => [
    tf.linspace(a, b, 7),
    tf.linspace(b, a, 1),
    tf.linspace(-0.5, 2.5, 4),
  ]),
  eye: forward([], (tf) => [tf.eye(3), tf.eye(2, 3, { dtype: tf.int32 }), tf.eye(2, { batchShape: [2] })]),
  'diag and diagPart': op([f32([3]), f32([3, 3])], (tf, v, m) => [tf.diag(v), tf.diagPart(m)]),
  meshgrid: op([f32([3]), f32([2])], (tf, x, y) => [tf.meshgrid(x, y), tf.meshgrid(x, y, { indexing: 'ij' })]),
  'shape, size and rank': forward([batch(f32([2, 3, 5])), declared(null, i32([4, 0])), f32([])], (tf, ...xs) => [
    xs.map((x) => [tf.shape(x), tf.size(x), tf.rank(x)]),
    tf.shape(xs[0], { outType: tf.int64 }),
  ]),
  topK: all(
    op([batch(f32([3, 19]))], (tf, x) => tf.nn.topK(x, 4)),
    forward([i32([7], 0, 7000)], (tf, x) => tf.nn.topK(x)),
  ),
  'topK puts the lower index first among equals': forward([given('float32', [1, 3, 3, 0, 3, 1])], (tf, x) =>
    tf.nn.topK(x, 4),
  ),
  sort: forward([f32([3, 7]), i32([19])], (tf, x, n) => [tf.sort(x), tf.sort(x, 0, 'DESCENDING'), tf.sort(n)]),
  argsort: forward([f32([3, 7])], (tf, x) => [tf.argsort(x), tf.argsort(x, { axis: 0, direction: 'DESCENDING' })]),
  'unique keeps the order of first sight': forward([i32([19], 0, 7), given('float32', [0.5, 2, 0.5])], (tf, n, x) => [
    tf.unique(n),
    tf.unique(x),
    tf.uniqueWithCounts(n),
  ]),
  dynamicPartition: op([f32([7, 2]), ints([0, 2, 2, 0, 0, 2, 0])], (tf, x, parts) => tf.dynamicPartition(x, parts, 3)),
  dynamicStitch: op([ints([4, 0, 2]), ints([1, 3]), f32([3, 2]), f32([2, 2])], (tf, i, j, a, b) =>
    tf.dynamicStitch([i, j], [a, b]),
  ),
  clipByValue: all(
    op([f32([19])], (tf, x) => tf.clipByValue(x, -0.5, 1)),
    op([f32([2, 3]), f32([3], -1, 0), f32([], 0.5, 1)], (tf, ...xs) => tf.clipByValue(...xs)),
    forward([i32([7])], (tf, x) => tf.clipByValue(x, -2, 3)),
  ),
  clipByNorm: op([f32([3, 5])], (tf, x) => [tf.clipByNorm(x, 1.5), tf.clipByNorm(x, 100), tf.clipByNorm(x, 2.5, [1])]),
  clipByGlobalNorm: forward([f32([2, 3]), f32([5])], (tf, ...xs) => [
    tf.clipByGlobalNorm(xs, 1.5),
    tf.clipByGlobalNorm(xs, 100),
    tf.globalNorm(xs),
  ]),

  'empty tensors move like any other': forward([f32([0, 3]), f32([2, 3])], (tf, none, x) => [
    tf.transpose(none),
    tf.reshape(none, [3, 0, 5]),
    tf.tile(none, [2, 2]),
    tf.tile(x, [0, 1]),
    tf.pad(none, [
      [1, 0],
      [0, 0],
    ]),
    tf.stack([none, none]),
    tf.exp(none),
  ]),
  'gradients pass through empty tensors': op([batch(f32([0, 3])), f32([2, 3]), i32([0])], (tf, none, x, ids) => [
    tf.concat([none, x], 0),
    tf.gather(x, ids),
  ]),

  'reshape to another size': all(
    rejected([f32([2, 3])], (tf, x) => tf.reshape(x, [4, 2])),
    rejected([f32([2, 3])], (tf, x) => tf.reshape(x, [4, -1])),
    failing([batch(f32([2, 3]))], (tf, x) => tf.reshape(x, [-1, 4])),
  ),
  'concat and stack of unlike tensors': all(
    rejected([f32([2, 3]), f32([3, 2])], (tf, ...xs) => tf.concat(xs, 0)),
    rejected([f32([2]), i32([2])], (tf, ...xs) => tf.concat(xs, 0)),
    rejected([f32([2]), f32([3])], (tf, ...xs) => tf.stack(xs)),
    failing([batch(f32([2, 1])), batch(f32([3, 1]))], (tf, ...xs) => tf.concat(xs, 1)),
  ),
  'split and unstack need a size that fits': all(
    rejected([f32([7])], (tf, x) => tf.split(x, 2)),
    rejected([batch(f32([2, 3]))], (tf, x) => tf.unstack(x)),
  ),
  'squeeze, transpose and tile with the wrong axes': all(
    rejected([f32([2, 3])], (tf, x) => tf.squeeze(x, [0])),
    rejected([f32([2, 3])], (tf, x) => tf.transpose(x, [0, 2, 1])),
    rejected([f32([2, 3])], (tf, x) => tf.tile(x, [2])),
  ),
  'an index out of range': all(
    rejected([f32([3])], (tf, x) => x.at(3)),
    failing([batch(f32([3]))], (tf, x) => x.at(3)),
    failing([f32([3]), ints([3])], (tf, x, ids) => tf.gather(x, ids)),
    failing([f32([3]), ints([-1])], (tf, x, ids) => tf.gather(x, ids)),
    failing([f32([2, 2]), ints([[0, 2]])], (tf, x, ids) => tf.gatherNd(x, ids)),
    failing([batch(f32([3]))], (tf, x) => tf.slice(x, [2], [2])),
  ),
  'indices must be integers': all(
    rejected([f32([3]), f32([1])], (tf, x, ids) => tf.gather(x, ids)),
    rejected([f32([3])], (tf, ids) => tf.oneHot(ids, 3)),
  ),
  'where does not broadcast': rejected([bool([2, 3]), f32([2, 3]), f32([])], (tf, ...xs) => tf.where(...xs)),
  'topK of too few': rejected([f32([3])], (tf, x) => tf.nn.topK(x, 4)),
};
