// The rarer arguments of layers and cells, their class forms, and the names of their results.
import { batch, declared, f32, feedsFor, given } from '../../inputs.mjs';
import { listed, rejected, started, startedWithWeights, table } from '../../makers.mjs';

/** Shows the variables, the results, and the gradient of their squares for the first input. */
const layer =
  (inputs, build) =>
  async ({ tf, show }) => {
    const feeds = feedsFor(tf, inputs);
    const ys = [build(tf, ...feeds.map(([x]) => x))].flat(Infinity);
    const gradients = tf.gradients(
      ys.map((y) => tf.square(y)),
      feeds[0][0],
    );
    show(
      listed(tf.globalVariables()),
      ys.map((y) => y.shape),
    );
    show(await (await startedWithWeights(tf)).run([ys, gradients], feeds));
  };

/** Runs the updates of a normalized layer twice, and shows its variables and its result. */
const normalized =
  (input, options, isTraining = true) =>
  async ({ tf, show }) => {
    const feeds = feedsFor(tf, [input, given('bool', Number(isTraining))]);
    const y = tf.layers.batchNormalization(feeds[0][0], { momentum: 0.5, training: feeds[1][0], ...options });
    const updates = tf.getCollection(tf.GraphKeys.UPDATE_OPS);
    const session = await started(tf);
    for (let i = 0; i < 2; i++) await session.run(updates, feeds);
    show(listed(tf.globalVariables()), updates.length, await session.run([tf.globalVariables(), y], feeds));
  };

const rows = batch(f32([3, 2]));
const images = batch(f32([1, 4, 3, 2]));
const sequences = batch(f32([2, 3, 2]));
const lengths = batch(given('int32', [1, 2]));

const CELLS = {
  'peepholes and a clipped projection': (cells) =>
    new cells.LSTMCell(3, { usePeepholes: true, numProj: 2, projClip: 0.02, name: 'peep' }),
  'a state that is not a tuple': (cells) =>
    new cells.MultiRNNCell(
      [2, 1].map((n) => new cells.BasicLSTMCell(n, { stateIsTuple: false })),
      false,
    ),
  'another activation': (cells) => new cells.GRUCell(2, { activation: 'relu' }),
  'a residual cell in a stack': (cells) =>
    new cells.MultiRNNCell([
      new cells.ResidualWrapper(new cells.GRUCell(2)),
      new cells.DeviceWrapper(new cells.BasicRNNCell(1), '/cpu:0'),
    ]),
};

