// Sessile, written as a TensorFlow 1 tutorial would be: ordinary ops, no tuning by the user.

import * as tf from 'sessile';
import { checksum } from '../inputs.mjs';

const array = ({ data, shape }) => new tf.NDArray(data, shape);

/** Builds a graph with `build(session, inputs)`, which returns the workload's step and check. */
const workload = (build) => async (threadsAsked, inputs) => {
  const { threads } = await tf.ready({ threads: threadsAsked, webgpu: false });
  const session = new tf.Session();
  const contestant = build(session, inputs);
  session.runSync(tf.globalVariablesInitializer());
  return { threads, ...contestant };
};

export const mandelbrot = workload((session, { shape, re, im }) => {
  const dtype = re instanceof Float64Array ? tf.complex128 : tf.complex64;
  const points = re.constructor.from({ length: 2 * re.length }, (_, i) => (i % 2 ? im : re)[i >> 1]);
  const x = tf.constant(new tf.NDArray(points, shape, dtype));
  const z = new tf.Variable(x);
  const n = new tf.Variable(tf.zerosLike(x, tf.float32));
  const next = z.mul(z).add(x);
  const step = tf.group(tf.assign(z, next), tf.assignAdd(n, tf.cast(tf.less(tf.abs(next), 4), tf.float32)));
  return { step: () => session.runSync(step), check: () => checksum(session.runSync(n).data) };
});

/** A program whose step is one function of inputs that stay resident. Its result stays resident too. */
const forward = (compute) =>
  workload((session, inputs) => {
    const value = compute(...Object.values(inputs).map((input) => new tf.Variable(array(input))));
    const result = new tf.Variable(tf.zeros(value.shape));
    const step = tf.assign(result, value).op;
    return { step: () => session.runSync(step), check: () => checksum(session.runSync(result).data) };
  });

export const matmul = forward((a, b) => tf.matmul(a, b));
export const softmax = forward((x) => tf.nn.softmax(x));
export const conv = forward((x, filter, bias) => tf.nn.relu(tf.nn.conv2d(x, filter, [1, 1, 1, 1], 'SAME').add(bias)));

export const lstm = forward((x, kernel, bias) => {
  const [time, batch, units] = x.shape.asList();
  function step(t, c, h) {
    const [i, j, f, o] = tf.split(dense(tf.concat([tf.gather(x, t), h], 1), kernel, bias), 4, 1);
    const next = c.mul(tf.sigmoid(f)).add(tf.sigmoid(i).mul(tf.tanh(j)));
    return [t.add(1), next, tf.tanh(next).mul(tf.sigmoid(o))];
  }
  const zeros = tf.zeros([batch, units]);
  return tf.whileLoop((t) => tf.less(t, time), step, [tf.constant(0, tf.int32), zeros, zeros])[2];
});

function classifier(session, { params, batches, adam }, model) {
  const x = tf.placeholder(tf.float32, [null, ...batches[0].x.shape.slice(1)]);
  const labels = tf.placeholder(tf.float32, [null, 10]);
  const logits = model(
    x,
    params.map((param) => new tf.Variable(array(param))),
  );
  const loss = tf.reduceMean(tf.nn.softmaxCrossEntropyWithLogitsV2({ labels, logits }));
  const train = new tf.train.AdamOptimizer(adam.rate, adam.beta1, adam.beta2, adam.epsilon).minimize(loss);
  const feeds = batches.map((batch) => [
    [x, array(batch.x)],
    [labels, array(batch.y)],
  ]);
  let steps = 0;
  let last;
  return {
    step: () => ([last] = session.runSync([loss, train], feeds[steps++ % feeds.length])),
    check: () => last.item(),
  };
}

const dense = (x, weights, bias) => x.matmul(weights).add(bias);
const convolve = (x, filter, bias) =>
  tf.nn.maxPool(
    tf.nn.relu(tf.nn.conv2d(x, filter, [1, 1, 1, 1], 'SAME').add(bias)),
    [1, 2, 2, 1],
    [1, 2, 2, 1],
    'VALID',
  );

export const mlp = workload((session, inputs) =>
  classifier(session, inputs, (x, [w1, b1, w2, b2, w3, b3]) =>
    dense(tf.nn.relu(dense(tf.nn.relu(dense(x, w1, b1)), w2, b2)), w3, b3),
  ),
);

export const cnn = workload((session, inputs) =>
  classifier(session, inputs, (x, [f1, b1, f2, b2, w, b]) =>
    dense(tf.reshape(convolve(convolve(x, f1, b1), f2, b2), [-1, 1568]), w, b),
  ),
);

export const tiny = workload((session, { x, y, rate }) => {
  const [w, b] = [new tf.Variable(0), new tf.Variable(0)];
  const loss = tf.reduceMean(tf.square(w.mul(array(x)).add(b).sub(array(y))));
  const train = new tf.train.GradientDescentOptimizer(rate).minimize(loss);
  let last;
  return { step: () => ([last] = session.runSync([loss, train])), check: () => last.item() };
});

export const startup = workload((session, inputs) => {
  const x = tf.placeholder(tf.float32, [3]);
  const dot = tf.reduceSum(x.mul(x));
  let last;
  return { step: () => (last = session.runSync(dot, [[x, array(inputs.x)]])), check: () => last.item() };
});
