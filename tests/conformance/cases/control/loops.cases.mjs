// whileLoop.

const int = (tf, value) => tf.constant(value, tf.int32);

async function started(tf) {
  const session = new tf.Session();
  await session.run(tf.globalVariablesInitializer());
  return session;
}

export default {
  async 'the body is built once and runs as often as the feed says, even never'({ tf, show }) {
    const n = tf.placeholder(tf.int32, []);
    let built = 0;
    const body = (i, total) => {
      built++;
      return [i.add(1), total.add(i)];
    };
    const results = tf.whileLoop((i) => tf.less(i, n), body, [int(tf, 0), int(tf, 100)]);
    const session = new tf.Session();
    for (const count of [5, 0, 2000]) show(await session.run(results, [[n, count]]));
    show(
      built,
      results.map((result) => [result.dtype, result.shape]),
    );
  },

  async 'a single loop variable comes back alone, unless returnSameStructure is set'({ tf, show }) {
    const loop = (options) =>
      tf.whileLoop(
        (x) => tf.less(x, 100),
        (x) => [x.mul(2)],
        [tf.constant(3)],
        options,
      );
    show(await new tf.Session().run([loop({ name: 'plain' }), loop({ returnSameStructure: true })]));
  },

  async 'loop variables nest in arrays and objects, and step together'({ tf, show }) {
    const start = [int(tf, 0), { pair: [tf.constant(0n), tf.constant(1n)], even: tf.constant(true) }];
    const body = (i, { pair: [a, b], even }) => [i.add(1), { pair: [b, a.add(b)], even: tf.logicalNot(even) }];
    show(await new tf.Session().run(tf.whileLoop((i) => tf.less(i, 85), body, start)));
  },

  async 'a loop ends on its data'({ tf, show }) {
    const x = tf.placeholder(tf.float64, []);
    const rough = (root) => tf.greater(tf.abs(root.mul(root).sub(x)), 1e-6);
    const results = tf.whileLoop(rough, (root, steps) => [root.add(x.div(root)).div(2), steps.add(1)], [x, int(tf, 0)]);
    const session = new tf.Session();
    for (const value of [2, 1, 1000]) show(await session.run(results, [[x, value]]));
  },

  async 'a cond inside a loop counts Collatz steps'({ tf, show }) {
    const next = (n) =>
      tf.cond(
        tf.equal(tf.floormod(n, 2), 0),
        () => tf.floordiv(n, 2),
        () => n.mul(3).add(1),
      );
    const [, steps] = tf.whileLoop(
      (n) => tf.greater(n, 1),
      (n, steps) => [next(n), steps.add(1)],
      [int(tf, 27), int(tf, 0)],
    );
    show(await new tf.Session().run(steps));
  },

  async 'an endless loop inside a branch not taken never starts'({ tf, show }) {
    const step = tf.placeholder(tf.float32, []);
    const climb = () =>
      tf.whileLoop(
        (x) => tf.less(x, 10),
        (x) => x.add(step),
        [tf.constant(0)],
      );
    const y = tf.cond(tf.greater(step, 0), climb, () => tf.constant(-1));
    const session = new tf.Session();
    show(await session.run(y, [[step, 4]]), await session.run(y, [[step, 0]]));
  },

  async 'an inner loop uses the counter of the outer one'({ tf, show }) {
    const row = (i, total) =>
      tf.whileLoop(
        (j) => tf.less(j, i),
        (j, sum) => [j.add(1), sum.add(i.mul(j))],
        [int(tf, 0), total],
      )[1];
    show(
      await new tf.Session().run(
        tf.whileLoop(
          (i) => tf.less(i, 6),
          (i, total) => [i.add(1), row(i, total)],
          [int(tf, 0), int(tf, 0)],
        ),
      ),
    );
  },

  async 'maximumIterations is a number or a tensor, and the condition still counts'({ tf, show, raises }) {
    const limit = tf.placeholder(tf.int32, []);
    const loop = (maximumIterations) =>
      tf.whileLoop(
        (x) => tf.less(x, 100),
        (x) => x.mul(2),
        [tf.constant(1)],
        { maximumIterations },
      );
    const [fixed, fed] = [loop(3), loop(limit)];
    const session = new tf.Session();
    show(await session.run([fixed, fed], [[limit, 0]]), await session.run(fed, [[limit, 50]]));
    await raises(() => loop(int(tf, [1, 2])));
  },

  async 'a loop variable changes shape only where shapeInvariants allow'({ tf, show, raises }) {
    const loop = (options) =>
      tf.whileLoop(
        (i) => tf.less(i, 2),
        (i, rows) => [i.add(1), tf.concat([rows, rows.add(10)], 0)],
        [int(tf, 0), tf.constant([[1, 2]])],
        options,
      );
    const invariant = (dims) => ({ shapeInvariants: [new tf.TensorShape([]), new tf.TensorShape(dims)] });
    const [, rows] = loop(invariant([null, 2]));
    show(rows.shape, await new tf.Session().run(rows), loop(invariant(null))[1].shape);
    await raises(() => loop({ name: 'strict' }));
    await raises(() => loop(invariant([1, null])));
    await raises(() => loop(invariant([null, 3])));
  },

  async 'bad arguments to whileLoop'({ tf, raises }) {
    const start = [int(tf, 0), int(tf, 0)];
    const [cond, body] = [(i) => tf.less(i, 3), (i, j) => [i.add(1), j]];
    await raises(() => tf.whileLoop(cond, (i, j) => [i, j, j], start));
    await raises(() => tf.whileLoop(cond, body, []));
    await raises(() => tf.whileLoop(tf.constant(true), body, start));
    await raises(() => tf.whileLoop((i) => i, body, start));
    await raises(() => tf.whileLoop(() => tf.constant([true, true]), body, start));
  },

  async 'a tensor made in the body cannot be used outside'({ tf, raises }) {
    let inside;
    tf.whileLoop(
      (i) => tf.less(i, 3),
      (i) => (inside = i.add(1)),
      [int(tf, 0)],
    );
    await raises(() => inside.mul(2));
  },

  async 'an update in the body runs each time round, one outside runs once, an unused one never'({ tf, show }) {
    const [inside, outside, unused] = [0, 0, 0].map((value) => new tf.Variable(value));
    const once = outside.assignAdd(1);
    const body = (i) => {
      unused.assignAdd(1);
      return tf.controlDependencies([inside.assignAdd(1), once], () => i.add(1));
    };
    const loop = tf.whileLoop((i) => tf.less(i, 4), body, [int(tf, 0)]);
    const session = await started(tf);
    show(await session.run(loop), await session.run([inside, outside, unused]));
  },

  async 'a resource variable read in the body shows the writes before it'({ tf, show }) {
    const v = tf.getVariable('v', { initializer: 1, useResource: true });
    const body = (i, total) => {
      const seen = tf.controlDependencies([i], () => v.readValue());
      return tf.controlDependencies([v.assign(seen.mul(2))], () => [i.add(1), total.add(seen)]);
    };
    const loop = tf.whileLoop((i) => tf.less(i, 5), body, [int(tf, 0), tf.constant(0)], { parallelIterations: 1 });
    const session = await started(tf);
    show(await session.run(loop), await session.run(v));
  },

  async 'a variable as the start of a loop is left unchanged'({ tf, show }) {
    const v = new tf.Variable(1);
    const result = tf.whileLoop(
      (x) => tf.less(x, 20),
      (x) => x.mul(3),
      [v],
    );
    const session = await started(tf);
    show(await session.run(result), await session.run(v));
  },

  async 'a variable made in the body needs an initializer, not a tensor'({ tf, show, raises }) {
    const loop = (make) =>
      tf.whileLoop(
        (x) => tf.less(x, 20),
        (x) => x.mul(make(x)),
        [tf.constant(1)],
      );
    const result = loop(() => tf.getVariable('w', [], { initializer: tf.constantInitializer(3) }));
    show(tf.globalVariables(), await (await started(tf)).run(result));
    await raises(() => loop((x) => new tf.Variable(x)));
  },

  async 'an error in one iteration fails the run and spares the session'({ tf, show, raises }) {
    const n = tf.placeholder(tf.int32, []);
    const body = (i) => tf.controlDependencies([tf.Assert(tf.less(i, 3), [i])], () => i.add(1));
    const loop = tf.whileLoop((i) => tf.less(i, n), body, [int(tf, 0)]);
    const session = new tf.Session();
    await raises(() => session.run(loop, [[n, 5]]));
    show(await session.run(loop, [[n, 3]]));
  },

  async 'Mandelbrot in one run'({ tf, show }) {
    const [rows, columns] = [9, 13];
    const points = Array.from({ length: rows * columns }, (_, i) => [
      (i % columns) * 0.23 - 2.05,
      Math.floor(i / columns) * 0.3 - 1.19,
    ]);
    const c = tf.constant(new tf.NDArray(Float64Array.from(points.flat()), [rows, columns], tf.complex128));
    const body = (step, z, counts) => {
      const next = z.mul(z).add(c);
      const bounded = tf.less(tf.abs(next), 4);
      return [step.add(1), next, counts.add(tf.cast(bounded, tf.int32))];
    };
    const [, , counts] = tf.whileLoop((step) => tf.less(step, 30), body, [
      int(tf, 0),
      c,
      tf.zeros([rows, columns], tf.int32),
    ]);
    show(counts.shape, await new tf.Session().run(counts));
  },
};
