// tf.layers and recurrent cells: the variables they make, their values and their gradients.
import { batch, declared, f32, feedsFor, given } from '../../inputs.mjs';
import { listed, rejected, seeded, started, startedWithWeights, table } from '../../makers.mjs';

/** Shows the variables, the static shapes and values of the results, and the gradients for the first input and the variables. */
const layer =
  (inputs, build) =>
  async ({ tf, show }) => {
    const feeds = feedsFor(tf, inputs);
    const ys = [build(tf, ...feeds.map(([x]) => x))].flat(Infinity);
    show(
      listed(tf.globalVariables()),
      ys.map((y) => y.shape),
    );
    const session = await startedWithWeights(tf);
    const values = await session.run(ys, feeds);
    const terms = ys.map((y, i) => y.mul(seeded(tf, [...values[i].shape], 50 + i, 1)));
    show(values, await session.run(tf.gradients(terms, [feeds[0][0], ...tf.trainableVariables()]), feeds));
  };

const rows = batch(f32([3, 5]));
const images = batch(f32([1, 5, 4, 2]));
const sequences = batch(f32([3, 4, 2]));
const lengths = batch(given('int32', [4, 0, 2]));

/** Trains a normalized layer for three steps, then shows its moving statistics and both modes' results. */
const normalized =
  (input, runUpdates) =>
  async ({ tf, show }) => {
    const feeds = feedsFor(tf, [input]);
    const training = tf.placeholderWithDefault(false, []);
    const y = tf.layers.batchNormalization(feeds[0][0], { momentum: 0.8, training });
    const updates = tf.getCollection(tf.GraphKeys.UPDATE_OPS);
    const step = tf.controlDependencies(runUpdates ? updates : [], () =>
      new tf.train.GradientDescentOptimizer(0.3).minimize(tf.reduceMean(tf.square(y.sub(1)))),
    );
    show(listed(tf.globalVariables()), listed(tf.trainableVariables()), updates.length, y.shape);
    const session = await started(tf);
    for (let i = 0; i < 3; i++) await session.run(step, [...feeds, [training, true]]);
    show(
      await session.run(tf.globalVariables()),
      await session.run(y, feeds),
      await session.run(y, [...feeds, [training, true]]),
    );
  };

const CELLS = {
  BasicRNNCell: (cells) => new cells.BasicRNNCell(3),
  GRUCell: (cells) => new cells.GRUCell(3),
  BasicLSTMCell: (cells) => new cells.BasicLSTMCell(3),
  LSTMCell: (cells) => new cells.LSTMCell(2, { forgetBias: 0.5 }),
  'LSTMCell with a projection and a clip': (cells) => new cells.LSTMCell(3, { numProj: 2, cellClip: 0.3 }),
  MultiRNNCell: (cells) => new cells.MultiRNNCell([new cells.BasicLSTMCell(2), new cells.GRUCell(3)]),
};
const unrolled = (tf, cell, x, options) =>
  tf.nn.staticRnn(cell, tf.unstack(x, { axis: 1 }), { dtype: tf.float32, ...options });

