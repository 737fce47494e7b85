// TensorArray, and the loops built on it: mapFn, scan, foldl and foldr.

const int = (tf, value) => tf.constant(value, tf.int32);

export default {
  async 'a TensorArray is written in any order, then read or stacked'({ tf, show }) {
    const array = new tf.TensorArray(tf.float32, 2, { clearAfterRead: false })
      .write(1, tf.constant([3, 4]))
      .write(0, tf.constant([1, 2]));
    show(array.dtype, array.read(0).shape, await new tf.Session().run([array.read(1), array.stack(), array.size()]));
  },

  async 'unstack, scatter, gather, split and concat'({ tf, show }) {
    const rows = tf.constant([
      [1, 2],
      [3, 4],
      [5, 6],
    ]);
    const array = (options) => new tf.TensorArray(tf.float32, 3, options);
    show(
      await new tf.Session().run([
        array({ name: 'a' }).unstack(rows).gather([2, 0]),
        array({ name: 'b' }).scatter([2, 0, 1], rows).stack(),
        array({ name: 'c' }).unstack(rows).concat(),
        array({ inferShape: false })
          .split(tf.constant([1, 2, 3, 4]), [1, 0, 3])
          .read(2),
      ]),
    );
  },

  async 'only a TensorArray of dynamic size grows'({ tf, show, raises }) {
    const filled = (dynamicSize) =>
      [0, 1, 2].reduce(
        (array, i) => array.write(i, tf.constant(i * 10)),
        new tf.TensorArray(tf.float32, 1, { dynamicSize }),
      );
    const [growing, fixed] = [filled(true), filled(false)];
    const session = new tf.Session();
    show(await session.run([growing.size(), growing.stack()]));
    await raises(() => session.run(fixed.stack()));
  },

  async 'elements share one shape unless inferShape is off'({ tf, show, raises }) {
    const ragged = (inferShape) =>
      new tf.TensorArray(tf.float32, 2, { inferShape }).write(0, tf.constant([1])).write(1, tf.constant([2, 3]));
    await raises(() => ragged(true));
    const session = new tf.Session();
    show(await session.run(ragged(false).concat()));
    await raises(() => session.run(ragged(false).stack()));
  },

  async 'with an elementShape, unwritten elements are zeros and an empty array stacks'({ tf, show }) {
    const array = (size) => new tf.TensorArray(tf.float32, size, { elementShape: [2] });
    show(
      await new tf.Session().run([
        array(3)
          .write(1, tf.constant([1, 2]))
          .stack(),
        array(0).stack(),
      ]),
    );
  },

  async 'an index is written once, and read only within the size'({ tf, raises }) {
    const written = () => new tf.TensorArray(tf.float32, 1).write(0, tf.constant(1));
    const [twice, beyond] = [written().write(0, tf.constant(2)).stack(), written().read(1)];
    const session = new tf.Session();
    await raises(() => session.run(twice));
    await raises(() => session.run(beyond));
  },

  async 'a TensorArray collects the steps of a loop, afresh in each run'({ tf, show }) {
    const n = tf.placeholder(tf.int32, []);
    const start = [int(tf, 0), new tf.TensorArray(tf.int32, 0, { dynamicSize: true })];
    const [, squares] = tf.whileLoop(
      (i) => tf.less(i, n),
      (i, array) => [i.add(1), array.write(i, i.mul(i))],
      start,
    );
    const stacked = squares.stack();
    const session = new tf.Session();
    show(squares instanceof tf.TensorArray, await session.run(stacked, [[n, 5]]), await session.run(stacked, [[n, 2]]));
  },

  async 'mapFn maps the first axis, whatever its length'({ tf, show }) {
    const x = tf.placeholder(tf.float32, [null, 2]);
    const y = tf.mapFn((row) => row.div(tf.reduceSum(row)), x);
    const session = new tf.Session();
    show(
      y.shape,
      await session.run(y, [
        [
          x,
          [
            [1, 3],
            [2, 2],
            [5, 0],
          ],
        ],
      ]),
      await session.run(y, [[x, new tf.NDArray(new Float32Array(0), [0, 2])]]),
    );
  },

  async 'mapFn takes and gives structures when told the dtypes'({ tf, show }) {
    const [a, b] = [tf.constant([1, 2, 3]), tf.constant([4, 5, 0])];
    show(
      await new tf.Session().run([
        tf.mapFn(([x, y]) => x.mul(y), [a, b], tf.float32),
        tf.mapFn((x) => [x.neg(), tf.greater(x, 1)], a, { dtype: [tf.float32, tf.bool] }),
        tf.mapFn(({ x, y }) => ({ x: y, y: x.add(y) }), { x: a, y: b }),
      ]),
    );
  },

  async 'mapFn nests and holds a cond'({ tf, show }) {
    const rectify = (x) =>
      tf.cond(
        tf.less(x, 0),
        () => tf.constant(0),
        () => x,
      );
    const y = tf.mapFn(
      (row) => tf.mapFn(rectify, row),
      tf.constant([
        [1, -2, 3],
        [-4, 5, -6],
      ]),
    );
    show(y.shape, await new tf.Session().run(y));
  },

  async 'bad arguments to mapFn'({ tf, raises }) {
    const x = tf.constant([1, 2]);
    await raises(() => tf.mapFn((item) => item, tf.constant(1)));
    await raises(() => tf.mapFn((item) => [item, item], x));
  },

  async 'scan starts from the first element or from an initializer, in either direction'({ tf, show }) {
    const digits = tf.constant([1, 2, 3]);
    const append = (number, digit) => number.mul(10).add(digit);
    const results = [
      tf.scan(append, digits),
      tf.scan(append, digits, tf.constant(9)),
      tf.scan(append, digits, { reverse: true }),
    ];
    show(
      results.map((result) => result.shape),
      await new tf.Session().run(results),
    );
  },

  async 'the state of scan may differ from its elements in structure and shape'({ tf, show }) {
    const step = ([sum, largest], x) => [sum.add(x), tf.maximum(largest, x)];
    const running = tf.scan(step, tf.constant([2, 7, 1]), [tf.constant([0, 100]), tf.constant(0)]);
    const paired = tf.scan(
      (total, [x, y]) => total.add(x.mul(y)),
      [tf.constant([1, 2]), tf.constant([3, 4])],
      tf.constant(0),
    );
    show(
      running.map((result) => result.shape),
      await new tf.Session().run([running, paired]),
    );
  },

  async 'foldl and foldr give only the last state'({ tf, show }) {
    const digits = tf.placeholder(tf.float32, [null]);
    const append = (number, digit) => number.mul(10).add(digit);
    const seeded = tf.foldl(append, digits, tf.constant(9));
    const session = new tf.Session();
    show(await session.run([tf.foldl(append, digits), tf.foldr(append, digits), seeded], [[digits, [1, 2, 3]]]));
    show(await session.run(seeded, [[digits, []]]));
  },
};
