// Whole programs of the kinds that courses teach, on made-up data, from fixed starting values.
import { array, f32, generator, times } from '../../inputs.mjs';
import { listed, seeded, started, startedWithWeights, train } from '../../makers.mjs';

const floats = (tf, ...shape) => tf.placeholder(tf.float32, shape);
const noise = (tf, shape, seed, low = -1, high = 1) => array(tf, f32(shape, low, high), generator(seed));
const inScope = (tf, scope) => tf.getCollection(tf.GraphKeys.TRAINABLE_VARIABLES, scope);

/** `count` points in `width` dimensions, each near the centre of its class. */
function clusters(count, width, classes, seed) {
  const random = generator(seed);
  const labels = times(count, (i) => i % classes);
  const points = labels.map((label) => times(width, (k) => Math.cos((label + 1) * (k + 1) * 1.3) + random() - 0.5));
  return { points, labels };
}

export default {
  async 'linear regression'(context) {
    const { tf } = context;
    const random = generator(1);
    const xs = times(19, (i) => i / 9 - 1);
    const ys = xs.map((x) => 1.7 * x - 0.4 + 0.3 * (random() - 0.5));
    const [x, y] = [floats(tf, null), floats(tf, null)];
    const [slope, intercept] = [new tf.Variable(0), new tf.Variable(0)];
    const loss = tf.reduceMean(tf.pow(tf.add(tf.multiply(x, slope), intercept).sub(y), 2));
    const step = new tf.train.GradientDescentOptimizer(0.1).minimize(loss);
    await train(context, await started(tf), step, [loss, slope, intercept], {
      steps: 60,
      every: 15,
      feeds: () => [
        [x, xs],
        [y, ys],
      ],
    });
  },

  async 'logistic regression'(context) {
    const { tf } = context;
    const { points, labels } = clusters(19, 3, 2, 2);
    const [x, y] = [floats(tf, null, 3), floats(tf, null, 1)];
    const [w, b] = [new tf.Variable(seeded(tf, [3, 1], 5)), new tf.Variable(tf.zeros([1]))];
    const p = tf.sigmoid(tf.matmul(x, w).add(b));
    const loss = tf.reduceMean(y.mul(tf.log(p)).add(tf.subtract(tf.onesLike(y), y).mul(tf.log(p.neg().add(1))))).neg();
    const accuracy = tf.reduceMean(tf.cast(tf.equal(tf.cast(tf.greater(p, 0.5), tf.float32), y), tf.float32));
    const step = new tf.train.GradientDescentOptimizer(0.3).minimize(loss);
    const feeds = () => [
      [x, points],
      [y, labels.map((label) => [label])],
    ];
    await train(context, await started(tf), step, [loss, accuracy, w], { steps: 30, every: 10, feeds });
  },

  async XOR(context) {
    const { tf } = context;
    const x = tf.constant([
      [0, 0],
      [0, 1],
      [1, 0],
      [1, 1],
    ]);
    const layer = (input, shape, seed) =>
      tf.matmul(input, new tf.Variable(seeded(tf, shape, seed, 1.5))).add(new tf.Variable(tf.zeros([shape[1]])));
    const logits = layer(tf.tanh(layer(x, [2, 5], 1)), [5, 1], 2);
    const loss = tf.reduceMean(
      tf.nn.sigmoidCrossEntropyWithLogits({ labels: tf.constant([[0], [1], [1], [0]]), logits }),
    );
    const step = new tf.train.GradientDescentOptimizer(0.5).minimize(loss);
    await train(context, await started(tf), step, [loss, tf.sigmoid(logits)], { steps: 150, every: 50 });
  },

  async 'a multilayer perceptron on minibatches'(context) {
    const { tf, show } = context;
    const { points, labels } = clusters(57, 7, 3, 3);
    const [x, y] = [floats(tf, null, 7), tf.placeholder(tf.int64, [null])];
    const logits = [19, 11, 3].reduce(
      (h, width, i) =>
        tf.variableScope(`layer${i}`, () => {
          const weights = tf.getVariable('weights', [h.shape.asList()[1], width], {
            regularizer: (w) => tf.nn.l2Loss(w).mul(1e-3),
          });
          const sum = tf.nn.biasAdd(
            tf.matmul(h, weights),
            tf.getVariable('biases', [width], { initializer: tf.constantInitializer(0.1) }),
          );
          return i < 2 ? tf.nn.relu(sum) : sum;
        }),
      x,
    );
    const error = tf.reduceMean(tf.nn.softmaxCrossEntropyWithLogits({ labels: tf.oneHot(y, 3), logits }));
    const loss = tf.addN([error, ...tf.getCollection(tf.GraphKeys.REGULARIZATION_LOSSES)]);
    const step = new tf.train.AdamOptimizer(0.005).minimize(loss);
    const part = (all, i) => all.slice((i % 3) * 19, (i % 3) * 19 + 19);
    const session = await startedWithWeights(tf);
    await train(context, session, step, loss, {
      steps: 20,
      every: 4,
      feeds: (i) => [
        [x, part(points, i)],
        [y, part(labels, i)],
      ],
    });
    show(await session.run(tf.argmax(logits, 1), [[x, points.slice(0, 7)]]));
  },

  async 'a convolutional network tells rows from columns'(context) {
    const { tf, show } = context;
    const random = generator(4);
    const labels = times(10, (i) => i % 2);
    const pictures = labels.map((label, i) =>
      times(81, (k) => ((label ? k % 9 : Math.floor(k / 9)) === i % 9) + 0.3 * random()),
    );
    const [x, y, keep] = [floats(tf, null, 81), tf.placeholder(tf.int32, [null]), floats(tf)];
    const block = (h, shape, seed) => {
      const sum = tf.nn
        .conv2d(h, new tf.Variable(seeded(tf, shape, seed)), [1, 1, 1, 1], 'SAME')
        .add(new tf.Variable(tf.fill([shape[3]], 0.1)));
      return tf.nn.maxPool(tf.nn.relu(sum), [1, 2, 2, 1], [1, 2, 2, 1], 'SAME');
    };
    const features = block(block(tf.reshape(x, [-1, 9, 9, 1]), [3, 3, 1, 3], 1), [3, 3, 3, 5], 2);
    const logits = tf.matmul(
      tf.nn.dropout(tf.reshape(features, [-1, 45]), keep),
      new tf.Variable(seeded(tf, [45, 2], 3, 0.2)),
    );
    const loss = tf.reduceMean(tf.nn.sparseSoftmaxCrossEntropyWithLogits({ labels: y, logits }));
    const step = new tf.train.MomentumOptimizer(0.02, 0.8).minimize(loss);
    show(features.shape);
    await train(context, await started(tf), step, [loss, tf.nn.softmax(logits).at(':3')], {
      steps: 12,
      every: 4,
      feeds: () => [
        [x, pictures],
        [y, labels],
        [keep, 1],
      ],
    });
  },

  async 'an autoencoder with tied weights'(context) {
    const { tf } = context;
    const x = floats(tf, null, 7);
    const w = new tf.Variable(seeded(tf, [7, 3], 1));
    const code = tf.nn.sigmoid(tf.matmul(x, w).add(new tf.Variable(tf.zeros([3]))));
    const rebuilt = tf.matmul(code, tf.transpose(w)).add(new tf.Variable(tf.zeros([7])));
    const loss = tf.reduceMean(tf.squaredDifference(rebuilt, x));
    const step = new tf.train.RMSPropOptimizer(0.03).minimize(loss);
    const { points } = clusters(19, 7, 3, 5);
    await train(context, await started(tf), step, [loss, code.at(0)], {
      steps: 40,
      every: 10,
      feeds: () => [[x, points]],
    });
  },

  async 'a GAN whose two players share a graph'({ tf, show }) {
    const [z, real] = [floats(tf, null, 3), floats(tf, null, 2)];
    const net = (name, input, width, reuse) =>
      tf.variableScope(name, { reuse }, () => tf.layers.dense(tf.layers.dense(input, 7, tf.nn.tanh), width));
    const fake = net('generator', z, 2, false);
    const [onReal, onFake] = [net('critic', real, 1, false), net('critic', fake, 1, true)];
    const cost = (logits, like) => tf.reduceMean(tf.nn.sigmoidCrossEntropyWithLogits({ labels: like(logits), logits }));
    const losses = {
      critic: cost(onReal, tf.onesLike).add(cost(onFake, tf.zerosLike)),
      generator: cost(onFake, tf.onesLike),
    };
    const steps = Object.entries(losses).map(([name, loss]) =>
      new tf.train.AdamOptimizer(0.01, 0.5).minimize(loss, { varList: inScope(tf, name) }),
    );
    show(listed(tf.globalVariables()));
    const session = await startedWithWeights(tf);
    for (let i = 0; i <= 12; i++) {
      const feeds = [
        [z, noise(tf, [11, 3], i)],
        [real, noise(tf, [11, 2], 100 + i, 1, 2)],
      ];
      if (i % 4 === 0) show(await session.run([losses, tf.reduceMean(fake, 0)], feeds));
      for (const step of steps) await session.run(step, feeds);
    }
  },

  async 'an LSTM learns the next letter'(context) {
    const { tf, show } = context;
    const text = 'sessile sits still';
    const letters = [...new Set(text)];
    const codes = [...text].map((letter) => letters.indexOf(letter));
    const windows = (offset) => times(3, (i) => codes.slice(i * 5 + offset, i * 5 + offset + 7));
    const [x, y] = times(2, () => tf.placeholder(tf.int32, [null, 7]));
    const [outputs] = tf.nn.dynamicRnn(new tf.nn.rnnCell.BasicLSTMCell(9), tf.oneHot(x, letters.length), {
      dtype: tf.float32,
    });
    const logits = tf.layers.dense(outputs, letters.length);
    const loss = tf.losses.sparseSoftmaxCrossEntropy(y, logits);
    const variables = tf.trainableVariables();
    const [gradients, norm] = tf.clipByGlobalNorm(tf.gradients(loss, variables), 0.25);
    const step = new tf.train.AdamOptimizer(0.03).applyGradients(variables.map((v, i) => [gradients[i], v]));
    const session = await startedWithWeights(tf);
    await train(context, session, step, [loss, norm], {
      steps: 20,
      every: 5,
      feeds: () => [
        [x, windows(0)],
        [y, windows(1)],
      ],
    });
    show(await session.run(tf.argmax(logits, 2), [[x, windows(0)]]));
  },

  async 'word embeddings by negative sampling'(context) {
    const { tf, show } = context;
    const [word, near, far] = times(3, () => tf.placeholder(tf.int32, [null]));
    const [inner, outer] = ['inner', 'outer'].map((name) => tf.getVariable(name, [11, 5]));
    const score = (other) =>
      tf.reduceSum(tf.nn.embeddingLookup(inner, word).mul(tf.nn.embeddingLookup(outer, other)), 1);
    const loss = tf.reduceMean(tf.nn.softplus(score(near).neg()).add(tf.nn.softplus(score(far))));
    const step = new tf.train.AdagradOptimizer(0.5).minimize(loss);
    const words = (i, shift) => times(13, (k) => (k * k + i + shift) % 11);
    const session = await startedWithWeights(tf);
    await train(context, session, step, loss, {
      steps: 30,
      every: 6,
      feeds: (i) => [
        [word, words(i, 0)],
        [near, words(i, 1)],
        [far, words(i, 5)],
      ],
    });
    const unit = tf.nn.l2Normalize(inner, 1);
    show(await session.run(tf.nn.topK(tf.matmul(unit.at(':2'), unit, { transposeB: true }), 3)));
  },

  async 'k-means'(context) {
    const { tf, show } = context;
    const points = tf.constant(clusters(31, 2, 3, 6).points);
    const centres = new tf.Variable(tf.gather(points, [0, 3, 1]));
    const distances = tf.reduceSum(tf.square(tf.expandDims(points, 1).sub(tf.expandDims(centres, 0))), 2);
    const nearest = tf.argmin(distances, 1);
    const total = (x) => tf.unsortedSegmentSum(x, nearest, 3);
    const step = tf.assign(centres, total(points).div(total(tf.onesLike(points))));
    const session = await started(tf);
    await train(context, session, step, [tf.reduceSum(tf.reduceMin(distances, 1)), centres], { steps: 4 });
    show(await session.run(nearest));
  },

  async 'ripples on a pond'(context) {
    const { tf } = context;
    const height = new tf.Variable(
      times(19, (row) => times(23, (column) => Math.exp(-((row - 6) ** 2 + (column - 14) ** 2) / 4))),
    );
    const speed = new tf.Variable(tf.zeros([19, 23]));
    const [dt, drag] = [floats(tf), floats(tf)];
    const stencil = tf.constant([0, 1, 0, 1, -4, 1, 0, 1, 0], { shape: [3, 3, 1, 1] });
    const curvature = tf.nn
      .depthwiseConv2d(height.at(null, ':', ':', null), stencil, [1, 1, 1, 1], 'SAME')
      .at(0, ':', ':', 0);
    const nextSpeed = speed.add(dt.mul(curvature.sub(drag.mul(speed))));
    const step = tf.group(speed.assign(nextSpeed), height.assign(height.add(dt.mul(nextSpeed))));
    const watched = [tf.reduceSum(tf.square(height)), height.at(6)];
    await train(context, await started(tf), step, watched, {
      steps: 60,
      every: 20,
      feeds: () => [
        [dt, 0.2],
        [drag, 0.05],
      ],
    });
  },

  async 'Q-learning copies its target network through collections'({ tf, show }) {
    const [state, next, reward, action] = [
      floats(tf, null, 3),
      floats(tf, null, 3),
      floats(tf, null),
      tf.placeholder(tf.int32, [null]),
    ];
    const network = (name, input) =>
      tf.variableScope(name, () => {
        const collections = [`${name}_parameters`, tf.GraphKeys.GLOBAL_VARIABLES];
        const affine = (h, shape, n) =>
          tf
            .matmul(h, tf.getVariable(`w${n}`, shape, { collections }))
            .add(tf.getVariable(`b${n}`, [shape[1]], { collections, initializer: tf.constantInitializer(0.1) }));
        return affine(tf.nn.relu(affine(input, [3, 7], 1)), [7, 2], 2);
      });
    const [q, later] = [network('online', state), network('target', next)];
    const goal = tf.stopGradient(reward.add(tf.reduceMax(later, 1).mul(0.9)));
    const chosen = tf.gatherNd(q, tf.stack([tf.range(tf.shape(action).at(0)), action], 1));
    const loss = tf.reduceMean(tf.squaredDifference(goal, chosen));
    const step = new tf.train.RMSPropOptimizer(0.02).minimize(loss);
    const [online, target] = ['online', 'target'].map((name) => tf.getCollection(`${name}_parameters`));
    const copy = target.map((v, i) => tf.assign(v, online[i]));
    show(listed(target), listed(tf.globalVariables()));
    const session = await startedWithWeights(tf);
    for (let i = 0; i <= 15; i++) {
      const feeds = [
        [state, noise(tf, [9, 3], i)],
        [next, noise(tf, [9, 3], i + 1)],
        [reward, noise(tf, [9], 50 + i, 0, 1)],
        [action, times(9, (k) => (k + i) % 2)],
      ];
      if (i % 6 === 5) await session.run(copy);
      if (i % 3 === 0) show(await session.run([loss, online[3], target[3]], feeds));
      await session.run(step, feeds);
    }
  },
};
