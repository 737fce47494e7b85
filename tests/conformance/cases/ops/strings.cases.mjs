// Ops on strings, and the bytes of summaries.
import { bool, f32, given, i64 } from '../../inputs.mjs';
import { all, failing, forward } from '../../makers.mjs';

const strings = (values) => given('string', values);
const words = strings([
  [' Añb ', 'cd', 'e'],
  ['fgh', '\tI', 'Jk?>'],
]);

export default {
  base64: forward([words], (tf, x) =>
    [false, true].map((pad) => [tf.io.encodeBase64(x, pad), tf.io.decodeBase64(tf.io.encodeBase64(x, pad))]),
  ),
  'base64 that is not web-safe, or cut short': all(
    ...['ab+/', 'abcde'].map((text) => failing([strings(text)], (tf, x) => tf.io.decodeBase64(x))),
  ),
  stringJoin: forward([words, strings('-')], (tf, x, dash) => [
    tf.stringJoin([x, dash, x]),
    tf.stringJoin([dash, dash], '+'),
  ]),
  reduceJoin: forward([words], (tf, x) => [
    tf.reduceJoin(x),
    tf.reduceJoin(x, 0, { separator: ',' }),
    tf.reduceJoin(x, [0, 1], { keepdims: true }),
  ]),
  'lengths, parts and cases': forward([words], (tf, x) => [
    [tf.strings.length(x), tf.strings.length(x, { unit: 'UTF8_CHAR' }), tf.strings.strip(x)],
    [tf.strings.lower(x), tf.strings.upper(x), tf.strings.substr(x, 1, 2, { unit: 'UTF8_CHAR' })],
    tf.substr(x, [-1, 0, 1], [1, 9, 0]),
  ]),
  asString: forward([f32([3], -200, 200), i64([3]), bool([2])], (tf, x, n, flags) => [
    [tf.asString(x), tf.asString(x, 2), tf.asString(x, { scientific: true }), tf.asString(x, { shortest: true })],
    [tf.asString(n), tf.asString(n, { width: 4, fill: '0' }), tf.asString(flags)],
  ]),
  stringToNumber: all(
    forward([strings(['1.5', ' -2e3', 'inf']), strings(['12', '-7'])], (tf, x, n) => [
      tf.stringToNumber(x),
      tf.stringToNumber(n, tf.int64),
    ]),
    ...['', '1.5', '3000000000'].map((text) => failing([strings(text)], (tf, x) => tf.stringToNumber(x, tf.int32))),
  ),
  'text that is padded to a width': forward([strings(['a', 'longer', ''])], (tf, x) => [
    [tf.asString(x), tf.asString(x, { width: 4 }), tf.asString(x, { width: 4, fill: '-' })],
  ]),
  'text with a plus sign, as an integer': all(
    forward([strings(['+5', ' +0'])], (tf, x) => tf.stringToNumber(x, tf.int32)),
    ...['+', '+-5', '++5'].map((text) => failing([strings(text)], (tf, x) => tf.stringToNumber(x, tf.int32))),
  ),
  'a histogram summary, byte for byte': forward([given('float32', [0, 0.5, 0.5, -3, 100])], (tf, x) =>
    tf.io.encodeBase64(tf.summary.histogram('weights', x)),
  ),
  async 'the names and tags of summaries'({ tf, show }) {
    const summaries = tf.nameScope('outer', () => [
      tf.summary.scalar('/mean loss', 1.5),
      tf.summary.scalar('mean_loss', 2.5, { collections: ['mine'] }),
      tf.summary.scalar('rate', 0.5, { family: 'steps' }),
    ]);
    const merged = [tf.summary.mergeAll(), tf.summary.mergeAll('mine'), tf.summary.merge(summaries, { name: 'all' })];
    show(summaries, merged, await new tf.Session().run(merged.map((each) => tf.io.encodeBase64(each))));
  },
  'merging a summary with itself': failing([f32([])], (tf, x) => {
    const summary = tf.summary.scalar('x', x);
    return tf.summary.merge([summary, summary]);
  }),
};
