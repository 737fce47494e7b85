// What passes through branches and loops, the names of their results, and the assertions.
import { started, table } from '../../makers.mjs';

const int = (tf, value) => tf.constant(value, tf.int32);
const sparse = (tf, values, indices) => new tf.IndexedSlices(tf.constant(values), int(tf, indices), int(tf, [4]));

/** Each holds for a fed [1, 2], and fails for the value beside it. */
const ASSERTIONS = {
  assertEqual: [(tf, x) => tf.assertEqual(x, tf.constant([1, 2])), [1, 3]],
  assertNoneEqual: [(tf, x) => tf.assertNoneEqual(x, tf.constant(3)), [1, 3]],
  assertLess: [(tf, x) => tf.assertLess(x, tf.constant(3), { message: 'too large' }), [1, 3]],
  assertLessEqual: [(tf, x) => tf.debugging.assertLessEqual(x, tf.constant(2)), [1, 3]],
  assertGreater: [(tf, x) => tf.assertGreater(x, tf.constant(0), { data: [x] }), [0, 3]],
  assertGreaterEqual: [(tf, x) => tf.assertGreaterEqual(x, tf.constant(1)), [0, 3]],
  assertPositive: [(tf, x) => tf.assertPositive(x), [0, 3]],
  assertNegative: [(tf, x) => tf.assertNegative(x.neg()), [0, 3]],
  assertNonNegative: [(tf, x) => tf.assertNonNegative(x.sub(1)), [0, 3]],
  assertNonPositive: [(tf, x) => tf.assertNonPositive(x.sub(2)), [0, 3]],
  assertNear: [(tf, x) => tf.assertNear(x, [1.05, 2], { atol: 0.1 }), [1.2, 2]],
  assertRank: [(tf, x) => tf.assertRank(x, 1), [[1]]],
  assertRankAtLeast: [(tf, x) => tf.assertRankAtLeast(x, 1), 1],
  assertRankIn: [(tf, x) => tf.assertRankIn(x, [1, 3]), [[1]]],
  verifyTensorAllFinite: [(tf, x) => tf.verifyTensorAllFinite(tf.log(x), 'log'), [0, 1]],
};

