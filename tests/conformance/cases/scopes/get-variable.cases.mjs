// The arguments of getVariable: shapes, initializers, regularizers, constraints and the rest.

const names = (items) => items.map((item) => item.name);
const losses = (tf, scope) => tf.getCollection(tf.GraphKeys.REGULARIZATION_LOSSES, scope);

async function started(tf) {
  const session = new tf.Session();
  await session.run([tf.globalVariablesInitializer(), tf.localVariablesInitializer()]);
  return session;
}

const allValues = async (tf) => (await started(tf)).run(tf.globalVariables());

export default {
  'a shape is an array, a number or a TensorShape'({ tf, show }) {
    show(
      tf.getVariable('a', [2, 3]),
      tf.getVariable('b', 4),
      tf.getVariable('c', new tf.TensorShape([1, 2])),
      tf.getVariable('d', { shape: [] }),
    );
  },

  async 'a new variable needs a whole shape and a valid name'({ tf, show, raises }) {
    await raises(() => tf.getVariable('a'));
    await raises(() => tf.getVariable('b', [null, 2]));
    await raises(() => tf.getVariable('c', [-3]));
    await raises(() => tf.getVariable('two words', [1]));
    show(tf.globalVariables(), tf.getVariable('a', [1]));
  },

  async 'by default floats start within the Glorot bound and other dtypes at zero'({ tf, show, raises }) {
    tf.getVariable('w', [40, 60]);
    for (const dtype of [tf.int32, tf.int64, tf.bool]) tf.getVariable(dtype.name, [2], dtype);
    const [{ data }, ...others] = await allValues(tf);
    const bound = Math.sqrt(6 / 100);
    show(
      data.every((x) => Math.abs(x) <= bound * 1.0001),
      data.some((x) => x > bound / 2),
      data.some((x) => x < -bound / 2),
      others,
    );
    await raises(() => tf.getVariable('z', [2], tf.complex64));
  },

  async 'zeros and ones initializers follow the dtype of the variable'({ tf, show }) {
    for (const dtype of [tf.float32, tf.float64, tf.int32]) {
      tf.getVariable(`zeros_${dtype.name}`, [2], dtype, tf.zerosInitializer());
      tf.getVariable(`ones_${dtype.name}`, [1, 2], dtype, tf.initializers.ones());
    }
    show(await allValues(tf));
  },

  async 'an initializer may be passed without calling it'({ tf, show }) {
    tf.getVariable('a', [2], { initializer: tf.zerosInitializer });
    tf.variableScope('net', { initializer: tf.onesInitializer }, () => tf.getVariable('b', [2]));
    show(await allValues(tf));
  },

  async 'constantInitializer fills, reshapes, and repeats its last value'({ tf, show, raises }) {
    const make = (name, value) => tf.getVariable(name, [2, 2], { initializer: tf.constantInitializer(value) });
    [0.5, [1, 2, 3, 4], [1, 2], new tf.NDArray(Float64Array.of(4, 3, 2, 1), [2, 2])].forEach((value, i) =>
      make(`v${i}`, value),
    );
    show(await allValues(tf));
    await raises(() => make('long', [1, 2, 3, 4, 5]));
    await raises(() => make('tensor', tf.constant(1)));
  },

  async 'the identity initializer takes a gain and needs a matrix'({ tf, show, raises }) {
    tf.getVariable('square', [2, 2], { initializer: tf.initializers.identity() });
    tf.getVariable('wide', [2, 3], { initializer: tf.initializers.identity({ gain: 0.5 }) });
    show(await allValues(tf));
    await raises(() => tf.getVariable('vector', [3], { initializer: tf.initializers.identity() }));
  },

  async 'random initializers with the same seed give the same values'({ tf, show }) {
    const kinds = [
      'randomUniformInitializer',
      'randomNormalInitializer',
      'truncatedNormalInitializer',
      'glorotUniformInitializer',
      'glorotNormalInitializer',
      'varianceScalingInitializer',
    ];
    const triples = kinds.map((kind) =>
      [1, 1, 2].map((seed, i) => tf.getVariable(`${kind}${i}`, [3, 2], { initializer: tf[kind]({ seed }) })),
    );
    for (const [a, b, c] of await (await started(tf)).run(triples))
      show([a.shape, `${a.data}` === `${b.data}`, `${a.data}` === `${c.data}`]);
  },

  async 'a tensor or an array as initializer gives the shape and dtype'({ tf, show }) {
    const values = [tf.constant([1, 2], tf.int32), [[1], [2]], 3, Float64Array.of(0.1), tf.ones([2]).mul(4)];
    show(
      values.map((initializer, i) => tf.getVariable(`v${i}`, { initializer })),
      await allValues(tf),
    );
  },

  async 'a value as initializer rules out a shape or another dtype'({ tf, show, raises }) {
    await raises(() => tf.getVariable('a', [2], { initializer: tf.constant([1, 2]) }));
    await raises(() => tf.getVariable('b', [2], { initializer: [1, 2] }));
    await raises(() => tf.getVariable('c', { dtype: tf.int32, initializer: tf.constant([1, 2]) }));
    show(tf.getVariable('d', { dtype: tf.int32, initializer: [1, 2] }));
  },

  async 'an initializer callback gets the shape and dtype, and is not called on reuse'({ tf, show }) {
    const initializer = (shape, { dtype }) => {
      show(shape, dtype);
      return tf.ones(shape, dtype).mul(shape[0]);
    };
    const get = () =>
      tf.variableScope('net', { initializer, reuse: tf.AUTO_REUSE }, () => tf.getVariable('w', [3, 1], tf.float64));
    show(get() === get(), await allValues(tf));
  },

  async 'a callback without parameters needs no shape'({ tf, show }) {
    show(tf.getVariable('w', { initializer: () => tf.constant([[1, 2]], tf.int32) }), await allValues(tf));
  },

  async 'an initializer can be called by hand'({ tf, show }) {
    show(
      await new tf.Session().run([tf.onesInitializer()([2]), tf.constantInitializer(3)([1, 2], { dtype: tf.int32 })]),
    );
  },

  async 'validateShape false admits an initial value of unknown shape'({ tf, show, raises }) {
    const x = tf.placeholder(tf.float32);
    await raises(() => tf.getVariable('strict', { initializer: x }));
    const loose = tf.getVariable('loose', { initializer: x, validateShape: false });
    const session = new tf.Session();
    await session.run(loose.initializer, [[x, [[1, 2, 3]]]]);
    show(loose, await session.run(loose));
  },

  async 'a regularizer adds one loss per variable, and none on reuse'({ tf, show }) {
    const options = {
      initializer: tf.constantInitializer(3),
      regularizer: (w) => tf.reduceSum(tf.square(w)),
      reuse: tf.AUTO_REUSE,
    };
    for (const [name, size] of [
      ['a', 1],
      ['b', 2],
      ['a', 1],
    ])
      tf.variableScope('net', options, () => tf.getVariable(name, [size]));
    const session = await started(tf);
    show(await session.run(losses(tf)), await session.run(tf.losses.getRegularizationLoss()));
    await session.run(tf.globalVariables()[0].assign([10]));
    show(await session.run(tf.addN(losses(tf))));
  },

  async 'a variable can replace or refuse the regularizer of its scope'({ tf, show }) {
    tf.variableScope('net', { initializer: tf.onesInitializer(), regularizer: (w) => tf.reduceSum(w) }, () => {
      tf.getVariable('inherits', [2], { regularizer: null });
      tf.getVariable('own', [2], { regularizer: (w) => tf.reduceSum(w).mul(10) });
      tf.getVariable('refuses', [2], { regularizer: tf.noRegularizer });
      tf.getVariable('declines', [2], { regularizer: () => null });
      tf.getVariable('frozen', [3], { trainable: false });
    });
    show(await (await started(tf)).run(losses(tf)));
  },

  async 'a regularization loss is filed under the name of its variable'({ tf, show }) {
    const options = { initializer: tf.onesInitializer(), regularizer: (w) => tf.reduceSum(w, { name: 'penalty' }) };
    const [first] = [1, 2].map((size) =>
      tf.nameScope('tower', () =>
        tf.variableScope(`layer${size}`, options, (scope) => {
          tf.getVariable('w', [size]);
          return scope;
        }),
      ),
    );
    const session = await started(tf);
    show(
      names(losses(tf)),
      await session.run(losses(tf, 'layer2')),
      await session.run(first.getCollection('regularization_losses')),
    );
  },

  async 'a constraint comes from the call or the scope, and must be a function'({ tf, show, raises }) {
    const [wide, narrow] = [(w) => tf.abs(w), (w) => tf.square(w)];
    tf.variableScope('net', { constraint: wide }, (scope) => {
      show(
        scope.constraint === wide,
        tf.getVariable('a', []).constraint === wide,
        tf.getVariable('b', [], { constraint: narrow }).constraint === narrow,
      );
    });
    show(tf.getVariable('c', []).constraint);
    await raises(() => tf.getVariable('d', [], { constraint: 1 }));
  },

  async 'a constraint is applied by an optimizer, not by assign'({ tf, show }) {
    const w = tf.getVariable('w', { initializer: [5, 0.5], constraint: (value) => tf.clipByValue(value, 0, 1) });
    const step = new tf.train.GradientDescentOptimizer(0.25).minimize(tf.reduceSum(w));
    const session = await started(tf);
    show(await session.run(w), await session.run(w.assign([9, 0.5])));
    await session.run(step);
    show(await session.run(w));
  },

  'the collections argument replaces the global list but not the trainable one'({ tf, show }) {
    tf.getVariable('a', [], { collections: ['mine'] });
    tf.getVariable('b', [], { collections: ['mine', tf.GraphKeys.GLOBAL_VARIABLES], trainable: false });
    tf.getVariable('c', [], { collections: [tf.GraphKeys.TRAINABLE_VARIABLES] });
    show(names(tf.getCollection('mine')), names(tf.globalVariables()), names(tf.trainableVariables()));
  },

  async 'getLocalVariable makes shared variables that are local and never trainable'({ tf, show, raises }) {
    const count = tf.variableScope('metric', () =>
      tf.getLocalVariable('count', { initializer: 2, trainable: true, collections: ['mine'] }),
    );
    show(count, count.trainable, tf.globalVariables(), names(tf.localVariables()), names(tf.getCollection('mine')));
    show(
      tf.variableScope('metric', { reuse: true }, () => tf.getVariable('count')) === count,
      await (await started(tf)).run(count),
    );
    await raises(() => tf.getVariable('metric/count', []));
  },

  async 'a resource variable is read and written like any other'({ tf, show, raises }) {
    const v = tf.getVariable('v', { initializer: [1, 2], useResource: true });
    await raises(() => new tf.Session().run(v));
    await raises(() => v.assign([1, 2, 3]));
    const session = await started(tf);
    show(
      v,
      v.dtype,
      await session.run(v.mul(2)),
      await session.run(v.assignAdd([1, 1])),
      await session.run(tf.assign(v, [7, 8])),
    );
  },

  async 'a read of a resource variable keeps its place among the writes'({ tf, show }) {
    const v = tf.getVariable('v', { initializer: 1, useResource: true });
    const before = v.readValue();
    const write = tf.controlDependencies([before], () => v.assignAdd(10));
    const after = tf.controlDependencies([write], () => v.mul(2));
    show(await (await started(tf)).run([before, after]));
  },

  'a variable remembers its synchronization and aggregation'({ tf, show }) {
    const { VariableSynchronization: When, VariableAggregation: How } = tf;
    const plain = tf.getVariable('plain', []);
    show(plain.synchronization === When.AUTO, plain.aggregation === How.NONE);
    for (const key of ['AUTO', 'NONE', 'ON_WRITE', 'ON_READ']) {
      const v = tf.getVariable(`when_${key}`, [], { synchronization: When[key] });
      show([key, v.synchronization === When[key], v.trainable]);
    }
    for (const key of ['SUM', 'MEAN', 'ONLY_FIRST_REPLICA'])
      show(tf.getVariable(`how_${key}`, [], { aggregation: How[key] }).aggregation === How[key]);
  },

  async 'an unknown synchronization or aggregation is refused'({ tf, raises }) {
    await raises(() => tf.getVariable('a', [], { synchronization: 'sometimes' }));
    await raises(() => tf.getVariable('b', [], { aggregation: 'median' }));
  },
};
