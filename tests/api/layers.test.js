import * as tf from 'sessile';
import { describe, expect, test } from 'vitest';

const { DropoutWrapper, BasicLSTMCell, BasicRNNCell, LSTMStateTuple, MultiRNNCell, RNNCell } = tf.nn.rnnCell;
const namesOf = (variables) => variables.map((variable) => variable.name);

function run(fetches) {
  const session = new tf.Session();
  session.runSync(tf.globalVariablesInitializer());
  return session.runSync(fetches);
}

describe('contrib.layers', () => {
  const { fullyConnected, flatten } = tf.contrib.layers;
  const minusOnes = { weightsInitializer: tf.constantInitializer(-1) };

  test('fullyConnected ends in a relu unless told otherwise', () => {
    const x = flatten(tf.ones([1, 2, 2]));
    const ys = [fullyConnected(x, 1, minusOnes), fullyConnected(x, 1, null, { ...minusOnes, biasesInitializer: null })];
    expect(run(ys).map((y) => y.item())).toEqual([0, -4]);
    const names = ['fully_connected/weights:0', 'fully_connected/biases:0', 'fully_connected_1/weights:0'];
    expect(namesOf(tf.modelVariables())).toEqual(names);
  });

  test('a normalizer takes the place of the biases', () => {
    const y = fullyConnected(tf.ones([2, 3]), 2, {
      normalizerFn: tf.layers.batchNormalization,
      normalizerParams: { training: true, scale: false },
      variablesCollections: { weights: ['mine'] },
      outputsCollections: 'outputs',
      scope: 'fc',
    });
    expect(namesOf(tf.trainableVariables())).toEqual(['fc/weights:0', 'fc/batch_normalization/beta:0']);
    expect([namesOf(tf.getCollection('mine')), tf.getCollection('outputs')[0] === y]).toEqual([['fc/weights:0'], true]);
  });
});

test('channels first gives the transposed result of channels last', () => {
  const images = tf.randomNormal([1, 5, 4, 2], { seed: 1 });
  const net = (x, dataFormat) =>
    tf.variableScope('net', { reuse: tf.AUTO_REUSE }, () => {
      const h = tf.layers.conv2d(x, 3, 2, { dataFormat, biasInitializer: tf.randomNormalInitializer() });
      const normal = tf.layers.batchNormalization(h, {
        axis: dataFormat === 'channels_first' ? 1 : -1,
        training: true,
      });
      const large = tf.layers.conv2dTranspose(normal, 2, 3, 2, { dataFormat });
      const mixed = tf.layers.separableConv2d(large, 2, 2, { dataFormat });
      return tf.layers.flatten(tf.layers.maxPooling2d(mixed, 2, 2, { dataFormat }), { dataFormat });
    });
  const difference = net(images, 'channels_last').sub(net(tf.transpose(images, [0, 3, 1, 2]), 'channels_first'));
  expect(run(tf.reduceMax(tf.abs(difference))).item()).toBeLessThan(1e-5);
});

test('what a layer cannot do is refused', () => {
  const x = tf.ones([2, 2]);
  expect(() => tf.layers.batchNormalization(x, { renorm: true })).toThrow(/renorm/);
  expect(() => tf.layers.dense(x, 0)).toThrow(/units must be a positive number/);
  expect(() => tf.layers.dense(x, 1, 'rleu')).toThrow(/one of: linear relu/);
  expect(() => tf.nn.dynamicRnn(() => x, tf.ones([1, 1, 1]), { dtype: tf.float32 })).toThrow(/RNNCell/);
});

describe('subclasses', () => {
  class ScaledSumCell extends RNNCell {
    get stateSize() {
      return 1;
    }
    outputSize = 1;

    call(input, state) {
      const next = state.add(input.mul(tf.getVariable('scale', { initializer: 2 })));
      return [next, next];
    }
  }

  test('a cell runs in a loop, unrolled and in a stack, on one variable', () => {
    const cell = new ScaledSumCell();
    const x = tf.constant([[[1], [2], [3]]]);
    const [, looped] = tf.nn.dynamicRnn(cell, x, { dtype: tf.float32 });
    const [, unrolled] = tf.nn.staticRnn(new MultiRNNCell([cell]), tf.unstack(x, { axis: 1 }), { dtype: tf.float32 });
    expect(namesOf(cell.trainableWeights)).toEqual(['rnn/scaled_sum_cell/scale:0']);
    const results = run([looped, unrolled[0], tf.gradients(looped, cell.weights)[0]]);
    expect(results.map((result) => result.item())).toEqual([12, 12, 6]);
  });

  test('a cell that lacks a member is told which', () => {
    class Empty extends RNNCell {}
    expect(() => new Empty().zeroState(1, tf.float32)).toThrow(/must define stateSize/);
    expect(() => new Empty()(tf.ones([1, 1]), tf.ones([1, 1]))).toThrow(/must define call/);
  });

  test('a layer builds once', () => {
    class Gain extends tf.layers.Layer {
      build(shape) {
        this.gain = this.addWeight('gain', [shape[1]], { initializer: tf.constantInitializer(3) });
      }
      call(x) {
        return x.mul(this.gain);
      }
    }
    const gain = new Gain();
    expect(run(gain(gain(tf.ones([1, 2])))).toArray()).toEqual([[9, 9]]);
    expect(namesOf(tf.globalVariables())).toEqual(['gain/gain:0']);
  });
});

describe('DropoutWrapper', () => {
  const zeros = (tensor) => tf.equal(tensor, 0);

  test('drops from h and never from c, unless a filter says so', () => {
    const cell = new BasicLSTMCell(50);
    const start = new LSTMStateTuple(tf.ones([1, 50]), tf.ones([1, 50]));
    const dropped = [undefined, () => true].map((dropoutStateFilterVisitor) => {
      const wrapper = new DropoutWrapper(cell, { stateKeepProb: 0.5, seed: 1, dropoutStateFilterVisitor });
      const [, { c, h }] = wrapper(tf.ones([1, 2]), start);
      return [c, h].map((part) => tf.reduceAny(zeros(part)));
    });
    expect(run(dropped.flat()).map((flag) => flag.item())).toEqual([false, true, true, true]);
  });

  test('with variationalRecurrent, drops the same units at every step', () => {
    const options = { outputKeepProb: 0.5, variationalRecurrent: true, dtype: tf.float32, seed: 1 };
    const cell = new DropoutWrapper(new BasicRNNCell(30), options);
    const [outputs] = tf.nn.dynamicRnn(cell, tf.ones([1, 3, 2]), { dtype: tf.float32 });
    const [[first, ...later]] = run(zeros(outputs)).toArray();
    expect(new Set(first).size).toBe(2);
    expect(later).toEqual([first, first]);
  });
});
