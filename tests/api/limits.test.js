// The limits of docs/limits.md: what is within one works, and what is past it is refused.
import * as tf from 'sessile';
import { describe, expect, test } from 'vitest';

const { ResourceExhaustedError } = tf.errors;
const GIB = 2 ** 30;

const repeat = (count, wrap, start) => Array.from({ length: count }).reduce((inner) => wrap(inner), start);

function expectRefusal(call, kind, message) {
  expect(call).toThrow(expect.toSatisfy((error) => error instanceof kind && message.test(error.message)));
}

describe('the limit on', () => {
  test('the bytes of a tensor', () => {
    const shape = tf.placeholder(tf.int32, [2]);
    const run = (tensor) => () => new tf.Session().runSync(tensor, [[shape, [2 ** 15, 2 ** 14]]]);
    expectRefusal(run(tf.fill(shape, 1)), ResourceExhaustedError, /2 GiB/);
    expectRefusal(run(tf.randomUniform([2 ** 20, 2 ** 20])), ResourceExhaustedError, /2 GiB/);
  });

  test('rank', () => {
    const deepest = tf.ones(Array(32).fill(1));
    expect(new tf.Session().runSync(deepest.add(1)).data[0]).toBe(2);
    expectRefusal(() => tf.expandDims(deepest, 0), tf.ValueError, /at most 32 axes/);
  });

  test('the items of toArray', () => {
    expectRefusal(() => new tf.NDArray(new Float32Array(0), [2 ** 30, 0]).toArray(), tf.ValueError, /use data/);
  });

  test('the values in nested arrays', () => {
    expectRefusal(() => tf.constant(Array(2 ** 25 + 1)), tf.ValueError, /33554432 values/);
  });

  test('the elements of a TensorArray', () => {
    const last = new tf.TensorArray(tf.float32, 0, { dynamicSize: true }).write(2 ** 25, 1);
    expectRefusal(() => new tf.Session().runSync(last.size()), ResourceExhaustedError, /at most 33554432/);
  });

  test('the parts of a variable', () => {
    const partitioner = tf.fixedSizePartitioner(100_001);
    expectRefusal(() => tf.getVariable('w', [200_000], { partitioner }), tf.ValueError, /at most 100000 parts/);
  });

  test('the length of a collection', () => {
    expectRefusal(() => (tf.getCollectionRef('items').length = 2 ** 24 + 1), RangeError, /16777216 items/);
  });

  test('the tensors of one run', () => {
    const fetches = Array(2 ** 20 + 1).fill(tf.constant(1));
    expectRefusal(() => new tf.Session().runSync(fetches), tf.ValueError, /1048576 tensors/);
  });

  test('the nesting of fetches', () => {
    const run = (depth) => new tf.Session().runSync(repeat(depth, (inner) => [inner], tf.constant(1)));
    expect(run(100).flat(100)[0].item()).toBe(1);
    expectRefusal(() => run(101), tf.ValueError, /nested 100 deep/);
  });

  test('arrays and objects that share their parts', () => {
    const x = tf.placeholder(tf.float32);
    const session = new tf.Session();
    for (const start of [[], [x], {}]) {
      for (const double of [(a) => [a, a], (a) => ({ a, b: a })]) {
        const vast = repeat(40, double, start);
        expectRefusal(() => session.runSync(vast), tf.ValueError, /4194304 values/);
        expectRefusal(() => session.runSync(x, [[vast, 1]]), tf.ValueError, /4194304 values/);
        expectRefusal(() => session.runSync(x, [[x, vast]]), tf.ValueError, /33554432 values/);
        expectRefusal(() => tf.group(vast), tf.ValueError, /33554432 values/);
      }
    }
  });

  test('the arrays of an NDArray that share their parts', () => {
    for (const start of [[], 1]) {
      expectRefusal(() => tf.NDArray.from(repeat(30, (a) => [a, a], start)), tf.ValueError, /67108864 values/);
    }
  });

  test('objects inside each other', () => {
    const { BasicRNNCell, MultiRNNCell, ResidualWrapper } = tf.nn.rnnCell;
    const wrap = (depth) => repeat(depth, (cell) => new ResidualWrapper(cell), new BasicRNNCell(1));
    expect(wrap(199)(tf.ones([1, 1]), tf.ones([1, 1]))[0].shape.asList()).toEqual([1, 1]);
    expectRefusal(() => wrap(200), tf.ValueError, /nested 200 deep/);
    const doubled = () => repeat(40, (cell) => new MultiRNNCell([cell, cell]), new BasicRNNCell(1));
    expectRefusal(doubled, tf.ValueError, /1048576 others/);
  });

  test('the name of a scope, which doubles with each gradient inside a gradient', () => {
    const nest = () => {
      const x = tf.constant(1);
      tf.gradients(tf.customGradient((x) => [x.mul(2), (dy) => (nest(), dy)])(x), x);
    };
    expectRefusal(nest, RangeError, /nested too deep/);
    tf.getDefaultGraph().close();
  });

  test('the length of a name in a message', () => {
    expectRefusal(() => tf.noOp({ name: '?'.repeat(2e6) }), tf.ValueError, /^'\?{300}\.{3}\?{300}' is not a valid/);
  });

  test('the nesting of scopes', () => {
    const nest = (depth) => (depth > 0 ? tf.variableScope('s', () => nest(depth - 1)) : tf.getVariable('w', []));
    expect(nest(199).name).toBe(`${'s/'.repeat(199)}w:0`);
    expectRefusal(() => nest(200), RangeError, /nested 200 deep/);
    expect(tf.getVariableScope().name).toBe('');
  });

  test('the nesting of loops', () => {
    const once = (body) => (x) => tf.whileLoop((i) => i.less(1), body, [x]);
    const run = (depth) => new tf.Session().runSync(repeat(depth, once, (i) => i.add(1))(tf.constant(0)));
    expect(run(64).item()).toBe(1);
    expectRefusal(() => run(65), tf.errors.InvalidArgumentError, /at most 64 deep/);
  });

  test('the nesting of a text file', () => {
    const text = `node { attr { value { ${'func { attr { value { '.repeat(10_000)}`;
    expectRefusal(() => tf.importGraphDef(text), tf.errors.DataLossError, /nest more than 100 deep/);
  });

  test('the nesting of a binary file', () => {
    const length = (size) => (size < 128 ? [size] : [(size % 128) + 128, ...length(size >> 7)]);
    const field = (number, bytes) => [8 * number + 2, ...length(bytes.length), ...bytes];
    // A node's `experimental_type` has `args` of its own kind.
    const type = repeat(200, (inner) => field(2, inner), []);
    const file = Uint8Array.from(field(1, field(7, type)));
    expectRefusal(() => tf.importGraphDef(file), tf.errors.DataLossError, /nest more than 100 deep/);
  });
});

