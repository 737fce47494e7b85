// What crosses between JavaScript and the engine, and what happens when a crossing goes wrong.
import { inspect } from 'node:util';
import fc from 'fast-check';
import * as tf from 'sessile';
import { describe, expect, test } from 'vitest';

const run = (fetches, feeds) => new tf.Session().runSync(fetches, feeds);
const thisLine = () => Number(/:(\d+):\d+\)?$/.exec(new Error().stack.split('\n')[2])[1]);

function caught(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error('nothing was thrown');
}

describe('values', () => {
  test('any value comes back from a collection as itself', () => {
    const anything = fc.anything({ withBigInt: true, withMap: true, withTypedArray: true, withDate: true });
    const property = fc.property(anything, (value) => {
      tf.addToCollection('items', value);
      expect(tf.getCollection('items').at(-1)).toBe(value);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test.each([Symbol('s'), 2n ** 64n - 1n, -(2n ** 63n), 2n ** 70n, -0, '\uFEFF😀\0ü', new tf.NDArray([1])])(
    'so does %o',
    (value) => {
      tf.addToCollection('items', value);
      expect(tf.getCollection('items')[0]).toBe(value);
    },
  );

  test('a block gives back the very object that its body returns', () => {
    const result = { list: [1] };
    expect(tf.nameScope('a', () => tf.variableScope('b', { reuse: false }, () => result))).toBe(result);
  });

  test('a view is read from its own offset, and a bool is 0 or 1', () => {
    const view = Float32Array.of(1, 2, 3, 4).subarray(1, 3);
    const x = tf.placeholder(tf.float32, [2]);
    expect(run([tf.constant(view), x], [[x, view]]).map((array) => array.toArray())).toEqual([
      [2, 3],
      [2, 3],
    ]);
    expect(run(tf.cast(new tf.NDArray(Uint8Array.of(0, 7), [2], tf.bool), tf.int32)).toArray()).toEqual([0, 1]);
  });

  test('bytes that are not text survive a fetch and a feed', () => {
    const x = tf.placeholder(tf.string);
    const fetched = run(x, [[x, [Uint8Array.of(0xff, 0, 0xfe)]]]);
    expect(run(x, [[x, fetched]]).bytes()).toEqual([Uint8Array.of(0xff, 0, 0xfe)]);
  });

  test('a value that holds itself, or is vast, is refused', () => {
    const loop = [];
    loop.push(loop);
    const x = tf.placeholder(tf.float32);
    for (const action of [
      () => tf.constant(loop),
      () => run(loop),
      () => run(x, [[x, loop]]),
      () => tf.constant(Array(2 ** 31)),
    ]) {
      expect(action).toThrow(tf.ValueError);
    }
  });

  test('an NDArray whose shape was changed is refused', () => {
    const array = new tf.NDArray([1, 2]);
    array.shape[0] = 1000;
    const x = tf.placeholder(tf.float32);
    expect(() => tf.constant(array)).toThrow(tf.ValueError);
    expect(() => run(x, [[x, array]])).toThrow(tf.ValueError);
  });

  test('a getter may call the engine while its object is being passed', () => {
    const keywords = {
      get name() {
        return `${tf.constant([7, 8], { name: 'inner' }).op.name}_outer`;
      },
    };
    const outer = tf.constant([1, 2, 3], keywords);
    expect([outer.name, run(outer).toArray()]).toEqual(['inner_outer:0', [1, 2, 3]]);
  });

  test('results and feeds are right while the memory grows', () => {
    const x = tf.placeholder(tf.float32, [null]);
    const session = new tf.Session();
    const large = new Float32Array(tf.memory().heapBytes / 4).fill(3);
    const small = session.runSync(x, [[x, [1, 2]]]);
    expect(session.runSync(x, [[x, large]]).data.at(-1)).toBe(3);
    expect(small.toArray()).toEqual([1, 2]);
    session.close();
  });
});

describe('callbacks', () => {
  test.each([new SyntaxError('mine'), 'text', undefined, { code: 3 }])(
    '%o passes through the engine as itself',
    (thrown) => {
      const initializer = (_shape) => {
        throw thrown;
      };
      expect(caught(() => tf.variableScope('a', () => tf.getVariable('w', [1], { initializer })))).toBe(thrown);
      expect(tf.getVariableScope().name).toBe('');
    },
  );

  test('null in place of an object whose method the engine calls is explained', () => {
    expect(() => tf.train.globalStep(null, new tf.Variable(0))).toThrow(/expected an object with runSync/);
  });

  test('an async body is refused before it runs', () => {
    let hasRun = false;
    expect(() => tf.nameScope('a', async () => (hasRun = true))).toThrow(/cannot be async/);
    expect(hasRun).toBe(false);
  });

  test('endless nesting is a RangeError, and the engine carries on', () => {
    const scopes = () => tf.variableScope('a', scopes);
    const getters = (_getter, name) => tf.getVariable(name, [1]);
    expect(scopes).toThrow(RangeError);
    expect(() => tf.variableScope('b', { customGetter: getters }, () => tf.getVariable('w', [1]))).toThrow(RangeError);
    expect(tf.constant(1, { name: 'x' }).name).toBe('x:0');
  });

  test('a hundred scopes nest', () => {
    const nest = (depth) => (depth === 0 ? tf.getVariable('w', [1]) : tf.variableScope('s', () => nest(depth - 1)));
    expect(nest(100).name).toBe(`${'s/'.repeat(100)}w:0`);
  });

  test('a callback cannot close the graph under the call that runs it', () => {
    const graph = new tf.Graph();
    expect(() => graph.asDefault(() => tf.getVariable('w', [1], { initializer: (_shape) => graph.close() }))).toThrow(
      tf.RuntimeError,
    );
  });
});

describe("the user's line", () => {
  test('a node knows it, also through a built-in or a function that the engine calls', () => {
    const [x, line] = [tf.constant([[1]]), thisLine()];
    const mapped = Reflect.apply(tf.square, null, [x]);
    const activated = tf.layers.dense(x, 1, { activation: tf.nn.relu });
    expect(x.op.traceback).toMatchObject({ line, file: expect.stringMatching(/boundary\.test\.js$/) });
    expect([mapped, activated].map(({ op }) => op.traceback.line)).toEqual([line + 1, line + 2]);
  });

  test('an error ends with the line of the call, or of the node that failed', () => {
    const [x, line] = [tf.placeholder(tf.float32, [2]), thisLine()];
    const whileBuilding = caught(() => x.add(tf.zeros([3])));
    const whileRunning = caught(() => run(x));
    expect(whileBuilding.message).toMatch(new RegExp(`boundary\\.test\\.js:${line + 1}:\\d+$`));
    expect(whileRunning.message).toMatch(new RegExp(`boundary\\.test\\.js:${line}:\\d+$`));
    expect(whileRunning).toBeInstanceOf(tf.errors.OpError);
  });
});

describe('wrappers', () => {
  test("JavaScript's operators and brackets say what to write instead", () => {
    for (const x of [tf.constant([1]), new tf.Variable([1])]) {
      expect(() => 1 - x).toThrow(/a\.sub\(b\)/);
      expect(() => x > 0).toThrow(TypeError);
      expect(() => x[0]).toThrow(/x\.at\(0\)/);
      expect(inspect(x)).toBe(`${x}`);
    }
  });

  test('a shape is indexed from either end', () => {
    const { shape } = tf.placeholder(tf.float32, [null, 3]);
    expect([shape[0], shape[1], shape[-1], shape.length, [...shape]]).toEqual([null, 3, 3, 2, [null, 3]]);
    expect(() => shape[2]).toThrow(tf.IndexError);
    expect(new tf.TensorShape(null)[5]).toBeNull();
  });

  test('a deep comparison tells tensors apart, and finds equal shapes equal', () => {
    const [a, b] = [tf.constant([1]), tf.constant([1])];
    expect(a).not.toEqual(b);
    expect(a.shape).toEqual(b.shape);
  });

  test('classes need `new`, and properties are not written to', () => {
    expect(() => tf.Session()).toThrow(/new tf\.Session/);
    expect(() => new tf.Tensor()).toThrow(TypeError);
    expect(() => (tf.constant(1).name = 'x')).toThrow(/can only be read/);
    expect(() => tf.Session.prototype.runSync.call(new tf.Graph(), [])).toThrow(TypeError);
  });

  test('what a closed graph owned throws, and still prints', () => {
    const graph = new tf.Graph();
    const [x, v] = graph.asDefault(() => [tf.constant(1), new tf.Variable(1)]);
    graph[Symbol.dispose]();
    for (const action of [() => x.name, () => v.name, () => tf.square(x)]) expect(action).toThrow(tf.RuntimeError);
    expect(inspect(x)).toBe('<tf.Tensor (closed)>');
  });

  test('the live array prints, and can be an argument', () => {
    const live = tf.getCollectionRef('items');
    live.push(tf.constant(1), tf.constant(2));
    expect(inspect(live)).toBe(inspect([...live]));
    expect(run(tf.addN(live)).item()).toBe(3);
    expect(() => (live.length = -1)).toThrow(RangeError);
  });
});

describe('runs', () => {
  test('a fetch list that is changed between runs is read again', () => {
    const fetches = [tf.constant(1)];
    const session = new tf.Session();
    session.runSync(fetches);
    fetches[0] = tf.constant(2);
    expect(session.runSync(fetches)[0].item()).toBe(2);
  });

  test('a flat typed array fills the one unknown dimension', () => {
    const x = tf.placeholder(tf.float32, [null, 2]);
    for (const data of [Float32Array.of(1, 2, 3, 4), Int32Array.of(1, 2, 3, 4)])
      expect(run(x, [[x, data]]).shape).toEqual([2, 2]);
    expect(() => run(x, [[x, Float32Array.of(1, 2, 3)]])).toThrow(tf.ValueError);
  });

  test('a structure of tensors is fed with one of values, and a named tuple keeps its fields', () => {
    const state = new tf.nn.rnnCell.LSTMStateTuple(tf.placeholder(tf.float32), tf.placeholder(tf.float32));
    const once = run(state, [[state, [1, 2]]]);
    expect(run(state, [[state, once]]).h.item()).toBe(2);
    expect(() => run(state, [[state, [1]]])).toThrow(tf.ValueError);
  });

  test('feeds that are not pairs, and unknown options, are explained', async () => {
    const x = tf.placeholder(tf.float32);
    await expect(new tf.Session().run(x, [x, 1])).rejects.toThrow(/each feed is a pair/);
    await expect(new tf.Session().run(x, { feedDict: [[x, 1]] })).rejects.toThrow(/pairs.* not a keyword/);
    await expect(new tf.Session().run(x, [[x, undefined]])).rejects.toThrow(TypeError);
    await expect(new tf.Session().run(x, [[x, 1]], { timeout: 1 })).rejects.toThrow(/timeoutInMs/);
  });
});
