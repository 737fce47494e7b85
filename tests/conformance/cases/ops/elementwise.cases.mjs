// Ops that work element by element: every dtype, broadcasting, special values and casts.
import { batch, bool, c128, c64, declared, f32, f64, given, i32, i64, u8 } from '../../inputs.mjs';
import { all, failing, forward, op, rejected, table } from '../../makers.mjs';

const named =
  (name) =>
  (tf, ...xs) =>
    tf[name](...xs);
const each =
  (...names) =>
  (tf, ...xs) =>
    names.map((name) => tf[name](...xs));

const [ANY, POSITIVE, UNIT] = [
  [-3, 3],
  [0.1, 5],
  [-0.95, 0.95],
];
const UNARY = {
  abs: ANY,
  negative: ANY,
  sign: ANY,
  square: ANY,
  sqrt: POSITIVE,
  rsqrt: POSITIVE,
  reciprocal: POSITIVE,
  exp: ANY,
  expm1: ANY,
  log: POSITIVE,
  log1p: [-0.9, 4],
  sin: [-7, 7],
  cos: [-7, 7],
  tan: [-1.4, 1.4],
  asin: UNIT,
  acos: UNIT,
  atan: ANY,
  sinh: ANY,
  cosh: ANY,
  tanh: ANY,
  asinh: ANY,
  acosh: [1.1, 6],
  atanh: UNIT,
  sigmoid: [-5, 5],
  logSigmoid: [-5, 5],
  erf: ANY,
  erfc: ANY,
  lgamma: [2.2, 9],
  floor: ANY,
  ceil: ANY,
  round: ANY,
};
const BINARY = {
  add: [ANY, ANY],
  subtract: [ANY, ANY],
  multiply: [ANY, ANY],
  divide: [ANY, POSITIVE],
  pow: [POSITIVE, ANY],
  maximum: [ANY, ANY],
  minimum: [ANY, ANY],
  squaredDifference: [ANY, ANY],
  atan2: [ANY, ANY],
  floormod: [
    [-9, 9],
    [1, 3],
  ],
  floordiv: [
    [-9, 9],
    [1, 3],
  ],
};
const BROADCASTS = {
  'a scalar': [f32([]), f32([3, 7])],
  'a row': [f32([3, 7]), f32([7])],
  'a column': [f32([3, 7]), f32([3, 1])],
  'a column with a row': [f32([5, 1]), f32([1, 7])],
  'alternating axes': [f32([2, 1, 3, 1]), f32([3, 1, 2])],
  'five axes': [f32([2, 1, 2, 1, 3]), f32([1, 2, 2, 2, 1])],
  'an unknown batch that turns out to be 1': [batch(f32([1, 5])), batch(f32([3, 5]))],
  'an unknown batch with a known one': [batch(f32([1, 5])), f32([3, 1])],
  'an unknown rank': [declared(null, f32([3, 1])), f32([5])],
  'an empty axis': [f32([0, 3]), f32([1, 3])],
};

const EXTREMES = [-Infinity, -1e30, -100, -1, 0, 1, 100, 1e30, Infinity, NaN];
const TINY = [1e-20, -1e-12, 1e-8, -1e-6, 1e-5, -1e-4, 1e-3];
const atExtremes = (name) =>
  all(...['float32', 'float64'].map((dtype) => forward([given(dtype, EXTREMES)], named(name))));
const specialPairs = [
  given('float32', [[-Infinity], [-2], [0], [3], [Infinity], [NaN]]),
  given('float32', [-Infinity, -2, 0, 3, Infinity, NaN]),
];
const signedPairs = (dtype) => [given(dtype, [[7], [-7], [6], [-6], [0]]), given(dtype, [3, -3, 1, -1, 10])];
const castTo =
  (...dtypes) =>
  (tf, x) =>
    dtypes.map((dtype) => tf.cast(x, tf[dtype]));

