// Branches: cond, case, switchCase and Assert.

async function started(tf) {
  const session = new tf.Session();
  await session.run(tf.globalVariablesInitializer());
  return session;
}

/** The value of `fetches` for each of `values` fed to `input`. */
async function sweep(session, fetches, input, values) {
  const results = [];
  for (const value of values) results.push(await session.run(fetches, [[input, value]]));
  return results;
}

export default {
  async 'cond builds each branch once and chooses when it runs'({ tf, show }) {
    const x = tf.placeholder(tf.float32, []);
    const built = [];
    const branch = (label, make) => () => {
      built.push(label);
      return make();
    };
    const y = tf.cond(
      tf.greater(x, 0),
      branch('true', () => x.mul(10)),
      branch('false', () => x.neg()),
    );
    show(y.dtype, y.shape, await sweep(new tf.Session(), y, x, [2, -3]), built);
  },

  async 'cond returns nested structures, and unwraps a single result unless strict'({ tf, show }) {
    const p = tf.placeholder(tf.bool, []);
    const [a, b, n] = [tf.constant(1), tf.constant(2), tf.constant(3, tf.int32)];
    const nested = tf.cond(
      p,
      () => [a, { b, n }],
      () => [b, { b: a, n: n.neg() }],
    );
    const single = [false, true].map((strict) => tf.cond(p, { trueFn: () => [a], falseFn: () => [b], strict }));
    show(await sweep(new tf.Session(), [nested, single], p, [true, false]));
  },

  async 'the static shape of cond is what both branches share'({ tf, show }) {
    const p = tf.placeholder(tf.bool, []);
    const results = [[2, 3], [2, 1], [2]].map((shape) =>
      tf.cond(
        p,
        () => tf.ones([2, 3]),
        () => tf.zeros(shape),
      ),
    );
    show(
      results.map((result) => result.shape),
      await new tf.Session().run(results, [[p, false]]),
    );
  },

  async 'branches that do not match are refused'({ tf, raises }) {
    const p = tf.placeholder(tf.bool, []);
    const x = tf.constant(1);
    await raises(() =>
      tf.cond(
        p,
        () => [x, x],
        () => [x, x, x],
      ),
    );
    await raises(() =>
      tf.cond(
        p,
        () => x,
        () => tf.constant(1, tf.int32),
      ),
    );
    await raises(() =>
      tf.cond(
        p,
        () => x,
        () => null,
      ),
    );
    await raises(() => tf.cond(p, x, () => x));
    await raises(() => tf.cond(p, () => x));
  },

  async 'the predicate must be one bool'({ tf, raises }) {
    const choose = (predicate) =>
      tf.cond(
        predicate,
        () => tf.constant(1),
        () => tf.constant(2),
      );
    await raises(() => choose(tf.constant(1)));
    await raises(() => choose(tf.constant([true, false])));
    const p = tf.placeholder(tf.bool);
    const y = choose(p);
    await raises(() => new tf.Session().run(y, [[p, [true, false]]]));
  },

  async 'an update made inside a branch runs only when the branch is taken'({ tf, show }) {
    const p = tf.placeholder(tf.bool, []);
    const [yes, no] = [0, 0].map((value) => new tf.Variable(value));
    const y = tf.cond(
      p,
      () => yes.assignAdd(1),
      () => no.assignAdd(10),
    );
    const session = await started(tf);
    show(await sweep(session, y, p, [true, true, false]), await session.run([yes, no]));
  },

  async 'an update made outside runs whichever branch is taken'({ tf, show }) {
    const p = tf.placeholder(tf.bool, []);
    const count = new tf.Variable(0);
    const bumped = count.assignAdd(1);
    const y = tf.cond(
      p,
      () => bumped.mul(100),
      () => tf.constant(-1),
    );
    const session = await started(tf);
    show(await sweep(session, y, p, [false, false, true]), await session.run(count));
  },

  async 'an update that the result of its branch does not need is never run'({ tf, show }) {
    const p = tf.placeholder(tf.bool, []);
    const [ignored, awaited] = [0, 0].map((value) => new tf.Variable(value));
    const taken = () => {
      ignored.assignAdd(1);
      return tf.controlDependencies([awaited.assignAdd(1)], () => tf.constant(5));
    };
    const session = await started(tf);
    show(
      await session.run(
        tf.cond(p, taken, () => tf.constant(0)),
        [[p, true]],
      ),
      await session.run([ignored, awaited]),
    );
  },

  async 'branches may return operations'({ tf, show }) {
    const p = tf.placeholder(tf.bool, []);
    const count = new tf.Variable(0);
    const step = tf.cond(
      p,
      () => tf.group(count.assignAdd(1)),
      () => tf.noOp(),
    );
    const session = await started(tf);
    await sweep(session, step, p, [true, false, true]);
    show(await session.run(count));
  },

  async 'a branch not taken cannot fail, but its placeholders must be fed'({ tf, show, raises }) {
    const p = tf.placeholder(tf.bool, []);
    const x = tf.placeholder(tf.float32);
    const y = tf.cond(
      p,
      () => tf.reshape(x, [2]),
      () => tf.zeros([2]),
    );
    const session = new tf.Session();
    show(
      await session.run(y, [
        [p, false],
        [x, [1, 2, 3]],
      ]),
    );
    await raises(() =>
      session.run(y, [
        [p, true],
        [x, [1, 2, 3]],
      ]),
    );
    await raises(() => session.run(y, [[p, false]]));
  },

  async 'conds nest'({ tf, show }) {
    const x = tf.placeholder(tf.float32, []);
    const clipped = tf.cond(
      tf.less(x, 0),
      () => tf.constant(0),
      () =>
        tf.cond(
          tf.greater(x, 6),
          () => tf.constant(6),
          () => x,
        ),
    );
    show(await sweep(new tf.Session(), clipped, x, [-1, 4, 9]));
  },

  async 'getVariable in a branch makes an ordinary variable'({ tf, show }) {
    const p = tf.placeholder(tf.bool, []);
    const branch = (name, value) => () =>
      tf.getVariable(name, [], { initializer: tf.constantInitializer(value) }).mul(2);
    const y = tf.variableScope('net', () => tf.cond(p, branch('a', 1), branch('b', 5)));
    show(tf.globalVariables(), await sweep(await started(tf), y, p, [true, false]));
  },

  async 'case takes the first true predicate, or the default'({ tf, show }) {
    const x = tf.placeholder(tf.float32, []);
    const grade = tf.case(
      [
        [tf.greater(x, 10), () => tf.constant('high')],
        [tf.greater(x, 5), () => tf.constant('middle')],
      ],
      () => tf.constant('low'),
    );
    show(grade.dtype, await sweep(new tf.Session(), grade, x, [20, 7, 0]));
  },

  async 'an exclusive case fails when two predicates hold'({ tf, show, raises }) {
    const x = tf.placeholder(tf.float32, []);
    const pairs = [
      [tf.greater(x, 0), () => x.add(1)],
      [tf.greater(x, 5), () => x.add(2)],
    ];
    const y = tf.case(pairs, { default: () => x, exclusive: true });
    const session = new tf.Session();
    show(await sweep(session, y, x, [3, -1]));
    await raises(() => session.run(y, [[x, 9]]));
  },

  async 'case runs the updates of one branch only'({ tf, show }) {
    const which = tf.placeholder(tf.int32, []);
    const counts = [0, 0, 0].map((value) => new tf.Variable(value));
    const step = tf.case(
      [0, 1].map((i) => [tf.equal(which, i), () => counts[i].assignAdd(1)]),
      () => counts[2].assignAdd(1),
    );
    const session = await started(tf);
    await sweep(session, step, which, [1, 1, 7, 0, 1]);
    show(await session.run(counts));
  },

  async 'switchCase takes the last branch for an index out of range'({ tf, show }) {
    const index = tf.placeholder(tf.int32, []);
    const y = tf.switchCase(
      index,
      [10, 20, 30].map((value) => () => tf.constant(value)),
    );
    show(await sweep(new tf.Session(), y, index, [0, 1, 2, 5, -1]));
  },

  async 'Assert fails a run only when something depends on it'({ tf, show, raises }) {
    const x = tf.placeholder(tf.float32, []);
    const positive = tf.Assert(tf.greater(x, 0), ['x is not positive', x]);
    const guarded = tf.controlDependencies([positive], () => tf.sqrt(x));
    const session = new tf.Session();
    show(await session.run([positive, guarded], [[x, 4]]), await session.run(x.neg(), [[x, -4]]));
    await raises(() => session.run(guarded, [[x, -4]]));
  },

  async 'a failed Assert holds back the update that waits for it'({ tf, show, raises }) {
    const x = tf.placeholder(tf.float32, []);
    const total = new tf.Variable(0);
    const add = tf.controlDependencies([tf.Assert(tf.less(x, 10), [x])], () => total.assignAdd(x));
    const session = await started(tf);
    await session.run(add, [[x, 3]]);
    await raises(() => session.run(add, [[x, 30]]));
    show(await session.run(total));
  },
};