export default {
  'results have the names that TensorFlow gives them'({ tf, show }) {
    const [p, x] = [tf.placeholder(tf.bool, []), tf.placeholder(tf.float32, [])];
    const choose = (options) =>
      tf.cond(
        p,
        () => [x, x],
        () => [x.neg(), x],
        options,
      );
    const loop = (options) =>
      tf.whileLoop(
        (a) => tf.less(a, 9),
        (a, b) => [a.add(b), b],
        [x, x],
        options,
      );
    const results = [
      choose({ strict: true }),
      choose({ name: 'pick' }),
      loop({ backProp: true }),
      loop({ maximumIterations: 2 }),
    ];
    show(
      results.flat().map((result) => result.name),
      tf.Assert(p, ['no']).name,
      tf.Print(x, [x]).name,
    );
  },

  async 'IndexedSlices pass through a cond and round a loop'({ tf, show }) {
    const p = tf.placeholder(tf.bool, []);
    const chosen = tf.cond(
      p,
      () => sparse(tf, [1], [3]),
      () => sparse(tf, [5, 6], [0, 0]),
    );
    const double = (i, rows) => [i.add(1), new tf.IndexedSlices(rows.values.mul(2), rows.indices, rows.denseShape)];
    const [, doubled] = tf.whileLoop((i) => tf.less(i, 3), double, [int(tf, 0), chosen]);
    const dense = tf.convertToTensor(doubled);
    const session = new tf.Session();
    show(
      doubled instanceof tf.IndexedSlices,
      await session.run(dense, [[p, true]]),
      await session.run(dense, [[p, false]]),
    );
  },

  async 'a TensorArray is written in one branch of a cond in a loop'({ tf, show }) {
    const x = tf.constant([3, -1, 4, -5, 9]);
    const keep = (i, kept) => [
      i.add(1),
      tf.cond(
        tf.greater(x.at(i), 0),
        () => kept.write(kept.size(), x.at(i)),
        () => kept,
      ),
    ];
    const empty = new tf.TensorArray(tf.float32, 0, { dynamicSize: true });
    const positives = tf.whileLoop((i) => tf.less(i, 5), keep, [int(tf, 0), empty])[1].stack();
    show(
      positives.shape,
      await new tf.Session().run([positives, tf.convertToTensor(tf.gradients(tf.square(positives), x)[0])]),
    );
  },

  async 'a body may return what does not change, and use what the condition made'({ tf, show }) {
    const fixed = tf.placeholder(tf.float32, []);
    let square;
    const test = (x) => tf.less((square = x.mul(x)), 50);
    const results = tf.whileLoop(test, (x) => [square.add(x), fixed], [tf.constant(1), tf.constant(0)]);
    show(await new tf.Session().run(results, [[fixed, 7]]));
  },

  async 'a loop and a cond wait for the control dependencies around them'({ tf, show }) {
    const v = tf.getVariable('v', { initializer: 1, useResource: true });
    const results = tf.controlDependencies([v.assign(5)], () => [
      tf.whileLoop(
        (x) => tf.less(x, 12),
        (x) => x.add(v.readValue()),
        [tf.constant(0)],
      ),
      tf.cond(
        tf.constant(true),
        () => v.readValue(),
        () => tf.constant(0),
      ),
    ]);
    show(await (await started(tf)).run(results));
  },

  async 'a case with no default fails when no predicate holds'({ tf, show, raises }) {
    const x = tf.placeholder(tf.float32, []);
    const y = tf.case([1, 2, 3, 4, 5].map((limit) => [tf.less(x, limit), () => x.mul(limit)]));
    const session = new tf.Session();
    for (const value of [0.5, 1.5, 2.5, 3.5, 4.5]) show(await session.run(y, [[x, value]]));
    await raises(() => session.run(y, [[x, 9]]));
  },

  async 'switchCase takes a default'({ tf, show, raises }) {
    const index = tf.placeholder(tf.int32, []);
    const branch = (value) => () => tf.constant(value);
    const y = tf.switchCase(index, [branch(20), branch(10)], branch(30));
    const session = new tf.Session();
    for (const value of [0, 1, 2, -1]) show(await session.run(y, [[index, value]]));
    await raises(() => tf.switchCase(index, []));
    await raises(() => tf.switchCase(tf.constant(1), [branch(1)]));
  },

  async 'mistakes with a TensorArray'({ tf, raises }) {
    const written = () => new tf.TensorArray(tf.float32, 2).write(0, tf.constant(1));
    await raises(() => new tf.TensorArray(tf.float32));
    const session = new tf.Session();
    await raises(() => session.run(written().write(1, int(tf, 1)).flow));
    const twice = written();
    await raises(() => session.run([twice.read(0), twice.stack()]));
    await raises(() => session.run(written().write(-1, tf.constant(1)).flow));
    await raises(() => session.run(new tf.TensorArray(tf.float32, 2).read(0)));
    await raises(() => session.run(new tf.TensorArray(tf.float32, 2).split(tf.constant([1, 2, 3]), [1, 1]).flow));
  },

  async 'mistakes with the structures of loops'({ tf, raises }) {
    const x = tf.constant([1, 2]);
    const loop = (body, options = { name: 'loop' }) =>
      tf.whileLoop((a) => tf.less(a, 3), body, [tf.constant(0), { b: x }], options);

    await raises(() => loop((a) => [a, [x]]));
    await raises(() => loop((a) => [a, { c: x }]));
    await raises(() => loop((a) => [a, { b: null }]));
    await raises(() => loop((a, rest) => [a, rest], { parallelIterations: 0 }));
    await raises(() => new tf.Session().run(tf.mapFn((item) => tf.cast(item, tf.int32), x)));
    await raises(() => tf.scan((total, item) => [total, item], x));

    await raises(() => tf.mapFn(([a]) => a, [x, tf.constant([1, 2, 3])], tf.float32));
    await raises(() => new tf.Session().run(tf.foldl((total) => total, tf.zeros([0]))));
  },

  'the names and shapes of stacked results'({ tf, show }) {
    const x = tf.placeholder(tf.float32, [null, 2]);
    const array = new tf.TensorArray(tf.float32, 3).write(0, x);
    const results = [
      tf.mapFn((row) => row.neg(), x),
      ...[tf.scan, tf.foldl, tf.foldr].map((loop) => loop((a, b) => a.add(b), x)),
      array.stack(),
      array.concat(),
      array.read(0),
    ];
    show(results.map((result) => [result.name, result.shape]));
  },

  async 'mapFn over strings and int64'({ tf, show }) {
    const words = tf.mapFn((word) => tf.stack([word, word]), tf.constant(['a', 'bc']));
    show(await new tf.Session().run([words, tf.mapFn((n) => n.mul(n), tf.constant([3000000000n, -2n]))]));
  },

  ...table('%', ASSERTIONS, (_, [build, bad]) => async ({ tf, show, raises }) => {
    const x = tf.placeholder(tf.float32);
    const check = build(tf, x);
    const session = new tf.Session();
    show(await session.run(check, [[x, [1, 2]]]));
    await raises(() => session.run(check, [[x, bad]]));
  }),

  async 'what is known while building fails at once'({ tf, show, raises }) {
    const x = tf.constant([1, 2]);
    await raises(() => tf.assertEqual(x, tf.constant([1, 3])));
    await raises(() => tf.assertNegative(x));
    await raises(() => tf.assertRank(x, 2));
    await raises(() => tf.assertInteger(x));
    await raises(() => tf.assertType(x, tf.int32));
    await raises(() => tf.assertScalar(x));
    await raises(() => tf.assertSameFloatDtype([x, tf.cast(x, tf.float64)]));
    show(tf.assertSameFloatDtype([x, null]), tf.isNumericTensor(x), tf.isNumericTensor(tf.constant('a')));
  },

  async 'isNonDecreasing and isStrictlyIncreasing'({ tf, show }) {
    const lists = [
      [1, 2, 2],
      [
        [1, 2],
        [3, 4],
      ],
      [2, 1],
      [1],
      [],
    ].map((list) => tf.constant(list, tf.float32));
    show(await new tf.Session().run(lists.map((x) => [tf.isNonDecreasing(x), tf.isStrictlyIncreasing(x)])));
  },

  async 'strings.format shortens each axis'({ tf, show }) {
    const grid = tf.reshape(tf.range(30), [5, 3, 2]);
    const texts = [
      tf.strings.format('{} and {}', [tf.range(10), tf.constant(['a'])]),
      tf.strings.format('<%>', grid, '%', 1),
    ];
    show(await new tf.Session().run(texts));
  },
};
