// What recorded cases cannot show about math and random numbers: properties, seeding, and the wording of errors.
import fc from 'fast-check';
import * as tf from 'sessile';
import { describe, expect, test } from 'vitest';

const run = (fetches, feeds) => new tf.Session().runSync(fetches, feeds);
const largest = (x) => tf.reduceMax(tf.abs(x));

describe('decompositions', () => {
  // Small whole numbers make many matrices that lack rank or repeat an eigenvalue.
  const matrices = fc
    .tuple(fc.integer({ min: 1, max: 6 }), fc.integer({ min: 1, max: 6 }), fc.constantFrom(1, 1e-150, 1e150))
    .chain(([rows, columns, scale]) =>
      fc
        .array(fc.integer({ min: -2, max: 2 }), { minLength: rows * columns, maxLength: rows * columns })
        .map((numbers) => ({ matrix: new tf.NDArray(Float64Array.from(numbers), [rows, columns]), scale })),
    );
  const skewOf = (q) =>
    largest(tf.matmul(q, q, { transposeA: true }).sub(tf.eye(tf.shape(q).at(1), { dtype: q.dtype })));

  test('give back the matrix, from orthogonal factors, at any scale', () => {
    const x = tf.placeholder(tf.float64, [null, null]);
    const unit = tf.placeholder(tf.float64, []);
    const symmetric = tf.matmul(x, x, { transposeB: true });
    const [s, u, v] = tf.svd(x.mul(unit));
    const [q, r] = tf.qr(x.mul(unit));
    const [values, vectors] = tf.linalg.eigh(symmetric.mul(unit));
    const errors = [
      largest(tf.matmul(u.mul(s.div(unit)), v, { transposeB: true }).sub(x)),
      largest(q.matmul(r.div(unit)).sub(x)),
      largest(tf.matmul(vectors.mul(values.div(unit)), vectors, { transposeB: true }).sub(symmetric)),
      ...[u, v, q, vectors].map(skewOf),
    ];
    const session = new tf.Session();
    const holds = ({ matrix, scale }) => {
      const feeds = new Map().set(x, matrix).set(unit, scale);
      for (const error of session.runSync(errors, feeds)) expect(error.item()).toBeLessThan(1e-12);
    };
    fc.assert(fc.property(matrices, holds), { seed: 1, numRuns: 40 });
  });

  test('svd of a matrix with a NaN ends, and says NaN', () => {
    const values = run(tf.svd(tf.fill([2, 3], NaN), { computeUv: false }));
    expect(values.toArray()).toEqual([NaN, NaN]);
  });
});

describe('a graph seed', () => {
  const draw = (between) => {
    tf.resetDefaultGraph();
    tf.setRandomSeed(5);
    const first = tf.randomNormal([3]);
    between(first);
    return run([first, tf.randomUniform([3])]).map((array) => array.toArray());
  };

  test('gives the same numbers when an op that is not random is added', () => {
    expect(draw((x) => tf.square(x).add(1))).toEqual(draw(() => {}));
  });

  test('left out, gives each session its own numbers', () => {
    const numbers = tf.randomUniform([4]);
    expect(run(numbers).toArray()).not.toEqual(run(numbers).toArray());
  });
});

describe('errors', () => {
  test.each([
    [() => tf.matmul(tf.ones([32, 784]), tf.ones([128, 10])), /inner dimensions differ: \[32,784\] and \[128,10\]/],
    [() => tf.matmul(tf.ones([3]), tf.ones([3, 2])), /reshape a vector/],
    [() => tf.einsum('ij,jk->ik', tf.ones([2, 3]), tf.ones([4, 2])), /axis 'j' has both the sizes 3 and 4/],
    [() => tf.clipByValue(null, -1, 1), /gradient of an unused variable/],
    [() => tf.losses.meanSquaredError(tf.ones([3]), tf.ones([3, 1])), /labels' shape \[3\].*predictions, \[3,1\]/],
    [() => run(tf.matrixInverse(tf.ones([2, 2]))), /singular.*pinv/],
    [() => run(tf.unsortedSegmentSum([1, 2], Int32Array.of(0, 7), 3)), /segment id 7 is not below numSegments, 3/],
    [() => run(tf.checkNumerics([1, Infinity], 'the loss')), /holds inf.*: the loss/i],
    [() => run(tf.floordiv(tf.range(3), 0)), /^FloorDiv 'floordiv': an integer is divided by zero/],
  ])('say what is wrong: %#', (mistake, message) => {
    expect(mistake).toThrow(message);
  });
});
