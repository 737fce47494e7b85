import fc from 'fast-check';
import * as tf from 'sessile';
import { describe, expect, test } from 'vitest';

const run = (fetches, feeds) => new tf.Session().runSync(fetches, feeds);
const counting = (...shape) =>
  new tf.NDArray(
    Float32Array.from({ length: shape.reduce((size, n) => size * n) }, (_, i) => i),
    shape,
  );

describe('at', () => {
  const bound = fc.oneof(fc.constant(''), fc.integer({ min: -6, max: 6 }));
  const range = fc.tuple(bound, bound, fc.constantFrom('', 1, 2, 7, -1, -3)).map((parts) => parts.join(':'));
  const part = fc.oneof(range, range, fc.integer({ min: -3, max: 2 }), fc.constant(null));

  test('picks what NDArray.at picks, and its gradient goes back to those places', () => {
    const values = counting(4, 3, 5, 3);
    const x = tf.placeholder(tf.float32, values.shape);
    const session = new tf.Session();
    const property = fc.property(fc.array(part, { maxLength: 3 }), fc.nat(3), (parts, ellipsis) => {
      parts.splice(ellipsis, 0, '...');
      const expected = values.at(...parts);
      const y = x.at(...parts);
      const [picked, gradient] = session.runSync([y, tf.gradients(y, x)[0]], [[x, values]]);
      expect([y.shape.asList(), picked.shape, picked.data]).toEqual([expected.shape, expected.shape, expected.data]);
      expect(gradient.data).toEqual(values.data.map((value) => Number(expected.data.includes(value))));
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('takes tensors as bounds', () => {
    const x = tf.constant([0, 1, 2, 3, 4]);
    const n = tf.placeholder(tf.int32, []);
    const results = run([x.at([null, n]), x.at([n, null]), x.at([-1, 0, n.neg()])], [[n, 2]]);
    expect(results.map((each) => each.toArray())).toEqual([
      [0, 1],
      [2, 3, 4],
      [4, 2],
    ]);
  });

  test('takes a mask, and works on variables', () => {
    const v = new tf.Variable([3, -1, 4]);
    const session = new tf.Session();
    session.runSync(v.initializer);
    expect(session.runSync(v.at(v.greater(0))).toArray()).toEqual([3, 4]);
    expect(session.runSync(v.at(-1)).item()).toBe(4);
  });

  test.each([undefined, 'a:b', '1', '1:2:3:4', true, [1], 0.5])('refuses %j', (index) => {
    expect(() => tf.zeros([3]).at(index)).toThrow(TypeError);
  });

  test('follows a fed index from run to run', () => {
    const i = tf.placeholder(tf.int32, []);
    const row = tf.constant(counting(3, 3)).at(i, '1:');
    const session = new tf.Session();
    expect([2, -3].map((index) => session.runSync(row, [[i, index]]).toArray())).toEqual([
      [7, 8],
      [1, 2],
    ]);
    expect(() => session.runSync(row, [[i, 5]])).toThrow(/index 5 is out of range for an axis of size 3/);
  });
});

describe('sizes too large for memory are errors', () => {
  const huge = 2 ** 31 - 1;
  const programs = {
    fill: (n) => tf.fill([n, n, n], 1),
    tile: (n) => tf.tile(tf.ones([2, 2]), [n, n]),
    pad: (n) => tf.pad(tf.ones([2]), [[n, n]]),
    oneHot: (n) => tf.oneHot([0, 1], n),
    scatterNd: (n) => tf.scatterNd([[0, 0]], [1], [n, n]),
    dynamicStitch: (n) => tf.dynamicStitch([[n]], [[1]]),
    resizeBilinear: (n) => tf.image.resizeBilinear(tf.ones([1, 1, 1, 1]), [n, n]),
    cropAndResize: (n) => tf.image.cropAndResize(tf.ones([1, 2, 2, 1]), [[0, 0, 1, 1]], [0], [n, n]),
  };

  test.each(Object.keys(programs))('%s', (name) => {
    const n = tf.placeholder(tf.int32, []);
    expect(() => run(programs[name](n), [[n, huge]])).toThrow(tf.errors.ResourceExhaustedError);
    expect(run(tf.ones([2])).toArray()).toEqual([1, 1]);
  });
});

test('mistakes name the shapes', () => {
  const x = tf.placeholder(tf.float32, [null, 28, 28]);
  expect(() => tf.reshape(x, [10, 100])).toThrow(/\[\?,28,28\].*1000 elements/);
  expect(() => tf.concat([x, tf.zeros([1, 27, 28])], 0)).toThrow(/tensor 1 has \[1,27,28\]/);
  expect(() => tf.zeros(x.shape)).toThrow(/Use tf.shape\(x\)/);
  expect(() => run(tf.gather([1, 2], [0, 7]))).toThrow(/the index 7 is not in \[0, 2\)/);
});
