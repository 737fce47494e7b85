// Products, norms, decompositions and Fourier transforms. A decomposition shows only what its signs cannot change.
import { batch, c128, c64, f32, f64, given, i32, i64, invertible } from '../../inputs.mjs';
import { all, failing, forward, op, rejected, table } from '../../makers.mjs';

const matmul =
  (options = {}) =>
  (tf, a, b) =>
    tf.matmul(a, b, options);
const gram = (tf, x) => tf.matmul(x, x, { transposeB: true });
const inBothFloats = (shape, build) => all(op([invertible(f32, shape)], build), op([invertible(f64, [3, 3])], build));

const EINSUMS = {
  'ij,jk->ik': [
    [3, 5],
    [5, 2],
  ],
  'bij,bkj->bik': [
    [2, 3, 4],
    [2, 2, 4],
  ],
  'bti,ij->btj': [
    [2, 3, 4],
    [4, 2],
  ],
  'i,j->ij': [[3], [4]],
  'ijk->kj': [[2, 3, 4]],
  'bi,ij,bj->b': [
    [3, 2],
    [2, 4],
    [3, 4],
  ],
  '...i,...i->...': [
    [2, 3, 4],
    [2, 3, 4],
  ],
};

export default {
  matmul: all(
    op([batch(f32([5, 7])), f32([7, 3])], matmul()),
    op([f64([2, 3]), f64([3, 3])], (tf, a, b) => a.matmul(b)),
  ),
  'matmul with transposeA': op([f32([7, 3]), f32([7, 5])], matmul({ transposeA: true })),
  'matmul with transposeB': op([f32([3, 7]), f32([5, 7])], matmul({ transposeB: true })),
  'matmul with both transposed': op([f32([7, 3]), f32([5, 7])], matmul({ transposeA: true, transposeB: true })),
  'matmul of a single row or column': op([f32([1, 7]), f32([7, 5]), f32([5, 1])], (tf, row, m, column) => [
    row.matmul(m),
    m.matmul(column),
    column.matmul(row),
  ]),
  'matmul across several tiles': forward([f32([67, 301], 0, 1), f32([301, 45], 0, 1)], (tf, a, b) => {
    const product = tf.matmul(a, b);
    return [product.at('::11', '::11'), tf.reduceMean(product, 0), tf.reduceMean(product, 1)];
  }),
  'matmul of batches': op([batch(f32([2, 3, 5])), batch(f32([2, 2, 5]))], matmul({ transposeB: true })),
  'matmul broadcasts batches': all(
    op([f32([2, 1, 2, 3]), f32([3, 3, 2])], matmul()),
    op([f32([2, 2, 3]), f32([3, 2])], matmul()),
  ),
  'matmul of integers': all(
    forward([i32([3, 7]), i32([7, 5])], matmul()),
    forward([i64([2, 3]), i64([3, 2])], matmul()),
  ),
  'matmul of complex numbers': all(
    op([c64([2, 3]), c64([3, 2])], matmul()),
    op([c128([3, 2]), c128([3, 1])], matmul({ adjointA: true })),
  ),
  'matmul with an empty axis': all(
    op([f32([2, 0]), f32([0, 3])], matmul()),
    op([batch(f32([0, 3])), f32([3, 2])], matmul()),
  ),
  matvec: op([f32([3, 7]), f32([7])], (tf, m, v) => tf.linalg.matvec(m, v)),
  'tensordot over a count of axes': op([batch(f32([2, 3, 4])), f32([4, 2]), f32([2])], (tf, a, b, v) => [
    tf.tensordot(a, b, 1),
    tf.tensordot(v, v, 0),
    tf.tensordot(b, b, 2),
  ]),
  'tensordot over listed axes': op([f32([2, 3, 4]), f32([4, 2, 2])], (tf, a, b) =>
    tf.tensordot(a, b, [
      [0, 2],
      [1, 0],
    ]),
  ),
  ...table('einsum %', EINSUMS, (equation, shapes) =>
    op(
      shapes.map((shape) => f32(shape)),
      (tf, ...xs) => tf.einsum(equation, ...xs),
    ),
  ),
  'norm of vectors': op([f32([3, 7])], (tf, x) => [
    tf.norm(x),
    tf.norm(x, { axis: 1 }),
    tf.norm(x, 1, 0),
    tf.norm(x, Infinity, 1, true),
    tf.norm(x, 3),
  ]),
  'norm of matrices': op([f32([2, 3, 4])], (tf, x) => ['fro', 1].map((ord) => tf.norm(x, ord, [1, 2]))),
  'trace and matrixTranspose': op([f32([2, 3, 3])], (tf, x) => [tf.trace(x), tf.matrixTranspose(x)]),
  'matrixDiag, matrixDiagPart and matrixBandPart': op([f32([2, 2]), f32([3, 4])], (tf, v, m) => [
    tf.matrixDiag(v),
    tf.matrixDiagPart(m),
    tf.matrixBandPart(m, -1, 0),
    tf.matrixBandPart(m, 0, 1),
  ]),

  matrixInverse: inBothFloats([2, 4, 4], (tf, x) => tf.matrixInverse(x)),
  matrixDeterminant: inBothFloats([2, 4, 4], (tf, x) => tf.matrixDeterminant(x)),
  'a zero in the corner needs pivoting': op(
    [
      given('float32', [
        [0, 2, 1],
        [1, 0, 3],
        [4, 1, 0],
      ]),
      given('float32', [
        [0, 1],
        [1, 0],
      ]),
    ],
    (tf, x, swap) => [tf.linalg.inv(x), tf.linalg.det(x), tf.linalg.det(swap)],
  ),
  matrixSolve: op([invertible(f32, [5, 5]), f32([5, 2])], (tf, a, b) => [
    tf.matrixSolve(a, b),
    tf.linalg.solve(a, b, { adjoint: true }),
  ]),
  matrixTriangularSolve: op([invertible(f32, [4, 4]), f32([4, 2])], (tf, a, b) => [
    tf.matrixTriangularSolve(a, b),
    tf.matrixTriangularSolve(a, b, { lower: false }),
  ]),
  cholesky: inBothFloats([2, 4, 4], (tf, x) => tf.cholesky(gram(tf, x))),
  svd: all(
    op([f64([5, 3])], (tf, x) => tf.svd(x, { computeUv: false })),
    forward([f32([5, 3])], (tf, x) => {
      const [s, u, v] = tf.svd(x);
      return [s, tf.abs(v), tf.matmul(u.mul(s), v, { transposeB: true })];
    }),
  ),
  eigh: forward([f64([4, 4])], (tf, x) => {
    const [values, vectors] = tf.linalg.eigh(x.add(tf.transpose(x)));
    return [values, tf.abs(vectors), tf.matmul(vectors.mul(values), vectors, { transposeB: true })];
  }),
  qr: forward([f32([5, 3])], (tf, x) => {
    const [q, r] = tf.qr(x);
    return [tf.abs(q), tf.abs(r), tf.matmul(q, r)];
  }),

  ...table('%', ['fft', 'ifft'], (name) =>
    all(...[batch(c64([2, 8])), c64([7]), c128([6])].map((z) => op([z], (tf, x) => tf.signal[name](x)))),
  ),
  'fft2d and ifft2d': op([c64([3, 4])], (tf, z) => [tf.fft2d(z), tf.ifft2d(z)]),
  'rfft and irfft': forward([f32([2, 8])], (tf, x) => [tf.signal.rfft(x), tf.signal.irfft(tf.signal.rfft(x))]),

  'matmul of shapes that do not fit': all(
    rejected([f32([2, 3]), f32([2, 3])], matmul()),
    rejected([f32([3]), f32([3, 2])], matmul()),
    failing([f32([2, 3]), batch(f32([2, 3]))], matmul()),
  ),
  'matmul of two dtypes': rejected([f32([2, 2]), f64([2, 2])], matmul()),
  'matrixInverse of a singular or oblong matrix': all(
    failing(
      [
        given('float32', [
          [1, 2],
          [2, 4],
        ]),
      ],
      (tf, x) => tf.matrixInverse(x),
    ),
    rejected([f32([2, 3])], (tf, x) => tf.matrixInverse(x)),
  ),
};
