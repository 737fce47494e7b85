// tf.summary. A summary is a serialized message, so its bytes are shown in base64.
import { f32, feedsFor, given } from '../../inputs.mjs';
import { failing, forward } from '../../makers.mjs';

export default {
  async 'summaries join a collection, and mergeAll joins them'({ tf, show }) {
    show(tf.summary.mergeAll());
    const feeds = feedsFor(tf, [f32([2, 3, 3, 1], 0, 1)]);
    const [[x]] = feeds;
    const summaries = tf.nameScope('train', () => [
      tf.summary.scalar('loss', tf.reduceMean(x)),
      tf.summary.histogram('pixels', x),
      tf.summary.image('input', x),
    ]);
    const merged = tf.summary.mergeAll();
    show(
      summaries.map((summary) => summary.name),
      tf.getCollection(tf.GraphKeys.SUMMARIES).length,
      merged.dtype,
      merged.shape,
    );
    show((await new tf.Session().run(merged, feeds)).shape);
  },
  'a scalar summary holds its tag and value': forward(
    [given('float32', 0.25), given('int32', 7)],
    (tf, loss, count) => {
      const summaries = [
        tf.summary.scalar('loss', loss),
        tf.nameScope('test', () => tf.summary.scalar('count', count)),
      ];
      return [summaries[0], tf.summary.merge(summaries)].map((summary) => tf.io.encodeBase64(summary));
    },
  ),
  'a scalar summary of several values': failing([f32([3])], (tf, x) => tf.summary.scalar('loss', x)),
  'a histogram of NaN': failing([given('float32', [1, NaN])], (tf, x) => tf.summary.histogram('weights', x)),
};
