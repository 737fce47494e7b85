// Variables: how they are made, initialized, read and written.

const names = (items) => items.map((item) => item.name);

async function started(tf) {
  const session = new tf.Session();
  await session.run(tf.globalVariablesInitializer());
  return session;
}

export default {
  'a variable takes its shape and dtype from its initial value'({ tf, show }) {
    const v = new tf.Variable([[1, 2, 3]]);
    show(
      v,
      v.name,
      v.op.name,
      v.shape,
      v.getShape(),
      v.dtype,
      v.dtype.baseDtype,
      v.trainable,
      v.graph === tf.getDefaultGraph(),
    );
    show(
      new tf.Variable(0, { dtype: tf.int32 }),
      new tf.Variable(true),
      new tf.Variable('a'),
      new tf.Variable(new Float64Array(2)),
    );
  },

  'new Variable always makes a new one, under the name scope'({ tf, show }) {
    const make = () => new tf.Variable(0, { name: 'w' });
    show(names([make(), make(), ...tf.nameScope('layer', () => [make(), make()])]));
  },

  'trainable and collections decide where a variable is listed'({ tf, show }) {
    new tf.Variable(0, { name: 'plain' });
    new tf.Variable(0, { name: 'frozen', trainable: false });
    new tf.Variable(0, { name: 'custom', collections: ['mine'] });
    new tf.Variable(0, { name: 'unlisted', collections: [], trainable: false });
    show(names(tf.globalVariables()), names(tf.trainableVariables()), names(tf.getCollection('mine')));
  },

  async 'bad arguments to Variable'({ tf, raises }) {
    await raises(() => new tf.Variable(null));
    await raises(() => new tf.Variable(0, { collections: 'mine' }));
    await raises(() => new tf.Variable(tf.constant(1), { dtype: tf.int32 }));
    await raises(() => new tf.Variable(tf.placeholder(tf.float32, [null])));
  },

  async 'a variable cannot be read or added to before it is initialized'({ tf, show, raises }) {
    const v = new tf.Variable([1, 2]);
    const session = new tf.Session();
    for (const fetch of [v, v.mul(2), v.assignAdd([1, 1])]) await raises(() => session.run(fetch));
    show(await session.run(v.initializer), await session.run(v));
  },

  async 'assign initializes a variable too'({ tf, show }) {
    const v = new tf.Variable([1, 2]);
    const ready = tf.isVariableInitialized(v);
    const session = new tf.Session();
    show(await session.run(ready), await session.run(v.assign([7, 8])), await session.run(ready), await session.run(v));
  },

  async 'assign, assignAdd and assignSub give the new value, and only when run'({ tf, show }) {
    const v = new tf.Variable([1, 2]);
    const updates = [tf.assign(v, [10, 20]), tf.assignAdd(v, [1, 1]), tf.assignSub(v, [5, 0])];
    const session = await started(tf);
    show(updates, await session.run(v));
    for (const update of updates) show(await session.run(update));
    show(await session.run(v.assignSub([1, 1])), await session.run(v));
  },

  async 'running the initializer again resets the value'({ tf, show }) {
    const v = new tf.Variable(3, { dtype: tf.int32 });
    const session = await started(tf);
    show(await session.run(v.assignAdd(4)), await session.run(v.initialValue));
    await session.run(v.initializer);
    show(await session.run(v));
  },

  async 'assign checks shape and dtype while the graph is built'({ tf, raises }) {
    const v = new tf.Variable([1, 2]);
    await raises(() => v.assign([1, 2, 3]));
    await raises(() => v.assign(1));
    await raises(() => v.assignAdd([[1, 2]]));
    await raises(() => tf.assign(v, tf.constant([1, 2], tf.int32)));
  },

  async 'assign checks a fed shape when it runs'({ tf, show, raises }) {
    const v = new tf.Variable([1, 2]);
    const x = tf.placeholder(tf.float32);
    const session = await started(tf);
    await raises(() => session.run(v.assign(x), [[x, [1, 2, 3]]]));
    await raises(() => session.run(v.assignAdd(x), [[x, 1]]));
    show(await session.run(v), await session.run(v.assign(x), [[x, [5, 6]]]));
  },

  async 'without validateShape a variable can grow'({ tf, show }) {
    const v = new tf.Variable([1], { validateShape: false });
    const grow = tf.assign(v, tf.concat([v, v.mul(2)], 0), { validateShape: false });
    const session = await started(tf);
    await session.run(grow);
    await session.run(grow);
    show(v, v.shape, await session.run(v));
  },

  async 'an initial value can be fed'({ tf, show, raises }) {
    const x = tf.placeholder(tf.float32, [2]);
    const v = new tf.Variable(x);
    const session = new tf.Session();
    await raises(() => session.run(v.initializer));
    await session.run(v.initializer, [[x, [4, 5]]]);
    show(v.initialValue === x, await session.run(v));
  },

  async 'an initial value can come from a function'({ tf, show }) {
    const v = new tf.Variable(() => tf.fill([2], 7), { name: 'v' });
    show(v, await (await started(tf)).run(v));
  },

  async 'initializedValue lets one variable start from another'({ tf, show }) {
    const a = new tf.Variable([1, 2]);
    const b = new tf.Variable(a.initializedValue().mul(2));
    const c = new tf.Variable(b.initializedValue().add(1));
    show(await (await started(tf)).run([a, b, c]));
  },

  async 'initializedValue reads the current value once there is one'({ tf, show }) {
    const a = new tf.Variable(1);
    const b = new tf.Variable(a.initializedValue().mul(2));
    const session = new tf.Session();
    await session.run(a.assign(50));
    await session.run(b.initializer);
    show(await session.run([a, b]));
  },

  async 'an initial value may use another variable directly'({ tf, show }) {
    const a = new tf.Variable(3);
    const b = new tf.Variable(a.mul(a));
    show(await (await started(tf)).run([a, b]));
  },

  async 'value and readValue are plain tensors'({ tf, show }) {
    const v = new tf.Variable([1, 2]);
    const reads = [v.value(), v.readValue(), tf.convertToTensor(v), tf.identity(v)];
    show(
      reads.map((read) => [read instanceof tf.Tensor, read.dtype]),
      v instanceof tf.Tensor,
      v instanceof tf.Variable,
    );
    show(await (await started(tf)).run(reads));
  },

  async 'variablesInitializer covers only the variables it is given'({ tf, show }) {
    const [a, , c] = ['a', 'b', 'c'].map((name) => new tf.Variable(1, { name }));
    const missing = tf.reportUninitializedVariables();
    const session = new tf.Session();
    show(await session.run(missing));
    await session.run(tf.variablesInitializer([a, c]));
    show(await session.run(missing), await session.run(tf.reportUninitializedVariables([a])));
  },

  async 'initializers are operations, even with nothing to initialize'({ tf, show }) {
    const empty = [
      tf.globalVariablesInitializer(),
      tf.localVariablesInitializer(),
      tf.variablesInitializer([], 'none'),
    ];
    show(empty, await new tf.Session().run(empty));
    new tf.Variable(0);
    show(tf.globalVariablesInitializer());
  },

  async 'local variables have their own initializer'({ tf, show }) {
    const total = new tf.Variable(0, { name: 'total', trainable: false, collections: [tf.GraphKeys.LOCAL_VARIABLES] });
    const weight = new tf.Variable(1, { name: 'weight' });
    const session = await started(tf);
    show(tf.localVariables(), await session.run(tf.reportUninitializedVariables()));
    await session.run(tf.localVariablesInitializer());
    await session.run([total.assignAdd(5), weight.assignAdd(5)]);
    await session.run(tf.localVariablesInitializer());
    show(await session.run([total, weight]));
  },

  async 'each session holds its own values'({ tf, show, raises }) {
    const v = new tf.Variable(0);
    const [first, second] = [await started(tf), await started(tf)];
    await first.run(v.assignAdd(1));
    await second.run(v.assignAdd(100));
    show(await first.run(v), await second.run(v));
    first.close();
    show(await second.run(v));
    await raises(() => new tf.Session().run(v));
  },

  async 'a fetched value is a copy'({ tf, show }) {
    const v = new tf.Variable([1, 2]);
    const session = await started(tf);
    const before = await session.run(v);
    await session.run(v.assignAdd([10, 10]));
    (await session.run(v)).data.fill(0);
    show(before, await session.run(v));
  },

  async 'a variable assigned from another does not follow it'({ tf, show }) {
    const [source, target] = [
      [1, 2],
      [0, 0],
    ].map((value) => new tf.Variable(value));
    const session = await started(tf);
    await session.run(target.assign(source));
    await session.run(source.assignAdd([5, 5]));
    show(await session.run([source, target]));
  },

  async 'load writes a value without adding nodes'({ tf, show }) {
    const v = new tf.Variable([1, 2]);
    const session = await started(tf);
    tf.getDefaultGraph().finalize();
    await v.load([8, 9], session);
    show(await v.eval(session));
  },

  async 'variables hold bools, strings, int64 and empty arrays'({ tf, show }) {
    const pairs = [
      [
        [true, false],
        [false, true],
      ],
      ['old', 'new'],
      [1n, 2n ** 60n + 1n],
      [tf.zeros([0, 2]), tf.zeros([0, 2])],
    ];
    const updates = pairs.map(([first, second]) => new tf.Variable(first).assign(second));
    const session = await started(tf);
    show(await session.run(tf.globalVariables()), await session.run(updates));
  },
};
