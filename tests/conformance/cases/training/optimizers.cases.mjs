// tf.train: optimizers, the global step, learning-rate schedules and moving averages.
import { given } from '../../inputs.mjs';
import { forward, listed, seeded, started, table, train } from '../../makers.mjs';

// Class name without "Optimizer", then the arguments.
const OPTIMIZERS = {
  GradientDescent: ['GradientDescent', 0.1],
  Momentum: ['Momentum', 0.05, 0.9],
  'Momentum with useNesterov': ['Momentum', 0.05, 0.8, { useNesterov: true }],
  Adagrad: ['Adagrad', 0.3],
  Adadelta: ['Adadelta', 1.5, 0.9, 1e-3],
  Adam: ['Adam', 0.1],
  'Adam with other betas and a large epsilon': ['Adam', { learningRate: 0.2, beta1: 0.5, beta2: 0.9, epsilon: 0.1 }],
  RMSProp: ['RMSProp', 0.1],
  'RMSProp, centered, with momentum': ['RMSProp', 0.05, { decay: 0.8, momentum: 0.5, epsilon: 0.01, centered: true }],
  Ftrl: ['Ftrl', 0.3, { l1RegularizationStrength: 0.05, l2RegularizationStrength: 0.1 }],
  ProximalGradientDescent: ['ProximalGradientDescent', 0.1, 0.2, 0.1],
  ProximalAdagrad: ['ProximalAdagrad', 0.2, { l1RegularizationStrength: 0.1 }],
};
const make = (tf, [name, ...args]) => new tf.train[`${name}Optimizer`](...args);
const descent = (tf, rate = 0.1) => new tf.train.GradientDescentOptimizer(rate);
const slotsOf = (optimizer, variable) => optimizer.getSlotNames().map((name) => optimizer.getSlot(variable, name));

/** Two variables, and a loss whose minimum is far from where they start. */
function bowl(tf) {
  const w = new tf.Variable(seeded(tf, [7], 1, 1), { name: 'w' });
  const b = new tf.Variable(0.5, { name: 'b' });
  return {
    w,
    b,
    loss: tf.reduceMean(
      tf.square(
        w
          .mul(tf.constant([1, 2, -1, 0.5, 1.5, -2, 1]))
          .add(b)
          .sub(4),
      ),
    ),
  };
}

const dense = (_, row) => async (context) => {
  const { tf, show } = context;
  const { w, b, loss } = bowl(tf);
  const optimizer = make(tf, row);
  const step = optimizer.minimize(loss);
  show(
    optimizer.getSlotNames(),
    listed(tf.globalVariables()),
    listed(tf.trainableVariables()),
    listed(optimizer.variables()),
  );
  const session = await started(tf);
  await train(context, session, step, [w, b], { steps: 4, every: 2 });
  show(await session.run(slotsOf(optimizer, w)));
};

// Row 0 is looked up once only, row 2 twice in a batch, and row 4 never.
const sparse = (_, row) => async (context) => {
  const { tf, show } = context;
  const rows = new tf.Variable(seeded(tf, [5, 2], 2, 1));
  const ids = tf.placeholder(tf.int32, [null]);
  const optimizer = make(tf, row);
  const step = optimizer.minimize(tf.reduceMean(tf.square(tf.nn.embeddingLookup(rows, ids).sub(3))));
  const session = await started(tf);
  for (const batch of [
    [2, 0, 2],
    [1, 3],
    [3, 2, 1],
  ])
    await session.run(step, [[ids, batch]]);
  show(await session.run([rows, slotsOf(optimizer, rows)]));
};

// The arguments that follow the learning rate and the step.
const SCHEDULES = {
  exponentialDecay: [
    [4, 0.5],
    [4, 0.5, { staircase: true }],
  ],
  naturalExpDecay: [
    [4, 0.3],
    [4, 0.3, { staircase: true }],
  ],
  inverseTimeDecay: [
    [4, 0.5],
    [4, 0.5, { staircase: true }],
  ],
  polynomialDecay: [[8], [8, 0.05, { power: 2, cycle: true }]],
  cosineDecay: [[8], [16, { alpha: 0.1 }]],
  cosineDecayRestarts: [[6], [6, { tMul: 1.5, mMul: 0.5 }]],
};
const atSteps = (build) =>
  forward(
    [0, 1, 4, 5, 8, 13].map((n) => given('int64', n)),
    (tf, ...steps) => tf.stack(steps.map((step) => tf.reshape(build(tf, step), [-1]))),
  );

