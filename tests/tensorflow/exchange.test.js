// One side trains a program and writes it in each format. The other loads each, and must go on to the same losses.
import fs from 'node:fs';
import path from 'node:path';
import * as sessile from 'sessile';
import { beforeAll, describe, expect, test } from 'vitest';
import { connect } from '../conformance/oracle/tensorflow.mjs';
import { build, programs, train } from './programs.js';
import { expectClose, temporaryFolder } from './support.js';

const tensorflow = connect(process.env.SESSILE_PYTHON);
const STEPS = 3;

function collectionsOf(tf) {
  const names = (key) => tf.getCollection(key).map((item) => item.name);
  return ['variables', 'trainable_variables', 'train_op', 'global_step'].map(names);
}

async function write(tf, program, folder) {
  tf.resetDefaultGraph();
  build(tf, program);
  const session = new tf.Session();
  await session.run('init');
  const before = await train(session, STEPS);

  const saver = new tf.train.Saver();
  await saver.save(session, path.join(folder, 'model'));
  saver.exportMetaGraph(path.join(folder, 'model.metatxt'), { asText: true });
  const frozen = await tf.graphUtil.convertVariablesToConstants(session, session.graph.asGraphDef(), ['loss']);
  tf.train.writeGraph(frozen, folder, 'frozen.pb', false);
  for (const suffix of ['pb', 'pbtxt']) {
    tf.train.writeGraph(session.graph, folder, `graph.${suffix}`, suffix === 'pbtxt');
    const builder = new tf.savedModel.Builder(path.join(folder, suffix));
    await builder.addMetaGraphAndVariables(session, ['train']);
    builder.save(suffix === 'pbtxt');
  }
  return { before, after: await train(session, STEPS), collections: collectionsOf(tf) };
}

describe.each([
  { title: 'TensorFlow reads what Sessile wrote', writer: sessile, tf: tensorflow },
  { title: 'Sessile reads what TensorFlow wrote', writer: tensorflow, tf: sessile },
])('$title', ({ writer, tf }) => {
  describe.each(programs)('%s', (program) => {
    const folder = temporaryFolder();
    let written;
    beforeAll(async () => {
      written = await write(writer, program, folder);
    });

    function importGraph(name) {
      const bytes = fs.readFileSync(path.join(folder, name));
      tf.resetDefaultGraph();
      tf.importGraphDef(name.endsWith('txt') ? String(bytes) : new Uint8Array(bytes), { name: '' });
      return new tf.Session();
    }

    test.each(['graph.pb', 'graph.pbtxt'])('%s', async (name) => {
      const session = importGraph(name);
      await session.run('init');
      expectClose(await train(session, STEPS), written.before);
    });

    test('frozen', async () => {
      expectClose([(await importGraph('frozen.pb').run('loss:0')).item()], written.after.slice(0, 1));
    });

    test.each(['model.meta', 'model.metatxt'])('%s', async (name) => {
      tf.resetDefaultGraph();
      const saver = tf.train.importMetaGraph(path.join(folder, name));
      const session = new tf.Session();
      await saver.restore(session, tf.train.latestCheckpoint(folder));
      expect(collectionsOf(tf)).toEqual(written.collections);
      expectClose(await train(session, STEPS), written.after);
    });

    test('the checkpoint alone', async () => {
      tf.resetDefaultGraph();
      build(tf, program);
      const session = new tf.Session();
      await new tf.train.Saver().restore(session, path.join(folder, 'model'));
      expectClose(await train(session, STEPS), written.after);
    });

    test.each(['pb', 'pbtxt'])('saved_model.%s', async (suffix) => {
      tf.resetDefaultGraph();
      const session = new tf.Session();
      await tf.savedModel.load(session, ['train'], path.join(folder, suffix));
      expectClose(await train(session, STEPS), written.after);
    });

    test('a second hand: loaded, saved again and read by the first side', async () => {
      tf.resetDefaultGraph();
      const saver = tf.train.importMetaGraph(path.join(folder, 'model.meta'));
      const session = new tf.Session();
      await saver.restore(session, path.join(folder, 'model'));
      const prefix = await saver.save(session, path.join(folder, 'again', 'model'));

      writer.resetDefaultGraph();
      const first = new writer.Session();
      await writer.train.importMetaGraph(`${prefix}.meta`).restore(first, prefix);
      expectClose(await train(first, STEPS), written.after);
    });
  });
});

const differentiable = temporaryFolder();

test.each(['cond', 'a while loop with its gradient'])('Sessile differentiates an import: %s', async (program) => {
  async function gradientOf(tf) {
    const session = new tf.Session();
    await session.run('init');
    const loss = tf.getDefaultGraph().getTensorByName('loss:0');
    return (await session.run(tf.gradients(loss, tf.trainableVariables())[0])).data;
  }
  tensorflow.resetDefaultGraph();
  build(tensorflow, program);
  tensorflow.train.exportMetaGraph(path.join(differentiable, 'model.meta'));
  sessile.train.importMetaGraph(path.join(differentiable, 'model.meta'));
  expectClose([...(await gradientOf(sessile))], [...(await gradientOf(tensorflow))]);
});

const logs = temporaryFolder();

test('TensorFlow reads an event file', async () => {
  const summary = sessile.summary.scalar('loss', sessile.constant(0.25));
  const writer = new sessile.summary.FileWriter(logs, sessile.getDefaultGraph());
  writer.addSummary(await new sessile.Session().run(summary), 7);

  const [version, graph, scalar] = tensorflow.train.summaryIterator(path.join(logs, fs.readdirSync(logs)[0]));
  const [value] = scalar.summary.value;
  expect([version.fileVersion, graph.WhichOneof('what')]).toEqual(['brain.Event:2', 'graph_def']);
  expect([scalar.step, value.tag, value.simpleValue]).toEqual([7, 'loss', 0.25]);
});
