// What TensorFlow cannot be asked about pipelines: messages, Maps of files, JavaScript's callbacks, and life without threads.
import * as tf from 'sessile';
import { describe, expect, onTestFinished, test, vi } from 'vitest';

const { Dataset } = tf.data;
const { DataLossError, DeadlineExceededError, InvalidArgumentError, NotFoundError, OutOfRangeError } = tf.errors;

const nextOf = (dataset) => dataset.makeOneShotIterator().getNext();

function all(dataset, files) {
  const [session, next] = [new tf.Session({ files }), nextOf(dataset)];
  const values = [];
  try {
    for (;;) values.push(session.runSync(next).toArray());
  } catch (error) {
    if (error instanceof OutOfRangeError) return values;
    throw error;
  }
}

function expectError(action, kind, message) {
  expect(action).toThrow(kind);
  expect(action).toThrow(message);
}

function recordsOf(records) {
  const files = new Map();
  const writer = new tf.io.TFRecordWriter('r', { files });
  for (const record of records) writer.write(record);
  return files;
}

describe('files', () => {
  test('records come back, across the windows in which they are read', () => {
    const records = [0, 1, 300_000, 7, 262_100, 40].map((length) => 'x'.repeat(length));
    const files = recordsOf(records);
    expect(all(new tf.data.TFRecordDataset('r'), files)).toEqual(records);
    expect(Array.from(tf.io.tfRecordIterator('r', { files }), ({ length }) => length)).toEqual(
      records.map(({ length }) => length),
    );
    expect(all(new tf.data.TextLineDataset('t'), new Map([['t', records.join('\r\n')]]))).toEqual(records);
  });

  test('a large file is never held whole', () => {
    const files = new Map([['big', new Uint8Array(32 << 20)]]);
    const [session, before] = [new tf.Session({ files }), tf.memory().usedBytes];
    const next = nextOf(new tf.data.FixedLengthRecordDataset('big', 1 << 16).skip(500));
    expect(session.runSync(next).item()).toHaveLength(1 << 16);
    expect(tf.memory().usedBytes - before).toBeLessThan(2 << 20);
  });

  test.each([
    ['its length', (bytes) => bytes.with(21, 9), /byte 19 of 'r'.*checksum/],
    ['its contents', (bytes) => bytes.with(32, 9), /byte 19 of 'r'.*checksum/],
    ['its end', (bytes) => bytes.slice(0, -1), /byte 19 of 'r'.*ends inside/],
    ['its header', (bytes) => bytes.slice(0, 24), /byte 19 of 'r'/],
    ['compression', (bytes) => Uint8Array.of(0x1f, 0x8b, ...bytes), /byte 0 of 'r'.*compressed/],
  ])('a record that is damaged by %s is named', (_, damage, message) => {
    const files = new Map([['r', damage(recordsOf(['one', 'two']).get('r'))]]);
    expectError(() => all(new tf.data.TFRecordDataset('r'), files), DataLossError, message);
  });

  test.each([
    ['1,2\n3,4\n5\n', /line 3 of 'a.csv'.* 1 fields/],
    ['1,2\n3,x\n', /line 2 of 'a.csv'.*'x'/],
    ['\uFEFF1,2\n', /line 1 of 'a.csv'.*byte order mark/],
  ])('a bad line of %j is named, even after shuffling and batching', (text, message) => {
    const lines = new tf.data.TextLineDataset('a.csv').shuffle(9).batch(2);
    const parsed = lines.map((batch) => tf.decodeCsv(batch, [[0], [0]])[0]);
    expectError(() => all(parsed, new Map([['a.csv', text]])), InvalidArgumentError, message);
  });

  test("a vocabulary's byte order mark spoils its first word, as in TensorFlow, and is warned of", () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const ids = tf.contrib.lookup.indexTableFromFile('words.txt').lookup(tf.constant(['one', 'two']));
    const session = new tf.Session({ files: new Map([['words.txt', '\uFEFFone\r\ntwo\r\n']]) });
    session.runSync(tf.tablesInitializer());
    expect(session.runSync(ids).data.join()).toBe('-1,1');
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/^words.txt starts with a byte order mark/)]]);
  });

  test('an Example that lacks a feature is named', () => {
    const feature = { n: new tf.train.Feature({ int64List: new tf.train.Int64List({ value: Int32Array.of(4) }) }) };
    const full = new tf.train.Example({ features: new tf.train.Features({ feature }) }).serializeToString();
    expect(new tf.train.Example().parseFromString(full).features.feature.n.int64List.value).toEqual([4]);
    const parse = (record) => tf.parseSingleExample(record, { n: new tf.FixedLenFeature([], tf.int64) }).n;
    const action = () => all(new tf.data.TFRecordDataset('r').map(parse), recordsOf([full, '']));
    expectError(action, InvalidArgumentError, `byte ${full.length + 16} of 'r', the feature 'n'`);
  });

  test('patterns match in each part of a path, and a Map hides the disk', () => {
    const files = new Map(['a/1.txt', 'a/22.txt', 'b/3.txt', 'b/4.csv', 'c/5.txt'].map((name) => [name, '']));
    expect(all(Dataset.listFiles('[^c]/?.t*t', false), files)).toEqual(['a/1.txt', 'b/3.txt']);
    expectError(() => all(Dataset.listFiles('*.none'), files), InvalidArgumentError, '*.none');
    expect(() => new tf.Session({ files }).runSync(tf.readFile(import.meta.filename))).toThrow(NotFoundError);
  });
});

