// A two-layer perceptron on Fashion-MNIST (Zalando Research), or on MNIST.
//   npm run example:fashion -- FOLDER
// Debian's package dataset-fashion-mnist puts the files in /usr/share/datasets/fashion-mnist.
import * as tf from 'sessile';
import { readDataSets } from 'sessile/data';

const EPOCHS = 5;
const BATCH_SIZE = 100;

await tf.ready();
const folder = process.argv[2] ?? '/usr/share/datasets/fashion-mnist';
const { train, validation, test } = await readDataSets(folder, { oneHot: true, seed: 1 });

tf.setRandomSeed(1);
const images = tf.placeholder(tf.float32, [null, 784]);
const labels = tf.placeholder(tf.float32, [null, 10]);
const hidden = tf.layers.dense(images, 256, { activation: tf.nn.relu });
const logits = tf.layers.dense(hidden, 10);
const loss = tf.reduceMean(tf.nn.softmaxCrossEntropyWithLogitsV2({ labels, logits }));
const step = new tf.train.AdamOptimizer(0.001).minimize(loss);
const accuracy = tf.reduceMean(tf.cast(tf.equal(tf.argmax(logits, 1), tf.argmax(labels, 1)), tf.float32));

const session = new tf.Session();
const feeds = (xs, ys) => new Map().set(images, xs).set(labels, ys);
const percentOn = async (set) => (100 * (await session.run(accuracy, feeds(set.images, set.labels)))).toFixed(1);

await session.run(tf.globalVariablesInitializer());
for (let epoch = 1; epoch <= EPOCHS; epoch++) {
  while (train.epochsCompleted < epoch) await session.run(step, feeds(...train.nextBatch(BATCH_SIZE)));
  console.log(`Epoch ${epoch} of ${EPOCHS}: ${await percentOn(validation)}% on the validation set`);
}
console.log(`Test accuracy: ${await percentOn(test)}%`);
