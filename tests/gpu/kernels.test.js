// Each kind of op runs wholly on the GPU, and gives what the CPU gives.
import * as tf from 'sessile';
import { expect, test } from 'vitest';
import { GPU, gpuSession, mismatch, noise } from './support.js';

const withGradients = (y, ...xs) => [y, ...tf.gradients(tf.square(y), xs).map((g) => tf.convertToTensor(g))];
const classes = (x, count) => tf.cast(tf.abs(x).mul(count), tf.int32);
const window = (rows, columns = rows) => [1, rows, columns, 1];

function trained(optimizer) {
  return (x) => {
    const w = new tf.Variable(noise([5, 7], 3));
    const step = optimizer().minimize(tf.reduceSum(tf.square(w.mul(x))));
    return tf.controlDependencies([step], () => w.readValue());
  };
}

// The shapes of the fed inputs, and what to make of them.
const PROGRAMS = {
  'elementwise math': [
    [[5, 7]],
    (x) =>
      tf
        .tanh(x)
        .mul(tf.exp(x))
        .add(tf.log(tf.abs(x)))
        .sub(tf.sin(x.mul(1000))),
  ],
  'special functions': [
    [[67]],
    (x) => [
      tf.erf(x.mul(3)),
      tf.erfc(x.mul(4)),
      tf.lgamma(x.mul(6)),
      tf.atan2(x, x.add(0.5)),
      tf.floormod(x.mul(99), 7),
    ],
  ],
  'integers and bools': [
    [[67]],
    (x) => [tf.floordiv(classes(x, 99).sub(50), 7), tf.logicalXor(x.less(0), tf.abs(x).less(0.5))],
  ],
  'complex numbers': [
    [[67], [67]],
    (re, im) => [tf.square(tf.complex(re, im)).div(tf.complex(im, re)), tf.abs(tf.complex(re, im))],
  ],
  broadcasts: [
    [
      [5, 1, 3],
      [7, 1],
    ],
    (a, b) => withGradients(a.mul(b), a, b),
  ],
  reductions: [
    [[3, 301, 5]],
    (x) => [
      tf.reduceSum(x),
      tf.reduceMean(x, 1),
      tf.reduceMax(x, [0, 2]),
      tf.reduceAny(x.greater(0.9), 2),
      tf.argmax(x, 1, { outputType: tf.int32 }),
    ],
  ],
  softmax: [[[5, 19]], (x) => withGradients(tf.nn.softmax(x), x)],
  'cross-entropies': [
    [[5, 7], [5, 7], [5]],
    (logits, y, ids) => [
      withGradients(tf.nn.softmaxCrossEntropyWithLogitsV2(tf.nn.softmax(y), logits), logits),
      withGradients(tf.nn.sparseSoftmaxCrossEntropyWithLogits({ labels: classes(ids, 7), logits }), logits),
      withGradients(tf.nn.sigmoidCrossEntropyWithLogits({ labels: y, logits }), logits),
    ],
  ],
  gather: [[[19, 3], [7]], (x, ids) => withGradients(tf.gather(x, classes(ids, 19)), x)],
  scatter: [
    [[31, 3], [31]],
    (x, ids) => [5, 67].map((rows) => tf.scatterAdd(new tf.Variable(tf.ones([rows, 3])), classes(ids, 5), x)),
  ],
  slicing: [
    [[5, 7, 3]],
    (x) =>
      withGradients(
        tf.concat(
          [
            x.at('1:', '::-2'),
            tf.pad(x.at('2:', ':4'), [
              [1, 0],
              [0, 0],
              [0, 0],
            ]),
          ],
          2,
        ),
        x,
      ),
  ],
  'random numbers': [
    [],
    () => ['randomUniform', 'randomNormal', 'truncatedNormal'].map((name) => tf[name]([67], { seed: 1 })),
  ],
  pooling: [
    [[2, 7, 6, 3]],
    (x) => ['maxPool', 'avgPool'].map((name) => withGradients(tf.nn[name](x, window(3), window(2, 1), 'SAME'), x)),
  ],
  matmul: [
    [
      [2, 37, 19],
      [2, 41, 19],
    ],
    (a, b) => withGradients(tf.matmul(a, b, { transposeB: true }), a, b),
  ],
  convolution: [
    [
      [2, 9, 8, 9],
      [3, 2, 9, 11],
    ],
    (x, w) => withGradients(tf.nn.conv2d(x, w, window(2, 1), 'SAME'), x, w),
  ],
  'depthwise convolution': [
    [
      [1, 6, 5, 3],
      [3, 3, 3, 2],
    ],
    (x, w) => withGradients(tf.nn.depthwiseConv2d(x, w, window(1), 'VALID'), x, w),
  ],
  'gradient descent': [[[5, 7]], trained(() => new tf.train.GradientDescentOptimizer(0.1))],
  momentum: [[[5, 7]], trained(() => new tf.train.MomentumOptimizer(0.1, 0.9))],
  RMSProp: [[[5, 7]], trained(() => new tf.train.RMSPropOptimizer(0.1, { centered: true }))],
  Adam: [[[5, 7]], trained(() => new tf.train.AdamOptimizer(0.1))],
  'a sum of more tensors than a kernel can bind': [Array(23).fill([5]), (...xs) => tf.addN(xs)],
};

test.for(Object.keys(PROGRAMS))('%s', async (name) => {
  const [shapes, build] = PROGRAMS[name];
  const feeds = shapes.map((shape, i) => [tf.placeholder(tf.float32, shape), noise(shape, i + 1)]);
  const fetches = [build(...feeds.map(([x]) => x))].flat(Infinity);
  const [onGpu, onCpu] = [await gpuSession(), await gpuSession({ defaultDevice: '/cpu:0' })];

  const { kernels } = onGpu.explain(fetches, feeds);
  expect(kernels.length).toBeGreaterThan(0);
  expect(kernels.filter(({ device }) => device !== GPU)).toEqual([]);
  const [actual, expected] = [await onGpu.run(fetches, feeds), await onCpu.run(fetches, feeds)];
  expect(actual.map((result, i) => mismatch(result, expected[i])).filter(Boolean)).toEqual([]);
});

test('a dispatch wider than 65,535 workgroups reaches every element', async () => {
  const x = tf.placeholder(tf.int32, []);
  const size = 65_535 * 64 + 77;
  const result = await (await gpuSession()).run(tf.range(size).add(x), [[x, 1]]);
  expect(result.data.findIndex((value, i) => value !== i + 1)).toBe(-1);
});
