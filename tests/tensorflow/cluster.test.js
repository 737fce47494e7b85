import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import * as tf from 'sessile';
import { expect, test } from 'vitest';
import { build, train } from './programs.js';
import { expectClose, temporaryFolder } from './support.js';

const PROGRAM = 'a partitioned variable';
const STEPS = 5;

// Namespaces of its own keep the cluster off the network, and end its processes with it.
const ISOLATION = ['--net', '--map-root-user', '--pid', '--kill-child'];
const canIsolate = spawnSync('unshare', [...ISOLATION, 'true']).status === 0;
const folder = temporaryFolder();

test('a graph trains on a TensorFlow cluster, and its sharded checkpoint comes back', async ({ skip }) => {
  skip(!canIsolate, 'needs `unshare`, from Linux, and leave to make namespaces');
  tf.device(tf.train.replicaDeviceSetter({ psTasks: 2, workerDevice: '/job:worker/task:0' }), () => build(tf, PROGRAM));
  const metaGraph = path.join(folder, 'start.meta');
  new tf.train.Saver({ sharded: true }).exportMetaGraph(metaGraph);

  const prefix = path.join(folder, 'trained');
  const script = [process.env.SESSILE_PYTHON, path.join(import.meta.dirname, 'cluster.py'), metaGraph, prefix, STEPS];
  const env = { PATH: process.env.PATH, TF_CPP_MIN_LOG_LEVEL: '3' };
  const cluster = JSON.parse(
    execFileSync('unshare', [...ISOLATION, ...script], { env, stdio: 'pipe', timeout: 300_000 }),
  );
  expect(fs.readdirSync(folder).filter((name) => name.includes('.data-'))).toEqual([
    'trained.data-00000-of-00002',
    'trained.data-00001-of-00002',
  ]);

  tf.resetDefaultGraph();
  const saver = tf.train.importMetaGraph(`${prefix}.meta`, { clearDevices: true });
  const [alone, restored] = [new tf.Session(), new tf.Session()];
  await alone.run('init');
  expectClose(await train(alone, STEPS + 1), [...cluster.losses, cluster.last]);
  await saver.restore(restored, prefix);
  await train(restored, 1);
  expectClose(await train(restored, STEPS), await train(alone, STEPS));
});
