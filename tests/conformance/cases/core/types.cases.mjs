// Dtypes and static shapes.

export default {
  'dtypes describe themselves'({ tf, show }) {
    for (const name of ['float32', 'float64', 'int32', 'int64', 'uint8', 'bool', 'complex64', 'complex128']) {
      const dtype = tf[name];
      show([
        dtype.name,
        dtype.size,
        dtype.isFloating,
        dtype.isInteger,
        dtype.isUnsigned,
        dtype.isComplex,
        dtype.isBool,
      ]);
    }
    show(String(tf.float32), tf.complex128.realDtype, tf.string);
  },

  async 'a dtype is one object, and its name stands for it'({ tf, show, raises }) {
    show(tf.asDtype('int32') === tf.int32, tf.double === tf.float64, tf.constant(1).dtype === tf.float32);
    show(tf.placeholder('float64').dtype, tf.cast(tf.constant(1), 'int64').dtype);
    await raises(() => tf.asDtype('float33'));
  },

  'the dtype of a variable is a reference to its base dtype'({ tf, show }) {
    const v = new tf.Variable(1);
    show(
      v.dtype === tf.float32,
      v.dtype.baseDtype === tf.float32,
      v.dtype.isFloating,
      tf.float32.isCompatibleWith(v.dtype),
    );
    show(v.assign(2).dtype, v.add(2).dtype, tf.float32.isCompatibleWith(tf.float64));
  },

  async 'a constant takes its dtype from its value'({ tf, show }) {
    const values = [1, [[1.5], [2]], true, 'text', 5n, Int32Array.of(1), Float64Array.of(0.1), Uint8Array.of(200), []];
    show(await new tf.Session().run(values.map((value) => tf.constant(value))));
  },

  async 'a constant is filled or reshaped to a given shape'({ tf, show, raises }) {
    const constants = [
      tf.constant(7, { shape: [2, 2] }),
      tf.constant([1, 2, 3, 4], tf.int32, [2, 2]),
      tf.constant([1, 2], { shape: [4] }),
    ];
    show(await new tf.Session().run(constants));
    await raises(() => tf.constant([1, 2, 3], { shape: [2] }));
    await raises(() => tf.constant([1, 2], { shape: [2, 1], verifyShape: true }));
  },

  async 'values that make no constant'({ tf, raises }) {
    await raises(() => tf.constant([[1, 2], [3]]));
    await raises(() => tf.constant(null));
    await raises(() => tf.constant(1.5, tf.int32));
    await raises(() => tf.constant('one', tf.float32));
  },

  async 'dtypes are never promoted, but a bare number follows the other operand'({ tf, show, raises }) {
    const [float, double, int] = [tf.float32, tf.float64, tf.int32].map((dtype) => tf.constant(3, dtype));
    await raises(() => tf.multiply(float, int));
    await raises(() => float.add(double));
    await raises(() => int.mul(0.5));
    show(await new tf.Session().run([double.add(0.1), int.mul(2), int.div(2), tf.cast(int, tf.float32).add(float)]));
  },

  async 'convertToTensor returns a tensor as it is, and packs arrays of tensors'({ tf, show, raises }) {
    const x = tf.constant(1);
    show(tf.convertToTensor(x) === x, tf.cast(x, tf.float32) === x, tf.isTensor(x), tf.isTensor([1]));
    show(
      await new tf.Session().run([
        tf.convertToTensor([
          [x, 2],
          [3, x],
        ]),
        tf.convertToTensor([1, 2], tf.int64),
      ]),
    );
    await raises(() => tf.convertToTensor(x, tf.int32));
  },

  async 'a static shape is known, partly known or unknown'({ tf, show, raises }) {
    const tensors = [[], [3], [null, 3], null].map((shape) => tf.placeholder(tf.float32, shape));
    show(
      tensors,
      tensors.map(({ shape }) => [shape.ndims, shape.isFullyDefined(), shape.numElements()]),
    );
    await raises(() => tensors[3].shape.asList());
    await raises(() => tf.placeholder(tf.float32, [-2]));
  },

  async 'TensorShapes are compared, merged and joined'({ tf, show, raises }) {
    const [rows, columns, unknown] = [[2, null], [null, 3], null].map((dims) => new tf.TensorShape(dims));
    show(
      rows.isCompatibleWith(columns),
      rows.isCompatibleWith([3, 3]),
      rows.isCompatibleWith([2]),
      unknown.isCompatibleWith(rows),
    );
    show(
      rows.mergeWith(columns),
      unknown.mergeWith(rows),
      rows.concatenate(columns),
      rows.concatenate(unknown),
      unknown.withRank(2),
    );
    await raises(() => rows.mergeWith([3, 3]));
    await raises(() => rows.withRank(3));
    await raises(() => rows.assertIsFullyDefined());
  },

  'unknown dimensions flow through operations'({ tf, show }) {
    const x = tf.placeholder(tf.float32, [null, 4]);
    const results = [
      x.matmul(tf.zeros([4, 3])),
      x.add(tf.zeros([5, 1])),
      x.add(tf.zeros([2, 1, 1])),
      tf.reduceSum(x, 0),
      tf.concat([x, x], 1),
      tf.reshape(x, [-1, 2, 2]),
      tf.shape(x),
      x.add(tf.placeholder(tf.float32)),
      tf.reduceSum(tf.placeholder(tf.float32)),
    ];
    show(results.map((result) => result.shape));
  },

  async 'shapes that cannot agree are refused while the graph is built'({ tf, raises }) {
    const x = tf.placeholder(tf.float32, [null, 4]);
    await raises(() => x.add(tf.zeros([3])));
    await raises(() => x.matmul(tf.zeros([3, 2])));
    await raises(() => tf.reduceSum(x, 2));
    await raises(() => tf.reshape(tf.zeros([2, 3]), [4]));
  },

  async 'setShape refines a shape for the nodes made after it'({ tf, show, raises }) {
    const x = tf.placeholder(tf.float32);
    const before = x.neg();
    x.setShape([null, 2]);
    x.setShape([1, null]);
    show(x, before.shape, x.neg().shape);
    await raises(() => x.setShape([1, 3]));
    await raises(() => new tf.Session().run(x, [[x, [1, 2]]]));
  },
};
