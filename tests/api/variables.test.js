// What variables and scopes do beyond TensorFlow: errors that show both places, records, and a fixed order.
import * as tf from 'sessile';
import { describe, expect, test } from 'vitest';

const placeOf = (line) => new RegExp(`variables\\.test\\.js:${line}:`);

function messageOf(action) {
  try {
    action();
  } catch (error) {
    expect(error.name).toBe('ValueError');
    return error.message;
  }
  throw new Error('nothing was thrown');
}

async function initialValues(fetches) {
  const session = new tf.Session();
  await session.run(tf.globalVariablesInitializer());
  return (await session.run(fetches)).map((value) => value.toArray());
}

describe('errors about sharing', () => {
  test('"already exists" shows the line that made the variable and the line that asks again', () => {
    const line = tf.noOp().traceback.line;
    tf.getVariable('w', [1]);
    const [, made, asked] = messageOf(() => tf.getVariable('w', [1])).split('\n');
    expect(made).toMatch(placeOf(line + 1));
    expect(asked).toMatch(placeOf(line + 2));
  });

  test('"does not exist" offers near names, and shows the line that turned reuse on', () => {
    tf.getVariable('net/inner/weights', [1]);
    const line = tf.noOp().traceback.line;
    tf.variableScope('net', { reuse: true }, () => {
      const message = messageOf(() => tf.variableScope('inner', () => tf.getVariable('weigths')));
      expect(message).toContain("Did you mean 'net/inner/weights'?");
      expect(message.split('\n')[1]).toMatch(placeOf(line + 2));
      expect(message.split('\n')[2]).toMatch(placeOf(line + 1));
    });
  });

  test('reuseVariables counts as that line, and a variable in another scope as near', () => {
    tf.getVariable('generator/dense/kernel', [1]);
    const line = tf.noOp().traceback.line;
    tf.getVariableScope().reuseVariables();
    const message = messageOf(() => tf.getVariable('dense/kernel'));
    expect(message).toContain("'generator/dense/kernel'");
    expect(message.split('\n')[2]).toMatch(placeOf(line + 1));
  });

  test('a variable that was made with new is pointed out', () => {
    new tf.Variable(0, { name: 'w' });
    tf.getVariableScope().reuseVariables();
    expect(messageOf(() => tf.getVariable('w'))).toContain('not made by getVariable');
  });

  test('an optimizer inside a scope that reuses is told to leave it', () => {
    const loss = tf.reduceSum(tf.getVariable('w', [1]));
    tf.getVariableScope().reuseVariables();
    expect(messageOf(() => new tf.train.AdamOptimizer().minimize(loss))).toContain('outside scopes that reuse');
  });

  test('a mismatch shows both shapes', () => {
    const get = (shape) => tf.variableScope('net', { reuse: tf.AUTO_REUSE }, () => tf.getVariable('w', shape));
    get([2, 3]);
    expect(messageOf(() => get([3, 2]))).toMatch(/\[2,3\].*\[3,2\]/);
  });
});

describe('records', () => {
  test('each getVariable call is listed as made or shared', () => {
    const line = tf.noOp().traceback.line;
    const get = () => tf.variableScope('net', { reuse: tf.AUTO_REUSE }, () => tf.getVariable('w', [1]));
    const [w] = [get(), get()];
    const requests = tf.getDefaultGraph().getVariableRequests();
    expect(requests.map(({ name, scope, reused, traceback }) => [name, scope.name, reused, traceback.line])).toEqual([
      ['net/w', 'net', false, line + 1],
      ['net/w', 'net', true, line + 1],
    ]);
    expect(requests.every(({ variable }) => variable === w)).toBe(true);
  });

  test('each scope is listed with the settings that it was given', () => {
    const inner = tf.variableScope('a', { reuse: true, dtype: tf.float64 }, () => tf.variableScope('b', (s) => s));
    const entries = tf.getDefaultGraph().getScopeEntries();
    expect(entries.map(({ scope, own }) => [scope.name, own])).toEqual([
      ['a', ['reuse', 'dtype']],
      ['a/b', []],
    ]);
    expect(entries[1].scope).toBe(inner);
  });

  test('initializers, partitioners and regularizers describe themselves', () => {
    const presets = [
      tf.zerosInitializer(),
      tf.initializers.randomNormal(0, 0.5),
      tf.fixedSizePartitioner(3),
      tf.contrib.layers.l2Regularizer(0.25),
    ];
    expect(presets.map(String)).toEqual([
      'zerosInitializer()',
      'randomNormalInitializer({ stddev: 0.5 })',
      'fixedSizePartitioner({ numShards: 3 })',
      'contrib.layers.l2Regularizer({ scale: 0.25 })',
    ]);
  });
});

