// Array ops beyond their common uses: rarer relatives, fed arguments, default names and second derivatives.
import { named, secondOrder } from '../../derived-makers.mjs';
import { batch, bool, c64, declared, f32, f64, feedsFor, given, i32, i64, u8 } from '../../inputs.mjs';
import { all, failing, forward, op, rejected, started, table } from '../../makers.mjs';

const ints = (values) => given('int32', values);
const longs = (values) => given('int64', values);
const words = given('string', [
  ['a', 'bc', ''],
  ['dé', 'a', 'f'],
]);
const pairs = (...flat) => flat.flatMap((value, i) => (i % 2 ? [] : [[value, flat[i + 1]]]));

export default {
  'default names of array ops': named([batch(f32([2, 4])), f32([2, 4]), ints([1, 0])], (tf, x, y, ids) => [
    [tf.shape(x), tf.shape(y), tf.size(x), tf.size(y), tf.rank(x), tf.shapeN([x, y])],
    [tf.reshape(x, [-1]), tf.expandDims(x, 0), tf.squeeze(y), tf.transpose(x), tf.tile(x, [1, 2])],
    [tf.zeros([2]), tf.zeros([100, 100]), tf.ones([2]), tf.zerosLike(x), tf.zerosLike(y), tf.onesLike(x)],
    [tf.fill([2], 1.5), tf.oneHot(ids, 3), tf.sequenceMask(ids), tf.broadcastTo(y, [3, 2, 4])],
    [tf.stack([x, x]), tf.unstack(y), tf.concat([x, x], 0), tf.split(x, 2, 1), tf.split(x, [1, 3], 1)],
    [tf.slice(x, [0, 0], [1, 1]), x.at(0), tf.stridedSlice(x, [0], [1]), tf.reverse(x, [0])],
    [tf.pad(x, pairs(0, 0, 1, 1)), tf.pad(x, pairs(0, 0, 1, 1), 'REFLECT'), tf.gather(x, ids), tf.gatherNd(x, ids)],
    [tf.where(x.less(0)), tf.where(x.less(0), x, x), tf.booleanMask(x, x.less(0)), tf.nn.topK(x), tf.unique(ids)],
  ]),
  'static shapes from tensors of unknown rank': forward([declared(null, f32([2, 1, 4]))], (tf, x) => [
    [tf.reshape(x, [2, -1]), tf.expandDims(x, 0), tf.squeeze(x), tf.transpose(x), tf.transpose(x, [2, 0, 1])],
    [tf.stack([x, x]), tf.unstack(x, 2), tf.concat([x, x], -1), tf.split(x, 2, 2), tf.zerosLike(x), tf.onesLike(x)],
    [tf.slice(x, [0, 0, 1], [1, 1, -1]), x.at(0, '...'), tf.gather(x, [1]), tf.pad(x, pairs(0, 0, 1, 1, 0, 2))],
  ]),
  'gradients through tensors of unknown rank': op([declared(null, f32([2, 3, 4]))], (tf, x) => [
    [tf.transpose(x), tf.concat([x, x], -1), x.at('...', '1:3'), tf.gather(x, [1, 1], { axis: 1 })],
    [tf.gather(x, [1, 0]), tf.tile(x, [1, 2, 1]), tf.nn.topK(x, 2)[0]],
  ]),
  'fed axes, sizes and margins': op(
    [f32([2, 4]), ints(1), ints([1, 0]), ints([3, 1]), ints(pairs(1, 0, 0, 2))],
    (tf, x, axis, order, sizes, margins) => [
      [tf.concat([x, x], axis), tf.split(x, 2, axis), tf.split(x, sizes, 1), tf.expandDims(x, axis)],
      [tf.transpose(x, order), tf.pad(x, margins), tf.gather(x, order, { axis }), tf.reverse(x, order)],
      [tf.slice(x, order, [1, -1]), tf.slice(x, [0, 1], order), tf.nn.topK(x, axis)[0], tf.roll(x, axis, 1)],
    ],
  ),
  'at with fed indices': op([f32([5, 4, 3]), ints(-2), longs(1)], (tf, x, i, j) => [
    [x.at(i), x.at(':', i, '::-1'), x.at(i, '1:3'), x.at(i, i), x.at('...', j, null)],
  ]),
  'a fed index out of range': all(
    failing([f32([3]), ints(3)], (tf, x, i) => x.at(i)),
    failing([f32([3]), ints(-4)], (tf, x, i) => x.at(i)),
    failing([f32([3]), ints([2])], (tf, x, start) => tf.slice(x, start, [2])),
    failing([f32([3]), ints([[3]])], (tf, x, ids) => tf.scatterNd(ids, x.at(':1'), [3])),
    failing([f32([2, 3]), ints([4, 0])], (tf, x, lengths) => tf.reverseSequence(x, lengths, 1, 0)),
    failing([f32([2]), ints([0, 2])], (tf, x, parts) => tf.dynamicPartition(x, parts, 2)),
  ),
  'subscripts that make no sense': all(
    rejected([f32([3])], (tf, x) => x.at(0, 0)),
    rejected([f32([3])], (tf, x) => x.at('::0')),
    rejected([f32([3, 2])], (tf, x) => x.at('...', '...')),
    rejected([f32([3]), f32([])], (tf, x, i) => x.at(i)),
    rejected([f32([3]), ints([0, 1])], (tf, x, ids) => x.at(ids)),
  ),
  'fed shapes that cannot be': all(
    failing([f32([4]), ints([-1, -1])], (tf, x, shape) => tf.reshape(x, shape)),
    failing([f32([]), ints([2, -3])], (tf, x, shape) => tf.fill(shape, x)),
    failing([f32([2]), ints([-1])], (tf, x, counts) => tf.tile(x, counts)),
    failing([f32([2]), ints([3])], (tf, x, shape) => tf.broadcastTo(x, shape)),
    failing([f32([2]), ints([[-1, 0]])], (tf, x, margins) => tf.pad(x, margins)),
    failing([f32([2])], (tf, x) => tf.pad(x, [[2, 0]], 'REFLECT')),
    failing([f32([4]), ints([1, 2])], (tf, x, sizes) => tf.split(x, sizes)),
    failing([batch(f32([2]))], (tf, x) => tf.ensureShape(x, [3])),
  ),
  'strings move like numbers': forward([words, bool([2])], (tf, x, mask) => [
    [tf.transpose(x), tf.reshape(x, [-1]), x.at(1, '::-1'), tf.stack([x, x], 1), tf.unstack(x), tf.tile(x, [2, 1])],
    [tf.gather(x, [2, 0], { axis: 1 }), tf.gatherNd(x, [[1, 0]]), tf.booleanMask(x, mask), tf.zerosLike(x)],
    [tf.pad(x, pairs(0, 1, 1, 0)), tf.reverse(x, [1]), tf.fill([2], x.at(0, 1)), tf.unique(tf.reshape(x, [-1]))],
  ]),
  'complex numbers move with their gradients': op([c64([3, 2])], (tf, z) => [
    [tf.transpose(z, { conjugate: true }), z.at('::-2'), tf.concat([z, z], 1), tf.tile(z, [1, 2])],
    [tf.pad(z, pairs(1, 0, 0, 1)), tf.gather(z, [2, 2]), tf.scatterNd([[1], [0], [1]], z, [2, 2])],
  ]),
  'where lists non-zero numbers': forward(
    [ints([0, 3, 0, -1]), given('complex64', pairs(0, 0, 0, 2, 1, 0))],
    (tf, ...xs) => xs.map((x) => tf.where(x)),
  ),
  'gather with a batch and a later axis': op(
    [f32([2, 3, 4, 2]), i32([2, 3], 0, 4), i64([2, 3, 2], 0, 4)],
    (tf, x, a, b) => [
      tf.gather(x, a, { axis: 2, batchDims: 1 }),
      tf.gather(x, b, { batchDims: 2 }),
      tf.batchGather(x, b),
    ],
  ),
  'gatherNd with a batch': op([f32([2, 3, 2]), i32([2, 4, 1], 0, 3)], (tf, x, ids) =>
    tf.gatherNd(x, ids, { batchDims: 1 }),
  ),
  async 'gather of a resource variable'({ tf, show }) {
    const table = new tf.Variable(pairs(1, 2, 3, 4, 5, 6), { useResource: true });
    const feeds = feedsFor(tf, [ints([2, 0, 2])]);
    const rows = [tf.gather(table, feeds[0][0]), tf.nn.embeddingLookup(table, feeds[0][0])];
    const [gradient] = tf.gradients(rows, [table]);
    show(rows, await (await started(tf)).run([rows, tf.convertToTensor(gradient)], feeds));
  },
  ...table('tensorScatterNd%', ['Update', 'Add', 'Sub', 'Min', 'Max'], (kind) =>
    op([f32([4, 3]), ints([[3], [1]]), f32([2, 3])], (tf, ...xs) => tf[`tensorScatterNd${kind}`](...xs)),
  ),
  ...table(
    'assigning to a slice of a % variable',
    { reference: false, resource: true },
    (_, useResource) =>
      async ({ tf, show, raises }) => {
        const v = new tf.Variable(pairs(1, 2, 3, 4, 5, 6), { useResource });
        const feeds = feedsFor(tf, [ints(-1)]);
        const session = await started(tf);
        for (const write of [
          v.at('::-2', 0).assign([7, 8]),
          v.at(feeds[0][0], '1:').assign([9]),
          v.at(1).assign(0.5),
        ]) {
          show(write.shape, await session.run(write, feeds), await session.run(v));
        }
        await raises(() => v.mul(2).at(0).assign([1, 2]));
      },
  ),
  sparseToDense: all(
    op([ints(pairs(0, 1, 2, 0)), f32([2]), f32([])], (tf, ids, ...values) => tf.sparseToDense(ids, [3, 2], ...values)),
    forward([ints([3, 1])], (tf, ids) => tf.sparseToDense(ids, [4], 1.5, 0.5, false)),
    failing([ints([3, 1]), f32([])], (tf, ids, x) => tf.sparseToDense(ids, [4], x)),
  ),
  'a slice that does not fit': failing([f32([3])], (tf, x) => tf.slice(x, [2], [2])),
  roll: op([f32([3, 5])], (tf, x) => [tf.roll(x, -7, 1), tf.roll(x, [1, 2, 1], [0, 1, -1])]),
  repeat: all(
    op([f32([2, 3])], (tf, x) => [tf.repeat(x, 2), tf.repeat(x, 3, 1)]),
    op([f32([2, 3]), ints([2, 0, 1])], (tf, x, counts) => tf.repeat(x, counts, -1)),
  ),
  'reverseSequence with time first': op([f32([4, 2, 3]), longs([2, 4, 1])], (tf, x, lengths) =>
    tf.reverseSequence(x, lengths, { seqAxis: 0, batchAxis: 2 }),
  ),
  'spaceToBatchNd and back': op([batch(f32([2, 3, 5, 2]))], (tf, x) => {
    const batched = tf.spaceToBatchNd(x, [2, 3], pairs(1, 0, 0, 1));
    return [batched, tf.batchToSpaceNd(batched, [2, 3], pairs(0, 1, 2, 0)), tf.spaceToBatch(x, pairs(1, 0, 0, 1), 2)];
  }),
  ...table('extractImagePatches, %', ['SAME', 'VALID'], (padding) =>
    op([f32([2, 5, 4, 2])], (tf, x) => tf.extractImagePatches(x, [1, 2, 3, 1], [1, 1, 2, 1], [1, 2, 1, 1], padding)),
  ),
  'sort and argsort keep equals in order': forward([ints([2, 1, 2, -5, 1, 2]), u8([2, 5])], (tf, x, bytes) => [
    [tf.argsort(x), tf.argsort(x, { direction: 'DESCENDING' }), tf.sort(bytes), tf.sort(bytes, 0)],
  ]),
  'sort has a gradient': op([batch(f64([2, 5]))], (tf, x) => tf.sort(x)),
  searchsorted: forward([given('float32', [0, 1, 1, 1, 4]), given('float32', [-1, 1, 2, 4, 9])], (tf, ...xs) => [
    tf.searchsorted(...xs),
    tf.searchsorted(...xs, 'right', tf.int64),
  ]),
  setdiff1d: forward([ints([5, 1, 5, 2, 7]), ints([2, 9, 1])], (tf, ...xs) => tf.setdiff1d(...xs)),
  invertPermutation: all(
    forward([ints([2, 0, 3, 1])], (tf, x) => tf.invertPermutation(x)),
    failing([ints([1, 1])], (tf, x) => tf.invertPermutation(x)),
  ),
  broadcastDynamicShape: forward([ints([3, 1]), ints([2, 1, 4])], (tf, ...xs) => tf.broadcastDynamicShape(...xs)),
  'oneHot of other dtypes': forward([ints([1, 0]), ints(3)], (tf, ids, depth) => [
    tf.oneHot(ids, depth),
    tf.oneHot(ids, 2, 'yes', 'no'),
    tf.oneHot(ids, 2, true, false),
    tf.oneHot(ids.at(0), 2, { dtype: tf.float64, axis: 0 }),
  ]),
  'second derivatives of array ops': secondOrder([f64([3, 4]), ints(1)], (tf, x, i) => [
    [x.at('::-1', '1::2'), x.at(i), tf.slice(x, [1, 1], [2, 2]), tf.concat([x, x], 1), tf.tile(x, [2, 1])],
    [tf.pad(x, pairs(1, 2, 2, 0), 'REFLECT'), tf.gather(x, [2, 2]), tf.gather(x, [0, 3], { axis: 1 })],
    [tf.gatherNd(x, pairs(0, 1, 2, 3)), tf.unstack(x)[1], tf.nn.topK(x, 2)[0]],
  ]),
};
