// The VariableScope class: its constructor, properties, setters and methods.

const names = (items) => items.map((item) => item.name);

async function initialValues(tf, fetches) {
  const session = new tf.Session();
  await session.run([tf.globalVariablesInitializer(), tf.localVariablesInitializer()]);
  return session.run(fetches);
}

/** A value for each default that an inner scope inherits. */
const defaults = (tf) => ({
  initializer: tf.onesInitializer(),
  regularizer: (w) => tf.reduceSum(w),
  cachingDevice: '/cpu:0',
  partitioner: tf.fixedSizePartitioner(2),
  customGetter: (getter, name, options) => getter(name, options),
  dtype: tf.float64,
  useResource: true,
});

const holds = (scope, values) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, scope[key] === value]));

export default {
  'a constructed scope needs only reuse'({ tf, show }) {
    const scope = new tf.VariableScope(true);
    show(scope.reuse, scope.name, scope.originalNameScope, scope.dtype, scope.initializer, scope.regularizer);
    show(
      scope.cachingDevice,
      scope.partitioner,
      scope.customGetter,
      scope.useResource,
      scope.constraint,
      tf.getVariableScope().reuse,
    );
  },

  'the constructor takes every property, by keyword or by position'({ tf, show }) {
    const all = { ...defaults(tf), name: 'net', constraint: (w) => tf.abs(w) };
    const byKeyword = new tf.VariableScope(false, { ...all, nameScope: 'ops/' });
    const byPosition = new tf.VariableScope(
      tf.AUTO_REUSE,
      all.name,
      all.initializer,
      all.regularizer,
      all.cachingDevice,
      all.partitioner,
      all.customGetter,
      'ops/',
      all.dtype,
      all.useResource,
      all.constraint,
    );
    show(holds(byKeyword, all), holds(byPosition, all), byKeyword.originalNameScope, byPosition.originalNameScope);
    show(byKeyword.reuse, byPosition.reuse === tf.AUTO_REUSE);
  },

  async 'a constructed scope can be entered'({ tf, show }) {
    const scope = new tf.VariableScope(false, 'made/here', {
      initializer: tf.constantInitializer(4),
      nameScope: 'ops/',
    });
    const w = tf.variableScope('around', () =>
      tf.variableScope(scope, (entered) => {
        show(entered.name, entered.originalNameScope, tf.constant(0).name);
        return tf.getVariable('w', [2]);
      }),
    );
    show(
      w,
      await initialValues(tf, w),
      tf.variableScope(new tf.VariableScope(true, 'made'), () => tf.getVariable('here/w')) === w,
    );
  },

  'variableScope keeps its keywords, and inner scopes inherit them'({ tf, show }) {
    const all = defaults(tf);
    tf.variableScope('outer', all, (outer) =>
      show(
        holds(outer, all),
        tf.variableScope('inner', (inner) => holds(inner, all)),
      ),
    );
    show(tf.variableScope('outer', (reopened) => holds(reopened, all)));
  },

  'each setter sets its property, and a scope object carries them back in'({ tf, show }) {
    const all = defaults(tf);
    const scope = tf.variableScope('net', (scope) => scope);
    scope.setInitializer(all.initializer);
    scope.setRegularizer(all.regularizer);
    scope.setCachingDevice(all.cachingDevice);
    scope.setPartitioner(all.partitioner);
    scope.setCustomGetter(all.customGetter);
    scope.setDtype(all.dtype);
    scope.setUseResource(all.useResource);
    show(
      holds(scope, all),
      tf.variableScope(scope, (entered) => holds(entered, all)),
    );
  },

  'null inherits as a keyword but clears in a setter'({ tf, show }) {
    tf.variableScope('outer', defaults(tf), (outer) =>
      tf.variableScope('inner', { partitioner: null, initializer: null }, (inner) => {
        show(inner.partitioner === outer.partitioner, inner.initializer === outer.initializer);
        for (const setter of [
          'setInitializer',
          'setRegularizer',
          'setCachingDevice',
          'setPartitioner',
          'setCustomGetter',
          'setUseResource',
        ]) {
          inner[setter](null);
        }
        show(
          inner.initializer,
          inner.regularizer,
          inner.cachingDevice,
          inner.partitioner,
          inner.customGetter,
          inner.useResource,
        );
        show(tf.getVariable('w', [4]), tf.getCollection(tf.GraphKeys.REGULARIZATION_LOSSES), outer.cachingDevice);
      }),
    );
  },

  async 'setInitializer and setDtype affect only later variables'({ tf, show }) {
    tf.variableScope('net', { initializer: tf.zerosInitializer() }, (scope) => {
      tf.getVariable('before', [1]);
      scope.setInitializer(tf.constantInitializer(3));
      scope.setDtype(tf.int32);
      tf.getVariable('after', [1]);
      tf.getVariable('own', [1], tf.float64, tf.onesInitializer());
    });
    show(tf.globalVariables(), await initialValues(tf, tf.globalVariables()));
  },

  'setters on the root scope last as long as its graph'({ tf, show }) {
    tf.getVariableScope().setDtype(tf.float64);
    show(tf.variableScope('net', () => tf.getVariable('w', [])));
    tf.resetDefaultGraph();
    show(tf.variableScope('net', () => tf.getVariable('w', [])));
  },

  'useResource makes variables whose dtype is no reference'({ tf, show }) {
    tf.variableScope('net', { useResource: true }, (scope) => {
      show(
        tf.getVariable('a', [1]),
        tf.getVariable('b', [1], { useResource: false }),
        new tf.Variable(0, { name: 'c' }),
      );
      show(tf.variableScope('inner', { useResource: false }, () => tf.getVariable('d', [1])));
      scope.setUseResource(false);
      show(tf.getVariable('e', [1]), tf.getVariable('f', [1], { useResource: true }));
    });
  },

  'a scope lists its global, trainable and local variables'({ tf, show }) {
    const scope = tf.variableScope('net', (scope) => {
      tf.getVariable('w', [1]);
      tf.getVariable('step', [], { trainable: false });
      tf.getLocalVariable('count', []);
      tf.variableScope('inner', () => new tf.Variable(0, { name: 'v' }));
      return scope;
    });
    tf.getVariable('outside', []);
    show(names(scope.globalVariables()), names(scope.trainableVariables()), names(scope.localVariables()));
    show(names(tf.getVariableScope().trainableVariables()));
  },

  'scope.getCollection stops at the slash, so foo1 does not find foo10'({ tf, show }) {
    const [scope] = ['foo1', 'foo10', 'foo1'].map((name) =>
      tf.variableScope(name, (scope) => {
        tf.addToCollection('outputs', tf.constant(0, { name: 'y' }));
        return scope;
      }),
    );
    scope.getCollection('outputs').length = 0;
    show(
      names(scope.getCollection('outputs')),
      names(tf.getCollection('outputs', scope.name)),
      scope.getCollection('absent'),
    );
  },

  async 'scope.getVariable uses that scope, whichever is current'({ tf, show }) {
    const scope = new tf.VariableScope(false, 'net', tf.constantInitializer(2), { dtype: tf.float64 });
    const w = tf.variableScope('other', { reuse: true, dtype: tf.int32 }, () => scope.getVariable(null, 'w', [2]));
    show(
      w,
      await initialValues(tf, w),
      scope.globalVariables(),
      tf.variableScope(scope, { reuse: true }, () => tf.getVariable('w')) === w,
    );
  },

  async 'the reuse argument of scope.getVariable overrides the scope, even when false'({ tf, show, raises }) {
    const scope = new tf.VariableScope(false, 'net');
    const w = scope.getVariable(null, 'w', [1]);
    await raises(() => scope.getVariable(null, 'w', [1]));
    show(
      scope.getVariable(null, 'w', { reuse: true }) === w,
      scope.getVariable(null, 'w', { reuse: tf.AUTO_REUSE }) === w,
    );
    scope.reuseVariables();
    await raises(() => scope.getVariable(null, 'b', [1]));
    show(scope.getVariable(null, 'w') === w, scope.getVariable(null, 'b', [1], { reuse: false }));
  },

  async 'scope.getVariable takes all its arguments by position'({ tf, show }) {
    const constraint = (w) => tf.abs(w);
    const customGetter = (getter, name, options) => getter(`${name}_renamed`, options);
    const parts = [
      ...new tf.VariableScope(true, 'net').getVariable(
        null,
        'w',
        [3],
        tf.float64,
        tf.constantInitializer(2),
        (w) => tf.reduceSum(w),
        false,
        false,
        ['variables', 'mine'],
        '/cpu:0',
        tf.fixedSizePartitioner(2),
        true,
        true,
        customGetter,
        constraint,
        tf.VariableSynchronization.ON_WRITE,
        tf.VariableAggregation.SUM,
      ),
    ];
    const [part] = parts;
    show(
      parts,
      names(tf.getCollection('mine')),
      tf.trainableVariables(),
      part.value().device,
      part.constraint === constraint,
    );
    show(part.synchronization === tf.VariableSynchronization.ON_WRITE, part.aggregation === tf.VariableAggregation.SUM);
    show(await initialValues(tf, tf.getCollection(tf.GraphKeys.REGULARIZATION_LOSSES)));
  },

  async 'a constructed scope applies its regularizer, constraint, partitioner and getter'({ tf, show }) {
    const constraint = (w) => tf.abs(w);
    const customGetter = (getter, name, options) => getter(name, { ...options, trainable: false });
    const parts = [
      ...new tf.VariableScope(false, 'net', { ...defaults(tf), constraint, customGetter }).getVariable(
        null,
        'w',
        [3, 2],
      ),
    ];
    show(
      parts,
      parts.map((part) => [part.trainable, part.constraint === constraint, part.value().device]),
    );
    show(await initialValues(tf, tf.getCollection(tf.GraphKeys.REGULARIZATION_LOSSES)));
  },
};
