// Linear algebra with complex, batched, empty and unknown shapes. A decomposition shows what its signs cannot change.
import { batch, bool, c128, c64, declared, f32, f64, given, i32, invertible } from '../../inputs.mjs';
import { all, failing, forward, op, rejected, table } from '../../makers.mjs';
import { described, each, floats, ints, named, slopeOf } from './support.mjs';

const gram = (tf, x) => tf.matmul(x, x, { adjointB: true });
const power = (tf, x) => tf.square(tf.abs(x));
const EINSUMS = {
  'ii->i': [[3, 3]],
  ii: [[3, 3]],
  'ij,jk': [
    [2, 3],
    [3, 2],
  ],
  ba: [[2, 3]],
  'ij,kl->jk': [
    [2, 3],
    [2, 2],
  ],
  'iij,jk->ik': [
    [2, 2, 3],
    [3, 2],
  ],
  '...ij,...jk->...ik': [
    [2, 1, 2, 3],
    [3, 3, 2],
  ],
  'a...b,b->...a': [[2, 3, 2], [2]],
  ',i->i': [[], [3]],
  'ab, bc, cd, da -> ': [
    [2, 3],
    [3, 2],
    [2, 3],
    [3, 2],
  ],
  'i...->...': [[2, 3, 2]],
};
const BANDS = [
  [1, 'RIGHT_LEFT'],
  [-2, 'RIGHT_LEFT'],
  [[-1, 2], 'RIGHT_LEFT'],
  [[-2, 1], 'LEFT_RIGHT'],
  [[1, 3], 'RIGHT_RIGHT'],
  [[-2, 0], 'LEFT_LEFT'],
].map(([k, align]) => ({ k, align }));
const FLIPS = [{ transposeA: true }, { adjointA: true, transposeB: true }, { adjointB: true }];