describe('functions', () => {
  test('their nodes are neither listed nor of use outside', () => {
    let inner;
    Dataset.range(3).map((n) => (inner = tf.square(n)));
    const types = tf
      .getDefaultGraph()
      .getOperations()
      .map(({ type }) => type);
    expect(types.filter((type) => type !== 'Const')).toEqual(['RangeDataset', 'MapDataset']);
    expect(() => tf.negative(inner)).toThrow(/inside the function/);
  });

  test('what they add to a collection stays out of a MetaGraph', () => {
    Dataset.range(3).map((n) => (tf.summary.scalar('inner', n), n));
    tf.summary.scalar('outer', 1);
    const metaGraph = tf.train.exportMetaGraph();
    tf.resetDefaultGraph();
    tf.train.importMetaGraph(metaGraph);
    expect(tf.getCollection('summaries').map(({ name }) => name)).toEqual(['outer:0']);
  });

  test('a variable that one makes belongs to the graph', () => {
    const layer = (x) => tf.layers.dense(x, 1, { kernelInitializer: tf.onesInitializer() });
    const iterator = Dataset.fromTensors([[1, 2]])
      .map(layer)
      .makeInitializableIterator();
    const session = new tf.Session();
    for (const start of [tf.globalVariablesInitializer(), iterator.initializer]) session.runSync(start);
    expect(session.runSync(iterator.getNext()).toArray()).toEqual([[3]]);
  });

  test('they are imported with their graph, even twice, and a failed import leaves none', () => {
    tf.identity(nextOf(Dataset.range(2, 9).flatMap((n) => Dataset.range(n, 9).map(tf.square))), 'next');
    const graphDef = tf.getDefaultGraph().asGraphDef();
    tf.resetDefaultGraph();
    expect(() => tf.importGraphDef(graphDef, { returnElements: ['absent'] })).toThrow(tf.ValueError);
    expect(tf.getDefaultGraph().asGraphDef().toText()).not.toContain('library');
    const copies = ['a', 'b'].flatMap((name) => tf.importGraphDef(graphDef, { name, returnElements: ['next:0'] }));
    expect(new tf.Session().runSync(copies).map((value) => value.item())).toEqual([4, 4]);
  });

  test('a generator runs once for each iteration, and what it throws passes through', () => {
    function* count(limit) {
      for (let n = 0; n < limit.item(); n++) yield n;
    }
    const numbers = Dataset.fromGenerator(count, tf.int32, [], [3]);
    expect(
      all(
        Dataset.zip([numbers, numbers.skip(1)])
          .map(tf.add)
          .repeat(2),
      ),
    ).toEqual([1, 3, 1, 3]);
    const thrown = new Error('no data');
    const failing = () => {
      throw thrown;
    };
    expect(() => all(Dataset.fromGenerator(failing, tf.int32))).toThrow(thrown);
  });

  test('pyFunc takes plain results, and its function stays behind in an export', () => {
    const [sum, word] = tf.pyFunc((x) => [x.item() + 1, 'a'], [2], [tf.int64, tf.string], { name: 'f' });
    expect(new tf.Session().runSync([sum, word]).map((value) => value.item())).toEqual([3, 'a']);
    const graphDef = tf.getDefaultGraph().asGraphDef();
    tf.resetDefaultGraph();
    tf.importGraphDef(graphDef, { name: '' });
    expect(() => new tf.Session().runSync('f:0')).toThrow(NotFoundError);
  });

  test('one cannot restart the iterator that runs it', () => {
    const iterator = tf.data.Iterator.fromStructure(tf.int64);
    const restart = (n) => (iterator.makeInitializer(Dataset.range(1)), n);
    const session = new tf.Session();
    session.runSync(iterator.makeInitializer(Dataset.range(3).map(restart)));
    expect(() => session.runSync(iterator.getNext())).toThrow(/runs itself/);
  });
});

