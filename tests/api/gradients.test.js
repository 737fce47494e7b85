import fc from 'fast-check';
import * as tf from 'sessile';
import { describe, expect, test } from 'vitest';

const int = (value) => tf.constant(value, tf.int32);
const repeat = (count, start, step) =>
  tf.whileLoop(
    (i) => tf.less(i, count),
    (i, state) => [i.add(1), step(state, i)],
    [int(0), start],
  )[1];
const nodesOfType = (type) =>
  tf
    .getDefaultGraph()
    .getOperations()
    .filter((op) => op.type === type);

function run(fetches, feeds) {
  const session = new tf.Session();
  session.runSync(tf.globalVariablesInitializer());
  return session.runSync(fetches, feeds);
}

test('a long chain differentiates', () => {
  const x = tf.placeholder(tf.float64, []);
  let y = x;
  for (let i = 0; i < 5000; i++) y = y.neg();
  expect(run(tf.gradients(y, x)[0], [[x, 3]]).item()).toBe(1);
}, 60_000);

describe('random nests of branches and loops', () => {
  // A program is a list of steps. Each takes the state and the input.
  const { program } = fc.letrec((tie) => ({
    program: fc.array(tie('step'), { minLength: 1, maxLength: 2 }),
    step: fc.oneof(
      { maxDepth: 3, depthSize: 'large' },
      fc.record({ op: fc.constantFrom('sin', 'mul', 'add', 'reset') }),
      fc.record({ op: fc.constant('loop'), count: fc.nat(2), body: tie('program') }),
      fc.record({ op: fc.constant('cond'), yes: tie('program'), no: tie('program') }),
    ),
  }));

  const build = (steps, start, x) =>
    steps.reduce((h, { op, count, body, yes, no }) => {
      if (op === 'loop') return repeat(count, h, (state) => build(body, state, x));
      if (op === 'cond') return tf.cond(tf.greater(h, 0.5), ...[yes, no].map((side) => () => build(side, h, x)));
      return op === 'sin' ? tf.sin(h) : op === 'reset' ? x : h[op](x);
    }, start);

  // The same program on [value, derivative] pairs.
  const forwardMode = (steps, start, x) =>
    steps.reduce(([h, dh], { op, count, body, yes, no }) => {
      if (op === 'loop') return Array.from({ length: count }).reduce((state) => forwardMode(body, state, x), [h, dh]);
      if (op === 'cond') return forwardMode(h > 0.5 ? yes : no, [h, dh], x);
      return { sin: [Math.sin(h), Math.cos(h) * dh], mul: [h * x, dh * x + h], add: [h + x, dh + 1], reset: [x, 1] }[
        op
      ];
    }, start);

  function check(steps, prepare) {
    tf.resetDefaultGraph();
    const input = tf.placeholder(tf.float64, [], 'x');
    const [x, y] = prepare(input, tf.identity(build(steps, input, input), 'y'));
    const fetches = [y, tf.gradients(y, x)[0]];
    const session = new tf.Session();
    for (const value of [0.3, 0.8]) {
      const found = session.runSync(fetches, [[x, value]]);
      forwardMode(steps, [value, 1], value).forEach((expected, i) => expect(found[i].item()).toBeCloseTo(expected, 9));
    }
    session.close();
  }

  test('agree with forward differentiation', () => {
    const property = fc.property(program, (steps) => check(steps, (x, y) => [x, y]));
    fc.assert(property, { seed: 1, numRuns: 40 });
  }, 60_000);

  test('agree after export and import', () => {
    const reimport = () => {
      const bytes = tf.getDefaultGraph().asGraphDef().serializeToString();
      tf.resetDefaultGraph();
      return tf.importGraphDef(bytes, { returnElements: ['x:0', 'y:0'] });
    };
    const property = fc.property(program, (steps) => check(steps, reimport));
    fc.assert(property, { seed: 2, numRuns: 25 });
  }, 60_000);
});

describe('what a loop keeps for its gradient', () => {
  test('is no constant and no invariant', () => {
    const w = tf.getVariable('w', [2, 2]);
    const y = repeat(3, tf.ones([1, 2]), (h) => h.matmul(w).mul(2));
    tf.gradients(y, w);
    expect(nodesOfType('StackPushV2').map((push) => push.inputs[1].shape.asList())).toEqual([[1, 2]]);
  });

  test('is only the shape of a value that is needed for nothing else', () => {
    const x = tf.placeholder(tf.float32, [null, 2]);
    tf.gradients(
      repeat(3, x, (h) => h.add(x).add(h)),
      x,
    );
    expect(nodesOfType('StackPushV2').filter((push) => push.inputs[1].dtype === tf.float32)).toEqual([]);
  });
});

