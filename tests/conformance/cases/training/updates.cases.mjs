// Optimizers on resource, float64, partitioned and shapeless variables, their rarer arguments, and more schedules.
import { given } from '../../inputs.mjs';
import { forward, listed, seeded, started, table, train } from '../../makers.mjs';

const penalties = { l1RegularizationStrength: 0.05, l2RegularizationStrength: 0.1 };
const OPTIMIZERS = {
  GradientDescent: (tf) => new tf.train.GradientDescentOptimizer(0.1),
  Momentum: (tf) => new tf.train.MomentumOptimizer(0.05, 0.8, { useNesterov: true }),
  Adam: (tf) => new tf.train.AdamOptimizer(0.1),
  Adadelta: (tf) => new tf.train.AdadeltaOptimizer(1.5, 0.9, 0.01),
  Adagrad: (tf) => new tf.train.AdagradOptimizer(0.3, 0.5),
  AdagradDA: (tf) => new tf.train.AdagradDAOptimizer(0.3, tf.train.getOrCreateGlobalStep(), penalties),
  'centered RMSProp': (tf) => new tf.train.RMSPropOptimizer(0.05, { momentum: 0.5, centered: true }),
  'Ftrl with shrinkage and beta': (tf) =>
    new tf.train.FtrlOptimizer(0.3, -0.4, {
      ...penalties,
      l2ShrinkageRegularizationStrength: 0.2,
      beta: 0.3,
      accumName: 'squares',
    }),
  ProximalAdagrad: (tf) => new tf.train.ProximalAdagradOptimizer(0.2, penalties),
  ProximalGradientDescent: (tf) => new tf.train.ProximalGradientDescentOptimizer(0.1, penalties),
};
const descent = (tf) => new tf.train.GradientDescentOptimizer(0.1);

/** Trains one variable densely and another by rows. */
const both = (options) => (_, make) => async (context) => {
  const { tf, show } = context;
  const { dtype = 'float32', useResource } = options;
  const [w, rows] = [[3], [4, 3]].map(
    (shape, i) => new tf.Variable(tf.cast(seeded(tf, shape, i, 1), dtype), { useResource, name: `v${i}` }),
  );
  const loss = tf.reduceMean(
    tf.square(
      tf
        .gather(rows, tf.constant([2, 0, 2], tf.int32))
        .add(w)
        .sub(3),
    ),
  );
  const globalStep = tf.train.getOrCreateGlobalStep();
  const step = make(tf).minimize(loss, { globalStep });
  show(step, tf.globalVariables());
  await train(context, await started(tf), step, tf.globalVariables(), { steps: 3, every: 3 });
};

const atSteps = (build) =>
  forward(
    [0, 3, 6, 11].map((n) => given('int32', n)),
    (tf, ...steps) => steps.map((step) => build(tf, step)),
  );

