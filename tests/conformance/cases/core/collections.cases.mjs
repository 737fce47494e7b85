// Collections: named lists that a graph keeps beside its nodes.

const names = (items) => items.map((item) => item.name);

function collect(tf, key, nodeNames) {
  for (const name of nodeNames) tf.addToCollection(key, tf.constant(0, { name }));
}

export default {
  'a collection keeps order and duplicates'({ tf, show }) {
    const [a, b] = ['a', 'b'].map((name) => tf.constant(0, { name }));
    for (const item of [b, a, b]) tf.addToCollection('items', item);
    show(tf.getCollection('items'), tf.getCollection('items')[1] === a, tf.getCollection('Items'));
  },

  'a collection holds any value and adds no nodes'({ tf, show }) {
    for (const value of [1.5, 'text', null, true, [1, [2]], { rate: 0.5 }, tf.int32]) tf.addToCollection('misc', value);
    const callback = () => 7;
    tf.addToCollection('callbacks', callback);
    show(tf.getCollection('misc'), tf.getCollection('callbacks')[0] === callback, tf.getDefaultGraph().getOperations());
  },

  'a copy and its collection go separate ways'({ tf, show }) {
    tf.addToCollection('items', 'a');
    const copy = tf.getCollection('items');
    copy.push('only in the copy');
    tf.addToCollection('items', 'b');
    tf.getCollection('absent').push('lost');
    show(copy, tf.getCollection('items'), tf.getCollection('absent'));
  },

  'the live array sees later additions'({ tf, show }) {
    const live = tf.getCollectionRef('items');
    show(live, Array.isArray(live));
    tf.addToCollection('items', 'a');
    tf.addToCollections(['items', 'others'], 'b');
    show(live, live.length, live === tf.getDefaultGraph().getCollectionRef('items'));
  },

  'push, unshift, pop and shift on the live array change the collection'({ tf, show }) {
    const live = tf.getCollectionRef('items');
    live.push('b', 'c');
    live.unshift('a');
    show(tf.getCollection('items'), live.pop(), live.shift(), tf.getCollection('items'));
  },

  'splice, index assignment and reverse on the live array change the collection'({ tf, show }) {
    for (const item of 'abcd') tf.addToCollection('items', item);
    const live = tf.getCollectionRef('items');
    show(live.splice(1, 2, 'x'), tf.getCollection('items'));
    live[0] = 'first';
    live.reverse();
    show(tf.getCollection('items'));
  },

  'an array emptied through its length stays live'({ tf, show }) {
    for (const item of 'abc') tf.addToCollection('items', item);
    const live = tf.getCollectionRef('items');
    live.length = 1;
    show(tf.getCollection('items'));
    live.length = 0;
    tf.addToCollection('items', 'd');
    show(live, tf.getDefaultGraph().getAllCollectionKeys());
  },

  'clearCollection drops the key and cuts the live array loose'({ tf, show }) {
    const graph = tf.getDefaultGraph();
    tf.addToCollection('items', 'a');
    const stale = tf.getCollectionRef('items');
    graph.clearCollection('items');
    graph.clearCollection('never made');
    show(graph.getAllCollectionKeys(), tf.getCollection('items'), stale);
    stale.push('unseen');
    tf.addToCollection('items', 'b');
    show(tf.getCollection('items'), stale, stale === tf.getCollectionRef('items'));
  },

  'getCollectionRef creates its key, getCollection does not'({ tf, show }) {
    const graph = tf.getDefaultGraph();
    tf.getCollection('read');
    show(graph.getAllCollectionKeys());
    tf.getCollectionRef('referenced');
    tf.addToCollection('added', 1);
    show(graph.getAllCollectionKeys());
  },

  'variables add only their own keys'({ tf, show }) {
    tf.variableScope('net', () => tf.getVariable('w', [1]));
    show(tf.getDefaultGraph().getAllCollectionKeys().sort());
  },

  'addToCollections adds once to each distinct key'({ tf, show }) {
    tf.addToCollections(['a', 'b', 'a'], 1);
    tf.addToCollections('ab', 2);
    tf.addToCollections([], 3);
    show(
      ['a', 'b', 'ab'].map((key) => tf.getCollection(key)),
      tf.getDefaultGraph().getAllCollectionKeys().sort(),
    );
  },

  'the scope filter matches a prefix, so foo1 also finds foo10'({ tf, show }) {
    collect(tf, 'items', ['foo1/x', 'foo10/x', 'foo2/x', 'bar/foo1/x', 'Foo1/y']);
    for (const scope of ['foo1', 'foo1/', 'foo', 'x', '']) show(names(tf.getCollection('items', scope)));
  },

  'the scope filter is a regular expression anchored at the start'({ tf, show }) {
    collect(tf, 'items', ['enc/w', 'enc/b', 'dec/w', 'dec/enc/b', 'a.b', 'axb']);
    for (const scope of ['.*/w', 'dec/w|enc', '(enc|dec)/b', 'a.b', 'a\\.b', 'enc/w$', 'enc/w:0$']) {
      show(names(tf.getCollection('items', { scope })));
    }
  },

  'any scope filter drops the items that have no name'({ tf, show }) {
    for (const item of ['net/text', 3, null, [tf.constant(0, { name: 'net/nested' })]])
      tf.addToCollection('items', item);
    tf.addToCollection('items', tf.noOp({ name: 'net/step' }));
    show(tf.getCollection('items', 'net'), tf.getCollection('items', ''), tf.getCollection('items', null).length);
  },

  'the variable lists take a scope filter and return copies'({ tf, show }) {
    new tf.Variable(0, { name: 'net/w' });
    new tf.Variable(0, { name: 'net2/step', trainable: false });
    new tf.Variable(0, { name: 'net/count', trainable: false, collections: [tf.GraphKeys.LOCAL_VARIABLES] });
    tf.globalVariables().length = 0;
    show(
      names(tf.globalVariables('net')),
      names(tf.globalVariables('net/')),
      names(tf.trainableVariables({ scope: 'net2' })),
    );
    show(names(tf.localVariables('net')), tf.modelVariables(), tf.movingAverageVariables());
  },

  'a variable is frozen by taking it out of the live trainable list'({ tf, show }) {
    const [, b] = ['a', 'b', 'c'].map((name) => new tf.Variable(0, { name }));
    const live = tf.getCollectionRef(tf.GraphKeys.TRAINABLE_VARIABLES);
    live.splice(live.indexOf(b), 1);
    show(names(tf.trainableVariables()), names(tf.globalVariables()), b.trainable);
  },

  async 'the global initializer covers what its collection held when it was made'({ tf, show, raises }) {
    const [kept, dropped] = ['kept', 'dropped'].map((name) => new tf.Variable(1, { name }));
    tf.getCollectionRef(tf.GraphKeys.GLOBAL_VARIABLES).pop();
    const init = tf.globalVariablesInitializer();
    tf.addToCollection(tf.GraphKeys.GLOBAL_VARIABLES, dropped);
    const session = new tf.Session();
    await session.run(init);
    show(await session.run(kept));
    await raises(() => session.run(dropped));
  },

  'each graph has its own collections'({ tf, show }) {
    const other = new tf.Graph();
    other.addToCollection('items', 'there');
    tf.addToCollection('items', 'here');
    other.asDefault(() => tf.addToCollection('items', 'there again'));
    show(
      tf.getCollection('items'),
      other.getCollection('items'),
      other.getCollectionRef('items') === tf.getCollectionRef('items'),
    );
  },

  async 'losses gathered in a collection are summed with addN'({ tf, show }) {
    const x = tf.placeholder(tf.float32, []);
    for (const term of [x, tf.square(x), tf.constant(0.5)]) tf.addToCollection(tf.GraphKeys.LOSSES, term);
    show(await new tf.Session().run(tf.addN(tf.getCollection('losses')), [[x, 3]]));
  },

  'GraphKeys are plain strings'({ tf, show }) {
    const keys = `GLOBAL_VARIABLES LOCAL_VARIABLES METRIC_VARIABLES MODEL_VARIABLES TRAINABLE_VARIABLES
      MOVING_AVERAGE_VARIABLES REGULARIZATION_LOSSES LOSSES UPDATE_OPS WEIGHTS BIASES ACTIVATIONS SUMMARIES
      GLOBAL_STEP TRAIN_OP INIT_OP LOCAL_INIT_OP READY_OP SAVERS TABLE_INITIALIZERS QUEUE_RUNNERS ASSET_FILEPATHS`;
    show(Object.fromEntries(keys.split(/\s+/).map((key) => [key, tf.GraphKeys[key]])));
  },
};