describe('gradients of your own', () => {
  test('a custom gradient is given the resource variables that its function reads', () => {
    const w = tf.getVariable('w', { initializer: 3, useResource: true });
    const x = tf.constant(2);
    const scaled = tf.customGradient((u) => [
      u.mul(w),
      (dy, { variables }) => [dy.mul(10), variables.map(() => dy.mul(7))],
    ]);
    expect(run(tf.gradients(scaled(x), [x, w])).map(Number)).toEqual([10, 7]);
    expect(() => tf.customGradient((u) => [u.mul(w), (dy) => dy])(x)).toThrow(/variables/);
  });

  test('callbacks outlive a garbage collection', async () => {
    tf.RegisterGradient('Tripled')((op, dy) => dy.mul(3));
    const x = tf.constant(2);
    const halve = tf.customGradient((u) => [u, (dy) => dy.div(2)]);
    const y = tf.getDefaultGraph().gradientOverrideMap({ Neg: 'Tripled' }, () => halve(x).neg());
    await new Promise((resolve) => setTimeout(resolve));
    globalThis.gc();
    expect(run(tf.gradients(halve(y), x)[0]).item()).toBe(0.75);
    expect(() => tf.RegisterGradient('Tripled')(() => null)).toThrow(expect.objectContaining({ name: 'KeyError' }));
  });

  test('a gradient of the wrong shape or dtype is blamed on its node', () => {
    const x = tf.constant([1, 2]);
    const slopeWith = (gradient) => () => tf.gradients(tf.customGradient((u) => [u, gradient])(x), x);
    expect(slopeWith(() => tf.ones([3]))).toThrow(/IdentityN.*shape \[2\], but has \[3\]/);
    expect(slopeWith(() => int([1, 2]))).toThrow(/must be float32, but is int32/);
  });

  test('an op cannot borrow a rule that does not fit it', () => {
    const x = tf.constant([1, 2]);
    const slopeAs = (rule) => () =>
      tf.gradients(
        tf.getDefaultGraph().gradientOverrideMap({ Sign: rule }, () => tf.sign(x)),
        x,
      );
    expect(slopeAs('Mul')).toThrow(/cannot stand in/);
    expect(slopeAs('Unheard')).toThrow(expect.objectContaining({ name: 'LookupError' }));
  });
});

test('a sparse gradient is fetched as its parts', () => {
  const table = new tf.Variable([[1], [2], [3]]);
  const { values, indices, denseShape } = run(tf.gradients(tf.gather(table, [2]), table)[0]);
  expect([values, indices, denseShape].map((part) => part.toArray())).toEqual([[[1]], [2], [3, 1]]);
});

test('the Hessian of a function with a branch', () => {
  const x = tf.placeholder(tf.float32, [2]);
  const y = tf.cond(
    tf.greater(x.at(0), 0),
    () => x.mul(x).mul(x),
    () => x.mul(x),
  );
  const [hessian] = tf.hessians(y, x);
  expect(
    run(hessian, [[x, [1, 2]]])
      .toArray()
      .flat(),
  ).toEqual([6, 0, 0, 12]);
  expect(
    run(hessian, [[x, [-1, 2]]])
      .toArray()
      .flat(),
  ).toEqual([2, 0, 0, 2]);
});

test('softmax cross-entropy has a gradient when its labels broadcast', () => {
  const logits = tf.placeholder(tf.float32, [2, 2]);
  const labels = tf.placeholder(tf.float32, [2]);
  const gradients = tf.gradients(tf.nn.softmaxCrossEntropyWithLogitsV2(labels, logits), [logits, labels]);
  const feeds = [
    [logits, new Float32Array(4)],
    [labels, [1, 0]],
  ];
  const [byLogits, byLabels] = new tf.Session().runSync(gradients, feeds);
  expect([...byLogits.data]).toEqual([-0.5, 0.5, -0.5, 0.5]);
  expect(byLabels.shape).toEqual([2]);
});
