// Corners of scopes, templates and partitioners, where TensorFlow's behaviour is easy to miss.

export default {
  'an inner scope does not inherit a constraint'({ tf, show }) {
    tf.variableScope('outer', { constraint: (w) => tf.abs(w) }, (outer) => {
      show(
        tf.variableScope('inner', (inner) => inner.constraint),
        tf.variableScope(outer, (copy) => copy.constraint),
      );
    });
  },

  'a scope that is constructed with null makes or shares'({ tf, show }) {
    const scope = new tf.VariableScope(null, 'net');
    show(scope.reuse, scope.getVariable('w', [1]) === scope.getVariable('w', [1]));
  },

  'a template that takes its scope at once opens no name scope'({ tf, show }) {
    const template = tf.variableScope('net', () =>
      tf.makeTemplate('t', () => tf.constant(0), { createScopeNow_: true }),
    );
    show(template(), template(), template.variableScope.originalNameScope, template.variableScopeName);
  },

  async 'partitioners count axes from the end, size strings, and refuse a missing axis'({ tf, show, raises }) {
    show([...tf.getVariable('a', [2, 4], { partitioner: tf.fixedSizePartitioner(2, -1) })]);
    show([
      ...tf.getVariable('b', [5], tf.string, { partitioner: tf.variableAxisSizePartitioner(32, { maxShards: 0 }) }),
    ]);
    await raises(() => tf.getVariable('c', [4], { partitioner: tf.fixedSizePartitioner(2, 1) }));
  },

  async 'the assign functions take a partitioned variable'({ tf, show }) {
    const w = tf.getVariable('w', [3], { partitioner: tf.fixedSizePartitioner(2), useResource: true });
    const session = new tf.Session();
    await session.run(tf.assign(w, tf.constant([1, 2, 3])));
    show(await session.run(tf.assignAdd(w, tf.ones([3]))), [...w][0].readValue().shape);
  },

  'a getter that is given no reuse makes or shares'({ tf, show }) {
    const customGetter = (getter, name) => getter(name, { shape: [2] });
    show(tf.getVariable('w', { customGetter }) === tf.getVariable('w', { customGetter }), tf.globalVariables());
  },
};
