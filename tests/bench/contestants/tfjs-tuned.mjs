// TensorFlow.js with hand-written layer gradients that stay on XNNPACK. The stock gradients use
// transposed matMuls, which the wasm backend runs in a slow loop, and a filter gradient it lacks.

import { tf, train } from './tfjs.mjs';

/** Makes a layer of `forward`. Its input gets no gradient when it is the batch (`first`). */
function layer({ forward, inputGradient, weightGradient }) {
  return (input, weights, bias, activation, first = false) => {
    const apply = tf.customGrad((...args) => {
      const save = args.pop();
      const [w, b, x = input] = args;
      const value = forward(x, w, b, activation);
      save([x, w, value]);
      function gradFunc(dy, [x, w, y]) {
        const d = activation === 'relu' ? dy.mul(y.step()) : dy;
        const rows = d.reshape([-1, b.size]);
        const db = tf.ones([1, rows.shape[0]]).matMul(rows).reshape(b.shape);
        return [weightGradient(x, d), db, ...(first ? [] : [inputGradient(d, w)])];
      }
      return { value, gradFunc };
    });
    return first ? apply(weights, bias) : apply(weights, bias, input);
  };
}

const dense = layer({
  forward: (a, b, bias, activation) => tf.fused.matMul({ a, b, bias, activation }),
  inputGradient: (d, w) => d.matMul(w.transpose()),
  weightGradient: (x, d) => x.transpose().matMul(d),
});

/** A 5x5 SAME convolution, whose two gradients are forward convolutions too. */
const conv = layer({
  forward: (x, filter, bias, activation) => tf.fused.conv2d({ x, filter, bias, activation, strides: 1, pad: 'same' }),
  inputGradient: (d, w) => tf.conv2d(d, w.reverse([0, 1]).transpose([0, 1, 3, 2]), 1, 'same'),
  weightGradient: (x, d) =>
    tf.conv2d(x.transpose([3, 1, 2, 0]), d.transpose([1, 2, 0, 3]), 1, 2).transpose([1, 2, 0, 3]),
});

const pool = (x) => tf.maxPool(x, 2, 2, 'valid');

export const mlp = (threads, inputs) =>
  train(threads, inputs, ([w1, b1, w2, b2, w3, b3], x) =>
    dense(dense(dense(x, w1, b1, 'relu', true), w2, b2, 'relu'), w3, b3, 'linear'),
  );

export const cnn = (threads, inputs) =>
  train(threads, inputs, ([w1, b1, w2, b2, w3, b3], x) => {
    const features = pool(conv(pool(conv(x, w1, b1, 'relu', true)), w2, b2, 'relu'));
    return dense(features.reshape([x.shape[0], -1]), w3, b3, 'linear');
  });
