import * as tf from 'sessile';
import { describe, expect, onTestFinished, test, vi } from 'vitest';

const FLOAT = 'attr { key: "T" value { type: DT_FLOAT } }';
const placeholder = (name) =>
  `node { name: "${name}" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }`;
const unary = (name, op, input) => `node { name: "${name}" op: "${op}" input: "${input}" ${FLOAT} }`;

const names = (items) => items.map((item) => item.name);
const run = (fetch, feeds) => new tf.Session().runSync(fetch, feeds).toArray();

function exported(body, message = (graph) => graph.asGraphDef()) {
  const graph = new tf.Graph();
  graph.asDefault(body);
  return message(graph);
}

const metaGraphOf = (body) => exported(body, (graph) => tf.train.exportMetaGraph({ graph }));
const doubler = () => tf.multiply(tf.placeholder(tf.float32, [null], { name: 'x' }), 2, { name: 'y' });

function watchWarnings() {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  return warn;
}

describe('GraphDef', () => {
  test.each([
    ['a message', (message) => message],
    ['bytes', (message) => message.serializeToString()],
    ['text', (message) => message.toText()],
    [
      'text from Windows',
      (message) => Buffer.from(`\ufeff# Made by hand\r\n${message.toText().replaceAll('\n', '\r\n')}`),
    ],
    ['UTF-16 text', (message) => Buffer.from(`\ufeff${message.toText()}`, 'utf16le')],
    ['a parsed message', (message) => new tf.GraphDef().parseFromString(message.serializeToString())],
  ])('is imported from %s', (_, form) => {
    const [x, y] = tf.importGraphDef(form(exported(doubler)), { returnElements: ['x:0', 'y'] });
    expect([x.name, x.shape.asList(), y.type]).toEqual(['import/x:0', [null], 'Mul']);
    expect(run('import/y:0', [[x, [1, 2]]])).toEqual([2, 4]);
  });

  test('keeps constants of every dtype exactly', () => {
    const values = [
      ...[Float32Array, Float64Array].flatMap((type) => [type.of(0.1, -0, NaN, -Infinity), type.of(1e-30, 1e-30)]),
      ...[Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array].map((type) => type.of(-1, -1)),
      BigInt64Array.of(-(2n ** 63n)),
      BigUint64Array.of(2n ** 64n - 1n),
      new tf.NDArray(Float32Array.of(1, -2, 1, -2), [2], tf.complex64),
      [true, false],
      ['"é\n', ''],
      new Float32Array(0),
    ];
    const graph = new tf.Graph();
    const constants = graph.asDefault(() => values.map((value) => tf.constant(value)));
    const copies = tf.importGraphDef(graph.asGraphDef().toText(), { returnElements: names(constants) });
    const contents = (session, tensors) => session.runSync(tensors).map(({ dtype, data }) => [dtype.name, data]);
    expect(contents(new tf.Session(), copies)).toEqual(contents(new tf.Session({ graph }), constants));
  });

  test('shows its nodes, and can be made from changed ones', () => {
    const { node } = exported(doubler);
    expect(node.map(({ name, op, input }) => [name, op, input]).at(-1)).toEqual(['y', 'Mul', ['x', 'y/y']]);
    expect(node[0].attr.dtype.type).toBe(tf.float32);
    expect(() => (node[0].name = 'z')).toThrow(TypeError);
    const sum = new tf.NodeDef({ ...node[2].toObject(), op: 'Add' });
    tf.importGraphDef(new tf.GraphDef({ node: node.with(2, sum) }), { name: '' });
    expect(run('y:0', { 'x:0': [5] })).toEqual([7]);
  });

  test('can be wired into a graph, extended and differentiated', () => {
    const v = new tf.Variable([3]);
    const [y] = tf.importGraphDef(exported(doubler), { inputMap: { x: v }, returnElements: ['y:0'] });
    const session = new tf.Session();
    session.runSync(v.initializer);
    expect(session.runSync(tf.gradients(tf.square(y), [v]))[0].toArray()).toEqual([24]);
  });

  test('can be imported inside a loop, and under a device', () => {
    const double = (x) => tf.importGraphDef(exported(doubler), { inputMap: { x }, returnElements: ['y:0'] })[0];
    expect(tf.device('/cpu:0', () => double(tf.ones([1]))).device).toBe('/device:CPU:0');
    expect(run(tf.mapFn(double, tf.constant([[1], [2]])))).toEqual([[2], [4]]);
  });

  test('two imports of a loop stay apart', () => {
    const loop = exported(() => {
      const start = tf.placeholder(tf.float32, [], { name: 'start' });
      const [end] = tf.whileLoop(
        (x) => x.less(10),
        (x, y) => [x.mul(2), y],
        [start, start],
      );
      tf.identity(end, { name: 'end' });
    });
    const chain = (start) => tf.importGraphDef(loop, { name: '', inputMap: { start }, returnElements: ['end:0'] })[0];
    const last = chain(chain(tf.constant(1)).sub(13));
    expect([last.name, run(last)]).toEqual(['end_1:0', 12]);
  });

  test('a long chain in reverse order needs no recursion', () => {
    const links = Array.from({ length: 5000 }, (_, i) => unary(`n${i + 1}`, 'Neg', `n${i}`));
    tf.importGraphDef([...links.reverse(), placeholder('n0')].join('\n'), { name: '' });
    expect(tf.getDefaultGraph().getOperations().at(-1).name).toBe('n5000');
  });

  test('unknown ops and fields survive, and only a run that needs them fails', () => {
    const odd = `node { name: "odd" op: "Novelty" input: "x" attr { key: "f" value { func { name: "g" } } } }`;
    const text = `${placeholder('x')} ${odd} ${unary('y', 'Neg', 'odd:1')} library { function { signature { name: "g" } } }`;
    const unknownField = [0xf8, 0x06, 0x2a];
    const bytes = Uint8Array.of(...new tf.GraphDef().parseFromString(text).serializeToString(), ...unknownField);
    tf.importGraphDef(new tf.GraphDef().parseFromString(bytes).toText(), { name: '' });

    expect(run('y:0', { 'odd:1': 3 })).toBe(-3);
    expect(() => run('y:0', { 'x:0': 3 })).toThrow(/Novelty/);
    const again = tf.getDefaultGraph().asGraphDef();
    expect(again.node[1].toText()).toBe(new tf.GraphDef().parseFromString(odd).node[0].toText());
    expect(again.toObject().library.function[0].signature.name).toBe('g');
    expect([...again.serializeToString().slice(-3)]).toEqual(unknownField);
  });

  test('an old file has its own ops, and placeholders of any shape', () => {
    const input = placeholder('t').replace('attr', 'attr { key: "shape" value { shape {} } } attr');
    const normalized = `node { name: "y" op: "BatchNormWithGlobalNormalization" input: ["t", "m", "v", "m", "v"] ${FLOAT}
      attr { key: "variance_epsilon" value { f: 1 } } attr { key: "scale_after_normalization" value { b: true } } }`;
    const [t, m, v, y] = tf.importGraphDef(input + placeholder('m') + placeholder('v') + normalized, {
      returnElements: ['t:0', 'm:0', 'v:0', 'y:0'],
    });
    const feeds = new Map()
      .set(t, [[[[5]]]])
      .set(m, [1])
      .set(v, [3]);
    const results = new tf.Session().runSync([y, ...tf.gradients(y, [t, m, v])], feeds);
    expect(results.map((result) => result.item())).toEqual([7, 1.5, -0.5, 1.25]);

    expect(tf.getDefaultGraph().asGraphDef().versions.producer).toBe(0);
    tf.placeholder(tf.float32, [], { name: 'scalar' });
    expect(tf.importGraphDef(tf.getDefaultGraph().asGraphDef(), { returnElements: ['scalar:0'] })[0].shape.ndims).toBe(
      0,
    );
  });

  test('a float16 constant is held, with a warning', () => {
    const warn = watchWarnings();
    const attrs =
      'attr { key: "dtype" value { type: DT_HALF } } attr { key: "value" value { tensor { dtype: DT_HALF half_val: 15360 } } }';
    tf.importGraphDef(`node { name: "one" op: "Const" ${attrs} }`);
    expect(warn).toHaveBeenCalledWith(expect.stringContaining("Const 'import/one'"));
    expect(tf.getDefaultGraph().asGraphDef().toText()).toContain('half_val: 15360');
  });

  test.each([
    ['a missing input', unary('y', 'Neg', 'gone'), {}, 'ValueError', /'y' reads 'gone'/],
    ['a missing output', unary('y', 'Neg', 'x:1'), {}, 'ValueError', /has no output 1/],
    ['a cycle', unary('a', 'Neg', 'b') + unary('b', 'Neg', 'a'), {}, 'ValueError', /depends on itself/],
    ['a name used twice', placeholder('x'), {}, 'ValueError', /two nodes/],
    ['too few inputs', unary('y', 'Mul', 'x'), {}, 'ValueError', /Mul 'import\/y'/],
    ['a wrong result', '', { returnElements: ['z:0'] }, 'ValueError', /no node 'z'/],
    ['a wrong input', '', { inputMap: { 'xx:0': 1 } }, 'ValueError', /Did you mean 'x'/],
    ['a wrong dtype', unary('y', 'Neg', 'x'), { inputMap: { x: 'text' } }, 'ValueError', /string/],
    ['cut text', 'node { name: "y"', {}, 'DataLossError', /line 2.*truncated/],
  ])('%s leaves the graph as it was', (_, nodes, options, name, message) => {
    expect(() => tf.importGraphDef(`${placeholder('x')}\n${nodes}`, options)).toThrow(
      expect.objectContaining({ name, message: expect.stringMatching(message) }),
    );
    expect(tf.getDefaultGraph().getOperations()).toEqual([]);
    expect(tf.importGraphDef(placeholder('x'), { returnElements: ['x'] })[0].name).toBe('import/x');
  });

  test('the wrong kind of file is explained', () => {
    expect(() => tf.importGraphDef('model.pb')).toThrow(/read a file first/);
    expect(() => tf.importGraphDef(metaGraphOf(doubler).serializeToString())).toThrow(/importMetaGraph/);
    expect(() => tf.importGraphDef(metaGraphOf(doubler))).toThrow(/expected a GraphDef/);
    expect(() => tf.train.importMetaGraph(exported(doubler).serializeToString())).toThrow(tf.errors.DataLossError);
  });
});

