// The fixtures are 13 x 11 images that TensorFlow 2.19 encoded, and then decoded with dct_method='INTEGER_ACCURATE'.
import fc from 'fast-check';
import * as tf from 'sessile';
import { expect, test } from 'vitest';
import fixtures from './fixtures/jpeg.json' with { type: 'json' };

const bytesOf = (base64) => new Uint8Array(Buffer.from(base64, 'base64'));

function decoder(options = {}) {
  const file = tf.placeholder(tf.string, []);
  const image = tf.image.decodeJpeg(file, options);
  const session = new tf.Session();
  return (bytes) => session.runSync(image, [[file, bytes]]);
}

test.each(Object.keys(fixtures))('a %s file decodes to within 3 levels of TensorFlow', (name) => {
  const image = decoder()(bytesOf(fixtures[name].file));
  const expected = bytesOf(fixtures[name].pixels);
  expect(image.shape).toEqual([11, 13, name === 'grey' ? 1 : 3]);
  expect(Math.max(...Array.from(image.data, (value, i) => Math.abs(value - expected[i])))).toBeLessThanOrEqual(3);
});

test('a ratio averages squares of pixels', () => {
  const file = bytesOf(fixtures.grey.file);
  const [whole, half] = [1, 2].map((ratio) => decoder({ ratio })(file));
  expect(half.shape).toEqual([6, 7, 1]);
  expect(half.at(1, 2, 0)).toBe(Math.round(whole.at('2:4', '4:6').data.reduce((sum, value) => sum + value) / 4));
});

test('a damaged file gives an image or an InvalidArgumentError', () => {
  const decode = decoder();
  const damage = fc.tuple(fc.constantFrom(...Object.values(fixtures)), fc.nat(), fc.nat(255), fc.boolean());
  const property = fc.property(damage, ([{ file }, place, byte, isCut]) => {
    const bytes = bytesOf(file);
    const at = place % bytes.length;
    try {
      decode(isCut ? bytes.subarray(0, at) : bytes.with(at, byte));
    } catch (error) {
      expect(error).toBeInstanceOf(tf.errors.InvalidArgumentError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
