// The programs that the first lessons are built on.

/** The 520 x 600 grid over [-2, 1) x [-1.3, 1.3), as interleaved real and imaginary parts. */
function plane(tf) {
  const [rows, columns] = [520, 600];
  const data = new Float64Array(rows * columns * 2);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      data.set([column * 0.005 - 2, row * 0.005 - 1.3], (row * columns + column) * 2);
    }
  }
  return new tf.NDArray(data, [rows, columns], tf.complex128);
}

async function mandelbrot(tf, show, steps, bundle) {
  const c = tf.constant(plane(tf));
  const z = new tf.Variable(c);
  const counts = new tf.Variable(tf.zerosLike(c, tf.float32));
  const next = tf.add(tf.multiply(z, z), c);
  const bounded = tf.cast(tf.math.less(tf.abs(next), 4), tf.float32);
  const step = bundle(tf.assign(z, next), tf.assignAdd(counts, bounded));
  const session = new tf.Session();
  await session.run(tf.globalVariablesInitializer());
  for (let i = 0; i < steps; i++) await session.run(step);
  const image = await session.run(counts);
  show(
    z,
    counts,
    step,
    image.shape,
    image.data.reduce((sum, n) => sum + n),
  );
  show(image.data.reduce((hash, n) => (hash * 31 + n) % 1000000007, 0));
}

export default {
  'getCollection copies, getCollectionRef does not'({ tf, show }) {
    const { WEIGHTS } = tf.GraphKeys;
    new tf.Variable([1, 2, 3], { collections: [WEIGHTS], dtype: tf.float32 });
    const live = tf.getCollectionRef(WEIGHTS);
    show(live, live === tf.getCollectionRef(WEIGHTS), live === tf.getCollection(WEIGHTS));
    live.length = 0;
    show(tf.getCollectionRef(WEIGHTS));
    const w = new tf.Variable([1, 2, 3], { collections: [WEIGHTS], dtype: tf.float32 });
    const copy = tf.getCollection(WEIGHTS);
    show(copy, copy[0] === w);
    copy.length = 0;
    show(tf.getCollectionRef(WEIGHTS), tf.globalVariables(), tf.trainableVariables());
  },

  'getCollection filters by scope'({ tf, show }) {
    tf.variableScope('foo1', () => tf.getVariable('v1', [1]));
    tf.variableScope('foo2', () => tf.getVariable('v2', [1]));
    const key = tf.GraphKeys.TRAINABLE_VARIABLES;
    show(tf.getCollectionRef(key), tf.getCollection(key), tf.getCollection(key, 'foo1'));
    show(tf.getCollection(tf.GraphKeys.UPDATE_OPS));
  },

  async 'group is a node, a collection is a list'({ tf, show }) {
    const [a, b] = [8, 11].map((value) => tf.constant(value, tf.int32));
    tf.addToCollection('coll', a);
    tf.addToCollection('coll', b);
    show(tf.getDefaultGraph().getOperations());
    const both = tf.group(a, b);
    show(both, both.controlInputs, tf.getCollection('coll'), tf.getDefaultGraph().getOperations());
    const session = new tf.Session();
    show(await session.run(both), await session.run(tf.getCollection('coll')));
  },

  async 'a collection holds nested values, and run mirrors them'({ tf, show }) {
    const total = new tf.Variable(1);
    const increment = tf.constant(2);
    tf.addToCollection('step', [total, increment]);
    const session = new tf.Session();
    await session.run(tf.globalVariablesInitializer());
    show(await session.run(tf.getCollection('step')), await session.run({ total, nested: [[increment]] }));
  },

  'Mandelbrot stepped by a group': ({ tf, show }) => mandelbrot(tf, show, 200, (...updates) => tf.group(...updates)),

  'Mandelbrot stepped by a collection': ({ tf, show }) =>
    mandelbrot(tf, show, 20, (...updates) => {
      for (const update of updates) tf.addToCollection('step', update);
      return tf.getCollection('step');
    }),

  async 'a variable scope carries defaults'({ tf, show, raises }) {
    const seen = [];
    const scope = tf.variableScope('net', { initializer: tf.constantInitializer(0.5) }, (scope) => {
      scope.setRegularizer((w) => tf.reduceSum(w));
      scope.setCustomGetter((getter, name, options) => {
        seen.push(name);
        return getter(name, options);
      });
      tf.getVariable('w', [2]);
      tf.getVariable('table', [5, 2], { partitioner: tf.fixedSizePartitioner(2) });
      return scope;
    });
    show(scope.name, scope.originalNameScope, scope.reuse, scope.dtype, scope.trainableVariables(), seen);
    await raises(() => tf.variableScope(scope, () => tf.getVariable('w', [2])));
    await raises(() => tf.variableScope('net', { reuse: true }, () => tf.getVariable('missing', [2])));
    show(tf.variableScope('net', { reuse: tf.AUTO_REUSE }, () => tf.getVariable('w')) === scope.globalVariables()[0]);
    const session = new tf.Session();
    await raises(() => session.run(scope.globalVariables()));
    await session.run(tf.globalVariablesInitializer());
    show(await session.run(tf.getCollection(tf.GraphKeys.REGULARIZATION_LOSSES)));
  },
};
