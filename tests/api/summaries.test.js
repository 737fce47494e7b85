import { decode as decodePng } from 'fast-png';
import * as tf from 'sessile';
import { expect, test } from 'vitest';

const decoded = (summary) => tf.summary.decode(new tf.Session().runSync(summary));
const pixelsOf = ({ image }) => [...decodePng(image.encodedImageString, { checkCrc: true }).data];

test('decode gives the values of a merged summary in order', () => {
  tf.summary.scalar('loss', 0.25);
  tf.summary.histogram('weights', [-1, 0, 0, 3]);
  const [loss, { tag, histogram }] = decoded(tf.summary.mergeAll());
  expect(loss).toEqual({ tag: 'loss', simpleValue: 0.25 });
  expect(tag).toBe('weights');
  expect(histogram).toMatchObject({ min: -1, max: 3, num: 4, sum: 2, sumSquares: 10 });
  expect(histogram.bucket.filter(Boolean)).toEqual([1, 2, 1]);
  expect(histogram.bucketLimit).toHaveLength(histogram.bucket.length);
});

test('an image summary holds a PNG of each of the first images', () => {
  const bytes = Uint8Array.from({ length: 3 * 150 * 160 * 3 }, (_, i) => (i * 7) % 251);
  const values = decoded(tf.summary.image('input', new tf.NDArray(bytes, [3, 150, 160, 3]), 2));
  expect(values.map(({ tag }) => tag)).toEqual(['input/image/0', 'input/image/1']);
  expect(values[1].image).toMatchObject({ height: 150, width: 160, colorspace: 3 });
  expect(values.flatMap(pixelsOf)).toEqual([...bytes.subarray(0, 2 * 150 * 160 * 3)]);
});

test('floats fill the range of a byte, and what is not finite stands out', () => {
  const images = tf.reshape([0, 1, 2, -2, 1, NaN], [2, 1, 3, 1]);
  expect(decoded(tf.summary.image('x', images)).map(pixelsOf)).toEqual([
    [0, 127, 255],
    [1, 191, 255],
  ]);
});

test('what is not a summary is refused', () => {
  expect(() => tf.summary.decode(new Uint8Array([10, 200]))).toThrow(tf.errors.DataLossError);
  expect(() => decoded(tf.summary.merge([tf.constant('hello')]))).toThrow(tf.errors.InvalidArgumentError);
  expect(() => decoded(tf.summary.image('x', tf.zeros([2, 2])))).toThrow(/\[batch, height, width/);
});
