// Variables split into parts.

const sizes = (partitioned) => [...partitioned].map((part) => part.shape.asList());

async function started(tf) {
  const session = new tf.Session();
  await session.run(tf.globalVariablesInitializer());
  return session;
}

export default {
  'a partitioned variable has the whole shape, and its parts are the variables'({ tf, show }) {
    const table = tf.variableScope('net', () =>
      tf.getVariable('table', [7, 2], { partitioner: tf.fixedSizePartitioner(3) }),
    );
    show(table.name, table.shape, table.getShape(), table.dtype, table instanceof tf.Variable, [...table]);
    show(
      tf.globalVariables().map((part, i) => part === [...table][i]),
      tf.trainableVariables().length,
    );
  },

  'fixedSizePartitioner takes an axis and makes no empty parts'({ tf, show }) {
    const split = (name, shape, ...args) =>
      tf.getVariable(name, shape, { partitioner: tf.fixedSizePartitioner(...args) });
    show(sizes(split('a', [2, 5], 2, { axis: 1 })), sizes(split('b', [2, 5], 4)), [...split('c', [3], 1)]);
  },

  'variableAxisSizePartitioner keeps each part under a size in bytes'({ tf, show }) {
    const shape = new tf.TensorShape([10, 4]);
    for (const args of [[48], [1], [1000], [80, { axis: 1 }], [16, { maxShards: 3 }]]) {
      show([tf.float32, tf.float64].map((dtype) => tf.variableAxisSizePartitioner(...args)(shape, dtype)));
    }
    show(sizes(tf.getVariable('w', shape, { partitioner: tf.variableAxisSizePartitioner(48) })));
  },

  'minMaxVariablePartitioner keeps each part over a size in bytes'({ tf, show }) {
    const choices = [
      {},
      { maxPartitions: 4 },
      { maxPartitions: 4, minSliceSize: 64 },
      { maxPartitions: 20, minSliceSize: 4 },
      { maxPartitions: 8, minSliceSize: 16, axis: 1 },
    ];
    choices.forEach((options, i) =>
      show(sizes(tf.getVariable(`w${i}`, [10, 4], { partitioner: tf.minMaxVariablePartitioner(options) }))),
    );
  },

  async 'bad arguments to the built-in partitioners'({ tf, raises }) {
    await raises(() => tf.variableAxisSizePartitioner(0));
    await raises(() => tf.variableAxisSizePartitioner(64, { maxShards: -1 }));
    await raises(() => tf.getVariable('w', [4], { partitioner: tf.minMaxVariablePartitioner({ axis: 1 }) }));
  },

  'a partitioner callback gets a TensorShape and a dtype'({ tf, show }) {
    const partitioner = (shape, dtype) => {
      show(shape, dtype);
      return [1, shape.asList()[1] / 2];
    };
    show([...tf.getVariable('w', [3, 4], tf.int32, { partitioner })]);
  },

  async 'a partitioner must give a positive count per axis and split only one'({ tf, raises }) {
    for (const counts of [[2], [2, 2], [0, 1], 2])
      await raises(() => tf.getVariable('w', [4, 4], { partitioner: () => counts }));
    await raises(() => tf.getVariable('w', [4, 4], { partitioner: 2 }));
    await raises(() => tf.getVariable('w', [null, 4], { partitioner: tf.fixedSizePartitioner(2) }));
  },

  'the partitioner of a scope passes over scalars and yields to an argument'({ tf, show }) {
    tf.variableScope('net', { partitioner: tf.fixedSizePartitioner(2) }, () => {
      tf.getVariable('scalar', []);
      tf.variableScope('inner', () => tf.getVariable('halves', [4]));
      tf.getVariable('thirds', [3], { partitioner: tf.fixedSizePartitioner(3) });
    });
    show(tf.globalVariables());
  },

  async 'a tensor initializer is sliced, and the parts read as one tensor'({ tf, show }) {
    const w = tf.getVariable('w', {
      initializer: tf.constant([
        [1, 2, 3],
        [4, 5, 6],
      ]),
      partitioner: tf.fixedSizePartitioner(2, 1),
    });
    const session = await started(tf);
    show(
      await session.run([...w]),
      await session.run([w.asTensor(), tf.convertToTensor(w), tf.matmul(tf.ones([1, 2]), w)]),
    );
  },

  async 'an initializer callback and a regularizer apply to each part'({ tf, show }) {
    const w = tf.getVariable('w', [5], {
      initializer: (shape) => tf.fill(shape, shape[0]),
      regularizer: (part) => tf.reduceSum(part),
      partitioner: tf.fixedSizePartitioner(2),
    });
    show(await (await started(tf)).run([w.asTensor(), tf.getCollection(tf.GraphKeys.REGULARIZATION_LOSSES)]));
  },

  async 'assigning to a partitioned variable writes every part'({ tf, show }) {
    const w = tf.getVariable('w', [3], { initializer: tf.zerosInitializer(), partitioner: tf.fixedSizePartitioner(2) });
    const session = await started(tf);
    await session.run(w.assign(tf.constant([1, 2, 3])));
    await session.run(w.assignAdd(tf.constant([10, 10, 10])));
    await session.run([...w][1].assign([0]));
    show(await session.run(w.asTensor()));
  },

  async 'gradients reach each part'({ tf, show }) {
    const w = tf.getVariable('w', { initializer: tf.constant([1, 2, 3]), partitioner: tf.fixedSizePartitioner(2) });
    show(await (await started(tf)).run(tf.gradients(tf.reduceSum(tf.square(w)), [...w])));
  },

  async 'a partitioned variable is reused with the same partitioner or with none'({ tf, show, raises }) {
    const get = (reuse, shape, parts) =>
      tf.variableScope('net', { reuse }, () =>
        tf.getVariable('w', shape, { partitioner: parts && tf.fixedSizePartitioner(parts) }),
      );
    await raises(() => get(true, [6], 2));
    const w = get(false, [6], 2);
    show(get(true, [6], 2) === w, get(tf.AUTO_REUSE, [6], 2) === w, get(true, null, null) === w);
    for (const args of [
      [false, [6], 2],
      [true, [6], 3],
      [true, [8], 2],
      [false, [6], null],
    ])
      await raises(() => get(...args));
  },

  async 'a whole variable cannot be reused as a partitioned one'({ tf, raises }) {
    tf.getVariable('w', [4]);
    await raises(() =>
      tf.variableScope('', { reuse: true }, () =>
        tf.getVariable('w', [4], { partitioner: tf.fixedSizePartitioner(2) }),
      ),
    );
  },
};
