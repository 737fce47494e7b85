// Training programs that run unchanged on Sessile and on TensorFlow. Each makes a `loss`, a `train` op and an `init`.

function wave(tf, shape, phase) {
  const length = shape.reduce((product, size) => product * size, 1);
  return tf.constant(
    new tf.NDArray(
      Float32Array.from({ length }, (_, i) => Math.sin(phase + 1.7 * i)),
      shape,
    ),
  );
}

function weights(tf, name, shape, options = {}) {
  return tf.getVariable(name, shape, { initializer: tf.randomUniformInitializer(-1, 1, { seed: 7 }), ...options });
}

function minimize(tf, output) {
  const loss = tf.reduceMean(tf.square(output.sub(0.5)), { name: 'loss' });
  const globalStep = tf.train.getOrCreateGlobalStep();
  tf.group(new tf.train.AdamOptimizer(0.05).minimize(loss, { globalStep }), { name: 'train' });
}

const builders = {
  'a partitioned variable'(tf) {
    const table = weights(tf, 'table', [130, 3], { partitioner: tf.fixedSizePartitioner(3) });
    const rows = tf.nn.embeddingLookup(table, tf.constant([0, 129, 70, 0], tf.int32));
    const dense = weights(tf, 'dense', [3, 4], { partitioner: tf.fixedSizePartitioner(2, 1) });
    minimize(tf, tf.matmul(rows, dense));
  },

  'a resource variable'(tf) {
    const kernel = weights(tf, 'kernel', [3, 2], { useResource: true });
    const offsets = tf.gather(weights(tf, 'offsets', [5, 2], { useResource: true }), tf.constant([4, 1], tf.int32));
    new tf.Variable(['several', '', 'words'], { name: 'words', trainable: false });
    minimize(tf, tf.tanh(tf.matmul(wave(tf, [2, 3], 1), kernel).add(offsets)));
  },

  'a convolution'(tf) {
    const filter = weights(tf, 'filter', [3, 3, 2, 4]);
    const features = tf.nn.conv2d(wave(tf, [2, 6, 6, 2], 2), filter, [1, 1, 1, 1], 'SAME');
    const biased = tf.nn.relu(tf.nn.biasAdd(features, weights(tf, 'bias', [4])));
    minimize(tf, tf.nn.softmax(tf.reshape(tf.nn.maxPool(biased, [1, 2, 2, 1], [1, 2, 2, 1], 'VALID'), [2, -1])));
  },

  cond(tf) {
    const kernel = weights(tf, 'kernel', [3, 3]);
    const scale = weights(tf, 'scale', [3], { useResource: true });
    const isEven = tf.equal(tf.floormod(tf.train.getOrCreateGlobalStep(), 2), 0);
    const x = wave(tf, [2, 3], 3);
    minimize(
      tf,
      tf.cond(
        isEven,
        () => tf.matmul(x, kernel).mul(scale),
        () => tf.sigmoid(tf.matmul(x, kernel)),
      ),
    );
  },

  'a while loop with its gradient'(tf) {
    const kernel = weights(tf, 'kernel', [3, 3]);
    const [, last] = tf.whileLoop(
      (i) => tf.less(i, 4),
      (i, state) => [tf.add(i, 1), tf.tanh(tf.matmul(state, kernel))],
      [tf.constant(0, tf.int32), wave(tf, [2, 3], 4)],
    );
    minimize(
      tf,
      tf.scan((sum, row) => sum.mul(0.5).add(row), last),
    );
  },

  'nested loops and branches'(tf) {
    const scale = weights(tf, 'scale', [3], { useResource: true });
    const table = weights(tf, 'table', [4, 3]);
    const repeat = (count, start, step) =>
      tf.whileLoop(
        (i) => tf.less(i, count),
        (i, state) => [tf.add(i, 1), step(state, i)],
        [tf.constant(0, tf.int32), start],
      )[1];
    const inner = (h, i) => repeat(i, h, (g, j) => tf.sin(g.mul(scale)).add(tf.gather(table, j)));
    const outer = (h, i) =>
      tf.cond(
        tf.equal(tf.floormod(i, 2), 1),
        () => inner(h, i),
        () => tf.tanh(h).mul(scale),
      );
    minimize(tf, repeat(4, wave(tf, [2, 3], 5), outer));
  },

  'a recurrent network'(tf) {
    const { GRUCell, LSTMCell, MultiRNNCell } = tf.nn.rnnCell;
    const sequences = tf.placeholderWithDefault(wave(tf, [2, 5, 3], 6), [null, null, 3]);
    const output = tf.variableScope('net', { initializer: tf.randomUniformInitializer(-1, 1, { seed: 7 }) }, () => {
      const cell = new MultiRNNCell([new LSTMCell(3), new GRUCell(2)]);
      const [outputs] = tf.nn.dynamicRnn(cell, sequences, { sequenceLength: [4, 2], dtype: tf.float32 });
      return tf.layers.dense(outputs, 1);
    });
    minimize(tf, output);
  },

  Mandelbrot(tf) {
    const data = Float64Array.from({ length: 2 * 30 * 20 }, (_, i) => (i % 2 ? i / 460 - 1.3 : (i % 60) / 20 - 2));
    const c = tf.constant(new tf.NDArray(data, [20, 30], tf.complex128));
    const z = new tf.Variable(c, { name: 'z' });
    const counts = new tf.Variable(tf.zerosLike(c, tf.float32), { name: 'counts' });
    const next = z.mul(z).add(c);
    tf.group(z.assign(next), counts.assignAdd(tf.cast(tf.abs(next).less(4), tf.float32)), { name: 'train' });
    tf.reduceSum(counts, { name: 'loss' });
  },
};

export const programs = Object.keys(builders);

/** Builds a program in the default graph. */
export function build(tf, program) {
  builders[program](tf);
  tf.globalVariablesInitializer();
}

/** The loss before each of some steps. It has a run of its own, or TensorFlow might read it amid the updates. */
export async function train(session, steps) {
  const losses = [];
  for (let step = 0; step < steps; step++) {
    losses.push((await session.run('loss:0')).item());
    await session.run('train');
  }
  return losses;
}
