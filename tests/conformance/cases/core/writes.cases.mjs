// Writes to variables of both kinds: scatters, counters, and what a write gives back.
import { started, table } from '../../makers.mjs';

const KINDS = { reference: false, resource: true };
const grid = (tf, useResource, dtype = tf.float32) =>
  new tf.Variable(tf.reshape(tf.cast(tf.range(10, 130, 10), dtype), [4, 3]), { useResource, name: 'v' });
const ids = (tf, values, dtype = tf.int32) => tf.constant(values, dtype);

/** Shows each write's description and result, starting from the initial value each time. */
async function showEach({ tf, show }, writes) {
  const session = new tf.Session();
  for (const write of writes) {
    await session.run(tf.globalVariablesInitializer());
    show(write, await session.run(write));
  }
}

export default {
  ...table('scatters into a % variable, with repeated rows', KINDS, (_, useResource) => async (context) => {
    const { tf } = context;
    const v = grid(tf, useResource);
    const updates = tf.constant([
      [2, 50, 4],
      [5, 8, 200],
      [-1, 4, 2],
    ]);
    const names = ['scatterAdd', 'scatterSub', 'scatterMul', 'scatterDiv', 'scatterMin', 'scatterMax'];
    await showEach(
      context,
      names.map((name) => tf[name](v, ids(tf, [2, 0, 2]), updates)),
    );
  }),

  ...table('scatters of integers and scalars into a % variable', KINDS, (_, useResource) => async (context) => {
    const { tf } = context;
    const v = grid(tf, useResource, tf.int32);
    const names = ['scatterUpdate', 'scatterAdd', 'scatterDiv', 'scatterMax'];
    await showEach(context, [
      ...names.map((name) => tf[name](v, ids(tf, [[3], [1]], tf.int64), ids(tf, -7))),
      tf.scatterUpdate(v, ids(tf, 2), ids(tf, [1, 2, 3])),
      tf.scatterAdd(v, tf.zeros([0], tf.int32), tf.zeros([0, 3], tf.int32)),
    ]);
  }),

  ...table('scatterNd into a % variable', KINDS, (_, useResource) => async (context) => {
    const { tf } = context;
    const v = grid(tf, useResource, tf.float64);
    const values = (nested) => tf.constant(nested, tf.float64);
    await showEach(context, [
      tf.scatterNdUpdate(
        v,
        ids(tf, [[1], [3]]),
        values([
          [1, 2, 3],
          [4, 5, 6],
        ]),
      ),
      tf.scatterNdAdd(
        v,
        ids(tf, [
          [0, 1],
          [3, 2],
          [0, 1],
        ]),
        values([1, 2, 3]),
      ),
      v.scatterNdSub(ids(tf, [[[2, 2]], [[1, 0]]]), values([[5], [6]])),
    ]);
  }),

  ...table(
    'the scatter methods of a % variable take IndexedSlices',
    KINDS,
    (_, useResource) =>
      async ({ tf, show, raises }) => {
        const v = grid(tf, useResource);
        const slices = new tf.IndexedSlices(tf.constant([[1, 2, 3]]), ids(tf, [1]));
        const session = await started(tf);
        for (const name of ['scatterAdd', 'scatterMul', 'scatterSub', 'scatterUpdate'])
          show(await session.run(v[name](slices)));
        show(
          await session.run(
            tf.batchScatterUpdate(v, ids(tf, [[0], [2], [1], [0]]), tf.constant([[-1], [-2], [-3], [-4]])),
          ),
        );
        await raises(() => v.scatterAdd(tf.ones([4, 3])));
      },
  ),

  ...table('bad scatters into a % variable', KINDS, (_, useResource) => async ({ tf, raises }) => {
    const v = grid(tf, useResource);
    const session = await started(tf);
    await raises(() => tf.scatterAdd(v, ids(tf, [0, 1]), tf.ones([2, 2])));
    await raises(() => tf.scatterAdd(v, ids(tf, [0]), tf.ones([1, 3], tf.int32)));
    for (const row of [4, -1]) await raises(() => session.run(tf.scatterUpdate(v, ids(tf, [row]), tf.ones([1, 3]))));
    await raises(() => session.run(tf.scatterNdUpdate(v, ids(tf, [[1, 3]]), tf.ones([1]))));
  }),

  ...table('slices of a % variable are assigned', KINDS, (_, useResource) => async (context) => {
    const { tf, raises } = context;
    const v = grid(tf, useResource);
    await showEach(context, [
      v.at(1).assign([1, 2, 3]),
      v.at('::-2', '1:').assign([
        [1, 2],
        [3, 4],
      ]),
      v.at('...', -1).assign(0),
      v.at(tf.placeholderWithDefault(ids(tf, 2), []), 0).assign(7, 'corner'),
    ]);
    const session = await started(tf);
    const value = tf.placeholder(tf.float32);
    await raises(() => session.run(v.at(0).assign(value), [[value, [1, 2]]]));
  }),

  async 'scatterUpdate moves strings and bools'({ tf, show }) {
    const words = new tf.Variable(['a', 'b', 'c']);
    const flags = new tf.Variable([false, false, false]);
    const writes = [
      tf.scatterUpdate(words, ids(tf, [2, 0]), ['z', 'x']),
      tf.scatterUpdate(flags, ids(tf, [1]), [true]),
    ];
    show(await (await started(tf)).run(writes));
  },

  ...table('a % variable counts up to a limit', KINDS, (_, useResource) => async ({ tf, show, raises }) => {
    const counter = new tf.Variable(3, { dtype: tf.int64, useResource });
    const next = counter.countUpTo(5);
    const session = await started(tf);
    show(next, await session.run(next), await session.run(next));
    await raises(() => session.run(next));
    show(await session.run(counter));
  }),

  ...table('what a write to a % variable gives', KINDS, (_, useResource) => async ({ tf, show }) => {
    const v = new tf.Variable([1, 2], { useResource, name: 'v' });
    const writes = [v.assign([3, 4]), v.assignAdd([1, 1], { name: 'grow' }), tf.assignSub(v, [1, 1])];
    const silent = v.assign([7, 8], { readValue: false });
    show(
      v,
      v.op.type,
      v.initializer,
      writes,
      writes.map((write) => write.op.type),
      silent,
    );
    const session = await started(tf);
    show(await session.run(tf.assignAdd(writes[0], [10, 10]).mul(2)), await session.run(silent), await session.run(v));
  }),

  ...table('rows of a % variable are read and differentiated', KINDS, (_, useResource) => async ({ tf, show }) => {
    const v = grid(tf, useResource);
    const rows = tf.gather(v, ids(tf, [3, 1, 3]));
    const [sparse] = tf.gradients(tf.square(rows), v);
    const [dense] = tf.gradients(tf.square(v), v);
    show(rows.shape, sparse instanceof tf.IndexedSlices);
    show(await (await started(tf)).run([rows, tf.convertToTensor(sparse), dense]));
  }),

  ...table('checks that a % variable is initialized', KINDS, (_, useResource) => async ({ tf, show, raises }) => {
    const [a, b] = ['a', 'b'].map((name) => new tf.Variable([1], { name, useResource }));
    const check = tf.assertVariablesInitialized();
    const session = new tf.Session();
    await session.run(a.initializer);
    show(
      await session.run([tf.isVariableInitialized(a), tf.isVariableInitialized(b), tf.reportUninitializedVariables()]),
    );
    // TensorFlow optimizes the check of a resource variable away.
    if (!useResource) await raises(() => session.run(check));
    await session.run(b.initializer);
    show(await session.run(check));
  }),

  async 'a resource variable declared without a shape can change it'({ tf, show }) {
    const v = new tf.Variable([1], { useResource: true, shape: new tf.TensorShape(null) });
    const session = await started(tf);
    show(
      v,
      await session.run(
        v.assign([
          [1, 2],
          [3, 4],
        ]),
      ),
      await session.run(tf.shape(v)),
    );
  },

  'setShape refines a variable and its value'({ tf, show }) {
    const v = new tf.Variable(tf.placeholder(tf.float32), { validateShape: false });
    v.setShape([null, 3]);
    show(v, v.value().shape);
  },

  async 'a variable inside a cond needs a function as its initial value'({ tf, show, raises }) {
    const flag = tf.constant(true);
    const result = tf.cond(
      flag,
      () => new tf.Variable(() => tf.ones([2])).mul(3),
      () => tf.zeros([2]),
    );
    show(await (await started(tf)).run(result));
    await raises(() =>
      tf.cond(
        flag,
        () => new tf.Variable(tf.ones([2])).mul(3),
        () => tf.zeros([2]),
      ),
    );
  },
};
