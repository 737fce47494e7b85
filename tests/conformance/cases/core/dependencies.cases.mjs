// Ordering without data: group, tuple, noOp and controlDependencies.

const waitsFor = (node) => (node.op ?? node).controlInputs.map((op) => op.name).sort();
const steps = (tf, ...names) => names.map((name) => tf.noOp({ name }));

async function started(tf) {
  const session = new tf.Session();
  await session.run(tf.globalVariablesInitializer());
  return session;
}

export default {
  async 'noOp has no inputs and no outputs'({ tf, show }) {
    const op = tf.noOp();
    show(op, [...op.inputs], op.outputs, tf.noOp(), tf.noOp('named'), await new tf.Session().run(op));
  },

  'group takes tensors, operations and nested arrays'({ tf, show }) {
    const [a, b] = steps(tf, 'a', 'b');
    const c = tf.constant(0, { name: 'c' });
    const all = tf.group([a, [b]], c, { name: 'all' });
    show(all, waitsFor(all), [...all.inputs], waitsFor(tf.group(a, a, c, c.op)), waitsFor(tf.group(all)));
  },

  async 'an empty group runs, and a group of plain values is refused'({ tf, show, raises }) {
    const empty = tf.group();
    show(empty, empty.controlInputs, await new tf.Session().run([empty, tf.group([])]));
    await raises(() => tf.group(3));
    await raises(() => tf.group(empty, 'name'));
  },

  async 'a group is fixed when made, a collection is read when asked'({ tf, show }) {
    const [a, b] = [0, 0].map((value) => new tf.Variable(value));
    tf.addToCollection('updates', a.assignAdd(1));
    const early = tf.group(tf.getCollection('updates'));
    tf.addToCollection('updates', b.assignAdd(10));
    const session = await started(tf);
    show(await session.run(early), await session.run([a, b]), await session.run(tf.getCollection('updates')));
  },

  async 'an update reached by several paths runs once'({ tf, show }) {
    const count = new tf.Variable(0);
    const bump = count.assignAdd(1);
    const session = await started(tf);
    await session.run([tf.group(bump, tf.group(bump)), bump, bump.op]);
    show(await session.run(count));
  },

  async 'tuple passes values through once all of them are computed'({ tf, show }) {
    const count = new tf.Variable(0);
    const [first, second] = tf.tuple([tf.constant([1, 2]), count.assignAdd(1).mul(10)]);
    const session = await started(tf);
    show(first.shape, await session.run(first), await session.run(count), await session.run(second));
  },

  async 'tuple keeps nulls and takes control inputs'({ tf, show, raises }) {
    const count = new tf.Variable(0);
    const [value, gap] = tf.tuple([tf.constant(4), null], { controlInputs: [count.assignAdd(1)] });
    const session = await started(tf);
    show(gap, await session.run(value), await session.run(count));
    await raises(() => tf.tuple([null]));
  },

  'control dependencies add up when nested'({ tf, show }) {
    const [a, b] = steps(tf, 'a', 'b');
    tf.controlDependencies([a], () => {
      show(
        tf.controlDependencies([b, a], () => waitsFor(tf.noOp())),
        tf.controlDependencies([], () => waitsFor(tf.noOp())),
      );
    });
    show(waitsFor(tf.noOp()));
  },

  'null clears the control dependencies in force'({ tf, show }) {
    const [a, b] = steps(tf, 'a', 'b');
    tf.controlDependencies([a], () => {
      tf.controlDependencies(null, () =>
        show(
          waitsFor(tf.noOp()),
          tf.controlDependencies([b], () => waitsFor(tf.noOp())),
        ),
      );
      show(waitsFor(tf.noOp()));
    });
  },

  async 'only nodes made inside the block wait'({ tf, show }) {
    const count = new tf.Variable(0);
    const x = tf.constant(5);
    const [same, copy] = tf.controlDependencies([count.assignAdd(1)], () => [x, tf.identity(x)]);
    const session = await started(tf);
    show(await session.run(same), await session.run(count), await session.run(copy), await session.run(count));
  },

  async 'control dependencies order writes, and readValue sees the last'({ tf, show }) {
    const v = new tf.Variable(0);
    const added = tf.controlDependencies([v.assign(10)], () => v.assignAdd(5));
    const doubled = tf.controlDependencies([added], () => v.assign(v.readValue().mul(2)));
    const read = tf.controlDependencies([doubled], () => v.readValue());
    show(await (await started(tf)).run(read));
  },

  async 'two variables step together when both new values are computed first'({ tf, show }) {
    const [a, b] = [0, 1].map((value) => new tf.Variable(value));
    const [nextA, nextB] = [a.add(b), a.sub(b)];
    const step = tf.controlDependencies([nextA, nextB], () => tf.group(a.assign(nextA), b.assign(nextB)));
    const session = await started(tf);
    for (let i = 0; i < 5; i++) await session.run(step);
    show(await session.run([a, b]));
  },

  async 'making a variable ignores control dependencies'({ tf, show }) {
    const unfed = tf.placeholder(tf.float32);
    const v = tf.controlDependencies([tf.identity(unfed)], () => new tf.Variable(3));
    show(await (await started(tf)).run(v));
  },

  async 'a control dependency needs its own inputs fed'({ tf, show, raises }) {
    const x = tf.placeholder(tf.float32);
    const y = tf.controlDependencies([tf.square(x)], () => tf.constant(1));
    const session = new tf.Session();
    await raises(() => session.run(y));
    show(await session.run(y, [[x, 0]]));
  },

  async 'control dependencies refuse plain values and end when the body throws'({ tf, show, raises }) {
    await raises(() => tf.controlDependencies([3], () => {}));
    await raises(() => tf.controlDependencies(steps(tf, 'a'), () => tf.constant(0, { name: 'bad name' })));
    show(waitsFor(tf.noOp()));
  },
};