describe('MetaGraph', () => {
  function model() {
    const w = tf.variableScope('layer', () => tf.getVariable('w', { initializer: [1, 2] }));
    const updates = [tf.assignAdd(w, [1, 1])];
    tf.addToCollection('updates', updates[0]);
    tf.group(updates, { name: 'step' });
    for (const item of [1, 2]) tf.addToCollection('sizes', item);
    tf.addToCollection('rates', 0.5);
    tf.addToCollection('notes', 'café');
  }

  test('keeps groups and collections, where a GraphDef keeps only groups', () => {
    tf.importGraphDef(exported(model));
    expect(tf.getDefaultGraph().getOperationByName('import/step').controlInputs).toHaveLength(1);
    expect(tf.getDefaultGraph().getAllCollectionKeys()).toEqual([]);

    tf.train.importMetaGraph(metaGraphOf(model).toText(), { importScope: 'copy' });
    const [w] = tf.trainableVariables('copy/layer');
    expect([w.name, w.trainable, w.shape.asList()]).toEqual(['copy/layer/w:0', true, [2]]);
    expect(tf.globalVariables()[0]).toBe(w);
    expect(names(tf.getCollection('updates'))).toEqual(['copy/AssignAdd:0']);
    expect(['sizes', 'rates', 'notes'].map((key) => tf.getCollection(key))).toEqual([[1, 2], [0.5], ['café']]);
  });

  test('names a collection that it cannot store, once', () => {
    const warn = watchWarnings();
    tf.addToCollection('callbacks', () => {});
    tf.addToCollection('kept', 1);
    tf.train.exportMetaGraph();
    expect(Object.keys(tf.train.exportMetaGraph().collectionDef)).toEqual(['kept']);
    expect(warn.mock.calls).toEqual([[expect.stringContaining("'callbacks'")]]);
  });

  test('clears devices on request', () => {
    const placed = metaGraphOf(() => tf.device('/job:ps', doubler));
    tf.train.importMetaGraph(placed, { importScope: 'kept' });
    tf.train.importMetaGraph(placed, { importScope: 'cleared', clearDevices: true });
    const deviceOf = (name) => tf.getDefaultGraph().getOperationByName(name).device;
    expect([deviceOf('kept/y'), deviceOf('cleared/y')]).toEqual(['/job:ps', '']);
  });

  test('a bad collection leaves the graph as it was', () => {
    const text = metaGraphOf(model).toText().replace('value: "AssignAdd:0"', 'value: "gone:0"');
    expect(() => tf.train.importMetaGraph(text)).toThrow(/gone/);
    expect([tf.getDefaultGraph().getOperations(), tf.globalVariables()]).toEqual([[], []]);
  });

  test('diagnose finds the twin of an imported variable, and a second import', () => {
    const codes = () => tf.diagnose().map(({ code }) => code);
    tf.train.importMetaGraph(metaGraphOf(model));
    expect(codes()).toEqual([]);
    tf.variableScope('layer', { reuse: tf.AUTO_REUSE }, () => tf.getVariable('w', [2]));
    expect(codes()).toEqual(['imported-twin']);
    tf.train.importMetaGraph(metaGraphOf(model));
    expect(codes()).toContain('imported-twice');
  });
});