/** Shows what `watch` returns as a variable moves and its average follows. */
const averaged =
  (options, watch = () => []) =>
  async ({ tf, show }) => {
    const w = new tf.Variable([1, -2], { name: 'w' });
    const average = new tf.train.ExponentialMovingAverage(0.75, options(tf));
    const update = average.apply([w]);
    const move = tf.assignAdd(w, [1, 3]);
    show(listed(tf.globalVariables()), listed(tf.movingAverageVariables()), average.averageName(w), watch(average, w));
    const session = await started(tf);
    for (let i = 0; i < 3; i++) {
      await session.run(move);
      await session.run(update);
      show(await session.run(average.average(w)));
    }
  };

export default {
  ...table('%', OPTIMIZERS, dense),
  ...table('%: sparse updates', OPTIMIZERS, sparse),

  async 'Adam by default, on float64'(context) {
    const { tf } = context;
    const w = new tf.Variable([1, -2], { dtype: tf.float64 });
    const step = new tf.train.AdamOptimizer().minimize(tf.reduceSum(tf.square(w)));
    await train(context, await started(tf), step, tf.toFloat(w.sub([1, -2])).mul(1000), { steps: 3 });
  },
  'slots are named after their variable, and a second optimizer gets its own'({ tf, show }) {
    const loss = tf.variableScope('net', () => tf.reduceSum(tf.getVariable('w', [2, 3])));
    const steps = [0.1, 0.2].map((rate) => new tf.train.AdamOptimizer(rate).minimize(loss));
    steps.push(new tf.train.MomentumOptimizer(0.1, 0.9, { name: 'Heavy' }).minimize(loss, { name: 'train' }));
    show(
      listed(tf.globalVariables()),
      steps.map((step) => step.name),
      tf.getCollection(tf.GraphKeys.TRAIN_OP).length,
    );
  },
  async 'slots need initializing too'({ tf, show, raises }) {
    const { w, loss } = bowl(tf);
    const session = await started(tf);
    const optimizer = new tf.train.AdamOptimizer(0.1);
    const step = optimizer.minimize(loss);
    await raises(() => session.run(step));
    await session.run(tf.variablesInitializer(optimizer.variables()));
    show(await session.run(step), await session.run(w));
  },
  async 'minimize counts the global step'(context) {
    const { tf, show } = context;
    show(tf.train.getGlobalStep());
    const globalStep = tf.train.getOrCreateGlobalStep();
    show(globalStep, globalStep === tf.train.getGlobalStep(), tf.trainableVariables());
    const step = descent(tf).minimize(bowl(tf).loss, { globalStep });
    await train(context, await started(tf), step, globalStep, { steps: 2 });
  },
  async 'a learning rate decays with the global step'(context) {
    const { tf } = context;
    const { b, loss } = bowl(tf);
    const globalStep = new tf.Variable(0, { dtype: tf.int32, trainable: false });
    const rate = tf.train.exponentialDecay(0.2, globalStep, 2, 0.5, { staircase: true });
    const step = descent(tf, rate).minimize(loss, globalStep);
    await train(context, await started(tf), step, [globalStep, rate, b], { steps: 5 });
  },
  async 'a learning rate is fed'(context) {
    const { tf } = context;
    const { b, loss } = bowl(tf);
    const rate = tf.placeholder(tf.float32, []);
    const step = new tf.train.AdamOptimizer(rate).minimize(loss);
    await train(context, await started(tf), step, b, { steps: 3, feeds: (i) => [[rate, [0.1, 0, 0.3, 0][i]]] });
  },
  async 'varList by scope leaves the rest alone'(context) {
    const { tf, show } = context;
    const [a, b] = ['frozen', 'tuned'].map((name) =>
      tf.variableScope(name, () => tf.getVariable('w', { initializer: [1, 2] })),
    );
    const varList = tf.getCollection(tf.GraphKeys.TRAINABLE_VARIABLES, 'tuned');
    const step = new tf.train.MomentumOptimizer(0.1, 0.5).minimize(tf.reduceSum(tf.square(a.mul(b))), { varList });
    show(listed(tf.globalVariables()));
    await train(context, await started(tf), step, [a, b], { steps: 2 });
  },
  async 'computeGradients pairs each trainable variable with its gradient or null'({ tf, show }) {
    const { loss } = bowl(tf);
    new tf.Variable(1, { name: 'unused' });
    new tf.Variable(1, { name: 'fixed', trainable: false });
    const optimizer = new tf.train.AdagradOptimizer(0.1);
    const pairs = optimizer.computeGradients(loss);
    optimizer.applyGradients(pairs);
    show(
      pairs.map(([g, v]) => [g === null, v.name]),
      listed(tf.globalVariables()),
      await (await started(tf)).run(pairs.slice(0, 2)),
    );
  },
  ...table(
    'gradients clipped by %',
    {
      value: (tf, gradients) => gradients.map((g) => tf.clipByValue(g, -1, 1)),
      norm: (tf, gradients) => gradients.map((g) => tf.clipByNorm(g, 2)),
      'global norm': (tf, gradients) => tf.clipByGlobalNorm(gradients, 2)[0],
    },
    (_, clip) => async (context) => {
      const { tf } = context;
      const { w, b, loss } = bowl(tf);
      const clipped = clip(
        tf,
        tf.gradients(loss.add(tf.reduceSum(tf.gather(w, [1, 3]))), [w, b]).map((g) => tf.convertToTensor(g)),
      );
      const step = descent(tf).applyGradients([w, b].map((v, i) => [clipped[i], v]));
      await train(context, await started(tf), step, [w, b], { steps: 2 });
    },
  ),
  async 'a constraint applies after each update'(context) {
    const { tf } = context;
    const w = tf.getVariable('w', { initializer: [2, 0.5, -0.5], constraint: (v) => tf.clipByValue(v, -0.6, 0.9) });
    const step = descent(tf).minimize(tf.reduceSum(w.mul([1, -1.5, 2])));
    await train(context, await started(tf), step, w, { steps: 3 });
  },
  async 'a loss fetched with its step is the loss before the step'({ tf, show }) {
    const { loss } = bowl(tf);
    const step = descent(tf).minimize(loss);
    const session = await started(tf);
    show(await session.run([step, loss]), await session.run([step, loss]), await session.run(loss));
  },
  async 'nothing to train'({ tf, raises }) {
    await raises(() => descent(tf).minimize(tf.constant(1)));
    const { w } = bowl(tf);
    await raises(() => descent(tf).minimize(tf.reduceSum(tf.stopGradient(w))));
    await raises(() => descent(tf).minimize(tf.argmax(w)));
    await raises(() => descent(tf).applyGradients([]));
  },

  ...table('%', SCHEDULES, (name, variants) =>
    atSteps((tf, step) => variants.map((rest) => tf.train[name](0.8, step, ...rest))),
  ),
  piecewiseConstant: atSteps((tf, step) => tf.train.piecewiseConstant(step, [4, 8], [0.8, 0.4, 0.1])),

  'ExponentialMovingAverage of a variable': averaged(
    () => ({}),
    (average, w) => Object.keys(average.variablesToRestore([w])).sort(),
  ),
  'ExponentialMovingAverage with numUpdates and a name': averaged((tf) => ({
    numUpdates: tf.constant(5, tf.int32),
    name: 'shadow',
  })),
  ...table(
    'ExponentialMovingAverage of a tensor %',
    { 'starts at 0': false, 'with zeroDebias': true },
    (_, zeroDebias) =>
      async ({ tf, show }) => {
        const x = tf.placeholder(tf.float32, [2], { name: 'x' });
        const average = new tf.train.ExponentialMovingAverage(0.9, { zeroDebias });
        const update = average.apply([x]);
        const session = await started(tf);
        for (const value of [
          [1, 2],
          [3, -4],
          [0, 5],
        ]) {
          await session.run(update, [[x, value]]);
          show(await session.run(average.average(x)));
        }
      },
  ),
};
