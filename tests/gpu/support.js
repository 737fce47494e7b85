import * as tf from 'sessile';
import { onTestFinished, vi } from 'vitest';

export const GPU = '/device:GPU:0';
export const CPU = '/device:CPU:0';

/** A session whose nodes run on the GPU where they can, with its variables initialized. */
export async function gpuSession(config = {}) {
  const session = new tf.Session({ config: { defaultDevice: '/gpu:0', ...config } });
  onTestFinished(() => session.close());
  await session.run(tf.globalVariablesInitializer());
  return session;
}

/** Seeded numbers in (-1, 1). */
export function noise(shape, seed = 1) {
  let state = seed;
  const next = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 31 - 1;
  const length = shape.reduce((count, size) => count * size, 1);
  return new tf.NDArray(Float32Array.from({ length }, next), shape);
}

const WATCHED = {
  dispatches: [() => GPUComputePassEncoder, 'dispatchWorkgroups'],
  submissions: [() => GPUQueue, 'submit'],
  uploads: [() => GPUQueue, 'writeBuffer'],
  downloads: [() => GPUBuffer, 'mapAsync'],
  buffers: [() => GPUDevice, 'createBuffer'],
  pipelines: [() => GPUDevice, 'createComputePipeline'],
  bindGroups: [() => GPUDevice, 'createBindGroup'],
};

/** How often `action` makes each kind of WebGPU call. */
export async function countCalls(action) {
  const spies = Object.entries(WATCHED).map(([kind, [owner, method]]) => [kind, vi.spyOn(owner().prototype, method)]);
  try {
    await action();
    return Object.fromEntries(spies.map(([kind, spy]) => [kind, spy.mock.calls.length]));
  } finally {
    for (const [, spy] of spies) spy.mockRestore();
  }
}

/** The first place where two results differ by more than `tolerance`, relative to their size or to 1; or null. */
export function mismatch(actual, expected, tolerance = 1e-4) {
  if (`${actual.dtype} ${actual.shape}` !== `${expected.dtype} ${expected.shape}`) return `shape ${actual.shape}`;
  const allowed = actual.dtype.isFloating || actual.dtype.isComplex ? tolerance : 0;
  const index = expected.data.findIndex(
    (value, i) =>
      !Object.is(value, actual.data[i]) &&
      !(Math.abs(value - actual.data[i]) <= allowed * Math.max(1, Math.abs(value))),
  );
  return index < 0 ? null : `[${index}] is ${actual.data[index]}, not ${expected.data[index]}`;
}
