export default {
  async sparseToDense({ tf, show, raises }) {
    const ints = (values) => tf.constant(values, tf.int32);
    const [values, rest] = [tf.constant([2, 3]), tf.constant(-1)];
    const places = ints([
      [0, 1],
      [1, 2],
    ]);
    const dense = tf.sparseToDense(places, [2, 3], values, rest);
    const session = new tf.Session();
    show(dense, await session.run([dense, tf.gradients(tf.square(dense), [values, rest])]));
    show(await session.run([tf.sparseToDense(ints([1, 3]), [4], rest), tf.sparseToDense(ints(1), [2], ints(5))]));
    show(await session.run(tf.sparseToDense(ints([3, 1]), [4], values, { validateIndices: false })));
    await raises(() => session.run(tf.sparseToDense(ints([3, 1]), [4], values)));
    await raises(() => session.run(tf.sparseToDense(ints([1, 4]), [4], values)));
  },
};
