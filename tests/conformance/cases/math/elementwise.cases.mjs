// Elementwise math beyond the everyday: complex arguments, narrow dtypes, special functions and second derivatives.
import { batch, bool, c128, c64, declared, f32, f64, given, i32, i64, u8 } from '../../inputs.mjs';
import { all, failing, forward, op, rejected, table } from '../../makers.mjs';
import { described, each, floats, ints, named, slopeOf } from './support.mjs';

const COMPLEX = ['rsqrt', 'expm1', 'log1p', 'tan', 'sinh', 'cosh', 'asinh', 'acosh', 'atanh', 'sigmoid'];
const SMOOTH = ['sqrt', 'rsqrt', 'reciprocal', 'tanh', 'sigmoid', 'log', 'erf', 'lgamma', 'abs', 'logSigmoid'];
const ACTIVATIONS = ['relu', 'relu6', 'leakyRelu', 'elu', 'selu', 'softplus', 'swish'];
const SPECIAL = {
  digamma: [[0.2, 9]],
  'math.erfinv': [[-0.95, 0.95]],
  'math.ndtri': [[0.01, 0.99]],
  'math.erfcinv': [[0.1, 1.9]],
  'math.besselI0': [[-9, 9]],
  'math.besselI1': [[-9, 9]],
  'math.besselI0e': [[-20, 20]],
  'math.besselI1e': [[-20, 20]],
  zeta: [
    [1.5, 4],
    [0.5, 3],
  ],
  igamma: [
    [0.5, 6],
    [0.2, 8],
  ],
  igammac: [
    [0.5, 6],
    [0.2, 8],
  ],
  betainc: [
    [0.5, 4],
    [0.5, 4],
    [0.05, 0.95],
  ],
  'math.xlogy': [
    [-2, 2],
    [0.5, 3],
  ],
  'math.xlog1py': [
    [-2, 2],
    [0.5, 3],
  ],
  'math.xdivy': [
    [-2, 2],
    [0.5, 3],
  ],
  'math.multiplyNoNan': [
    [-2, 2],
    [-2, 2],
  ],
};
const BITWISE = ['bitwiseAnd', 'bitwiseOr', 'bitwiseXor'].map((name) => `bitwise.${name}`);
const inDtypes = (dtypes, inputs, build) =>
  forward(inputs, (tf, ...xs) => dtypes.map((dtype) => build(tf, ...xs.map((x) => tf.cast(x, tf[dtype])))));

