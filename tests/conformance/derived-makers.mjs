// Kinds of case that are built on those of makers.mjs.
import { feedsFor } from './inputs.mjs';
import { op } from './makers.mjs';

/** Shows the name, static shape and dtype of each tensor that `build(tf, ...placeholders)` returns. */
export const named =
  (inputs, build) =>
  ({ tf, show }) =>
    show([build(tf, ...feedsFor(tf, inputs).map(([x]) => x))].flat(Infinity));

/** As `op`, for the gradient of the sum of the cubes of the results: so it differentiates `build` twice. */
export const secondOrder = (inputs, build) =>
  op(inputs, (tf, ...xs) => {
    const cubes = [build(tf, ...xs)].flat(Infinity).map((y) => tf.reduceSum(y.mul(y).mul(y)));
    const floats = xs.filter((x) => x.dtype.isFloating);
    return tf.gradients(cubes, floats).map((gradient) => tf.convertToTensor(gradient));
  });
