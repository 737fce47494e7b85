// What a warm run asks of WebGPU.
import * as tf from 'sessile';
import { expect, test } from 'vitest';
import { countCalls, GPU, gpuSession, noise } from './support.js';

const NOTHING_NEW = { buffers: 0, pipelines: 0, bindGroups: 0 };

function mandelbrot(rows, columns) {
  const c = tf.constant(new tf.NDArray(noise([rows, columns, 2]).data, [rows, columns], tf.complex64));
  const z = new tf.Variable(c);
  const counts = new tf.Variable(tf.zeros([rows, columns]));
  const next = z.mul(z).add(c);
  return tf.group(z.assign(next), counts.assignAdd(tf.cast(tf.abs(next).less(4), tf.float32)));
}

test('the Mandelbrot step is one dispatch and no transfer', async () => {
  const step = mandelbrot(520, 600);
  const session = await gpuSession();
  await session.run(step);
  const calls = await countCalls(() => session.run(step));
  expect(calls).toEqual({ ...NOTHING_NEW, dispatches: 1, submissions: 1, uploads: 0, downloads: 0 });
});

test('a product and its bias and activation are one dispatch', async () => {
  const [x, w, b] = [[37, 19], [19, 41], [41]].map((shape) => new tf.Variable(noise(shape)));
  const y = tf.nn.relu(x.matmul(w).add(b));
  const session = await gpuSession();
  expect((await countCalls(() => session.run(y))).dispatches).toBe(1);
});

const weights = (...shape) => new tf.Variable(tf.constant(noise(shape)).mul(0.05));
const dense = (x, units) => x.matmul(weights(x.shape[1], units)).add(weights(units));
function convolved(x, channels) {
  const sums = tf.nn.conv2d(x, weights(5, 5, x.shape[3], channels), [1, 1, 1, 1], 'SAME').add(weights(channels));
  return tf.nn.maxPool(tf.nn.relu(sums), [1, 2, 2, 1], [1, 2, 2, 1], 'VALID');
}

// The networks of the benchmark, on small batches.
const NETWORKS = {
  mlp: [[784], (x) => dense(tf.nn.relu(dense(tf.nn.relu(dense(x, 256)), 128)), 10)],
  cnn: [[28, 28, 1], (x) => dense(tf.reshape(convolved(convolved(x, 16), 32), [-1, 1568]), 10)],
};

function training(shape, network) {
  const [x, labels] = [shape, [10]].map((sizes) => tf.placeholder(tf.float32, [null, ...sizes]));
  const loss = tf.reduceMean(tf.nn.softmaxCrossEntropyWithLogitsV2({ labels, logits: network(x) }));
  const feeds = [
    [x, noise([8, ...shape])],
    [labels, noise([8, 10])],
  ];
  return [[loss, new tf.train.AdamOptimizer().minimize(loss)], feeds];
}

test.for(Object.keys(NETWORKS))('a warm %s step is one submission', async (name) => {
  const run = training(...NETWORKS[name]);
  const session = await gpuSession();
  expect(session.explain(...run).kernels.filter(({ device }) => device !== GPU)).toEqual([]);
  for (let i = 0; i < 3; i++) await session.run(...run);
  const calls = await countCalls(() => session.run(...run));
  expect(calls).toMatchObject({ ...NOTHING_NEW, submissions: 1, uploads: 2, downloads: 1 });
});

test('1,000 steps leave gpuBytes flat, and closing the session frees them', async () => {
  const run = training([4], (x) => dense(x, 10));
  const session = await gpuSession();
  for (let i = 0; i < 3; i++) await session.run(...run);
  const { gpuBytes } = tf.memory();
  for (let i = 0; i < 1000; i++) await session.run(...run);
  expect(tf.memory().gpuBytes).toBe(gpuBytes);
  session.close();
  expect(tf.memory().gpuBytes).toBeLessThan(gpuBytes);
});