describe.each([false, true])('initial values that read variables, with useResource %s', (useResource) => {
  test('a chain of variables starts in one run', async () => {
    const chain = [new tf.Variable([1, 2], { useResource })];
    for (let i = 0; i < 3; i++) chain.push(new tf.Variable(chain[i].add(chain[i]), { useResource }));
    const picked = new tf.Variable(tf.gather(chain[3], [1]), { useResource });
    expect(await initialValues([chain[3], picked])).toEqual([[8, 16], [16]]);
  });

  test('a copy of a random variable is the same draw', async () => {
    const a = new tf.Variable(tf.randomNormal([3]), { useResource });
    const [first, second] = await initialValues([a, new tf.Variable(a, { useResource })]);
    expect(second).toEqual(first);
  });

  test('through a cond', async () => {
    const a = new tf.Variable(3, { useResource });
    const chosen = tf.cond(
      a.greater(0),
      () => a.mul(2),
      () => a.neg(),
    );
    expect(await initialValues([new tf.Variable(chosen)])).toEqual([6]);
  });

  test('through a loop', async () => {
    const a = new tf.Variable(3, { useResource });
    const total = tf.whileLoop(
      (sum) => sum.less(10),
      (sum) => sum.add(a),
      [tf.constant(0)],
    );
    expect(await initialValues([new tf.Variable(total)])).toEqual([12]);
  });
});

test('an initial value may be a long chain of operations', async () => {
  let x = new tf.Variable(0).value();
  const one = tf.constant(1);
  for (let i = 0; i < 500; i++) x = x.add(one);
  expect(await initialValues([new tf.Variable(x)])).toEqual([500]);
});

test('a caching device holds the read', async () => {
  const v = tf.getVariable('v', { initializer: 1, cachingDevice: '/cpu:0' });
  const write = tf.controlDependencies([v.value()], () => v.assign(5));
  const reads = tf.controlDependencies([write], () => [v.mul(2), v.readValue().mul(2)]);
  expect(await initialValues(reads)).toEqual([2, 10]);
});

test('a failed scatter leaves the variable as it was', async () => {
  const v = new tf.Variable([1, 2, 3]);
  const session = new tf.Session();
  await session.run(v.initializer);
  await expect(session.run(tf.scatterAdd(v, [0, 7], [10, 10]))).rejects.toThrow(/7 is not in \[0, 3\)/);
  expect((await session.run(v)).toArray()).toEqual([1, 2, 3]);
});

test('an initializer cannot replace the graph that it is building', () => {
  const initializer = () => tf.resetDefaultGraph();
  expect(() => tf.getVariable('w', [2], { initializer })).toThrow();
  expect(tf.getVariable('w', [2]).graph).toBe(tf.getDefaultGraph());
});

test('only a variable can be assigned', () => {
  expect(() => tf.assign(tf.constant(1), 2)).toThrow(/variable/);
});

describe('tf.contrib.layers', () => {
  const { layers } = tf.contrib;

  test('regularizers give their penalties, or none at a scale of zero', async () => {
    const w = new tf.Variable([3, -4]);
    const penalties = [layers.l1Regularizer(0.5), layers.l2Regularizer(2), layers.l1L2Regularizer(0.5, 2)].map((f) =>
      f(w),
    );
    const total = layers.applyRegularization(layers.l1Regularizer(1), [w, w]);
    expect(await initialValues([...penalties, total])).toEqual([3.5, 25, 28.5, 14]);
    expect(tf.getCollection(tf.GraphKeys.REGULARIZATION_LOSSES)[0]).toBe(total);
    expect(layers.l2Regularizer(0)(w)).toBe(null);
    expect(() => layers.l1Regularizer(-1)).toThrow(/negative/);
  });

  test.each([
    ['xavierInitializer', {}, 2 / 250],
    ['xavierInitializer', { uniform: false }, 2 / 250],
    ['varianceScalingInitializer', {}, 2 / 200],
    ['varianceScalingInitializer', { factor: 1, mode: 'FAN_OUT', uniform: true }, 1 / 50],
  ])('%s(%o) has the variance that it promises', async (name, options, variance) => {
    const w = tf.getVariable('w', [200, 50], { initializer: layers[name]({ ...options, seed: 1 }) });
    const [measured] = await initialValues([tf.reduceMean(tf.square(w))]);
    expect(measured / variance).toBeCloseTo(1, 1);
  });
});
