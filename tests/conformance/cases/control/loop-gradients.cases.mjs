// Gradients through branches and loops: variables, sparse rows, unknown shapes, and calls from inside them.
import { batch, c64, declared, f32, f64, given } from '../../inputs.mjs';
import { forward, op, started, table } from '../../makers.mjs';

const int = (tf, value) => tf.constant(value, tf.int32);
const repeat = (tf, count, start, step) =>
  tf.whileLoop(
    (i) => tf.less(i, count),
    (i, state) => [i.add(1), step(state, i)],
    [int(tf, 0), start],
  )[1];
const values =
  (inputs, build) =>
  ({ tf, show }) =>
    forward(inputs, build)({ tf, show: (_, found) => show(found) });
const VARIABLES = { 'a reference variable': false, 'a resource variable': true };

export default {
  'a loop over a batch of unknown size, with broadcasts': op(
    [batch(f32([3, 2])), f32([2]), declared(null, f32([]))],
    (tf, x, bias, scale) =>
      repeat(tf, 3, x, (h) => tf.tanh(h.mul(h).add(bias)).add(tf.reduceMean(h, 0).mul(tf.reshape(scale, [])))),
  ),
  'a loop in float64 and complex64': op([f64([2], -1, 1), c64([2], -1, 1)], (tf, x, z) =>
    [x, z].map((start) => repeat(tf, 3, start, (h) => h.mul(start).add(h))),
  ),
  'loop variables that feed each other': op(
    [f32([2]), f32([2]), f32([2])],
    (tf, a, b, c) =>
      tf.whileLoop(
        (i) => tf.less(i, 4),
        (i, x, y, z) => [i.add(1), tf.sin(y), x.mul(z), z],
        [int(tf, 0), a, b, c],
      )[1],
  ),
  'a loop variable that the body replaces': op([f32([2]), f32([2])], (tf, a, b) => repeat(tf, 2, a, () => b.mul(b))),
  'three loops deep': op([f32([2], -1, 1)], (tf, x) =>
    repeat(tf, 2, x, (a, i) =>
      repeat(tf, i.add(1), a, (b, j) => repeat(tf, j.add(1), b, (c) => tf.sin(c).mul(a).add(x))),
    ),
  ),
  'a loop in a cond in a loop': op([f32([2], -1, 1)], (tf, x) =>
    repeat(tf, 4, x, (h, i) =>
      tf.cond(
        tf.equal(tf.floormod(i, 2), 1),
        () => repeat(tf, i, h, (g) => tf.sin(g).mul(x)),
        () => h.add(tf.square(x)),
      ),
    ),
  ),
  'conds nested in a loop, on a fixed predicate': op([f32([2]), given('bool', 1)], (tf, x, p) =>
    repeat(tf, 3, x, (h, i) =>
      tf.cond(
        p,
        () =>
          tf.cond(
            tf.less(i, 1),
            () => h.mul(x),
            () => tf.cos(h),
          ),
        () => x,
      ),
    ),
  ),
  'two loops in a row': op([f32([2], -1, 1)], (tf, x) =>
    repeat(
      tf,
      2,
      repeat(tf, 2, x, (h) => h.mul(x)),
      (h) => tf.exp(h).mul(x),
    ),
  ),
  'nested mapFn and a reversed scan': op([batch(f32([3, 2])), f32([])], (tf, x, w) => [
    tf.mapFn((row) => tf.mapFn((item) => item.mul(item).mul(w), row), x),
    tf.scan((total, row) => total.mul(row).add(w), x, { reverse: true }),
    tf.foldr((total, row) => tf.sin(total).mul(row), x),
  ]),
  'TensorArray split, concat, scatter and gather': op([f32([4, 2])], (tf, x) => {
    const parts = new tf.TensorArray(tf.float32, 2, { inferShape: false }).split(x, [3, 1]);
    const rows = new tf.TensorArray(tf.float32, 4, { clearAfterRead: false }).scatter([3, 1, 0, 2], x);
    return [tf.square(parts.concat()), rows.gather([0, 0, 3]).mul(rows.read(3))];
  }),
  'two calls differentiate one loop': values([f32([3])], (tf, x) => {
    const y = tf.scan((total, item) => total.mul(item), x);
    return [tf.gradients(y, x), tf.gradients(tf.square(y), x)];
  }),
  'a third derivative through nested conds': values([given('float32', 1.5)], (tf, x) => {
    const y = tf.cond(
      tf.greater(x, 0),
      () =>
        tf.cond(
          tf.greater(x, 2),
          () => x,
          () => tf.sin(x).mul(x),
        ),
      () => x.neg(),
    );
    return [1, 2, 3].reduce((z) => tf.gradients(z, x)[0], y);
  }),
  'gradient descent inside a loop': values([f32([3]), f32([3])], (tf, start, goal) =>
    repeat(tf, 5, start, (x) => x.sub(tf.gradients(tf.square(x.sub(goal)), x)[0].mul(0.2))),
  ),
  'a gradient taken in a branch, of what was made outside': values([f32([3]), given('bool', 1)], (tf, x, p) => {
    const y = tf.sin(x).mul(x);
    return tf.cond(
      p,
      () => tf.gradients(y.mul(x), x)[0],
      () => x,
    );
  }),
  'gradients inside mapFn, one for each row': values([f32([3, 2]), f32([2])], (tf, x, w) =>
    tf.mapFn((row) => tf.gradients(tf.tanh(row.mul(w)), row)[0], x),
  ),
  'a custom gradient inside a loop': op([f32([3])], (tf, x) =>
    repeat(tf, 2, x, (state) => tf.customGradient((h) => [tf.square(h), (dy) => dy.mul(tf.cos(h))])(state)),
  ),
  'gated, colocated and summed as a tree': values([f32([3]), f32([3])], (tf, a, b) =>
    tf.gradients(a.mul(b).add(a.mul(a)).add(a), [a, b], {
      gateGradients: true,
      colocateGradientsWithOps: true,
      aggregationMethod: tf.AggregationMethod.EXPERIMENTAL_TREE,
    }),
  ),

  ...table('% in a loop and in a branch', VARIABLES, (_, useResource) => async ({ tf, show }) => {
    const w = tf.getVariable('w', { initializer: [0.5, -1.5], useResource });
    const p = tf.placeholder(tf.bool, []);
    const ys = [
      repeat(tf, 3, tf.ones([2]), (h) => tf.sin(h.mul(w))),
      tf.cond(
        p,
        () => tf.square(w),
        () => tf.ones([2]),
      ),
    ];
    const gradients = ys.flatMap((y) => tf.gradients(y, w));
    const session = await started(tf);
    show(await session.run(gradients, [[p, true]]), await session.run(gradients, [[p, false]]));
  }),

  ...table('lookups in % stay sparse', VARIABLES, (_, useResource) => async ({ tf, show }) => {
    const words = tf.getVariable('table', {
      initializer: [
        [1, 2],
        [3, 4],
        [5, 6],
      ],
      useResource,
    });
    const p = tf.placeholder(tf.bool, []);
    const row = (i) => tf.reduceSum(tf.square(tf.gather(words, tf.stack([i]))));
    const ys = [
      repeat(tf, 2, tf.constant(0), (sum, i) => sum.add(row(i))),
      tf.cond(
        p,
        () => row(int(tf, 2)),
        () => tf.constant(0),
      ),
    ];
    const gradients = ys.flatMap((y) => tf.gradients(y, words));
    const dense = gradients.map((gradient) => tf.convertToTensor(gradient));
    const session = await started(tf);
    show(
      gradients[0] instanceof tf.IndexedSlices,
      await session.run(dense, [[p, true]]),
      await session.run(dense, [[p, false]]),
    );
  }),

  ...table('an optimizer trains % in a branch', VARIABLES, (_, useResource) => async ({ tf, show }) => {
    const w = tf.getVariable('w', { initializer: [1, 2], useResource });
    const p = tf.placeholder(tf.bool, []);
    const step = tf.cond(
      p,
      () => new tf.train.MomentumOptimizer(0.1, 0.5).minimize(tf.reduceSum(tf.square(w))),
      () => tf.noOp(),
    );
    const session = await started(tf);
    for (const flag of [true, false, true]) await session.run(step, [[p, flag]]);
    show(await session.run(w));
  }),

  async 'mistakes in asking for a gradient'({ tf, raises }) {
    const x = tf.placeholder(tf.float32, [2]);
    await raises(() => tf.gradients(tf.complex(x, x), x));
    await raises(() => tf.gradients(x.mul(2), x, tf.complex(x, x)));
    await raises(() => tf.gradients(x, x, { unconnectedGradients: 'ones' }));
    await raises(() =>
      tf.gradients(
        tf.gradients(
          repeat(tf, 2, x, (h) => h.mul(x)),
          x,
        ),
        x,
      ),
    );
    await raises(() => tf.gradients(tf.customGradient((u) => [u.add(1), (dy) => [dy, dy]])(x), x));
  },
};
