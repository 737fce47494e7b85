// What the cases of this folder share.
import { feedsFor, given } from '../../inputs.mjs';

const lookUp = (tf, path) => path.split('.').reduce((owner, key) => owner[key], tf);

/** Calls the function at `path` with the placeholders, and then `rest`. */
export const named =
  (path, ...rest) =>
  (tf, ...xs) =>
    lookUp(tf, path)(...xs, ...rest);

/** Calls each of several functions with the placeholders. */
export const each =
  (...paths) =>
  (tf, ...xs) =>
    paths.map((path) => named(path)(tf, ...xs));

export const ints = (values) => given('int32', values);
export const floats = (values) => given('float32', values);

/** Shows the name, dtype and static shape of each result, without running anything. */
export const described =
  (inputs, build) =>
  ({ tf, show }) => {
    const results = [build(tf, ...feedsFor(tf, inputs).map(([x]) => x))].flat(Infinity);
    for (const y of results) show(y.name, y.dtype.name, y.shape);
  };

/** Turns a builder into one of its gradients, so that `op` shows the second order. */
export const slopeOf =
  (build) =>
  (tf, ...xs) =>
    tf.gradients(tf.square(build(tf, ...xs)), xs);
