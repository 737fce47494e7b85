// Variable scopes: names, sharing and re-entry.

const names = (items) => items.map((item) => item.name);

export default {
  'the root variable scope'({ tf, show }) {
    const root = tf.getVariableScope();
    show(
      root instanceof tf.VariableScope,
      root === tf.getVariableScope(),
      root.name,
      root.originalNameScope,
      root.reuse,
      root.dtype,
    );
    show(
      root.initializer,
      root.regularizer,
      root.cachingDevice,
      root.partitioner,
      root.customGetter,
      root.useResource,
      root.constraint,
    );
  },

  'variable scopes nest, and the body gets the current one'({ tf, show }) {
    tf.variableScope('outer', (outer) => {
      tf.variableScope('inner', (inner) =>
        show(inner.name, inner.originalNameScope, inner === tf.getVariableScope(), tf.getVariable('w', [2])),
      );
      show(outer === tf.getVariableScope(), tf.getVariable('w', []));
    });
  },

  'getVariable ignores name scopes, Variable and other nodes do not'({ tf, show }) {
    tf.nameScope('ops', () =>
      tf.variableScope('vars', (scope) =>
        tf.nameScope('more', () => {
          show(
            scope.name,
            scope.originalNameScope,
            names([tf.getVariable('a', []), new tf.Variable(0, { name: 'b' }), tf.constant(0)]),
          );
        }),
      ),
    );
  },

  'a scope opened twice keeps its name but gets a new name scope'({ tf, show }) {
    for (const name of ['a', 'b']) {
      tf.variableScope('net', (scope) =>
        show(scope.name, scope.originalNameScope, names([tf.getVariable(name, []), tf.constant(0)])),
      );
    }
  },

  async 'without reuse a name can be taken once'({ tf, show, raises }) {
    tf.variableScope('net', () => tf.getVariable('w', [1]));
    await raises(() => tf.variableScope('net', () => tf.getVariable('w', [1])));
    await raises(() => tf.getVariable('net/w', [1]));
    show(names(tf.globalVariables()));
  },

  async 'reuse returns the same variable and makes no new one'({ tf, show, raises }) {
    const w = tf.getVariable('net/w', [2]);
    tf.variableScope('net', { reuse: true }, (scope) =>
      show(scope.reuse, tf.getVariable('w') === w, tf.getVariable('w', [2]) === w),
    );
    await raises(() => tf.variableScope('net', { reuse: true }, () => tf.getVariable('b', [2])));
    show(tf.globalVariables(), tf.trainableVariables());
  },

  async 'reuse checks shape and dtype'({ tf, show, raises }) {
    const steps = tf.getVariable('steps', [2, 3], tf.int32);
    const reused = (...args) => tf.variableScope('', { reuse: true }, () => tf.getVariable('steps', ...args));
    show(reused([null, 3], tf.int32) === steps, reused({ dtype: tf.int32 }) === steps);
    await raises(() => reused([3, 2], tf.int32));
    await raises(() => reused([2, 3], tf.int64));
    await raises(() => reused());
  },

  async 'reuse ignores a new initializer, trainable flag and collections'({ tf, show }) {
    const w = tf.getVariable('w', [1], { initializer: tf.onesInitializer() });
    tf.getVariableScope().reuseVariables();
    show(
      tf.getVariable('w', [1], { initializer: tf.zerosInitializer(), trainable: false, collections: ['late'] }) === w,
    );
    const session = new tf.Session();
    await session.run(tf.globalVariablesInitializer());
    show(w.trainable, tf.getCollection('late'), await session.run(w));
  },

  async 'AUTO_REUSE creates or shares'({ tf, show, raises }) {
    const get = (name, shape) => tf.variableScope('net', { reuse: tf.AUTO_REUSE }, () => tf.getVariable(name, shape));
    show(get('w', [2]) === get('w', [2]), get('b', [1]), names(tf.globalVariables()));
    await raises(() => get('w', [3]));
  },

  'an inner scope inherits reuse, and false does not turn it off'({ tf, show }) {
    const modes = [null, false, true, tf.AUTO_REUSE];
    for (const outer of modes) {
      tf.variableScope('outer', { reuse: outer }, () => {
        show(
          modes.map((inner) =>
            tf.variableScope('inner', { reuse: inner }, ({ reuse }) => (reuse === tf.AUTO_REUSE ? 'auto' : reuse)),
          ),
        );
      });
    }
  },

  async 'reuseVariables lasts until the scope is left'({ tf, show, raises }) {
    tf.variableScope('rnn', (scope) => {
      const w = tf.variableScope('cell', () => tf.getVariable('w', [1]));
      scope.reuseVariables();
      show(scope.reuse, tf.variableScope('cell', () => tf.getVariable('w')) === w);
    });
    show(
      tf.getVariableScope().reuse,
      tf.variableScope('rnn', (scope) => scope.reuse),
    );
    await raises(() => tf.variableScope('rnn/cell', () => tf.getVariable('w', [1])));
  },

  async 'a variable made by new Variable is not shared'({ tf, show, raises }) {
    new tf.Variable(0, { name: 'w' });
    await raises(() => tf.variableScope('', { reuse: true }, () => tf.getVariable('w', [])));
    const shared = tf.getVariable('w', []);
    tf.getVariableScope().reuseVariables();
    show(shared, tf.getVariable('w') === shared, new tf.Variable(0, { name: 'w' }));
  },

  'shared names tell case apart, node names do not'({ tf, show }) {
    const [lower, upper] = ['w', 'W'].map((name) => tf.getVariable(name, []));
    tf.getVariableScope().reuseVariables();
    show(names([lower, upper]), tf.getVariable('W') === upper);
  },

  async 'sharing does not depend on the collections'({ tf, show, raises }) {
    const w = tf.getVariable('w', [1]);
    const graph = tf.getDefaultGraph();
    for (const key of graph.getAllCollectionKeys()) graph.clearCollection(key);
    await raises(() => tf.getVariable('w', [1]));
    show(tf.variableScope('', { reuse: true }, () => tf.getVariable('w')) === w, tf.globalVariables());
  },

  'each graph has its own variable scope and shared variables'({ tf, show }) {
    tf.getVariable('w', [1]);
    tf.variableScope('net', { reuse: true }, () =>
      new tf.Graph().asDefault(() => {
        show(tf.getVariableScope().name, tf.getVariableScope().reuse, tf.getVariable('w', [2]));
      }),
    );
  },

  'values choose the graph of a scope'({ tf, show }) {
    const x = new tf.Graph().asDefault(() => tf.constant(1));
    const w = tf.variableScope('net', { values: [x] }, () => tf.getVariable('w', []));
    show(w, w.graph === x.graph, tf.globalVariables());
  },

  'a scope object is absolute for variables and relative for other nodes'({ tf, show }) {
    const inner = tf.variableScope('a', () => tf.variableScope('b', (scope) => scope));
    tf.variableScope('other', () => {
      tf.variableScope(inner, (again) =>
        show(again.name, again.originalNameScope, names([tf.getVariable('w', []), tf.constant(0)])),
      );
      show(tf.getVariableScope().name);
    });
  },

  'entering a scope object works on a copy'({ tf, show }) {
    const scope = tf.variableScope('net', (scope) => scope);
    tf.variableScope(scope, { dtype: tf.float64 }, (copy) => {
      copy.reuseVariables();
      show(copy === scope, copy.reuse, copy.dtype);
    });
    show(scope.reuse, scope.dtype);
  },

  'a scope object brings its own reuse and defaults, not those around it'({ tf, show }) {
    const fresh = tf.variableScope('fresh', (scope) => scope);
    const sharing = tf.variableScope('sharing', { reuse: true }, (scope) => scope);
    tf.variableScope('around', { reuse: true, dtype: tf.int32, initializer: tf.onesInitializer() }, () => {
      tf.variableScope(fresh, (scope) => show(scope.reuse, scope.initializer, tf.getVariable('w', [])));
    });
    show(
      tf.variableScope(sharing, { reuse: false }, (scope) => scope.reuse),
      tf.variableScope(fresh, { reuse: true }, (scope) => scope.reuse),
    );
  },

  'the root scope object leads out of any scope'({ tf, show }) {
    const root = tf.getVariableScope();
    tf.variableScope('net', () =>
      tf.variableScope(root, () => show(names([tf.getVariable('step', []), tf.constant(0)]))),
    );
  },

  'auxiliaryNameScope false leaves the name scope alone'({ tf, show }) {
    const probe = (scope) =>
      show(scope.name, scope.originalNameScope, names([tf.getVariable('w', []), tf.constant(0)]));
    tf.variableScope('quiet', { auxiliaryNameScope: false }, probe);
    tf.nameScope('ops', () => tf.variableScope('hushed', { auxiliaryNameScope: false }, probe));
    show(tf.nameScope('quiet', (scope) => scope));
  },

  'originalNameScope resumes a scope exactly'({ tf, show }) {
    tf.nameScope('net', () => {});
    const scope = tf.variableScope('net', (scope) => {
      tf.constant(0);
      return scope;
    });
    tf.variableScope(scope, { auxiliaryNameScope: false }, () =>
      tf.nameScope(scope.originalNameScope, () => {
        show(names([tf.getVariable('w', []), tf.constant(0)]));
      }),
    );
  },

  'a default name gets the first suffix that no variable scope has used'({ tf, show }) {
    const layer = (name = null) => tf.variableScope(name, 'dense', (scope) => scope.name);
    show(layer(), layer('dense_2'), layer(), layer(), layer('dense'));
    tf.nameScope('conv', () => {});
    tf.variableScope(null, { defaultName: 'conv' }, (scope) => show(scope.name, scope.originalNameScope));
  },

  'default names start again when their parent is reopened, so a model can be shared'({ tf, show }) {
    const model = () => [1, 2].map(() => tf.variableScope(null, 'dense', () => tf.getVariable('w', [1])));
    show(
      names(tf.variableScope('net', model)),
      names(tf.variableScope('net', { reuse: true }, model)),
      tf.globalVariables().length,
    );
  },

  'default names used inside a scope object are forgotten on leaving it'({ tf, show }) {
    const layer = () => tf.variableScope(null, 'dense', (scope) => scope.name);
    tf.variableScope('net', (net) =>
      show(
        layer(),
        tf.variableScope(net, () => [layer(), layer()]),
        layer(),
      ),
    );
  },

  async 'bad arguments to variableScope'({ tf, raises }) {
    await raises(() => tf.variableScope(null, () => {}));
    await raises(() => tf.variableScope(7, () => {}));
    await raises(() => tf.variableScope('two words', () => {}));
    await raises(() => tf.variableScope('net', { reuse: 'yes' }, () => {}));
    await raises(() => tf.variableScope('net', { auxiliaryNameScope: null }, () => {}));
    await raises(() => tf.variableScope(null, { defaultName: 'net', reuse: true }, () => {}));
  },

  async 'a variable scope is left when its body throws'({ tf, show, raises }) {
    await raises(() =>
      tf.variableScope('a', { reuse: true }, () => tf.variableScope('b', () => tf.getVariable('missing'))),
    );
    show(tf.getVariableScope().name, tf.getVariableScope().reuse, names([tf.getVariable('w', []), tf.constant(0)]));
  },
};
