// Keywords may name required parameters, as tutorials often write them.
import { started } from '../../makers.mjs';

export default {
  async 'required parameters of ops as keywords'({ tf, show }) {
    const params = tf.constant([
      [3, 4],
      [6, 8],
    ]);
    const labels = tf.constant([
      [1, 0],
      [0.5, 0.5],
    ]);
    show(
      await new tf.Session().run([
        tf.clipByNorm(params, { clipNorm: 2.5 }),
        tf.gatherNd({ params, indices: tf.constant([[1, 0]], tf.int32) }),
        tf.nn.softmaxCrossEntropyWithLogitsV2({ logits: params, labels }),
        tf.losses.meanSquaredError({ labels, predictions: params }),
      ]),
    );
  },

  async 'required parameters of an optimizer as keywords'({ tf, show }) {
    const w = new tf.Variable([1, -2]);
    const step = new tf.train.MomentumOptimizer(0.1, { momentum: 0.9 }).minimize({ loss: tf.reduceSum(tf.square(w)) });
    const session = await started(tf);
    for (let i = 0; i < 3; i++) await session.run(step);
    show(await session.run(w));
  },

  async 'a scope makes a variable without a store argument'({ tf, show, raises }) {
    const scope = tf.variableScope('net', (entered) => entered);
    const w = scope.getVariable('w', { shape: [2] });
    show(w);
    await raises(() => 1 - w);
  },
};
