// tf.gradients itself. The gradient of each op is shown beside its value in ../ops.
import { batch, f32, f64, given } from '../../inputs.mjs';
import { all, forward, op, rejected, started, table } from '../../makers.mjs';

/** The static shape of a gradient depends on its helper nodes, so these cases show values only. */
const values =
  (inputs, build) =>
  ({ tf, show }) =>
    forward(inputs, build)({ tf, show: (_, found) => show(found) });
const gradient = (tf, y, x) => tf.gradients(y, [x])[0];

const TWICE = {
  'tanh, sigmoid and softplus': [[f32([7])], (tf, x) => tf.tanh(x).mul(tf.sigmoid(x)).add(tf.nn.softplus(x))],
  'sqrt, log and division': [
    [f32([7], 0.5, 2)],
    (tf, x) =>
      tf
        .sqrt(x)
        .div(tf.log(x.add(1)))
        .add(tf.rsqrt(x)),
  ],
  'matmul and relu': [[f32([3, 4]), f32([4, 2])], (tf, x, w) => tf.square(tf.nn.relu(tf.matmul(x, w)))],
  'softmax cross-entropy': [
    [f32([3, 4])],
    (tf, logits) => tf.nn.softmaxCrossEntropyWithLogitsV2(tf.oneHot([1, 3, 0], 4), logits),
  ],
  'slices, concat and a mean': [
    [f32([3, 4])],
    (tf, x) => tf.square(tf.reduceMean(tf.concat([x.at('1:'), tf.sin(x)], 0), 0)),
  ],
  'conv2d and pooling': [
    [f32([1, 4, 4, 1]), f32([2, 2, 1, 2])],
    (tf, x, w) =>
      tf.square(tf.nn.avgPool(tf.nn.conv2d(x, w, [1, 1, 1, 1], 'SAME'), [1, 2, 2, 1], [1, 2, 2, 1], 'VALID')),
  ],
};

export default {
  'the gradient of a tensor is that of its sum': values([f32([2, 3])], (tf, x) => tf.gradients(tf.square(x), x)),
  'several ys add up, for several xs': values([f32([3]), f32([])], (tf, a, b) =>
    tf.gradients([a.mul(b), tf.sin(a), b], [a, b]),
  ),
  'every path counts': values([f32([7])], (tf, x) => {
    const shared = tf.tanh(x);
    return tf.gradients(shared.mul(shared).add(shared).mul(x), [x, shared]);
  }),
  'the gradient of x by x is ones': values([batch(f64([3]))], (tf, x) => tf.gradients(x, [x])),
  'gradYs weighs each y': values([f32([3]), f32([3])], (tf, x, w) => [
    tf.gradients(tf.square(x), [x], w),
    tf.gradients([tf.exp(x), x.mul(3)], [x], { gradYs: [w, null] }),
  ]),
  stopGradient: values([f32([7])], (tf, x) =>
    tf.gradients([x.mul(tf.stopGradient(x)), x.add(tf.stopGradient(tf.round(x).sub(x)))], [x]),
  ),
  'stopGradients gives partial derivatives': values([f32([3])], (tf, a) => {
    const b = a.mul(2);
    return [tf.gradients(a.mul(b), [a, b]), tf.gradients(a.mul(b), [a, b], { stopGradients: [b] })];
  }),
  'no path gives null'({ tf, show }) {
    const [x, other] = [tf.placeholder(tf.float32, [3]), tf.placeholder(tf.float32, [3])];
    const cuts = [
      other,
      tf.stopGradient(x),
      tf.toFloat(tf.argmax(x)),
      tf.toFloat(tf.greater(x, 0)),
      tf.toFloat(tf.shape(x)),
      tf.zerosLike(x),
    ];
    show(
      cuts.map((y) => gradient(tf, y, x)),
      tf.gradients(x.mul(2), [x, other]).map((g) => g === null),
    );
  },
  'unconnectedGradients zero': values([f32([2]), f32([2, 3])], (tf, x, other) =>
    tf.gradients(x.mul(2), [x, other], { unconnectedGradients: 'zero' }),
  ),
  async 'the gradient for a variable'({ tf, show }) {
    const w = new tf.Variable([
      [1, 2],
      [3, 4],
    ]);
    const [g] = tf.gradients(tf.reduceSum(tf.matmul(w, w)), [w]);
    const session = await started(tf);
    show(g.dtype, g.shape, await session.run(g));
    await session.run(tf.assign(w, tf.eye(2)));
    show(await session.run(g));
  },
  async 'gather gives IndexedSlices, and a dense use as well gives the same sum'({ tf, show }) {
    const w = new tf.Variable([
      [1, 2],
      [3, 4],
      [5, 6],
    ]);
    const rows = tf.reduceSum(tf.square(tf.gather(w, [2, 0, 2])));
    const [sparse, mixed] = [rows, rows.add(tf.reduceSum(w))].map((y) => gradient(tf, y, w));
    const session = await started(tf);
    show(
      sparse instanceof tf.IndexedSlices,
      await session.run([sparse.indices, sparse.values, tf.convertToTensor(sparse), tf.convertToTensor(mixed)]),
    );
  },
  'third order': values([f64([5])], (tf, x) =>
    gradient(tf, gradient(tf, gradient(tf, tf.pow(x, 4).add(tf.sin(x)), x), x), x),
  ),
  ...table('second order through %', TWICE, (_, [inputs, build]) =>
    op(inputs, (tf, ...xs) => tf.gradients(build(tf, ...xs), xs).map((g, i) => tf.reshape(g, inputs[i].shape))),
  ),
  hessians: values([f32([3]), f32([2, 2])], (tf, x, m) =>
    tf.hessians(tf.reduceSum(tf.exp(x.mul(0.5))).mul(tf.reduceSum(tf.matmul(m, m))), [x, m]),
  ),
  customGradient: op([f32([7])], (tf, x) =>
    tf.customGradient((u) => [tf.square(u), (dy) => tf.clipByValue(dy.mul(u), -1, 1)])(x),
  ),
  'customGradient of two inputs': op([f32([3]), f32([3])], (tf, a, b) =>
    tf.customGradient((u, v) => [u.add(v), (dy) => [dy.neg(), dy.mul(u)]])(a, b),
  ),
  gradientOverrideMap: op([f32([7])], (tf, x) =>
    tf.getDefaultGraph().gradientOverrideMap({ Sign: 'Identity' }, () => tf.sign(x)),
  ),
  'through cond': all(
    ...[0, 1].map((flag) =>
      op([given('bool', flag), f32([3]), f32([3])], (tf, which, a, b) =>
        tf.cond(
          which,
          () => a.mul(b),
          () => tf.sin(a),
        ),
      ),
    ),
  ),
  'through whileLoop': op(
    [given('int32', 3), f32([2, 2]), f32([2, 2], -1, 1)],
    (tf, n, x, w) =>
      tf.whileLoop(
        (i) => tf.less(i, n),
        (i, h) => [i.add(1), tf.tanh(tf.matmul(h, w))],
        [tf.constant(0, tf.int32), x],
      )[1],
  ),
  'through mapFn and scan': op([f32([4, 2])], (tf, x) => [
    tf.mapFn((row) => row.mul(tf.reduceSum(row)), x),
    tf.scan((total, row) => tf.tanh(total).add(row), x),
  ]),
  'gradYs of the wrong count': rejected([f32([3])], (tf, x) => tf.gradients([x.mul(2), x.mul(3)], [x], [x])),
};
