// Optimizers that users derive, and what the built-in ones promise beyond TensorFlow's numbers.
import * as tf from 'sessile';
import { describe, expect, test } from 'vitest';

async function afterSteps(step, fetch, count = 1) {
  const session = new tf.Session();
  await session.run(tf.globalVariablesInitializer());
  for (let i = 0; i < count; i++) await session.run(step);
  return (await session.run(fetch)).toArray();
}

/** Steps against the sum of all gradients so far, and counts its steps. */
class Summing extends tf.train.Optimizer {
  calls = [];

  constructor() {
    super(false, 'Summing');
  }

  _createSlots(variables) {
    this.calls.push('slots');
    this._createNonSlotVariable(0n, 'count', variables[0]);
    for (const variable of variables) this._zerosSlot(variable, 'sum', this._name);
  }

  _prepare() {
    this.calls.push('prepare');
  }

  _applyDense(gradient, variable) {
    this.calls.push('dense');
    return variable.assignSub(this.getSlot(variable, 'sum').assignAdd(gradient));
  }

  _applySparse({ indices, values }, variable) {
    this.calls.push('sparse');
    return tf.scatterUpdate(variable, indices, values);
  }

  _finish(updates, name) {
    return super._finish([...updates, this._getNonSlotVariable('count').assignAdd(1)], name);
  }
}

describe.each([false, true])('a derived optimizer, with useResource %s', (useResource) => {
  test('its methods are called in order, and its slots are named and listed', async () => {
    const w = new tf.Variable([1, 2], { name: 'w', useResource });
    const optimizer = new Summing();
    const step = optimizer.minimize(tf.reduceSum(w));
    expect(optimizer.calls).toEqual(['slots', 'prepare', 'dense']);
    expect([step.name, ...optimizer.variables().map((v) => v.name)]).toEqual(['Summing', 'count:0', 'w/Summing:0']);
    expect(await afterSteps(step, w, 2)).toEqual([-2, -1]);
    expect(await afterSteps(step, optimizer.variables()[0], 2)).toBe(2);
  });

  test('repeated rows are summed before _applySparse', async () => {
    const w = new tf.Variable([9, 9, 9], { useResource });
    expect(await afterSteps(new Summing().minimize(tf.reduceSum(tf.gather(w, [2, 0, 2]))), w)).toEqual([1, 9, 2]);
  });
});

test('minimize goes through an overridden computeGradients', async () => {
  class Clipped extends tf.train.GradientDescentOptimizer {
    computeGradients(...args) {
      return super.computeGradients(...args).map(([gradient, v]) => [tf.clipByValue(gradient, -1, 1), v]);
    }
  }
  const w = new tf.Variable(0);
  expect(await afterSteps(new Clipped(0.5).minimize(w.mul(100)), w)).toBe(-0.5);
});

test('a missing method is named', () => {
  class Empty extends tf.train.Optimizer {}
  expect(() => new Empty(false, 'Empty').minimize(new tf.Variable(1).mul(2))).toThrow(/_applyDense/);
});

test('one optimizer serves several graphs, even after one is closed', async () => {
  const optimizer = new tf.train.AdamOptimizer(0.5);
  for (let i = 0; i < 2; i++) {
    tf.resetDefaultGraph();
    const w = new tf.Variable(1);
    expect(await afterSteps(optimizer.minimize(w.mul(2)), w)).toBeCloseTo(0.5);
    expect(optimizer.variables()).toHaveLength(4);
    w.graph.close();
  }
});

test('a loss may be a function, and varList may hold a partitioned variable', async () => {
  const w = tf.getVariable('w', { initializer: tf.constant([1, 2, 3]), partitioner: tf.fixedSizePartitioner(2) });
  const step = new tf.train.GradientDescentOptimizer(1).minimize(() => tf.reduceSum(w), { varList: [w] });
  expect(await afterSteps(step, w.asTensor())).toEqual([0, 1, 2]);
});

test('an undefined varList is refused, since it would train everything', () => {
  const w = new tf.Variable(1);
  const optimizer = new tf.train.GradientDescentOptimizer(1);
  expect(() => optimizer.minimize(w.mul(2), { varList: undefined })).toThrow(TypeError);
  expect(() => optimizer.minimize(w.mul(2), { varList: [w, undefined] })).toThrow(TypeError);
});

test('a learning rate that is not a number is refused', () => {
  expect(() => new tf.train.AdamOptimizer('fast').minimize(new tf.Variable(1))).toThrow(/hyperparameter/);
});

test('an Adam update is one pass over its variable', async () => {
  const w = new tf.Variable(tf.zeros([1000]));
  const gradient = tf.placeholder(tf.float32, [1000]);
  const step = new tf.train.AdamOptimizer().applyGradients([[gradient, w]]);
  const session = new tf.Session();
  await session.run(tf.globalVariablesInitializer());
  const { kernels } = await session.explain(step, [[gradient, new Float32Array(1000)]]);
  const passes = kernels.filter(({ ops }) => ops.some((name) => name.endsWith('ApplyAdam')));
  expect(passes.length).toBeLessThanOrEqual(2); // The other one computes the scalar rate.
});
