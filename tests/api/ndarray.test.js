import { inspect } from 'node:util';
import * as tf from 'sessile';
import { describe, expect, test } from 'vitest';

const { NDArray } = tf;
const counting = (...shape) =>
  new NDArray(
    Int32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => i),
    shape,
  );

describe('making one', () => {
  test.each([
    [[[1, 2]], 'float32', [1, 2]],
    [true, 'bool', []],
    [['a'], 'string', [1]],
    [[5n], 'int64', [1]],
    [[Int16Array.of(1), Int16Array.of(2)], 'int16', [2, 1]],
    [[counting(2), counting(2)], 'int32', [2, 2]],
    [[[], []], 'float32', [2, 0]],
  ])('from(%o) is %s of shape %o', (nested, dtype, shape) => {
    expect(NDArray.from(nested)).toMatchObject({ dtype: tf[dtype], shape });
  });

  test('a typed array that suits the dtype is shared', () => {
    const data = Float64Array.of(1, 2, 3, 4);
    expect(new NDArray(data, [2], tf.complex128).data).toBe(data);
    expect(new NDArray(data, [4], tf.int64).data).toEqual(BigInt64Array.of(1n, 2n, 3n, 4n));
  });

  test.each([
    [() => NDArray.from([[1], [2, 3]]), /ragged/],
    [() => NDArray.from([[1], 2]), /ragged/],
    [() => NDArray.from([1, [2]]), /ragged/],
    [() => NDArray.from([1, 'a']), /cannot hold the string/],
    [() => NDArray.from([1, undefined]), /cannot hold undefined/],
    [() => NDArray.from(1.5, tf.int32), /whole number/],
    [() => NDArray.from(256, tf.uint8), /does not fit/],
    [() => new NDArray([[1]]), /NDArray\.from/],
    [() => new NDArray([1, 2, 3], [2, 2]), /3 elements cannot have the shape \[2,2\]/],
    [() => new NDArray([1], [-1, -1]), /cannot have the shape/],
  ])('%s is refused', (make, message) => expect(make).toThrow(message));
});

describe('reading one', () => {
  test('a scalar works as a number', () => {
    const loss = NDArray.from(0.25);
    expect([loss * 2, loss + 1, loss < 1, loss.toFixed(1), `${loss}`, JSON.stringify({ loss })]).toEqual([
      0.5,
      1.25,
      true,
      '0.3',
      '0.25',
      '{"loss":0.25}',
    ]);
    expect(() => counting(2).item()).toThrow(tf.ValueError);
  });

  test('int64 gives numbers until they would be wrong', () => {
    expect(NDArray.from([2n ** 53n, -3n]).toArray()).toEqual([2 ** 53, -3]);
    expect(() => NDArray.from(2n ** 53n + 1n).item()).toThrow(RangeError);
  });

  test('a complex element is a pair', () => {
    const z = NDArray.from(
      [
        [1, -2],
        [3, 4],
      ],
      tf.complex64,
    );
    expect([z.shape, z.at(1), z.at('::-1').toArray(), String(z)]).toEqual([
      [2],
      [3, 4],
      [
        [3, 4],
        [1, -2],
      ],
      '[1-2j 3+4j]',
    ]);
  });

  test.each([
    [[1]],
    [[-1, '1:']],
    [['::-1', '::2']],
    [['...', 0]],
    [[null, 0, '-2:', null]],
    [['5:1']],
    [[':', '9:-9:-2', -1]],
  ])('at(...%j) agrees with the engine', (indices) => {
    const array = counting(2, 3, 4);
    const expected = new tf.Session().runSync(tf.constant(array).at(...indices));
    expect([array.at(...indices).shape, array.at(...indices).data]).toEqual([expected.shape, expected.data]);
  });

  test('at gives an element when every axis is named, and checks its range', () => {
    expect(counting(2, 3).at(1, -1)).toBe(5);
    expect(() => counting(2, 3).at(2)).toThrow(tf.IndexError);
    expect(() => counting(2, 3)[0]).toThrow(/\.at\(0\)/);
  });

  test('it iterates over rows, and reshapes', () => {
    expect([...counting(2, 2)].map((row) => [...row])).toEqual([
      [0, 1],
      [2, 3],
    ]);
    expect([counting(6).reshape(-1, 2).shape, counting(6).reshape([2, 3]).shape]).toEqual([
      [3, 2],
      [2, 3],
    ]);
    expect(() => counting(6).reshape(-1, 4)).toThrow(tf.ValueError);
  });

  test('it prints as NumPy does', () => {
    expect(
      String(
        NDArray.from([
          [0.1, 2],
          [30, NaN],
        ]),
      ),
    ).toBe('[[0.1   2]\n [ 30 NaN]]');
    expect(`all: ${counting(2000)}`).toBe('all: [   0    1    2 ... 1997 1998 1999]');
    expect(inspect(counting(2, 1))).toBe('NDArray([[0]\n         [1]], shape=[2, 1], dtype=int32)');
  });
});

test('a dtype knows its limits', () => {
  expect([tf.int8.min, tf.int8.max, tf.uint16.min, tf.uint16.max]).toEqual([-128, 127, 0, 65535]);
  expect(Math.fround(tf.float32.max)).toBe(-tf.float32.min);
  expect(() => tf.bool.max).toThrow(TypeError);
});

test('strings that are not text survive NDArray.from', () => {
  const raw = new NDArray([Uint8Array.of(0xff), 'a']);
  const stacked = NDArray.from([raw, raw]);
  expect([stacked.shape, stacked.bytes()]).toEqual([
    [2, 2],
    [...raw.bytes(), ...raw.bytes()],
  ]);
  expect(() => NDArray.from(raw, tf.float32)).toThrow(TypeError);
});