export default {
  dense: layer([rows], (tf, x) => tf.layers.dense(x, 3)),
  'dense with an activation, a name and no bias': layer([rows], (tf, x) =>
    tf.layers.dense(x, 2, tf.nn.tanh, { useBias: false, name: 'head' }),
  ),
  'dense acts on the last axis': layer([sequences], (tf, x) =>
    tf.layers.dense(x, 3, { activation: tf.nn.relu, biasInitializer: tf.constantInitializer(0.1) }),
  ),
  conv2d: layer([images], (tf, x) => tf.layers.conv2d(x, 3, 3)),
  'conv2d with strides and same padding': layer([images], (tf, x) =>
    tf.layers.conv2d(x, 2, [3, 2], { strides: 2, padding: 'same', activation: tf.nn.relu }),
  ),
  'conv2d with a dilation rate': layer([images], (tf, x) =>
    tf.layers.conv2d(x, 1, 2, { dilationRate: 2, padding: 'SAME' }),
  ),
  conv2dTranspose: layer([batch(f32([1, 2, 3, 2]))], (tf, x) =>
    ['same', 'valid'].map((padding) => tf.layers.conv2dTranspose(x, 1, 3, { strides: 2, padding })),
  ),
  'conv1d and maxPooling1d': layer([batch(f32([2, 7, 2]))], (tf, x) =>
    tf.layers.maxPooling1d(tf.layers.conv1d(x, 2, 3), 2, 2),
  ),
  ...table('%', ['maxPooling2d', 'averagePooling2d'], (name) =>
    layer([images], (tf, x) => [tf.layers[name](x, 2, 2), tf.layers[name](x, [3, 2], [2, 1], { padding: 'same' })]),
  ),
  flatten: layer([batch(f32([2, 3, 1, 2]))], (tf, x) => tf.layers.flatten(x)),
  async 'dropout acts only in training'({ tf, show }) {
    const training = tf.placeholder(tf.bool, []);
    const x = tf.ones([100, 100]);
    const y = tf.layers.dropout(x, 0.75, { training });
    const summary = [tf.reduceMin(y), tf.reduceMax(y), tf.round(tf.reduceMean(y).mul(2))];
    const session = new tf.Session();
    show(y.shape, await session.run(summary, [[training, true]]), await session.run(summary, [[training, false]]));
    show(await session.run(tf.reduceMin(tf.layers.dropout(x, 0.75))));
  },
  'batchNormalization in training': layer([batch(f32([5, 3]))], (tf, x) =>
    tf.layers.batchNormalization(x, { training: true }),
  ),
  'batchNormalization is not training by default': layer([rows], (tf, x) =>
    tf.layers.batchNormalization(x, { scale: false, epsilon: 0.1 }),
  ),
  'batchNormalization of rows with UPDATE_OPS': normalized(batch(f32([5, 3], 0, 4)), true),
  'batchNormalization of images with UPDATE_OPS': normalized(batch(f32([2, 2, 2, 2], 0, 4)), true),
  'batchNormalization without UPDATE_OPS never moves its statistics': normalized(batch(f32([5, 3], 0, 4)), false),

  'layers number themselves within a scope'({ tf, show }) {
    const x = tf.placeholder(tf.float32, [null, 4]);
    const two = () => tf.layers.dense(tf.layers.dense(x, 3), 2);
    two();
    tf.variableScope('net', two);
    tf.nameScope('ignored', () => tf.layers.dense(x, 1, { trainable: false }));
    show(listed(tf.globalVariables()), tf.trainableVariables().length);
  },
  'a reused scope shares its unnamed layers': layer([rows], (tf, x) =>
    [false, true].map((reuse) =>
      tf.variableScope('net', { reuse }, () => tf.layers.dense(tf.layers.dense(reuse ? x.neg() : x, 2, tf.tanh), 1)),
    ),
  ),
  async 'a named layer is shared only by reuse'({ tf, show, raises }) {
    const x = tf.placeholder(tf.float32, [null, 4]);
    tf.layers.dense(x, 3, { name: 'fc' });
    await raises(() => tf.layers.dense(x, 3, { name: 'fc' }));
    await raises(() => tf.layers.dense(x, 2, { name: 'fc', reuse: true }));
    await raises(() => tf.layers.dense(x, 3, { name: 'other', reuse: true }));
    tf.layers.dense(x, 3, { name: 'fc', reuse: true });
    show(listed(tf.globalVariables()));
  },
  async 'a layer takes an initializer from its scope, and a regularizer'({ tf, show }) {
    tf.variableScope('net', { initializer: tf.constantInitializer(0.5) }, () =>
      tf.layers.dense(tf.ones([1, 3]), 2, { kernelRegularizer: (w) => tf.nn.l2Loss(w) }),
    );
    show(await (await started(tf)).run([tf.globalVariables(), tf.getCollection(tf.GraphKeys.REGULARIZATION_LOSSES)]));
  },
  async 'a kernel is glorot uniform by default'({ tf, show }) {
    tf.layers.dense(tf.ones([1, 100]), 50);
    const [kernel] = tf.trainableVariables();
    show(
      await (
        await started(tf)
      ).run(tf.round(tf.stack([tf.reduceMin(kernel), tf.reduceMax(kernel), tf.reduceMean(tf.abs(kernel))]).mul(50))),
    );
  },
  'dense needs to know the last axis': rejected([declared([3, null], f32([3, 5]))], (tf, x) => tf.layers.dense(x, 2)),
  'conv2d needs four axes': rejected([rows], (tf, x) => tf.layers.conv2d(x, 2, 3)),

  ...table('dynamicRnn with %', CELLS, (_, make) =>
    layer([sequences], (tf, x) => tf.nn.dynamicRnn(make(tf.nn.rnnCell), x, { dtype: tf.float32 })),
  ),
  ...table('staticRnn with %', ['BasicRNNCell', 'BasicLSTMCell', 'MultiRNNCell'], (name) =>
    layer([sequences], (tf, x) => unrolled(tf, CELLS[name](tf.nn.rnnCell), x)),
  ),
  'dynamicRnn with sequenceLength': layer([sequences, lengths], (tf, x, sequenceLength) =>
    tf.nn.dynamicRnn(new tf.nn.rnnCell.LSTMCell(2), x, { sequenceLength, dtype: tf.float32 }),
  ),
  'staticRnn with sequenceLength': layer([sequences, lengths], (tf, x, sequenceLength) =>
    unrolled(tf, new tf.nn.rnnCell.GRUCell(2), x, { sequenceLength }),
  ),
  'dynamicRnn, time-major, of unknown length, from a given state': layer(
    [declared([null, null, 2], f32([4, 3, 2])), batch(f32([3, 2]))],
    (tf, x, initialState) =>
      tf.nn.dynamicRnn(new tf.nn.rnnCell.GRUCell(2), x, { initialState, timeMajor: true, scope: 'encoder' }),
  ),
  bidirectionalDynamicRnn: layer([sequences, lengths], (tf, x, sequenceLength) =>
    tf.nn.bidirectionalDynamicRnn(new tf.nn.rnnCell.GRUCell(2), new tf.nn.rnnCell.BasicLSTMCell(2), x, {
      sequenceLength,
      dtype: tf.float32,
    }),
  ),
  'a cell called by hand shares its variables between steps': layer([f32([3, 2])], (tf, x) => {
    const cell = new tf.nn.rnnCell.BasicLSTMCell(2);
    const [first, state] = cell(x, cell.zeroState(3, tf.float32));
    return cell(first, state);
  }),
  'DropoutWrapper that keeps everything': layer([sequences, given('float32', 1)], (tf, x, keep) =>
    tf.nn.dynamicRnn(
      new tf.nn.rnnCell.DropoutWrapper(new tf.nn.rnnCell.GRUCell(2), { inputKeepProb: keep, outputKeepProb: keep }),
      x,
      { dtype: tf.float32 },
    ),
  ),
  async 'DropoutWrapper drops outputs and leaves the state'({ tf, show }) {
    const cell = new tf.nn.rnnCell.DropoutWrapper(new tf.nn.rnnCell.BasicRNNCell(3), { outputKeepProb: 0.5 });
    const [outputs, state] = tf.nn.dynamicRnn(cell, tf.ones([200, 2, 2]), { dtype: tf.float32 });
    const sizes = tf.abs(outputs.at(':', -1));
    show(await (await startedWithWeights(tf)).run([tf.reduceMin(sizes, 0), tf.reduceMax(sizes, 0), state.at(0)]));
  },
  'cells tell their sizes'({ tf, show }) {
    const cells = Object.values(CELLS).map((make) => make(tf.nn.rnnCell));
    show(cells.map((cell) => [cell.stateSize, cell.outputSize, cell instanceof tf.nn.rnnCell.RNNCell]));
  },
  'an RNN needs a dtype or a first state': rejected([sequences], (tf, x) =>
    tf.nn.dynamicRnn(new tf.nn.rnnCell.GRUCell(2), x),
  ),
  async 'a second RNN in the same scope collides'({ tf, raises }) {
    const build = () => tf.nn.dynamicRnn(new tf.nn.rnnCell.GRUCell(2), tf.ones([1, 2, 2]), { dtype: tf.float32 });
    build();
    await raises(build);
  },
};
