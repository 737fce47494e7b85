// What the planner promises: fusion, an order without races, and memory that is planned once.
import fc from 'fast-check';
import * as tf from 'sessile';
import { describe, expect, test } from 'vitest';

function started(options) {
  const session = new tf.Session(options ?? {});
  session.runSync(tf.globalVariablesInitializer());
  return session;
}

const kernelsOf = (fetches, feeds) =>
  started()
    .explain(fetches, feeds)
    .kernels.map(({ ops }) => ops);

describe('fusion', () => {
  test.for([tf.float32, tf.float64])('the Mandelbrot step is one kernel, with its grid made of ops', (dtype) => {
    const line = (from, to, count) => tf.cast(tf.linspace(from, to, count), dtype);
    const c = tf.complex(line(-2, 1, 600), tf.expandDims(line(-1.3, 1.3, 520), 1));
    const [z, counts] = [new tf.Variable(c), new tf.Variable(tf.zeros([520, 600]))];
    const next = z.mul(z).add(c);
    const bounded = tf.cast(tf.abs(next).less(4), tf.float32);
    const step = tf.group(tf.assign(z, next, { name: 'move' }), tf.assignAdd(counts, bounded, { name: 'count' }));
    const { kernels, bytes } = started().explain(step);
    expect(kernels).toHaveLength(1);
    expect(kernels[0].ops).toEqual(expect.arrayContaining(['move', 'count']));
    expect(bytes).toBe(0);
  });

  test('a reduction takes in what feeds it', () => {
    const x = tf.placeholder(tf.float32, [100, 30]);
    expect(kernelsOf(tf.reduceSum(tf.square(tf.transpose(x).sub(1)), 1))).toHaveLength(1);
  });

  test('a product takes its bias and activation', () => {
    const x = tf.placeholder(tf.float32, [100, 30]);
    expect(kernelsOf(tf.layers.dense(x, 20, tf.nn.relu))).toHaveLength(1);
  });

  test('Adam updates a variable and both its slots in one pass', () => {
    const w = new tf.Variable(tf.zeros([100, 30]));
    const gradient = tf.placeholder(tf.float32, [100, 30]);
    const { kernels, bytes } = started().explain(new tf.train.AdamOptimizer().applyGradients([[gradient, w]]));
    expect(kernels.length).toBeLessThanOrEqual(3);
    expect(bytes).toBeLessThan(1000);
  });

  test('shape arithmetic leaves no kernel', () => {
    const x = tf.placeholder(tf.float32, [null, 6]);
    expect(kernelsOf(tf.reshape(x, [tf.shape(x).at(0).mul(2), -1]))).toEqual([]);
  });

  test('the body of a loop and of its gradient are each planned once', () => {
    const x = tf.placeholder(tf.float32, [50, 100]);
    const y = tf.scan((state, row) => tf.tanh(state.add(row), { name: 'squash' }), x, tf.zeros([100]));
    const ops = kernelsOf(tf.gradients(y, x)).flat();
    expect(ops.filter((name) => /squash$|TanhGrad$/.test(name))).toEqual([
      'scan/while/squash',
      expect.stringMatching(/^gradients.*squash/),
    ]);
  });

  test('explain changes no variable, and needs none to be initialized', () => {
    const v = new tf.Variable(1);
    const loop = tf.whileLoop(
      (x) => x.greater(0),
      (x) => x.add(v.assignAdd(1)),
      [tf.constant(1)],
    );
    expect(new tf.Session().explain(loop).kernels.length).toBeGreaterThan(0);
    const session = started();
    session.explain(loop);
    expect(session.runSync(v).item()).toBe(1);
  });
});