describe('with the heap nearly full', () => {
  function ballast(bytes) {
    const session = new tf.Session();
    const block = new tf.Variable(tf.zeros([bytes / 4]), { collections: [] });
    session.runSync(block.initializer);
    return session;
  }

  test('addresses above 2 GiB work, and a run that lacks memory leaves every variable whole', async () => {
    const x = tf.placeholder(tf.float32, [null, 1024]);
    const size = tf.placeholder(tf.int32, [1]);
    const count = new tf.Variable([1, 2, 3]);
    const grown = new tf.Variable([4, 5], { validateShape: false });
    const full = [ballast(GIB), ballast(GIB)];
    const session = new tf.Session();
    session.runSync(tf.globalVariablesInitializer());

    // Too large for any gap below the ballast, since no earlier test has grown the heap.
    const rows = 8192;
    const feed = new Float32Array(rows * 1024).fill(1);
    const product = x.add(1).matmul(tf.ones([1024, 2]));
    const [copy, sums, picked] = await session.run([x.mul(3), product, tf.gather(x, rows - 1)], [[x, feed]]);
    expect(tf.memory().heapBytes).toBeGreaterThan(2 * GIB);
    expect([copy.data.at(-1), sums.data.at(-1), picked.data.at(-1)]).toEqual([3, 2048, 1]);

    const step = [count.assignAdd([1, 1, 1]), tf.assign(grown, tf.fill(size, 7), { validateShape: false })];
    expectRefusal(() => session.runSync(step, [[size, [535_000_000]]]), ResourceExhaustedError, /out of memory/);
    const [counted, kept] = session.runSync([count, grown]).map((value) => value.toArray());
    expect(['1,2,3', '2,3,4']).toContain(String(counted));
    expect(kept).toEqual([4, 5]);

    for (const holder of full) holder.close();
    expect(session.runSync(step, [[size, [3]]])[1].toArray()).toEqual([7, 7, 7]);
  });
});

test('a chain of 100,000 ops builds, differentiates and runs', () => {
  const x = tf.placeholder(tf.float32, []);
  const y = repeat(50_000, (last) => tf.subtract(x, tf.negative(last)), x);
  const [value, [slope]] = new tf.Session().runSync([y, tf.gradients(y, x)], [[x, 2]]);
  expect([value.item(), slope.item()]).toEqual([100_002, 50_001]);
  tf.getDefaultGraph().close();
}, 600_000);

test('a graph holds 4 million nodes, and no more', () => {
  const part = new tf.Graph();
  // Short names need no memory of their own.
  for (let node = 0; node < 10_000; node++) part.asDefault(() => tf.noOp({ name: `${node}` }));
  const file = part.asGraphDef().serializeToString();
  for (let copy = 0; copy < 400; copy++) tf.importGraphDef(file, { name: `${copy}` });
  expectRefusal(() => tf.noOp(), ResourceExhaustedError, /at most 4000000 nodes/);
  expect(new tf.Session().runSync('399/9999')).toBeNull();
  tf.getDefaultGraph().close();
}, 600_000);