export default {
  async 'dense in float64, with an initializer and an activation by name'({ tf, show }) {
    const y = tf.layers.dense(tf.constant([[0.1, 0.2]], tf.float64), 1, {
      kernelInitializer: 'ones',
      activation: 'tanh',
    });
    show(await (await started(tf)).run(y));
  },
  'separable convolutions': layer([images], (tf, x) => [
    tf.layers.separableConv2d(x, 2, 2, { depthMultiplier: 2, padding: 'same' }),
    tf.layers.separableConv1d(x.at(':', 0), 1, 2, { dilationRate: 2 }),
  ]),
  'causal conv1d and averagePooling1d': layer([batch(f32([1, 5, 2]))], (tf, x) =>
    tf.layers.averagePooling1d(tf.layers.conv1d(x, 1, 2, { padding: 'causal', dilationRate: 2 }), 2, 2, 'same'),
  ),
  'conv2dTranspose of an unknown size': layer([declared([null, null, null, 2], f32([1, 2, 2, 2]))], (tf, x) =>
    tf.layers.conv2dTranspose(x, 1, [1, 3], { strides: 2, useBias: false }),
  ),
  'flatten of other shapes': layer([declared([2, null, 2], f32([2, 3, 2]))], (tf, x) => [
    tf.layers.flatten(x),
    tf.layers.flatten(x, { dataFormat: 'channels_first' }),
    tf.layers.flatten(x.at(':', 0, 0)),
  ]),
  'a layer object shares its variables between calls': layer([rows], (tf, x) => {
    const [first, second] = [new tf.layers.Dense(2, tf.tanh), new tf.layers.Dense(1, { name: 'head' })];
    return [second(first(first(x))), tf.variableScope('elsewhere', () => first.apply(x))];
  }),
  async 'a layer object tells its weights, and keeps to its first input'({ tf, show, raises }) {
    const norm = new tf.layers.BatchNormalization();
    show(norm.built);
    tf.variableScope('net', () => norm(tf.ones([2, 3]), { training: true }));
    show(
      norm.built,
      norm.scopeName,
      listed(norm.trainableWeights),
      listed(norm.nonTrainableWeights),
      norm.updates.length,
    );
    await raises(() => norm(tf.ones([2, 4])));
  },
  async 'regularizers count once for a shared layer, and for each activity'({ tf, show }) {
    const options = {
      name: 'fc',
      reuse: tf.AUTO_REUSE,
      kernelInitializer: tf.onesInitializer(),
      kernelRegularizer: tf.nn.l2Loss,
      activityRegularizer: tf.reduceSum,
    };
    for (const size of [2, 4]) tf.layers.dense(tf.fill([size, 3], size), 2, options);
    show(await (await started(tf)).run(tf.getCollection(tf.GraphKeys.REGULARIZATION_LOSSES)));
  },
  async 'a kernel constraint acts after each step'({ tf, show }) {
    const y = tf.layers.dense(tf.constant([[1, -1]]), 1, {
      kernelInitializer: tf.zerosInitializer(),
      kernelConstraint: (w) => tf.nn.relu(w),
    });
    const step = new tf.train.GradientDescentOptimizer(1).minimize(y);
    const session = await started(tf);
    await session.run(step);
    show(await session.run(tf.trainableVariables()));
  },
  'results have the names that TensorFlow gives them'({ tf, show }) {
    const [x, p] = [tf.placeholder(tf.float32, [null, 4, 4, 2]), tf.placeholder(tf.bool, [])];
    const flat = tf.layers.flatten(x);
    const results = [
      flat,
      tf.layers.dense(flat, 2),
      tf.layers.dense(flat, 2, tf.nn.relu, { name: 'fc' }),
      tf.layers.dense(flat, 2, { name: 'fc', reuse: true, useBias: false }),
      tf.layers.conv2d(x, 1, 1),
      tf.layers.conv2d(x, 1, 1, { useBias: false }),
      tf.layers.conv2dTranspose(x, 1, 1),
      tf.layers.maxPooling2d(x, 2, 2),
      tf.layers.averagePooling2d(x, 2, 2, { name: 'pool' }),
      tf.layers.dropout(x),
      tf.layers.dropout(x, { training: p }),
      tf.layers.batchNormalization(x),
      tf.layers.batchNormalization(x, { training: p }),
      tf.layers.batchNormalization(flat),
      ...tf.nn.dynamicRnn(new tf.nn.rnnCell.GRUCell(2), x.at(':', 0), { dtype: tf.float32 }),
    ];
    show(results.map((result) => result.name));
  },

  'batchNormalization along a middle axis': normalized(batch(f32([3, 2, 2], 0, 4)), { axis: 1, center: false }),
  'batchNormalization along two axes': normalized(batch(f32([4, 2, 2], 0, 4)), { axis: [1, 2] }),
  'batchNormalization of images, unfused': normalized(batch(f32([2, 2, 1, 2], 0, 4)), { fused: false }),
  'batchNormalization of volumes': normalized(batch(f32([2, 1, 2, 1, 2], 0, 4)), { scale: false }),
  'batchNormalization that is not trainable': normalized(batch(f32([3, 2], 0, 4)), { trainable: false }),
  'batchNormalization moves nothing outside training': normalized(
    batch(f32([2, 2, 1, 2], 0, 4)),
    { scale: false },
    false,
  ),

  'a padding that does not exist': rejected([images], (tf, x) => tf.layers.conv2d(x, 1, 1, { padding: 'full' })),
  'a kernel size for three axes': rejected([images], (tf, x) => tf.layers.conv2d(x, 1, [1, 1, 1])),
  'a kernel larger than the image': rejected([images], (tf, x) => tf.layers.conv2d(x, 1, 5)),
  'dense over integers': rejected([given('int32', [[1]])], (tf, x) => tf.layers.dense(x, 1)),
  'a dropout rate above 1': rejected([rows], (tf, x) => tf.layers.dropout(x, 1.5)),

  ...table('dynamicRnn with %', CELLS, (_, make) =>
    layer([sequences, lengths], (tf, x, sequenceLength) =>
      tf.variableScope('net', { initializer: tf.constantInitializer(0.3) }, () =>
        tf.nn.dynamicRnn(make(tf.nn.rnnCell), x, { sequenceLength, dtype: tf.float32 }),
      ),
    ),
  ),
  staticBidirectionalRnn: layer([sequences, lengths], (tf, x, sequenceLength) =>
    [null, sequenceLength].map((known, i) =>
      tf.nn.staticBidirectionalRnn(
        new tf.nn.rnnCell.GRUCell(1),
        new tf.nn.rnnCell.BasicRNNCell(2),
        tf.unstack(x, { axis: 1 }),
        { dtype: tf.float32, sequenceLength: known, scope: `rnn${i}` },
      ),
    ),
  ),
  'bidirectionalDynamicRnn, time-major': layer([sequences], (tf, x) =>
    tf.nn.bidirectionalDynamicRnn(new tf.nn.rnnCell.BasicRNNCell(1), new tf.nn.rnnCell.BasicRNNCell(1), x, {
      timeMajor: true,
      dtype: tf.float32,
    }),
  ),
  'one cell serves two RNNs, and a reused scope shares a new one': layer([sequences], (tf, x) => {
    const cell = new tf.nn.rnnCell.BasicLSTMCell(2);
    const [, state] = tf.nn.dynamicRnn(cell, x, { dtype: tf.float32, scope: 'encoder' });
    const again = tf.variableScope(tf.getVariableScope(), { reuse: true }, () =>
      tf.nn.dynamicRnn(new tf.nn.rnnCell.BasicLSTMCell(2), x.neg(), { dtype: tf.float32, scope: 'encoder' }),
    );
    const [outputs] = tf.nn.dynamicRnn(cell, x, { initialState: state, scope: 'decoder' });
    return [state.c, state.h, outputs, again[0]];
  }),
  'a sharded LSTM'({ tf, show }) {
    const cell = new tf.nn.rnnCell.LSTMCell(2, { numUnitShards: 2, usePeepholes: true });
    cell(tf.ones([1, 2]), cell.zeroState(1, tf.float32));
    show(listed(tf.globalVariables()));
  },
  'staticRnn needs an array': rejected([sequences], (tf, x) =>
    tf.nn.staticRnn(new tf.nn.rnnCell.GRUCell(2), x, { dtype: tf.float32 }),
  ),
  'dynamicRnn needs three axes': rejected([rows], (tf, x) =>
    tf.nn.dynamicRnn(new tf.nn.rnnCell.GRUCell(2), x, { dtype: tf.float32 }),
  ),
  'a keep probability above 1': rejected([], (tf) => new tf.nn.rnnCell.DropoutWrapper(new tf.nn.rnnCell.GRUCell(2), 2)),
};
