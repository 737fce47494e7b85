// Graphs, the names of their nodes, and name scopes.

export default {
  'a repeated name gets the next free suffix'({ tf, show }) {
    show([1, 2, 3].map((value) => tf.constant(value).name));
    show(['x', 'x', 'x_1', 'x', 'x_4', 'x', 'x'].map((name) => tf.constant(0, { name }).name));
  },

  'names are made unique without regard to case'({ tf, show }) {
    show(['loss', 'Loss', 'LOSS', 'loss_1', 'const'].map((name) => tf.constant(0, { name }).name));
    show(tf.constant(0).name);
  },

  'functions and operators have their own default names'({ tf, show }) {
    const x = tf.placeholder(tf.float32, [2, 2]);
    show(x, tf.identity(x), tf.multiply(x, x), tf.subtract(x, x), tf.matmul(x, x), tf.add(x, x));
    tf.resetDefaultGraph();
    const y = tf.placeholder(tf.float32, [2, 2]);
    show(y.add(y), y.sub(y), y.mul(y), y.div(y), y.pow(y), y.neg(), y.matmul(y), y.add(1), tf.add(y, y));
  },

  async 'invalid node names are refused'({ tf, show, raises }) {
    for (const name of ['two words', 'x:0', '_hidden', '-x', '/x', 'größe'])
      await raises(() => tf.constant(0, { name }));
    show(['9lives', '.dot', 'a-b', 'a.b', 'a/b'].map((name) => tf.constant(0, { name }).name));
  },

  async 'a name may start with an underscore or a dash only inside a scope'({ tf, show, raises }) {
    await raises(() => tf.nameScope('_private', () => {}));
    await raises(() => tf.nameScope('outer', () => tf.nameScope('two words', () => {})));
    show(tf.nameScope('net', () => tf.nameScope('_private', () => tf.constant(0, { name: '-x' }).name)));
  },

  'name scopes nest, and pass their prefix to the body'({ tf, show }) {
    tf.nameScope('outer', (outer) => {
      show(outer, tf.constant(0).name);
      tf.nameScope('inner', (inner) => show(inner, tf.constant(0).name, tf.getDefaultGraph().getNameScope()));
      show(tf.constant(0).name);
    });
    show(tf.constant(0).name, tf.getDefaultGraph().getNameScope());
  },

  'a name scope opened twice gets a suffix, even when it stayed empty'({ tf, show }) {
    show(['block', 'block', 'Block'].map((name) => tf.nameScope(name, (scope) => scope)));
    show(tf.nameScope('block', () => tf.nameScope('block', () => tf.constant(0).name)));
  },

  'scopes and nodes draw on the same pool of names'({ tf, show }) {
    show(
      tf.constant(0, { name: 'a' }).name,
      tf.nameScope('a', (scope) => scope),
      tf.constant(0, { name: 'a' }).name,
    );
    show(
      tf.constant(0, { name: 'b/c' }).name,
      tf.nameScope('b', () => tf.constant(0, { name: 'c' }).name),
    );
  },

  'a trailing slash re-enters a name scope from anywhere'({ tf, show }) {
    const first = tf.nameScope('layer', (scope) => {
      show(tf.constant(0, { name: 'w' }).name);
      return scope;
    });
    tf.nameScope('elsewhere', () => {
      tf.nameScope(first, (scope) => show(scope, tf.constant(0, { name: 'w' }).name));
      tf.nameScope('never/opened/', () => show(tf.constant(0, { name: 'w' }).name));
    });
    show(tf.nameScope('never', (scope) => scope));
  },

  'a node named after its scope takes the name of the scope itself'({ tf, show }) {
    const double = (x) => tf.nameScope('double', (scope) => tf.add(x, x, { name: scope }));
    show(
      double(double(tf.constant(1))).name,
      tf
        .getDefaultGraph()
        .getOperations()
        .map((op) => op.name),
    );
  },

  "'' and null return to the root name scope"({ tf, show }) {
    tf.nameScope('outer', () => {
      tf.nameScope('', (scope) => show(scope, tf.constant(0, { name: 'x' }).name));
      tf.nameScope(null, (scope) => show(scope, tf.constant(0, { name: 'x' }).name));
      show(tf.constant(0, { name: 'x' }).name);
    });
  },

  'a name scope falls back on its default name'({ tf, show }) {
    show(
      tf.nameScope(null, 'fallback', (scope) => scope),
      tf.nameScope('chosen', 'fallback', (scope) => scope),
    );
    show(tf.nameScope(null, { defaultName: 'fallback' }, (scope) => scope));
  },

  async 'a name scope is left when its body throws'({ tf, show, raises }) {
    await raises(() =>
      tf.nameScope('outer', () =>
        tf.nameScope('inner', () => {
          throw new RangeError('from the body');
        }),
      ),
    );
    show(
      tf.constant(0).name,
      tf.nameScope('outer', (scope) => scope),
    );
  },

  'uniqueName reserves a name unless told not to'({ tf, show }) {
    const graph = tf.getDefaultGraph();
    show(graph.uniqueName('n', { markAsUsed: false }), graph.uniqueName('n'), graph.uniqueName('n'));
    show(
      tf.constant(0, { name: 'n' }).name,
      graph.nameScope('s', () => graph.uniqueName('n')),
    );
  },

  'operations and tensors point at each other'({ tf, show }) {
    const [a, b] = ['a', 'b'].map((name) => tf.constant([1, 2], { name }));
    const product = tf.multiply(a, b, { name: 'product' });
    const { op } = product;
    show(op, op.name, op.type, [...op.inputs], op.outputs, op.controlInputs, op.device, product.valueIndex);
    show(op.outputs[0] === product, [...op.inputs][1] === b, op.graph === tf.getDefaultGraph(), a.graph === op.graph);
  },

  'the outputs of one operation are numbered'({ tf, show }) {
    const parts = tf.unstack(tf.constant([1, 2, 3]), { name: 'parts' });
    show(
      parts,
      parts.map((part) => part.valueIndex),
      parts[0].op === parts[2].op,
    );
    show(tf.getDefaultGraph().getTensorByName('parts:2') === parts[2]);
  },

  'consumers lists the operations that take a tensor'({ tf, show }) {
    const x = tf.constant(1, { name: 'x' });
    show(x.consumers());
    const negated = tf.negative(x, { name: 'negated' });
    tf.multiply(x, negated, { name: 'product' });
    tf.controlDependencies([x], () => tf.noOp({ name: 'after' }));
    show(
      x
        .consumers()
        .map((op) => op.name)
        .sort(),
      negated.consumers(),
    );
  },

  'getOperations is a copy, in the order of creation'({ tf, show }) {
    const graph = tf.getDefaultGraph();
    const z = tf.placeholder(tf.float32, { name: 'z' });
    const before = graph.getOperations();
    tf.identity(z, { name: 'a' });
    graph.getOperations().length = 0;
    show(before, graph.getOperations());
  },

  async 'getTensorByName needs the name of an output'({ tf, show, raises }) {
    const graph = tf.getDefaultGraph();
    const x = tf.nameScope('in', () => tf.constant(1, { name: 'x' }));
    show(graph.getTensorByName('in/x:0') === x);
    for (const name of ['in/x', 'in/x:1', 'x:0', 'IN/X:0', 'in/x:first', 7])
      await raises(() => graph.getTensorByName(name));
  },

  async 'getOperationByName needs the name of an operation'({ tf, show, raises }) {
    const graph = tf.getDefaultGraph();
    const x = tf.constant(1, { name: 'x' });
    show(graph.getOperationByName('x') === x.op);
    for (const name of ['x:0', 'y', 7]) await raises(() => graph.getOperationByName(name));
  },

  async 'asGraphElement takes names and objects'({ tf, show, raises }) {
    const graph = tf.getDefaultGraph();
    const x = tf.constant(1, { name: 'x' });
    show(graph.asGraphElement('x'), graph.asGraphElement('x:0'), graph.asGraphElement(x) === x);
    await raises(() => graph.asGraphElement('x', { allowOperation: false }));
    await raises(() => new tf.Graph().asGraphElement(x));
  },

  async 'a finalized graph refuses changes but still runs'({ tf, show, raises }) {
    const graph = tf.getDefaultGraph();
    const x = tf.constant(3);
    tf.addToCollection('kept', x);
    show(graph.finalized);
    graph.finalize();
    await raises(() => tf.constant(4));
    await raises(() => x.add(x));
    await raises(() => new tf.Variable(1));
    await raises(() => tf.addToCollection('kept', x));
    await raises(() => graph.clearCollection('kept'));
    show(graph.finalized, tf.getCollection('kept'), await new tf.Session().run(x));
  },

  'asDefault nests, and each graph names its nodes alone'({ tf, show }) {
    const [original, first, second] = [tf.getDefaultGraph(), new tf.Graph(), new tf.Graph()];
    tf.constant(0);
    first.asDefault((graph) => {
      show(graph === first, tf.constant(0).name);
      second.asDefault(() => show(tf.getDefaultGraph() === second, tf.constant(0).name));
      show(tf.getDefaultGraph() === first, tf.constant(0).name);
    });
    show(
      tf.getDefaultGraph() === original,
      [original, first, second].map((graph) => graph.getOperations().length),
    );
  },

  'a name scope belongs to one graph'({ tf, show }) {
    const [original, other] = [tf.getDefaultGraph(), new tf.Graph()];
    tf.nameScope('mine', () =>
      other.asDefault(() => {
        show(
          tf.constant(0).name,
          original.asDefault(() => tf.constant(0).name),
        );
      }),
    );
    other.nameScope('theirs', () =>
      show(
        tf.constant(0).name,
        other.asDefault(() => tf.constant(0).name),
      ),
    );
  },

  'a node joins the graph of its inputs, not the default graph'({ tf, show }) {
    const other = new tf.Graph();
    const x = other.asDefault(() => tf.constant(2));
    show(tf.square(x).graph === other, x.mul(3).graph === other, tf.getDefaultGraph().getOperations());
  },

  async 'tensors of two graphs do not mix'({ tf, raises }) {
    const here = tf.constant(1);
    const there = new tf.Graph().asDefault(() => tf.constant(2));
    await raises(() => tf.multiply(here, there));
    await raises(() => here.add(there));
    await raises(() => tf.group(here, there));
    await raises(() => tf.controlDependencies([there], () => {}));
  },

  async 'resetDefaultGraph starts afresh and leaves the old graph usable'({ tf, show }) {
    const x = tf.constant(5, { name: 'x' });
    tf.addToCollection('items', x);
    tf.resetDefaultGraph();
    show(x.graph === tf.getDefaultGraph(), tf.getCollection('items'), tf.constant(6, { name: 'x' }).name);
    show(await new tf.Session({ graph: x.graph }).run('x:0'), await new tf.Session().run('x:0'));
  },

  async 'the default graph is restored when the body of asDefault throws'({ tf, show, raises }) {
    const original = tf.getDefaultGraph();
    await raises(() => new tf.Graph().asDefault(() => tf.getDefaultGraph().getOperationByName('missing')));
    show(tf.getDefaultGraph() === original);
  },

  async 'an unknown keyword is a TypeError'({ tf, raises }) {
    await raises(() => tf.constant(1, { nmae: 'x' }));
    await raises(() => tf.constant(1, { verify_shape: true }));
  },
};