export default {
  ...table('% on resource variables', OPTIMIZERS, both({ useResource: true })),
  ...table(
    '% on reference variables',
    { AdagradDA: OPTIMIZERS.AdagradDA, Ftrl: OPTIMIZERS['Ftrl with shrinkage and beta'] },
    both({}),
  ),
  ...table(
    '% on float64',
    { Momentum: OPTIMIZERS.Momentum, RMSProp: OPTIMIZERS['centered RMSProp'] },
    both({ dtype: 'float64' }),
  ),

  async 'each part of a partitioned variable gets slots'(context) {
    const { tf, show } = context;
    const w = tf.getVariable('w', { initializer: tf.constant([1, 2, 3]), partitioner: tf.fixedSizePartitioner(2) });
    tf.getVariableScope().setPartitioner(tf.fixedSizePartitioner(2));
    const step = new tf.train.AdamOptimizer(0.1).minimize(tf.reduceSum(tf.square(w)));
    show(listed(tf.globalVariables()));
    await train(context, await started(tf), step, w.asTensor(), { steps: 2 });
  },

  async 'the slots of a variable of unknown shape follow its initial value'(context) {
    const { tf, show } = context;
    const w = new tf.Variable([1, 2], { validateShape: false, name: 'w' });
    const optimizer = new tf.train.MomentumOptimizer(0.1, 0.5);
    const step = optimizer.minimize(tf.reduceSum(tf.square(w)));
    show(optimizer.variables());
    await train(context, await started(tf), step, w, { steps: 2 });
  },

  'slots and powers follow the scopes in force'({ tf, show }) {
    const w = tf.device('/job:ps', () => tf.getVariable('w', [2]));
    const minimize = (options) => new tf.train.AdamOptimizer(options).minimize(tf.reduceSum(w));
    show(
      tf.nameScope('ops', () => minimize({})),
      tf.variableScope('vars', () => minimize({})),
    );
    show(minimize({ name: 'Own', useOwnNamescopeForNonSlotVars: true }));
    show(tf.globalVariables().map((v) => `${v.name} ${v.device}`));
  },

  async 'slots cannot be made where reuse is on'({ tf, raises }) {
    const loss = tf.reduceSum(tf.getVariable('w', [2]));
    tf.getVariableScope().reuseVariables();
    await raises(() => descent(tf).minimize(loss));
    await raises(() => new tf.train.AdamOptimizer().minimize(loss));
  },

  async 'one optimizer shares its slots between two steps'({ tf, show }) {
    const w = new tf.Variable([1, 2], { name: 'w' });
    const optimizer = new tf.train.MomentumOptimizer(0.1, 0.5, { name: 'Heavy' });
    const steps = [tf.reduceSum(w), tf.reduceSum(tf.square(w))].map((loss) => optimizer.minimize(loss));
    const session = await started(tf);
    for (const step of steps) await session.run(step);
    show(steps, optimizer.getName(), optimizer.getSlot(w, 'other'), optimizer.variables(), await session.run(w));
  },

  ...table(
    'minimize with %',
    {
      GATE_NONE: (tf) => ({ gateGradients: tf.train.Optimizer.GATE_NONE }),
      GATE_GRAPH: (tf) => ({ gateGradients: tf.train.AdamOptimizer.GATE_GRAPH }),
      gradLoss: (tf) => ({ gradLoss: tf.constant([1, -3]) }),
      'other ways to sum and place': (tf) => ({
        aggregationMethod: tf.AggregationMethod.EXPERIMENTAL_TREE,
        colocateGradientsWithOps: true,
      }),
    },
    (_, options) => async (context) => {
      const { tf } = context;
      const [a, b] = [
        [1, 2],
        [3, -1],
      ].map((value) => new tf.Variable(value));
      const step = new tf.train.GradientDescentOptimizer(() => 0.1).minimize(a.mul(b).add(a), options(tf));
      await train(context, await started(tf), step, [a, b], { steps: 2, every: 2 });
    },
  ),

  async 'bad arguments to optimizers'({ tf, raises }) {
    const w = new tf.Variable([1, 2]);
    await raises(() => new tf.train.AdagradOptimizer(0.1, 0));
    await raises(() => new tf.train.FtrlOptimizer(0.1, 0.5));
    await raises(() => new tf.train.FtrlOptimizer(0.1, { l1RegularizationStrength: -1 }));
    await raises(() => new tf.train.AdamOptimizer({ name: '' }));
    await raises(() => descent(tf).minimize(tf.reduceSum(w), { gateGradients: 7 }));
    await raises(() => descent(tf).minimize(tf.reduceSum(w), { varList: [] }));
    await raises(() => descent(tf).applyGradients([[tf.ones([3]), w]]));
    await raises(() => descent(tf).applyGradients([[tf.ones([2], tf.float64), w]]));
    await raises(() => descent(tf).applyGradients([[tf.ones([2]), tf.ones([2])]]));
    await raises(() => new tf.train.GradientDescentOptimizer([0.1, 0.2]).minimize(tf.reduceSum(w)));
    await raises(() => new tf.train.Optimizer(false, 'Base').minimize(tf.reduceSum(w)));
    const bounded = new tf.Variable([1, 2], { constraint: (v) => tf.abs(v) });
    await raises(() => descent(tf).minimize(tf.gather(bounded, tf.constant([0], tf.int32))));
  },

  async 'the global step is found by its name too, and must be an integer scalar'({ tf, show, raises }) {
    const step = new tf.Variable(4, { dtype: tf.int32, name: 'global_step' });
    show(tf.train.getGlobalStep(), tf.train.globalStep(await started(tf), step));
    await raises(() => tf.train.createGlobalStep());
    await raises(() => tf.train.assertGlobalStep(new tf.Variable(0)));
    const other = new tf.Graph();
    show(tf.train.createGlobalStep(other).graph === other);
  },

  linearCosineDecay: atSteps((tf, step) => tf.train.linearCosineDecay(0.8, step, 10, { numPeriods: 1.5, alpha: 0.1 })),
  'noisyLinearCosineDecay without noise': atSteps((tf, step) => tf.train.noisyLinearCosineDecay(0.8, step, 10, 0)),
  'cosineDecayRestarts with equal periods': atSteps((tf, step) =>
    tf.train.cosineDecayRestarts(0.8, step, 4, 1, 0.5, 0.1),
  ),

  async 'the names of schedules, and their mistakes'({ tf, show, raises }) {
    const step = tf.train.getOrCreateGlobalStep();
    for (const name of [
      'exponentialDecay',
      'naturalExpDecay',
      'inverseTimeDecay',
      'polynomialDecay',
      'cosineDecay',
      'cosineDecayRestarts',
    ]) {
      show(tf.train[name](0.1, step, 10, 0.5));
    }
    show(tf.train.exponentialDecay(tf.constant(1, tf.float64), step, 10, 0.5, { name: 'rate' }));
    await raises(() => tf.train.exponentialDecay(0.1, null, 10, 0.5));
    await raises(() => tf.train.piecewiseConstant(step, [1, 2], [0.1, 0.2]));
  },

  async 'moving averages of the trainable variables, of both kinds'({ tf, show, raises }) {
    const variables = [false, true].map((useResource) => new tf.Variable([1, 2], { useResource, dtype: tf.float64 }));
    const frozen = new tf.Variable(0, { trainable: false, name: 'frozen' });
    const averages = new tf.train.ExponentialMovingAverage(0.5);
    const update = averages.apply();
    show(
      update,
      tf.globalVariables(),
      averages.average(frozen),
      averages.averageName(frozen),
      averages.variablesToRestore(),
    );
    const session = await started(tf);
    await session.run(variables.map((v) => v.assign([5, 0])));
    await session.run(update);
    show(await session.run(variables.map((v) => averages.average(v))));
    await raises(() => averages.apply([tf.constant(1, tf.int32)]));
  },

  'a debiased average keeps two more variables'({ tf, show }) {
    const x = tf.constant([1, 2], { name: 'x' });
    const averages = new tf.train.ExponentialMovingAverage(0.5, { zeroDebias: true, name: 'mean' });
    show(averages.apply([x]), averages.apply([x]), listed(tf.globalVariables()));
  },
};