export default {
  'matmul of complex batches with each flip': all(
    ...[
      [2, 2],
      [2, 2, 2],
    ].map((shape) => op([c128(shape), c128([2, 2])], (tf, a, b) => FLIPS.map((flip) => tf.matmul(a, b, flip)))),
  ),
  'matmul of an unknown rank': op([declared(null, f32([2, 3])), f32([3, 2])], named('matmul')),
  'the second derivative of matmul': op([f64([2, 3]), f64([3, 2])], slopeOf(named('matmul'))),
  ...table('einsum %', EINSUMS, (equation, shapes) =>
    op(
      shapes.map((shape) => f64(shape)),
      (tf, ...xs) => tf.einsum(equation, ...xs),
    ),
  ),
  'einsum of other dtypes and unknown shapes': all(
    op([c64([2, 3]), c64([3])], (tf, ...xs) => tf.einsum('ij,j->i', ...xs)),
    forward([i32([2, 3]), i32([3])], (tf, ...xs) => tf.einsum('ij,j->i', ...xs)),
    op([declared(null, f32([2, 3])), batch(f32([3, 2]))], (tf, ...xs) => [
      tf.einsum('ij,jk->ik', ...xs),
      tf.einsum('...j,jk->...k', ...xs),
    ]),
  ),
  'tensordot of unknown shapes and negative axes': all(
    op([declared(null, f32([2, 3])), f32([3, 2])], named('tensordot', 1)),
    op([batch(f32([2, 3])), f32([2, 3])], named('tensordot', [-1, 1])),
  ),
  'norms of matrices and complex numbers': all(
    op([f64([3, 2, 4])], (tf, x) => [
      tf.reshape(tf.norm(x, 2, [2, 0]), [2]),
      tf.norm(x, Infinity, [0, 1], true),
      tf.norm(x, 0.5, 1),
    ]),
    forward([c64([2, 3])], (tf, z) => [tf.norm(z), tf.norm(z, 1, 0)]),
  ),
  'normalize and cross': op([f32([2, 3]), f32([2, 3])], (tf, a, b) => [
    tf.linalg.normalize(a, { axis: 1 }),
    tf.cross(a, b),
  ]),
  'matrixTranspose and adjoint': all(
    op([c64([2, 2, 3])], each('linalg.adjoint', 'matrixTranspose')),
    op([declared(null, f32([2, 3]))], named('matrixTranspose')),
  ),

  'bands of diagonals are read and written': op([f32([2, 3, 4]), f32([2, 3, 4])], (tf, a, b) =>
    BANDS.map((band) => {
      const packed = tf.linalg.diagPart(a, { ...band, paddingValue: 9 });
      return [
        packed,
        tf.linalg.setDiag(b, packed, band),
        tf.linalg.diag(packed, { ...band, numRows: 3, numCols: 4, paddingValue: -1 }),
      ];
    }),
  ),
  'matrixDiag finds its own size': op([f32([2, 3])], (tf, v) =>
    [{ k: 1 }, { k: -2, numCols: 3 }, { numRows: 5 }, { k: [0, 1] }].map((options) => tf.matrixDiag(v, options)),
  ),
  'diagonals of other dtypes and ranks': all(
    forward([bool([3]), c64([2])], (tf, a, b) => [tf.matrixDiag(a), tf.matrixDiag(b)]),
    op([f32([2, 2])], (tf, x) => [tf.diag(x), tf.diagPart(tf.diag(x))]),
    forward([f32([0, 3])], each('matrixDiagPart', 'trace')),
  ),
  'eye of fed sizes': forward([ints(2), ints(3)], (tf, rows, columns) => [
    tf.eye(rows),
    tf.eye(columns, rows, [2], tf.bool),
    tf.eye(0),
  ]),

  'inverse and solve of complex numbers': op([c128([2, 3, 3]), c128([2, 3, 2])], (tf, a, b) => [
    tf.linalg.inv(a),
    tf.linalg.solve(a, b),
    tf.linalg.solve(a, b, true),
    tf.linalg.triangularSolve(a, b, false, true),
  ]),
  // TensorFlow's gradients of these two are not their slopes.
  'the inverse of the adjoint, and a complex determinant': forward([c128([3, 3])], (tf, z) => [
    tf.linalg.inv(z, true),
    tf.linalg.det(z),
  ]),
  'slogdet, logdet and lu': all(
    op([f64([3, 3, 3])], (tf, x) => [tf.linalg.slogdet(x)[1], tf.linalg.logdet(gram(tf, x))]),
    forward([f32([2, 4, 4]), c64([2, 2])], (tf, x, z) => [tf.linalg.slogdet(x), tf.linalg.slogdet(z), tf.linalg.lu(x)]),
  ),
  'singular determinants': forward(
    [
      floats([
        [1, 2],
        [2, 4],
      ]),
    ],
    each('linalg.det', 'linalg.slogdet'),
  ),
  'empty matrices': forward([f32([2, 0, 0]), f32([0, 2, 2])], (tf, ...xs) =>
    xs.map((x) => each('linalg.det', 'linalg.inv', 'cholesky')(tf, x)),
  ),
  'triangularSolve broadcasts': op([invertible(f64, [3, 3]), f64([2, 3, 1])], named('linalg.triangularSolve')),
  'choleskySolve and a complex cholesky': all(
    op([invertible(f64, [3, 3]), f64([3, 2])], (tf, a, b) => tf.choleskySolve(tf.cholesky(gram(tf, a)), b)),
    op([c128([3, 5])], (tf, z) => tf.cholesky(gram(tf, z))),
  ),
  'cholesky of a matrix that is not positive': forward(
    [
      floats([
        [1, 2],
        [2, 1],
      ]),
    ],
    (tf, x) => tf.matrixBandPart(tf.cholesky(x), -1, 0),
  ),
  lstsq: all(
    ...[
      [5, 3],
      [2, 4],
    ].map(([m, n]) =>
      forward([f64([m, n]), f64([m, 2])], (tf, a, b) => [
        tf.linalg.lstsq(a, b),
        tf.linalg.lstsq(a, b, 0.5),
        tf.linalg.lstsq(a, b, { fast: false }),
      ]),
    ),
  ),
  'pinv and matrixRank': all(
    op([f64([2, 4, 3])], named('linalg.pinv')),
    forward(
      [
        given('float64', [
          [1, 2, 3],
          [2, 4, 6],
        ]),
      ],
      each('linalg.pinv', 'linalg.matrixRank'),
    ),
  ),
  ...table('qr of a % matrix', { tall: [2, 4, 2], square: [3, 3], wide: [2, 4] }, (_, shape) =>
    all(
      op([f64(shape)], (tf, x) => tf.qr(x).map((part) => power(tf, part))),
      forward([c128(shape)], (tf, z) => [tf.matmul(...tf.qr(z, true)), power(tf, tf.qr(z)[1])]),
    ),
  ),
  ...table('svd of a % matrix', { tall: [2, 4, 2], square: [3, 3], wide: [2, 4] }, (_, shape) =>
    all(
      ...[f64, c128].map((make) => op([make(shape)], (tf, x) => tf.svd(x).map((part) => power(tf, part)))),
      forward([f32(shape)], (tf, x) =>
        tf
          .svd(x, true)
          .slice(1)
          .map((part) => gram(tf, part)),
      ),
    ),
  ),
  'svd of a larger matrix, and of one that lacks rank': forward([f64([40, 23]), f64([5, 1])], (tf, x, v) => [
    tf.svd(x, { computeUv: false }),
    gram(tf, tf.svd(gram(tf, v))[1]).add(1),
  ]),
  'eigh reads the lower triangle': all(
    ...[f64, c128].map((make) =>
      op([make([2, 3, 3])], (tf, x) => {
        const [values, vectors] = tf.linalg.eigh(
          tf.linalg.setDiag(x, tf.cast(tf.real(tf.linalg.diagPart(x)), x.dtype)),
        );
        return [tf.real(values), power(tf, vectors)];
      }),
    ),
    op([f64([23, 23])], (tf, x) => tf.linalg.eigvalsh(x).at('::5')),
    forward([f32([1, 1])], named('linalg.eigh')),
  ),

  'fft3d, and transforms of one element': all(
    op([c128([2, 3, 2])], each('signal.fft3d', 'signal.ifft3d')),
    forward([c64([2, 1]), c64([0, 4])], (tf, ...xs) => xs.map((x) => tf.signal.fft(x))),
  ),
  'rfft cuts or pads its input': op([batch(f32([2, 6]))], (tf, x) => [
    tf.signal.rfft(x),
    tf.signal.rfft(x, [9]),
    tf.signal.rfft2d(x),
  ]),
  'rfft of a shorter length': forward([f64([3, 4, 6])], (tf, x) => [
    tf.signal.rfft(x, [3]),
    tf.signal.rfft3d(x, [2, 4, 5]),
  ]),
  'irfft of even and odd lengths': op([f64([2, 7])], (tf, x) => [
    tf.signal.irfft(tf.signal.rfft(x)),
    tf.signal.irfft(tf.signal.rfft(x), [7]),
    tf.signal.irfft2d(tf.signal.rfft2d(x), [2, 7]),
  ]),

  'default names': described([batch(f32([2, 3, 3])), f32([3, 3]), c64([4])], (tf, x, m, z) => [
    tf.matmul(m, m),
    m.matmul(m),
    tf.matmul(x, m),
    tf.linalg.matvec(m, m.at(0)),
    tf.tensordot(x, m, 1),
    tf.einsum('bij,jk->bik', x, m),
    tf.eye(2),
    each(
      'trace',
      'matrixTranspose',
      'linalg.adjoint',
      'matrixDiag',
      'matrixDiagPart',
      'matrixInverse',
      'matrixDeterminant',
      'cholesky',
      'qr',
      'svd',
      'linalg.eigh',
      'norm',
    )(tf, x),
    tf.matrixBandPart(x, 0, 0),
    tf.matrixSolve(m, m),
    tf.matrixTriangularSolve(m, m),
    tf.matrixSetDiag(m, m.at(0)),
    tf.fft(z),
    tf.signal.rfft(m),
    tf.signal.irfft(z),
  ]),
  refusals: all(
    rejected([f32([2, 2]), f32([2, 2])], named('matmul', { transposeA: true, adjointA: true })),
    rejected([f32([2, 2, 2]), f32([3, 2, 2])], named('matmul')),
    ...['ij,jk->iz', 'ij,jk->ii', 'ij->i', 'ijk,jk->i', 'ij,ij->i', 'i1,jk'].map((equation) =>
      rejected([f32([2, 3]), f32([3, 2])], (tf, ...xs) => tf.einsum(equation, ...xs)),
    ),
    rejected([f32([2, 3]), f32([2, 3])], named('tensordot', 1)),
    rejected([f32([3])], named('norm', 'fro')),
    rejected([f32([3])], named('norm', -1)),
    rejected([f32([2, 2])], named('norm', 3, [0, 1])),
    rejected([f32([3])], named('trace')),
    rejected([f32([2, 3])], named('diagPart')),
    rejected([f32([2, 2])], named('matrixDiagPart', { k: 2 })),
    rejected([f32([2, 2]), f32([3])], named('matrixSetDiag')),
    rejected([i32([2, 2])], named('matrixInverse')),
    rejected([f32([2, 2]), f32([3, 1])], named('matrixSolve')),
    rejected([f32([3])], named('svd')),
    rejected([f32([4])], named('fft')),
    rejected([f32([2]), f32([2])], named('cross')),
  ),
  failures: all(
    failing(
      [
        floats([
          [1, 2],
          [2, 4],
        ]),
        f32([2, 1]),
      ],
      named('matrixSolve'),
    ),
    failing([batch(f32([2, 3]))], (tf, x) => tf.matrixBandPart(x, 3, 0)),
    failing([declared(null, f32([2, 3]))], named('cholesky')),
    failing([declared(null, f32([2, 3])), f32([2])], (tf, ...xs) => tf.einsum('ij,j->i', ...xs)),
  ),
};