describe('graphUtil', () => {
  test.each([false, true])('freezes variables, with useResource %s', async (useResource) => {
    const [w, kept] = ['w', 'kept'].map((name) => tf.getVariable(name, { initializer: [1, 2], useResource }));
    const picked = () => tf.gather(w, tf.constant([1, 0], tf.int32));
    tf.identity(tf.cond(tf.constant(true), picked, () => w.neg()).add(w), { name: 'y' });
    const update = tf.group(kept.assignAdd(w), { name: 'update' });
    const session = new tf.Session();
    await session.run(tf.globalVariablesInitializer());
    const freeze = (...rest) => tf.graphUtil.convertVariablesToConstants(session, session.graphDef, ...rest);

    await expect(freeze([update.name])).rejects.toThrow(/variableNamesBlacklist/);
    const partly = await freeze([update.name], { variableNamesBlacklist: ['kept'] });
    expect(names(partly.node.filter(({ op }) => op.startsWith('Var')))).toEqual(['kept']);
    expect(run(tf.importGraphDef(await freeze(['y']), { returnElements: ['y:0'] })[0])).toEqual([3, 3]);
  });

  test('extracts what some nodes need', () => {
    tf.negative(doubler());
    expect(names(tf.graphUtil.extractSubGraph(tf.getDefaultGraph().asGraphDef(), ['y']).node)).toEqual([
      'x',
      'y/y',
      'y',
    ]);
  });
});

test('a FileWriter writes events that can be read back', async () => {
  const files = new Map();
  const summary = tf.summary.histogram('weights', tf.constant([-1, 200.5]));
  const writer = new tf.summary.FileWriter('logs', tf.getDefaultGraph(), { files });
  writer.addSummary(await new tf.Session().run(summary), 1);
  writer.addSummary(new tf.Summary({ value: [{ tag: 'accuracy', simpleValue: 0 }] }), 2);
  expect(() => writer.addSummary(summary)).toThrow(/session\.run/);
  writer.close();
  expect(() => writer.addGraph(tf.getDefaultGraph())).toThrow(/closed/);

  const [, graph, first, second] = tf.train.summaryIterator([...files.keys()][0], { files });
  expect(new tf.GraphDef().parseFromString(graph.graphDef).node.at(-1).op).toBe('HistogramSummary');
  expect([first.step, first.summary.value[0].histo.max]).toEqual([1, 200.5]);
  expect(second.summary.value).toEqual([{ tag: 'accuracy', simpleValue: 0 }]);
});
