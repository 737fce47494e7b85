// Custom getters and templates.

const names = (items) => items.map((item) => item.name);

async function started(tf) {
  const session = new tf.Session();
  await session.run(tf.globalVariablesInitializer());
  return session;
}

const logging = (log, label) => (getter, name, options) => {
  log.push(`${label} asks for ${name}`);
  const result = getter(name, options);
  log.push(`${label} is answered`);
  return result;
};

export default {
  'a custom getter gets the full name and the options with scope defaults filled in'({ tf, show }) {
    const initializer = tf.onesInitializer();
    const customGetter = (getter, name, options) => {
      const {
        shape,
        dtype,
        reuse,
        trainable,
        collections,
        regularizer,
        cachingDevice,
        partitioner,
        validateShape,
        useResource,
      } = options;
      show(name, {
        shape,
        dtype,
        reuse,
        trainable,
        collections,
        regularizer,
        cachingDevice,
        partitioner,
        validateShape,
        useResource,
      });
      show(
        options.initializer === initializer,
        options.constraint,
        options.aggregation === tf.VariableAggregation.NONE,
      );
      return getter(name, options);
    };
    tf.variableScope('net', { customGetter, initializer, dtype: tf.float64 }, () =>
      tf.variableScope('inner', () => tf.getVariable('w', [2])),
    );
  },

  'a custom getter can change the name and the options'({ tf, show }) {
    const customGetter = (getter, name, options) =>
      getter(name.replace('student', 'teacher'), { ...options, trainable: false, shape: [5] });
    show(
      tf.variableScope('student', { customGetter }, () => tf.getVariable('w', [2])),
      tf.trainableVariables(),
    );
  },

  async 'a custom getter can return a tensor'({ tf, show }) {
    const customGetter = (getter, name, options) =>
      tf.cast(getter(name, { ...options, dtype: tf.float64 }), options.dtype);
    const w = tf.getVariable('w', [2], { customGetter, initializer: tf.constantInitializer(1.5) });
    show(w instanceof tf.Tensor, tf.globalVariables(), await (await started(tf)).run(w));
  },

  async 'a custom getter can make several variables, or none'({ tf, show }) {
    const summed = (getter, name, options) => getter(`${name}/base`, options).add(getter(`${name}/delta`, options));
    const w = tf.getVariable('w', [1], { customGetter: summed, initializer: tf.onesInitializer() });
    show(tf.getVariable('b', [1], { customGetter: (getter, name) => `just ${name}` }));
    show(names(tf.globalVariables()), await (await started(tf)).run(w));
  },

  'a custom getter is asked on reuse too, but not by new Variable'({ tf, show }) {
    const log = [];
    const customGetter = (getter, name, options) => {
      log.push([name, options.reuse]);
      return getter(name, options);
    };
    tf.variableScope('net', { customGetter }, (scope) => {
      tf.getVariable('w', [1]);
      new tf.Variable(0);
      scope.reuseVariables();
      tf.getVariable('w');
    });
    show(log);
  },

  'nested custom getters are chained, innermost first'({ tf, show }) {
    const log = [];
    tf.variableScope('a', { customGetter: logging(log, 'a') }, () =>
      tf.variableScope('b', { customGetter: logging(log, 'b') }, () => {
        tf.variableScope('c', { customGetter: logging(log, 'c') }, () => tf.getVariable('w', []));
      }),
    );
    show(log);
  },

  'a getter given to getVariable or setCustomGetter replaces the chain'({ tf, show }) {
    const log = [];
    tf.variableScope('net', { customGetter: logging(log, 'scope') }, () => {
      tf.getVariable('a', [], { customGetter: logging(log, 'argument') });
      tf.variableScope('inner', (inner) => {
        inner.setCustomGetter(logging(log, 'setter'));
        tf.getVariable('b', []);
      });
    });
    show(log);
  },

  'a scope object chains a new getter to its own, not to the one around it'({ tf, show }) {
    const log = [];
    const scope = tf.variableScope('net', { customGetter: logging(log, 'own') }, (scope) => scope);
    tf.variableScope('around', { customGetter: logging(log, 'around') }, () => {
      tf.variableScope(scope, { customGetter: logging(log, 'new') }, () => tf.getVariable('w', []));
    });
    show(log);
  },

  'a custom getter is asked once for a partitioned variable'({ tf, show }) {
    const log = [];
    tf.getVariable('w', [4], { customGetter: logging(log, 'getter'), partitioner: tf.fixedSizePartitioner(2) });
    show(log, names(tf.globalVariables()));
  },

  async 'a custom getter must be a function, and its errors pass through'({ tf, raises }) {
    await raises(() => tf.getVariable('a', [], { customGetter: 'getter' }));
    await raises(() =>
      tf.getVariable('b', [], {
        customGetter: () => {
          throw new RangeError('refused');
        },
      }),
    );
  },

  async 'a template makes its variables on the first call and shares them after'({ tf, show }) {
    const scale = tf.makeTemplate('scale', (x) =>
      tf.multiply(x, tf.getVariable('w', { initializer: 3 }), { name: 'y' }),
    );
    show(tf.globalVariables());
    const outputs = [2, 5].map((value) => scale(tf.constant(value)));
    show(names(outputs), names(tf.globalVariables()), await (await started(tf)).run(outputs));
  },

  'templates of one name get scopes of their own, in the order of first use'({ tf, show }) {
    const [first, second] = [1, 2].map(() => tf.makeTemplate('layer', () => tf.getVariable('w', [])));
    show(names([second(), first(), second()]), first.name, first.variableScope.name);
  },

  'a template takes its scope at the first call, or at once with createScopeNow'({ tf, show }) {
    const body = () => tf.getVariable('w', []);
    const templates = tf.variableScope('defined', () => [
      tf.makeTemplate('late', body),
      tf.makeTemplate('early', body, true),
    ]);
    for (const scope of ['called', 'called_again'])
      show(tf.variableScope(scope, () => names(templates.map((template) => template()))));
  },

  'a template lists its variables'({ tf, show }) {
    const model = tf.makeTemplate('model', () => [
      tf.getVariable('w', []),
      tf.getVariable('step', [], { trainable: false }),
      tf.getLocalVariable('n', []),
    ]);
    show(model.variables);
    model();
    tf.getVariable('model_outside', []);
    show([model.variables, model.globalVariables, model.trainableVariables, model.localVariables].map(names));
  },

  async 'a template may make no trainable variable after its first call'({ tf, raises }) {
    const byName = tf.makeTemplate('by_name', (name) => tf.getVariable(name, []));
    byName('a');
    await raises(() => byName('b'));
    const unshared = tf.makeTemplate('unshared', () => new tf.Variable(0));
    unshared();
    await raises(() => unshared());
    await raises(() => tf.makeTemplate(null, () => {}));
  },

  'templates nest and take a custom getter'({ tf, show }) {
    const log = [];
    const block = () => [1, 2].map(() => tf.makeTemplate('unit', () => tf.getVariable('w', []))());
    const model = tf.makeTemplate('model', block, false, null, logging(log, 'getter'));
    show(names(model()), names(model()), tf.globalVariables().length, log.length);
  },
};