describe('reads and writes', () => {
  test('two variables swap, and one takes its own transpose', () => {
    const [a, b] = [
      [
        [1, 2],
        [3, 4],
      ],
      [
        [5, 6],
        [7, 8],
      ],
    ].map((value) => new tf.Variable(value));
    const session = started();
    session.runSync([a.assign(b), b.assign(a)]);
    session.runSync([a.assign(tf.transpose(a)), b.assign(b.matmul(b))]);
    expect(session.runSync([a, b]).map((v) => v.toArray())).toEqual([
      [
        [5, 7],
        [6, 8],
      ],
      [
        [7, 10],
        [15, 22],
      ],
    ]);
  });

  test('a loop that is not ordered after a write sees the old value', () => {
    const v = new tf.Variable(2);
    const write = v.assign(100);
    const loop = tf.whileLoop(
      (x) => x.less(10),
      (x) => x.mul(v),
      [tf.constant(1)],
    );
    expect(started().runSync([write, loop])[1].item()).toBe(16);
  });

  test('a run that fails leaves a later write undone', () => {
    const v = new tf.Variable([1, 2]);
    const ids = tf.placeholder(tf.int32, [2]);
    const session = started();
    expect(() => session.runSync(v.assign(tf.gather(v, ids)), [[ids, [1, 2]]])).toThrow(tf.errors.InvalidArgumentError);
    expect(session.runSync(v).toArray()).toEqual([1, 2]);
  });

  // An action reads one variable and may write to another, after some earlier actions. A `barrier` ends a stage.
  const action = fc.record({
    source: fc.nat(2),
    target: fc.option(fc.nat(2)),
    adds: fc.boolean(),
    barrier: fc.boolean(),
    after: fc.array(fc.nat(), { maxLength: 2 }),
  });

  function byTheRule(actions) {
    const first = [1, 2, 3];
    const last = [...first];
    const done = [];
    for (const [index, { source, target, adds, after }] of actions.entries()) {
      const ancestors = new Set(index === 0 ? [] : after.flatMap((n) => [n % index, ...done[n % index].ancestors]));
      const seen = done.findLast((other, i) => ancestors.has(i) && actions[i].target === source);
      const value = (seen?.written ?? first[source]) + index;
      if (target !== null) last[target] = value + (adds ? last[target] : 0);
      done.push({ ancestors, value, written: last[target] });
    }
    return [done.map(({ value }) => value), last];
  }

  test.for([false, true])('random programs follow the rule against races (resource variables: %s)', (useResource) => {
    const property = fc.property(fc.array(action, { minLength: 1, maxLength: 9 }), (actions) => {
      tf.resetDefaultGraph();
      const variables = [1, 2, 3].map((value) => new tf.Variable([value], { useResource }));
      const [values, ends] = [[], []];
      for (const [index, { source, target, adds, barrier, after }] of actions.entries()) {
        tf.controlDependencies(index === 0 ? [] : after.map((n) => ends[n % index]), () => {
          const sum = variables[source].add(index);
          const value = barrier ? tf.unique(sum)[0] : sum;
          values.push(value);
          ends.push(target === null ? value : variables[target][adds ? 'assignAdd' : 'assign'](value));
        });
      }
      const session = started();
      const [read] = session.runSync([values, tf.group(ends)]);
      const found = [read, session.runSync(variables)].map((list) => list.map((result) => result.item()));
      expect(found).toEqual(byTheRule(actions));
    });
    fc.assert(property, { seed: 2, numRuns: 100 });
  });
});

describe('devices', () => {
  test.for(['/gpu:0', '/job:ps/task:1', '/cpu:3'])(
    '%s needs soft placement where it does not exist',
    async (device) => {
      const x = tf.placeholder(tf.float32, [2]);
      const y = tf.device(device, () => x.neg());
      await expect(new tf.Session().run(y, [[x, [1, 2]]])).rejects.toThrow(/allowSoftPlacement/);
      const soft = new tf.Session({ config: new tf.ConfigProto({ allowSoftPlacement: true }) });
      expect((await soft.run(y, [[x, [1, 2]]])).toArray()).toEqual([-1, -2]);
    },
  );
});

describe('errors', () => {
  test('a refused op names itself and its shapes, and adds no node', () => {
    const [a, b] = [tf.ones([2, 3]), tf.ones([2, 3])];
    const { version } = a.graph;
    expect(() => tf.matmul(a, b, { name: 'product' })).toThrow(/MatMul 'product'.*\[2,3\].*\n.*planning\.test\.js/);
    expect(() => tf.add(a, [1, 2])).toThrow(/do not broadcast/);
    expect(a.graph.version).toBe(version);
    expect(tf.noOp({ name: 'product' }).name).toBe('product_1');
  });

  test('a dtype mismatch that a bare number caused says so', () => {
    expect(() => tf.constant(1).add(tf.constant(1, tf.int32))).toThrow(/bare number is float32/);
  });

  test('a run names every placeholder that it lacks', () => {
    const [x, y] = ['x', 'y'].map((name) => tf.placeholder(tf.float32, [2], { name }));
    expect(() => new tf.Session().runSync(x.add(y))).toThrow(/'x' \(float32 \[2\]\), 'y'/);
  });

  test('a misspelt name or keyword gets the nearest one', () => {
    const x = tf.constant(1, { name: 'weights' });
    expect(() => x.graph.getTensorByName('wieghts:0')).toThrow(/Did you mean 'weights'/);
    expect(() => tf.constant(1, { verify_shape: true })).toThrow(/Did you mean 'verifyShape'/);
  });
});