test('a pipeline that never gives an element ends at the timeout', () => {
  const next = nextOf(Dataset.range(3).repeat().skip(-1));
  expect(() => new tf.Session().runSync(next, null, { timeoutInMs: 20 })).toThrow(DeadlineExceededError);
});

test('datasets are built on one another to a limit', () => {
  const stacked = (count) => Array.from({ length: count }).reduce((dataset) => dataset.take(9), Dataset.range(1));
  expect(all(stacked(255))).toEqual([0]);
  expect(() => all(stacked(256))).toThrow(/256 deep/);
});

test('explain uses up no element', () => {
  const [session, twice] = [new tf.Session(), nextOf(Dataset.range(1, 9)).mul(2)];
  expect(session.explain(twice).kernels).toHaveLength(1);
  expect(session.runSync(twice).item()).toBe(2);
});

describe('queues', () => {
  test('a runner that was never started is named by the run and by diagnose', () => {
    const batch = tf.train.batch([tf.constant(1)], 2);
    const session = new tf.Session();
    const findings = (fetches) => tf.diagnose(null, fetches).map(({ code, nodes }) => [code, ...nodes]);
    expectError(() => session.runSync(batch), DeadlineExceededError, /'batch\/fifo_queue'.*startQueueRunners/);
    expect(findings(batch)).toEqual([['queue-runner-not-started', 'batch/fifo_queue']]);
    expect(findings(tf.constant(2))).toEqual([]);
    tf.train.startQueueRunners(session);
    expect([session.runSync(batch).toArray(), findings(batch)]).toEqual([[1, 1], []]);
  });

  test('the failure of a runner reaches the run, and then the coordinator', () => {
    const next = tf.train.batch([tf.train.rangeInputProducer(3, 1).dequeue()], 2);
    const [session, coord] = [new tf.Session(), new tf.train.Coordinator()];
    tf.train.startQueueRunners(session, coord);
    expectError(() => session.runSync(next), OutOfRangeError, 'localVariablesInitializer');
    expect(() => coord.join()).toThrow(tf.errors.FailedPreconditionError);

    const alone = new tf.Session();
    tf.train.startQueueRunners(alone);
    expect(() => alone.runSync(next)).toThrow(tf.errors.FailedPreconditionError);
  });

  test('a coordinator keeps the first error that it is given', () => {
    const [coord, first] = [new tf.train.Coordinator(), new Error('first')];
    for (const error of [first, new Error('second')]) coord.requestStop(error);
    expect(() => coord.join()).toThrow(first);
    coord.clearStop();
    coord.requestStop(new OutOfRangeError('the end'));
    expect(coord.join()).toBeNull();
  });

  test('a callback ends its runner with an OutOfRangeError', () => {
    const left = [1, 2, 3];
    function take() {
      if (left.length === 0) throw new OutOfRangeError('no more');
      return left.shift();
    }
    const batch = tf.train.batch([tf.pyFunc(take, [], tf.int32)], 5, { shapes: [[]], allowSmallerFinalBatch: true });
    const session = new tf.Session();
    tf.train.startQueueRunners(session);
    expect(session.runSync(batch).toArray()).toEqual([1, 2, 3]);
  });

  test('a queue that is fed by hand can overflow into the runner that drains it', () => {
    const queue = new tf.FIFOQueue(1, tf.float32, [[]]);
    const [batch, session] = [tf.train.batch([queue.dequeue()], 3), new tf.Session()];
    tf.train.startQueueRunners(session);
    session.runSync(queue.enqueue(1));
    expectError(() => session.runSync(batch), DeadlineExceededError, "'fifo_queue'");
    session.runSync(queue.enqueueMany([[2, 3]]));
    expect(session.runSync(batch).toArray()).toEqual([1, 2, 3]);
  });

  test('runners and readers that find nothing do not go on for ever', () => {
    const batch = tf.train.batch([tf.zeros([0])], 1, { enqueueMany: true });
    const [, line] = new tf.TextLineReader().read(tf.train.stringInputProducer(['empty']));
    const session = new tf.Session({ files: new Map([['empty', '']]) });
    tf.train.startQueueRunners(session);
    expect(() => session.runSync(batch)).toThrow(/runners add none/);
    expect(() => session.runSync(line)).toThrow(/no record in 'empty'/);
  });
});
