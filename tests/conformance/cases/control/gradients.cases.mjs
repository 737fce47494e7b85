// Gradients through branches and loops.

const int = (tf, value) => tf.constant(value, tf.int32);

/** Applies `step` to `start` as many times as `count` says. */
const repeat = (tf, count, start, step, options = { name: 'repeat' }) =>
  tf.whileLoop(
    (i) => tf.less(i, count),
    (i, state) => [i.add(1), step(state, i)],
    [int(tf, 0), start],
    options,
  )[1];

async function started(tf) {
  const session = new tf.Session();
  await session.run(tf.globalVariablesInitializer());
  return session;
}

export default {
  async 'the gradient of cond follows the branch taken, and is zero for the other'({ tf, show }) {
    const p = tf.placeholder(tf.bool, []);
    const [a, b] = [tf.constant([1, 2]), tf.constant([3, 4])];
    const gradients = tf.gradients(
      tf.cond(
        p,
        () => a.mul(a),
        () => a.mul(b),
      ),
      [a, b],
    );
    const session = new tf.Session();
    show(await session.run(gradients, [[p, true]]), await session.run(gradients, [[p, false]]));
  },

  async 'a branch not taken puts no NaN into the gradient'({ tf, show }) {
    const x = tf.placeholder(tf.float32, []);
    const [slope] = tf.gradients(
      tf.cond(
        tf.greater(x, 0),
        () => tf.sqrt(x),
        () => x.mul(3),
      ),
      x,
    );
    const session = new tf.Session();
    show(await session.run(slope, [[x, 4]]), await session.run(slope, [[x, -4]]));
  },

  async 'a second derivative through cond'({ tf, show }) {
    const x = tf.placeholder(tf.float32, []);
    const [first] = tf.gradients(
      tf.cond(
        tf.greater(x, 0),
        () => x.mul(x).mul(x),
        () => x.mul(x),
      ),
      x,
    );
    const [second] = tf.gradients(first, x);
    const session = new tf.Session();
    show(await session.run([first, second], [[x, 3]]), await session.run([first, second], [[x, -3]]));
  },

  async 'a gradient through case'({ tf, show }) {
    const x = tf.placeholder(tf.float32, []);
    const [slope] = tf.gradients(
      tf.case(
        [
          [tf.less(x, -1), () => x.neg()],
          [tf.greater(x, 1), () => x],
        ],
        () => x.mul(x).div(2),
      ),
      x,
    );
    const session = new tf.Session();
    for (const value of [-5, 0.25, 5]) show(await session.run(slope, [[x, value]]));
  },

  async 'a loop passes gradients to its start and to what its body uses'({ tf, show }) {
    const n = tf.placeholder(tf.int32, []);
    const [start, factor, unused] = [tf.constant(3), tf.constant(2), tf.constant(1)];
    const y = repeat(tf, n, start, (state) => state.mul(factor));
    const [byStart, byFactor, byUnused] = tf.gradients(y, [start, factor, unused]);
    const session = new tf.Session();
    for (const count of [4, 1, 0]) show(await session.run([y, byStart, byFactor], [[n, count]]));
    show(byUnused);
  },

  async 'a gradient through a loop that ends on its data'({ tf, show }) {
    const x = tf.placeholder(tf.float32, []);
    const y = tf.whileLoop(
      (value) => tf.less(value, 100),
      (value) => tf.square(value),
      [x],
    );
    const [slope] = tf.gradients(y, x);
    const session = new tf.Session();
    for (const value of [2, 11]) show(await session.run([y, slope], [[x, value]]));
  },

  async 'a gradient through nested loops'({ tf, show }) {
    const x = tf.constant(1.1);
    const y = repeat(tf, 4, tf.constant(1), (outer, i) => repeat(tf, i, outer, (inner) => inner.mul(x)).add(x));
    show(await new tf.Session().run([y, tf.gradients(y, x)]));
  },

  async 'a gradient through a cond in a loop, and a loop in a cond'({ tf, show }) {
    const x = tf.placeholder(tf.float32, []);
    const inLoop = repeat(tf, 5, x, (state) =>
      tf.cond(
        tf.less(state, 4),
        () => state.mul(x),
        () => tf.sin(state),
      ),
    );
    const inCond = tf.cond(
      tf.greater(x, 0),
      () => repeat(tf, 2, x, (state) => state.mul(x)),
      () => x.neg(),
    );
    const slopes = [inLoop, inCond].flatMap((y) => tf.gradients(y, x));
    const session = new tf.Session();
    show(await session.run(slopes, [[x, 1.8]]), await session.run(slopes, [[x, -0.5]]));
  },

  async 'a gradient through a loop variable that grows'({ tf, show }) {
    const x = tf.constant([1, 2]);
    const shapeInvariants = [new tf.TensorShape([]), new tf.TensorShape([null])];
    const y = repeat(tf, 2, x, (state) => tf.concat([state, tf.square(state)], 0), { shapeInvariants });
    show(await new tf.Session().run([y, tf.gradients(y, x)]));
  },

  async 'stopGradient in a body cuts one path, backProp false cuts them all'({ tf, show }) {
    const x = tf.constant(2);
    const cut = repeat(tf, 3, x, (state) => tf.stopGradient(state).mul(x));
    const frozen = repeat(tf, 3, x, (state) => state.mul(x), { backProp: false });
    show(await new tf.Session().run(tf.gradients(cut, x)), tf.gradients(frozen, x));
  },

  async 'a gradient through a TensorArray'({ tf, show }) {
    const x = tf.constant([1, 2, 3]);
    const array = new tf.TensorArray(tf.float32, 3, { clearAfterRead: false }).unstack(x);
    show(await new tf.Session().run(tf.gradients(array.read(0).mul(array.read(2)).add(array.read(0)), x)));
  },

  async 'a gradient through mapFn'({ tf, show }) {
    const [rows, w] = [
      tf.constant([
        [1, 2],
        [3, 4],
        [5, 6],
      ]),
      tf.constant([0.5, -1]),
    ];
    const y = tf.mapFn((row) => tf.square(tf.reduceSum(row.mul(w))), rows);
    show(await new tf.Session().run([y, tf.gradients(y, [rows, w], { gradYs: tf.constant([1, 0, 2]) })]));
  },

  async 'gradients through scan and foldl'({ tf, show }) {
    const [x, start] = [tf.constant([2, 3, 4]), tf.constant(0.5)];
    const gradients = [tf.scan, tf.foldl].map((loop) =>
      tf.gradients(
        loop((product, item) => product.mul(item), x, start),
        [x, start],
      ),
    );
    show(await new tf.Session().run(gradients));
  },

  async 'a recurrent network made with scan learns'({ tf, show }) {
    const inputs = tf.constant([[[1, 0]], [[0, 1]], [[1, 1]]]);
    const cell = (state, input) => {
      const w = tf.getVariable('w', [2, 2], { initializer: tf.constantInitializer([0.5, -0.3, 0.2, 0.1]) });
      return tf.tanh(state.add(input).matmul(w));
    };
    const states = tf.variableScope('rnn', () => tf.scan(cell, inputs, tf.zeros([1, 2])));
    const loss = tf.reduceMean(tf.square(states.sub(0.5)));
    const step = new tf.train.GradientDescentOptimizer(0.5).minimize(loss);
    const session = await started(tf);
    show(tf.trainableVariables(), await session.run(loss));
    for (let i = 0; i < 10; i++) await session.run(step);
    show(await session.run([loss, tf.trainableVariables()]));
  },
};
