// Sessions: fetches, feeds, pruning and lifetime.

export default {
  async 'the result mirrors the structure of the fetches'({ tf, show }) {
    const [a, b] = [tf.constant(1), tf.constant([2, 3])];
    const session = new tf.Session();
    show(
      await session.run({ a, list: [b, { again: a, op: b.op }], none: [] }),
      await session.run([]),
      await session.run({}),
    );
  },

  async 'a fetched tensor is an NDArray'({ tf, show }) {
    const session = new tf.Session();
    const [matrix, scalar, flags] = await session.run([
      tf.constant([
        [1, 2],
        [3, 4],
      ]),
      tf.constant(2.5),
      tf.constant([true, false]),
    ]);
    show(
      matrix.shape,
      matrix.toArray(),
      matrix.data instanceof Float32Array,
      scalar.shape,
      scalar.item(),
      scalar * 2,
      flags.toArray(),
    );
    show(matrix.dtype === tf.float32, flags.dtype);
  },

  'runSync gives the result at once'({ tf, show }) {
    const x = tf.placeholder(tf.float32);
    show(new tf.Session().runSync({ twice: x.add(x) }, [[x, [1, 2]]]));
  },

  async 'a name fetches a tensor or runs an operation'({ tf, show }) {
    const v = new tf.Variable(1, { name: 'v' });
    tf.nameScope('step', () => tf.assignAdd(v, 1, { name: 'bump' }));
    tf.globalVariablesInitializer();
    const session = new tf.Session();
    show(await session.run('init'), await session.run('step/bump'), await session.run({ value: 'v:0' }));
  },

  async 'bad fetches'({ tf, raises }) {
    const x = tf.constant(1, { name: 'x' });
    const foreign = new tf.Graph().asDefault(() => tf.constant(1));
    const session = new tf.Session();
    for (const fetch of [null, 3, [x, null], 'missing:0', 'missing', 'x:1', foreign])
      await raises(() => session.run(fetch));
  },

  async 'a fetched value cannot be fetched again'({ tf, raises }) {
    const session = new tf.Session();
    const value = await session.run(tf.constant([1, 2]));
    await raises(() => session.run(value));
  },

  async 'feeds come as pairs, a Map or an object of names'({ tf, show }) {
    const [x, y] = ['x', 'y'].map((name) => tf.placeholder(tf.float32, { name }));
    const difference = x.sub(y);
    const session = new tf.Session();
    show(
      await session.run(difference, [
        [x, 5],
        [y, 1],
      ]),
      await session.run(
        difference,
        new Map([
          [x, 6],
          ['y:0', 1],
        ]),
      ),
    );
    show(
      await session.run(difference, { 'x:0': 7, 'y:0': 1 }),
      await session.run(difference, [
        ['x:0', 8],
        [y, 1],
      ]),
    );
  },

  async 'a fed value is a number, nested arrays, a typed array or an NDArray'({ tf, show }) {
    const x = tf.placeholder(tf.float32);
    const session = new tf.Session();
    const values = [2, [[1], [2]], [], Float32Array.of(1, 2), new tf.NDArray(Float32Array.of(1, 2, 3, 4), [2, 2])];
    for (const value of values) show(await session.run(x.neg(), [[x, value]]));
  },

  async 'a fed value takes the dtype of its tensor'({ tf, show }) {
    const session = new tf.Session();
    const feeds = [
      [tf.int32, [1, -2]],
      [tf.int64, [3, 4]],
      [tf.float64, 0.1],
      [tf.uint8, [0, 255]],
      [tf.bool, [true, false]],
      [tf.string, ['a', 'ü']],
      [tf.float32, Float64Array.of(0.5)],
      [tf.float32, Int32Array.of(7)],
      [tf.int64, 2n ** 53n + 1n],
    ];
    for (const [dtype, value] of feeds) {
      const x = tf.placeholder(dtype);
      show(await session.run(tf.identity(x), [[x, value]]));
    }
  },

  async 'a result can be fed back, alone or as a row of a batch'({ tf, show }) {
    const x = tf.placeholder(tf.float32);
    const doubled = x.mul(2);
    const session = new tf.Session();
    const once = await session.run(doubled, [[x, [1, 2]]]);
    show(await session.run(doubled, [[x, once]]), await session.run(doubled, [[x, [once, once]]]), once);
  },

  async 'an unknown dimension may change from run to run'({ tf, show }) {
    const x = tf.placeholder(tf.float32, [null, 2]);
    const fetches = [tf.reduceSum(x, 0), tf.shape(x)];
    const session = new tf.Session();
    for (const rows of [1, 3, 0, 1]) {
      show(await session.run(fetches, [[x, new tf.NDArray(new Float32Array(rows * 2).fill(1), [rows, 2])]]));
    }
  },

  async 'a fed value must fit the static shape'({ tf, raises }) {
    const x = tf.placeholder(tf.float32, [null, 2]);
    const session = new tf.Session();
    for (const value of [1, [1, 2], [[1, 2, 3]], [[[1, 2]]], [[1, 2], [3]]])
      await raises(() => session.run(x, [[x, value]]));
  },

  async 'bad feeds'({ tf, raises }) {
    const x = tf.placeholder(tf.float32, { name: 'x' });
    const foreign = new tf.Graph().asDefault(() => tf.placeholder(tf.float32));
    const session = new tf.Session();
    for (const feeds of [{ x: 1 }, { 'y:0': 1 }, [[x.op, 1]], [[foreign, 1]], [[x, tf.constant(1)]], [[x, 'text']]]) {
      await raises(() => session.run(x, feeds));
    }
  },

  async 'a placeholder must be fed in every run that needs it'({ tf, show, raises }) {
    const x = tf.placeholder(tf.float32, []);
    const y = x.add(1);
    const session = new tf.Session();
    show(await session.run([x, y], [[x, 1]]));
    await raises(() => session.run(y));
    await raises(() => session.run(x));
  },

  async 'placeholderWithDefault needs no feed'({ tf, show, raises }) {
    const x = tf.placeholderWithDefault(tf.constant([1, 2]), [null]);
    const total = tf.reduceSum(x);
    const session = new tf.Session();
    show(x, await session.run(total), await session.run(total, [[x, [1, 2, 3]]]), await session.run(total));
    await raises(() => session.run(total, [[x, 1]]));
  },

  async 'feeding a constant overrides it for one run'({ tf, show }) {
    const rate = tf.constant(2);
    const y = rate.mul(rate).add(1);
    const session = new tf.Session();
    show(await session.run(y), await session.run([rate, y], [[rate, 5]]), await session.run(y));
  },

  async 'feeding an inner tensor cuts off everything above it'({ tf, show }) {
    const count = new tf.Variable(0);
    const hidden = tf.placeholder(tf.float32, []).add(count.assignAdd(1));
    const session = new tf.Session();
    await session.run(count.initializer);
    show(await session.run(hidden.mul(2), [[hidden, 4]]), await session.run(count));
  },

  async 'one output of an operation can be fed while another is computed'({ tf, show }) {
    const [first, second] = tf.unstack(tf.constant([1, 2]));
    show(await new tf.Session().run(first.add(second), [[first, 100]]));
  },

  async 'feeding a variable does not write to it'({ tf, show }) {
    const v = new tf.Variable(1);
    const y = v.mul(10);
    const session = new tf.Session();
    show(await session.run(y, [[v, 3]]));
    await session.run(v.initializer);
    show(await session.run(y, [[v, 4]]), await session.run([v, y]));
  },

  async 'only what a fetch needs is run'({ tf, show }) {
    const count = new tf.Variable(0);
    count.assignAdd(1);
    new tf.Variable(0).add(tf.placeholder(tf.float32));
    const spare = tf.placeholder(tf.float32);
    const session = new tf.Session();
    await session.run(count.initializer);
    show(await session.run(count.add(5), [[spare, 1]]), await session.run(count));
  },

  async 'a session survives a run that fails'({ tf, show, raises }) {
    const [x, y] = [tf.placeholder(tf.float32), tf.placeholder(tf.float32)];
    const [sum, product] = [x.add(y), tf.matmul(x, y)];
    const session = new tf.Session();
    await raises(() =>
      session.run(sum, [
        [x, [1, 2]],
        [y, [1, 2, 3]],
      ]),
    );
    await raises(() =>
      session.run(product, [
        [x, [[1, 2]]],
        [y, [[1, 2]]],
      ]),
    );
    show(
      await session.run(
        [sum, product],
        [
          [x, [[1, 2]]],
          [y, [[1], [2]]],
        ],
      ),
    );
  },

  async 'the graph can grow between runs, and state is kept'({ tf, show, raises }) {
    const a = new tf.Variable(1);
    const session = new tf.Session();
    await session.run(a.initializer);
    await session.run(a.assignAdd(1));
    const b = new tf.Variable(10);
    await raises(() => session.run(a.add(b)));
    await session.run(b.initializer);
    show(await session.run(a.add(b)));
  },

  async 'running adds no nodes'({ tf, show }) {
    const x = tf.placeholder(tf.float32, { name: 'x' });
    await new tf.Session().run([tf.square(x, { name: 'y' }), x], [[x, 2]]);
    show(tf.getDefaultGraph().getOperations());
  },

  async 'a session stays with the graph it was made for'({ tf, show, raises }) {
    const graph = new tf.Graph();
    const [x, session] = graph.asDefault(() => [tf.constant(4), new tf.Session()]);
    show(session.graph === graph, await session.run(x), await new tf.Session({ graph }).run(x));
    await raises(() => session.run(tf.constant(4)));
  },

  async 'a closed session refuses to run, and may be closed again'({ tf, show, raises }) {
    const x = tf.constant([1, 2]);
    const session = new tf.Session();
    const result = await session.run(x);
    session.close();
    session.close();
    await raises(() => session.run(x));
    show(result);
  },

  async 'eval and run need a session'({ tf, show, raises }) {
    const v = new tf.Variable(2);
    const x = tf.placeholder(tf.float32);
    const session = new tf.Session();
    show(tf.getDefaultSession());
    await raises(() => tf.constant(1).eval());
    await raises(() => v.initializer.run());
    await v.initializer.run({ session });
    show(await v.mul(3).eval({ session }), await v.mul(x).eval([[x, 4]], session));
    await raises(() => new tf.Graph().asDefault(() => tf.constant(1)).eval({ session }));
  },

  async 'asDefault chooses the session for eval'({ tf, show }) {
    const v = new tf.Variable(0);
    const [outer, inner] = [new tf.Session(), new tf.Session()];
    await outer.run(v.assign(1));
    await inner.run(v.assign(2));
    const results = [];
    outer.asDefault(() => {
      inner.asDefault(() => results.push(v.eval()));
      results.push(v.eval(), tf.getDefaultSession() === outer);
    });
    show(await Promise.all(results), tf.getDefaultSession(), await outer.run(v));
  },

  async 'an InteractiveSession is the default until it is closed'({ tf, show, raises }) {
    const v = new tf.Variable(1);
    const x = tf.placeholder(tf.float32, []);
    const session = new tf.InteractiveSession();
    try {
      await tf.globalVariablesInitializer().run();
      await v.assignAdd(x).op.run(new Map([[x, 2]]));
      show(tf.getDefaultSession() === session, await v.eval(), await v.mul(x).eval({ feedDict: [[x, 10]] }));
    } finally {
      session.close();
    }
    show(tf.getDefaultSession());
    await raises(() => v.eval());
  },
};