export default {
  ...table('% of floats', UNARY, (name, range) =>
    all(op([f32([19], ...range)], named(name)), op([batch(f64([7], ...range))], named(name))),
  ),
  ...table(
    '% of complex numbers',
    [
      'abs',
      'negative',
      'square',
      'sqrt',
      'reciprocal',
      'exp',
      'log',
      'sin',
      'cos',
      'tanh',
      'conj',
      'real',
      'imag',
      'angle',
    ],
    (name) => all(op([c64([7], -1.2, 1.2)], named(name)), op([c128([3], -1.2, 1.2)], named(name))),
  ),
  'abs, negative, sign and square of integers': all(
    ...[i32, i64].map((make) => forward([make([19])], each('abs', 'negative', 'sign', 'square'))),
  ),
  'complex joins two parts': all(
    op([f32([7]), f32([7])], named('complex')),
    op([f64([3, 1]), f64([2])], named('complex')),
  ),

  ...table('% of floats', BINARY, (name, [a, b]) =>
    all(
      op([f32([19], ...a), f32([19], ...b)], named(name)),
      op([batch(f64([2, 3], ...a)), f64([3], ...b)], named(name)),
    ),
  ),
  ...table('% of integers', ['add', 'subtract', 'multiply', 'maximum', 'minimum', 'squaredDifference'], (name) =>
    all(forward([i32([19]), i32([19])], named(name)), forward([i64([3, 1]), i64([7])], named(name))),
  ),
  ...table('% of complex numbers', ['add', 'subtract', 'multiply', 'divide'], (name) =>
    all(op([c64([7]), c64([7], 0.5, 2)], named(name)), op([c128([2, 1]), c128([3], 0.5, 2)], named(name))),
  ),
  ...table(
    '% of integers of either sign',
    ['floordiv', 'floorDiv', 'floormod', 'truncatediv', 'truncatemod', 'div', 'truediv', 'divide'],
    (name) => all(forward(signedPairs('int32'), named(name)), forward(signedPairs('int64'), named(name))),
  ),
  'floordiv and mod of floats of either sign': forward(
    [given('float32', [[7.5], [-7.5], [6], [-0.25]]), given('float32', [2, -2, 0.5])],
    each('floordiv', 'mod'),
  ),
  'div, truediv and realdiv of floats': op([f32([7]), f32([7], 1, 3)], each('div', 'truediv', 'realdiv')),
  'divNoNan gives 0 for a zero divisor': op([f32([5]), given('float32', [2, 0, -4, 0, 0.5])], named('divNoNan')),
  'pow of integers': all(
    forward([i32([7], -4, 5), i32([7], 0, 7)], named('pow')),
    forward([given('int64', [3, -7]), given('int64', [39, 21])], named('pow')),
  ),
  'pow of a negative base': forward(
    [given('float32', [[-2], [-0.5], [0]]), given('float32', [-3, 0, 0.5, 2, 3])],
    named('pow'),
  ),
  'pow with a constant exponent': op([f32([7], 0.5, 3)], (tf, x) => [2, 3, 0.5, -1, 0].map((n) => tf.pow(x, n))),
  'pow has a finite gradient at a base of 0 or less': op(
    [given('float32', [-3, 0, 2]), given('float32', [2, 2, 2])],
    named('pow'),
  ),
  addN: all(
    op([f32([7]), f32([7]), f32([7])], (tf, a, b, c) => tf.addN([a, b, c, a])),
    forward([i32([5]), i32([5])], (tf, ...xs) => tf.addN(xs)),
  ),
  'operator methods': op([f32([7], 0.5, 2), f32([7], 0.5, 2)], (tf, a, b) =>
    a.add(b).mul(a.sub(3)).div(b.pow(2)).neg(),
  ),
  'a bare number takes the dtype of the other operand': forward([f64([3]), i32([3]), i64([3]), c64([3])], (tf, ...xs) =>
    xs.map((x) => tf.multiply(x, 3)),
  ),
  'tf.math holds the same ops': forward([f32([3], 1, 2)], (tf, x) => [
    tf.math.log(x),
    tf.math.rsqrt(x),
    tf.math.add(x, x),
    tf.math.isNan(x),
  ]),

  ...table(
    '% compares every real dtype',
    ['equal', 'notEqual', 'less', 'lessEqual', 'greater', 'greaterEqual'],
    (name) =>
      all(
        forward([f32([19]), f32([19])], named(name)),
        forward([f64([3, 1]), f64([3])], named(name)),
        forward([i32([19], 0, 3), i32([19], 0, 3)], named(name)),
        forward([i64([7], 0, 3), given('int64', 1)], named(name)),
        forward(specialPairs, named(name)),
      ),
  ),
  'equal of bools, complex numbers and strings': all(
    forward([bool([7]), bool([7])], each('equal', 'notEqual')),
    forward(
      [
        given('complex64', [
          [1, 2],
          [1, 3],
          [0, 2],
        ]),
        given('complex64', [1, 2]),
      ],
      each('equal', 'notEqual'),
    ),
    forward([given('string', ['a', 'b', '']), given('string', 'b')], each('equal', 'notEqual')),
  ),
  ...table('%', ['logicalAnd', 'logicalOr', 'logicalXor'], (name) =>
    all(forward([bool([19]), bool([19])], named(name)), forward([bool([2, 1]), bool([3])], named(name))),
  ),
  logicalNot: forward([bool([19])], named('logicalNot')),

  ...table('broadcasting %', BROADCASTS, (_, inputs) => op(inputs, (tf, a, b) => tf.subtract(tf.multiply(a, b), b))),

  ...table(
    '% at the extremes',
    ['exp', 'expm1', 'log', 'log1p', 'sqrt', 'rsqrt', 'reciprocal', 'tanh', 'sigmoid', 'atan', 'erf', 'floor'],
    atExtremes,
  ),
  ...table('% of infinities and NaN', ['add', 'multiply', 'divide', 'pow', 'maximum', 'minimum'], (name) =>
    forward(specialPairs, named(name)),
  ),
  'isNan, isInf and isFinite': forward([given('float32', EXTREMES)], each('isNan', 'isInf', 'isFinite')),
  'x - x, x * 0 and x / x keep NaN': forward(
    [given('float32', [1, 0, Infinity, NaN]), given('float32', 0)],
    (tf, x, zero) => [x.sub(x), x.mul(zero), x.div(x)],
  ),
  'inverse functions outside their domain': forward(
    [given('float32', [-2, -1, 1, 2])],
    each('asin', 'acos', 'acosh', 'atanh'),
  ),
  'tiny arguments keep their relative accuracy': forward([given('float32', TINY)], (tf, x) =>
    each(
      'tanh',
      'sin',
      'tan',
      'sinh',
      'asin',
      'atan',
      'asinh',
      'atanh',
      'expm1',
      'log1p',
      'erf',
    )(tf, x).map((y) => y.div(x)),
  ),
  'sigmoid and softplus keep their relative accuracy far to the left': forward(
    [given('float32', [-8, -15, -30, -60])],
    (tf, x) => [tf.sigmoid(x), tf.nn.softplus(x)].map((y) => y.div(tf.exp(x))),
  ),
  'exp and log reach the ends of float32': forward([given('float32', [-87, -50, 50, 88.5])], (tf, x) => [
    tf.exp(x),
    tf.log(tf.exp(x)),
  ]),
  'sin and cos of large arguments': forward(
    [given('float32', [100, -1234.5, 31415.926, 1e5, -1e6, Infinity])],
    each('sin', 'cos'),
  ),
  'round sends halves to the even neighbour': forward(
    [given('float32', [-2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 0.49999997, 3.5, -7.51])],
    each('round', 'rint'),
  ),
  'gradients at a kink': op([given('float32', [-1, 0, 1]), given('float32', [0, 0, 0])], (tf, x, zero) => [
    tf.abs(x),
    tf.maximum(x, zero),
    tf.minimum(x, zero),
  ]),
  'int32 overflow wraps': forward(
    [given('int32', [2147483647, -2147483648, 65536, 46341, -123456789]), given('int32', [1, -1, 65536, 46341, 1000])],
    each('add', 'subtract', 'multiply'),
  ),
  'int64 is exact past 2 ** 53, and wraps': forward(
    [given('int64', [2n ** 53n + 1n, 2n ** 63n - 1n, -(2n ** 62n) - 3n]), given('int64', [2n ** 53n, 2n, 7n])],
    each('add', 'multiply', 'floordiv', 'floormod', 'greater'),
  ),
  'complex abs does not overflow or underflow on the way': all(
    forward(
      [
        given('complex64', [
          [3e30, 4e30],
          [-1e38, 1e38],
          [0, 0],
          [Infinity, 1],
        ]),
      ],
      named('abs'),
    ),
    forward([given('complex64', [[3e-30, 4e-30]])], (tf, z) => tf.log(tf.abs(z))),
    forward(
      [
        given('complex128', [
          [3e200, -4e200],
          [0, -2],
        ]),
      ],
      named('abs'),
    ),
  ),

  'cast from float32 truncates': forward([f32([19], -9, 9)], castTo('int32', 'int64', 'int16', 'float64', 'complex64')),
  'cast from float64': forward(
    [given('float64', [0.1, -2.9, 1e9 + 0.5, 0])],
    castTo('float32', 'int32', 'int64', 'bool', 'complex128'),
  ),
  'cast from int32': forward(
    [given('int32', [0, 1, -1, 255, 256, 300, 70000])],
    castTo('float32', 'float64', 'int64', 'int16', 'uint8', 'bool'),
  ),
  'cast from int64': forward(
    [given('int64', [0n, -5n, 2n ** 32n, 2n ** 31n + 7n, 2n ** 40n + 3n])],
    castTo('int32', 'float32', 'float64', 'bool'),
  ),
  'cast from bool': forward([bool([19])], castTo('float32', 'float64', 'int32', 'int64', 'uint8')),
  'cast to and from uint8': all(
    forward([u8([19])], castTo('float32', 'int32', 'bool')),
    forward([f32([19], 0, 256)], castTo('uint8')),
  ),
  'cast from complex drops the imaginary part': forward([c64([5])], castTo('float32', 'float64', 'complex128')),
  'cast to bool is true for all but zero': forward(
    [given('float32', [0, -0, 0.25, -1e-20, Infinity, NaN])],
    castTo('bool'),
  ),
  'cast passes a gradient between floats only': all(
    op([f32([7])], castTo('float64')),
    op([f32([3])], (tf, x) => tf.cast(tf.cast(x, tf.int32), tf.float32)),
  ),
  'toFloat, toDouble, toInt32 and toInt64': all(
    forward([i32([3])], each('toFloat', 'toDouble')),
    forward([f32([3], -9, 9)], each('toInt32', 'toInt64')),
  ),
  'saturateCast clamps first': forward([given('float32', [-5, 0.9, 254.9, 300])], (tf, x) =>
    tf.saturateCast(x, tf.uint8),
  ),

  'operands must share a dtype': all(
    rejected([f32([3]), i32([3])], named('add')),
    rejected([f32([3]), f64([3])], named('multiply')),
    rejected([i32([3]), i64([3])], named('less')),
  ),
  'an op refuses a dtype that it lacks': all(
    rejected([i32([3])], named('sqrt')),
    rejected([f32([3]), f32([3])], named('logicalAnd')),
    rejected([c64([3]), c64([3])], named('less')),
    rejected([bool([3]), bool([3])], named('add')),
  ),
  'a fraction does not become an integer operand': rejected([i32([3])], (tf, x) => tf.multiply(x, 0.5)),
  'shapes that do not broadcast': all(
    rejected([f32([2, 3]), f32([2])], named('add')),
    failing([batch(f32([2, 3])), batch(f32([4, 3]))], named('add')),
  ),
  'addN does not broadcast': rejected([f32([2, 3]), f32([3])], (tf, ...xs) => tf.addN(xs)),
  'integer division by zero': all(
    ...['floordiv', 'floormod'].map((name) => failing([i32([3]), given('int32', [1, 0, 2])], named(name))),
  ),
  'an integer to a negative power': failing([given('int32', [2]), given('int32', [-1])], named('pow')),
  checkNumerics: all(
    op([f32([3])], (tf, x) => tf.checkNumerics(x, 'bad')),
    failing([given('float32', [1, NaN])], (tf, x) => tf.checkNumerics(x, 'bad')),
  ),
};
