// This file's engine is its own, so the size of its heap tells the most that has been in use.
import * as tf from 'sessile';
import { expect, test } from 'vitest';

const MIB = 2 ** 20;

test('a save takes no copy of a variable, and a restore only the new value', async () => {
  const count = 16 * MIB + 3;
  const numbers = new tf.Variable(tf.range(0, tf.placeholderWithDefault(count, []), 1, tf.int32), {
    validateShape: false,
  });
  const [session, saver, files] = [new tf.Session(), new tf.train.Saver(), new Map()];
  session.runSync(numbers.initializer);
  const { heapBytes } = tf.memory();

  await saver.save(session, 'model', { files });
  expect(tf.memory().heapBytes - heapBytes).toBeLessThan(32 * MIB);
  session.runSync(tf.scatterUpdate(numbers, [0, count - 1], [7, 7]).op);
  await saver.restore(session, 'model', { files });
  expect(tf.memory().heapBytes - heapBytes).toBeLessThan(96 * MIB);
  expect(session.runSync(numbers).data.every((value, index) => value === index)).toBe(true);
});

test('booleans of several blocks come back, and damage in the last block is noticed', async () => {
  const values = Uint8Array.from({ length: 4 * MIB + 5 }, (_, index) => Number(index % 3 === 0));
  const flags = new tf.Variable(new tf.NDArray(values, [values.length], tf.bool), { name: 'flags' });
  const [session, saver, files] = [new tf.Session(), new tf.train.Saver(), new Map()];
  session.runSync(flags.initializer);
  await saver.save(session, 'model', { files, writeMetaGraph: false });

  const other = new tf.Session();
  await saver.restore(other, 'model', { files });
  expect(Buffer.from(other.runSync(flags).data).equals(values)).toBe(true);
  files.get('model.data-00000-of-00001')[values.length - 1] ^= 1;
  await expect(saver.restore(other, 'model', { files })).rejects.toThrow(/checksum/);
});
