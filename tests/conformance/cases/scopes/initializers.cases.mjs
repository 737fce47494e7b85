// The values that seeded initializers give, and the arguments that they refuse.
import { started, table } from '../../makers.mjs';

const SEEDED = {
  randomUniform: [{ minval: -2, maxval: 3 }],
  randomNormal: [{ mean: 1, stddev: 0.5 }],
  truncatedNormal: [{ stddev: 2 }],
  uniformUnitScaling: [{ factor: 1.4 }],
  glorotUniform: [{}],
  glorotNormal: [{}],
  heUniform: [{}],
  heNormal: [{}],
  lecunUniform: [{}],
  lecunNormal: [{}],
  varianceScaling: [
    { scale: 2, mode: 'fan_out' },
    { mode: 'fan_avg', distribution: 'untruncated_normal' },
    { distribution: 'uniform' },
  ],
};

async function showValues({ tf, show }, initializers, shapes, options = {}) {
  tf.setRandomSeed(5);
  const variables = initializers.flatMap((initializer, i) =>
    shapes.map((shape, j) => tf.getVariable(`v${i}_${j}`, shape, { initializer, ...options })),
  );
  show(await (await started(tf)).run(variables.map((variable) => tf.convertToTensor(variable))));
}

export default {
  ...table('%: seeded values for scalars, vectors, matrices and filters', SEEDED, (name, variants) => (context) => {
    const initializers = variants.map((options) => context.tf.initializers[name]({ ...options, seed: 7 }));
    return showValues(context, initializers, [[], [3], [2, 3], [2, 1, 2, 2]]);
  }),

  'orthogonal: tall, wide and with more axes': (context) =>
    showValues(
      context,
      [context.tf.orthogonalInitializer(1.5, 3)],
      [
        [4, 2],
        [2, 4],
        [2, 2, 3],
      ],
    ),

  'initializers of float64': (context) => {
    const { tf } = context;
    const initializers = [
      tf.glorotUniformInitializer(1),
      tf.randomNormalInitializer({ seed: 2 }),
      tf.orthogonalInitializer({ seed: 3 }),
    ];
    return showValues(context, initializers, [[3, 2]], { dtype: tf.float64 });
  },

  'uniform integers': (context) =>
    showValues(context, [context.tf.randomUniformInitializer(3, 50, 1)], [[6]], { dtype: context.tf.int32 }),

  'the parts of a variable are scaled by the whole': (context) => {
    const { tf } = context;
    const initializers = [
      tf.glorotUniformInitializer(1),
      tf.uniformUnitScalingInitializer({ seed: 1 }),
      tf.initializers.identity(2),
    ];
    return showValues(context, initializers, [[5, 3]], { partitioner: tf.fixedSizePartitioner(2) });
  },

  async 'bad arguments to initializers'({ tf, raises }) {
    await raises(() => tf.varianceScalingInitializer(0));
    await raises(() => tf.varianceScalingInitializer({ mode: 'fan' }));
    await raises(() => tf.varianceScalingInitializer({ distribution: 'cauchy' }));
    await raises(() => tf.randomNormalInitializer({ dtype: tf.int32 }));
    await raises(() => tf.getVariable('a', [3], { initializer: tf.orthogonalInitializer() }));
    await raises(() =>
      tf.getVariable('b', [2, 2], { initializer: tf.constantInitializer([1, 2], { verifyShape: true }) }),
    );
    await raises(() => tf.getVariable('c', [2], { initializer: () => tf.ones([3]) }));
    await raises(() => tf.getVariable('d', [2], { initializer: () => tf.ones([2], tf.int32) }));
  },

  async 'a string variable starts empty'({ tf, show }) {
    const v = tf.getVariable('v', [2], tf.string);
    show(v, await (await started(tf)).run(v));
  },
};