export default {
  ...table('% of complex numbers', COMPLEX, (name) =>
    all(op([c64([5], -1.2, 1.2)], named(name)), op([c128([5], -1.2, 1.2)], named(name))),
  ),
  'inverse circular functions and sign of complex numbers': forward([c128([7])], each('asin', 'acos', 'atan', 'sign')),
  'pow, squaredDifference and divNoNan of complex numbers': all(
    op([c128([5]), c128([5])], each('pow', 'divNoNan')),
    forward([c64([5]), c64([5])], named('squaredDifference')),
  ),
  'complex functions on the axes': forward(
    [
      given('complex64', [
        [0, 0],
        [-4, 0],
        [4, 0],
        [0, -3],
      ]),
    ],
    each('sqrt', 'exp', 'sign', 'angle', 'square'),
  ),
  'the parts of real numbers': forward([floats([-2, 0, 3])], each('real', 'imag', 'angle', 'conj')),
  'hyperbolic functions far out': forward(
    [floats([-1e30, -88, -20, 20, 88, 1e30, Infinity])],
    each('sinh', 'cosh', 'asinh', 'acosh'),
  ),
  ...table('%', SPECIAL, (name, ranges) =>
    all(
      ...[f32, f64].map((make) =>
        op(
          ranges.map((range) => make([7], ...range)),
          named(name),
        ),
      ),
    ),
  ),
  'polygamma and lbeta': all(
    op([f64([5], 0.5, 4)], (tf, x) => [1, 2, 3].map((n) => tf.polygamma(tf.constant(n, tf.float64), x))),
    op([f32([2, 3], 0.5, 4)], named('lbeta')),
  ),
  'a zero hides an infinity': forward(
    [floats([0, 0, 2, Infinity]), floats([0, -1, 0, 0])],
    each('math.xlogy', 'math.xlog1py', 'math.xdivy', 'math.multiplyNoNan', 'math.divideNoNan'),
  ),
  reciprocalNoNan: op([floats([0, 2, -4])], named('math.reciprocalNoNan')),
  nextafter: forward([floats([1, 1, -1, 0, 3]), floats([2, 0, -2, 0, 3])], (tf, a, b) =>
    tf.math
      .nextafter(a, b)
      .sub(a)
      .mul(2 ** 24),
  ),
  'truncatediv and truncatemod of floats': forward(
    [floats([[7.5], [-7.5]]), floats([2, -2])],
    each('truncatediv', 'truncatemod'),
  ),
  'polyval, scalarMul and accumulateN': op([f32([3]), f32([])], (tf, x, s) => [
    tf.math.polyval([s, s.neg(), s], x),
    tf.scalarMul(s, x),
    tf.accumulateN([x, x, x]),
  ]),

  ...table('the second derivative of %', SMOOTH, (name) => op([f64([5], 0.3, 3)], slopeOf(named(name)))),
  ...table('the second derivative of %', ACTIVATIONS, (name) => op([f64([7], -3, 8)], slopeOf(named(`nn.${name}`)))),
  ...table(
    'the second derivative of %',
    ['multiply', 'divide', 'pow', 'atan2', 'maximum', 'squaredDifference'],
    (name) => op([f64([2, 3], 0.5, 2), f64([3], 0.5, 2)], slopeOf(named(name))),
  ),
  'crelu, swish with a beta and leakyRelu of integers': all(
    op([f32([2, 3])], (tf, x) => [tf.nn.crelu(x), tf.nn.crelu(x, { axis: 0 }), tf.nn.swish(x, 1.5)]),
    forward([i32([5])], each('nn.leakyRelu', 'nn.relu', 'nn.relu6')),
  ),

  'narrow and unsigned integers wrap': inDtypes(
    ['int8', 'int16', 'uint8', 'uint16', 'uint32'],
    [i32([7], 0, 120), i32([7], 1, 120)],
    each('add', 'subtract', 'multiply', 'maximum', 'less', 'floordiv', 'floormod'),
  ),
  'truediv of narrow integers gives float32': forward([u8([5]), u8([5], 1, 9)], named('truediv')),
  'the most negative integer over -1': forward([ints([-2147483648]), ints([-1])], named('floormod')),
  'bitwise logic': inDtypes(
    ['int8', 'uint16', 'int32', 'int64'],
    [i32([7], -99, 99), i32([7], -99, 99)],
    (tf, a, b) => [each(...BITWISE)(tf, a, b), tf.bitwise.invert(a)],
  ),
  'shifts clamp their count': inDtypes(
    ['int8', 'int32', 'int64'],
    [ints([[1], [-77], [100]]), ints([-1, 0, 3, 7, 31, 70])],
    each('bitwise.leftShift', 'bitwise.rightShift'),
  ),
  bitcast: forward([f32([3, 2]), i64([2])], (tf, x, n) => [
    tf.bitcast(x, tf.int32),
    tf.bitcast(x, tf.uint8),
    tf.bitcast(x, tf.complex64),
    tf.bitcast(n, tf.int32),
  ]),
  'cast of bare numbers': forward([], (tf) => [
    tf.cast(16777217, tf.int32),
    tf.cast([1.5, -2.5], tf.int64),
    tf.cast(3, tf.float32),
    tf.cast([true, false], tf.float32),
  ]),
  'cast between complex and real passes a gradient': all(
    op([f32([3])], (tf, x) => tf.cast(x, tf.complex128)),
    op([c64([3])], (tf, z) => tf.cast(z, tf.float32)),
  ),
  'saturateCast to each integer': forward([floats([-1e20, -200, -1, 200, 70000])], (tf, x) =>
    ['int8', 'int16', 'uint16', 'int32'].map((dtype) => tf.saturateCast(x, tf[dtype])),
  ),
  'add joins strings': forward([given('string', [['a'], ['bc']]), given('string', ['', 'x'])], named('add')),
  'where with a scalar condition, and of other dtypes': forward(
    [bool([]), bool([2]), c64([2]), given('string', ['a', 'b'])],
    (tf, all, some, z, text) => [
      tf.where(all, z, z.neg()),
      tf.where(some, text, tf.constant(['x', 'y'])),
      tf.where(some, some, tf.logicalNot(some)),
    ],
  ),

  'clipByValue at its limits': op([floats([-1, 0, 1, 2]), floats(0), floats(1)], named('clipByValue')),
  'clipByNorm of zeros, and clipByAverageNorm': all(
    op([floats([0, 0])], named('clipByNorm', 1)),
    op([f32([2, 3])], named('clipByAverageNorm', 0.1)),
  ),
  'clipByGlobalNorm has a gradient, and takes a norm': op([f32([3]), f32([2, 2])], (tf, ...xs) => [
    tf.clipByGlobalNorm(xs, 0.5),
    tf.clipByGlobalNorm(xs, 1, tf.constant(4)),
  ]),
  'clipByGlobalNorm of an infinity gives NaN': forward([floats([1, Infinity])], (tf, x) => tf.clipByGlobalNorm([x], 1)),
  async 'clipping keeps gradients sparse or absent'({ tf, show }) {
    const slices = new tf.IndexedSlices(
      tf.constant([[3.5, 4.5]]),
      tf.constant([1], tf.int32),
      tf.constant([3, 2], tf.int32),
    );
    const [[clipped, absent], norm] = tf.clipByGlobalNorm([slices, null], 1);
    const results = [clipped, tf.clipByNorm(slices, 2), tf.clipByValue(slices, 0, 4)];
    show(absent, await new tf.Session().run([norm, results.map((each) => [each.values, each.indices])]));
  },
  'range takes the widest dtype': forward([f64([], 3, 4), given('int64', 3)], (tf, x, n) => [
    tf.range(x),
    tf.range(1, n),
    tf.range(0, 1.5, 0.5),
    tf.range(3, { dtype: tf.float32 }),
  ]),
  'linspace of tensors': op([f32([2]), f32([], 3, 4), ints(4)], (tf, a, b, n) => [
    tf.linspace(a, b, 3),
    tf.linspace(a, b, 3, { axis: -1 }),
    tf.linspace(b, b.neg(), n),
  ]),

  'default names': described([f32([3]), i32([3]), c64([3])], (tf, x, n, z) => [
    each(
      'add',
      'subtract',
      'multiply',
      'divide',
      'div',
      'truediv',
      'realdiv',
      'floordiv',
      'floorDiv',
      'mod',
      'pow',
      'divNoNan',
      'math.multiplyNoNan',
      'equal',
      'maximum',
      'complex',
      'math.xlogy',
    )(tf, x, x),
    each(
      'negative',
      'abs',
      'round',
      'sigmoid',
      'logSigmoid',
      'nn.relu6',
      'nn.leakyRelu',
      'nn.softplus',
      'nn.crelu',
      'toDouble',
      'toFloat',
      'isFinite',
    )(tf, x),
    each('divide', 'div')(tf, n, n),
    each('abs', 'real', 'imag', 'angle', 'conj')(tf, z),
    [x.add(1), x.sub(1), x.mul(2), x.div(2), n.div(2), x.pow(2), x.neg(), x.less(0), x.greater(0)],
    [
      tf.cast(x, tf.int32),
      tf.saturateCast(x, tf.uint8),
      tf.addN([x, x]),
      tf.addN([x]),
      tf.range(3),
      tf.logicalXor(x.less(0), x.less(1)),
    ],
    [tf.clipByValue(x, 0, 1), tf.clipByNorm(x, 1), tf.globalNorm([x]), tf.clipByGlobalNorm([x, x], 1)],
  ]),
  'chosen names': described([batch(f32([3]))], (tf, x) =>
    tf.nameScope('outer', () => [
      ...['add', 'divide', 'pow', 'floordiv', 'less'].map((name) => tf[name](x, x, 'y')),
      tf.abs(x, 'y'),
      tf.cast(x, tf.int32, 'y'),
      tf.clipByValue(x, 0, 1, 'y'),
      tf.nn.leakyRelu(x, 0.1, 'y'),
    ]),
  ),
  refusals: all(
    rejected([f32([3])], named('bitwise.invert')),
    rejected([u8([3])], named('negative')),
    rejected([], (tf) => tf.addN([])),
    rejected([f32([3]), f64([3])], (tf, ...xs) => tf.addN(xs)),
    rejected([i32([3]), i32([3])], named('complex')),
    rejected([f32([3]), f64([3])], named('divide')),
    rejected([i32([3]), i64([3])], named('divide')),
    rejected([f32([2]), f32([2])], named('scalarMul')),
    rejected([f32([3])], named('bitcast', 'float64')),
    rejected([], (tf) => tf.range(0, 5, 0)),
    rejected([], (tf) => tf.range(5, 0)),
    rejected([f32([3]), f32([2, 3])], named('clipByValue', 1)),
    rejected([bool([2]), f32([3, 2]), f32([3, 2])], named('where')),
  ),
  failures: all(
    failing([ints(0)], (tf, step) => tf.range(0, 5, step)),

    failing([given('string', ['1'])], (tf, x) => tf.cast(x, tf.float32)),
    failing([declared(null, f32([2])), declared(null, f32([3]))], (tf, ...xs) => tf.addN(xs)),
    failing([floats([1, Infinity])], named('checkNumerics', 'bad')),
  ),
};
