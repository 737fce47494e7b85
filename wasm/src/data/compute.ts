import * as tf from 'sessile';

/** Builds one tensor in a graph of its own, and runs it. The user's graph gets no node. */
export function compute(build: () => tf.Tensor): tf.NDArray {
  const graph = new tf.Graph();
  const session = new tf.Session({ graph });
  try {
    return session.runSync(graph.asDefault(build));
  } finally {
    session.close();
    graph.close();
  }
}

export function asArray(data: tf.ArrayData): tf.NDArray {
  return data instanceof tf.NDArray ? data : tf.NDArray.from(data);
}

export function checkCount(count: number, what: string, least = 0): void {
  if (typeof count !== 'number') throw new TypeError(`${what} must be a number`);
  if (!Number.isSafeInteger(count) || count < least) {
    throw new tf.ValueError(`${what} must be a whole number from ${least}, not ${count}`);
  }
}
