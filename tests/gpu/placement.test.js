import * as tf from 'sessile';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CPU, GPU, gpuSession } from './support.js';

const devicesOf = ({ kernels }) => kernels.map(({ device }) => device);

test('values cross between the devices as the nodes ask', async () => {
  const x = tf.placeholder(tf.float32, [2]);
  const y = tf.device('/gpu:0', () => x.add(1).mul(2));
  const z = tf.device('/gpu:0', () => tf.square(tf.device('/cpu:0', () => y.sub(1))));
  const session = new tf.Session();
  expect(devicesOf(session.explain(z))).toEqual([GPU, CPU, GPU]);
  expect((await session.run(z, [[x, [1, 2]]])).toArray()).toEqual([9, 25]);
});

test.for(['float64', 'complex128', 'int64'])('%s is never narrowed', async (dtype) => {
  const x = tf.placeholder(dtype, [2]);
  const y = tf.device('/gpu:0', () => x.add(x));
  const feeds = [[x, [2 ** 40 + 1, 1]]];
  await expect(new tf.Session().run(y, feeds)).rejects.toThrow(new RegExp(`WGSL has no .*soft placement`));
  const soft = new tf.Session({ config: { allowSoftPlacement: true } });
  expect(devicesOf(soft.explain(y))).toEqual([CPU]);
  expect(Number((await soft.run(y, feeds)).data[0])).toBe(2 ** 41 + 2);
});

test('logDevicePlacement tells where each node runs', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const x = tf.placeholder(tf.float32, [2]);
  const session = await gpuSession({ logDevicePlacement: true });
  await session.run(tf.cast(tf.square(x), tf.float64), [[x, [1, 2]]]);
  expect(log.mock.calls.flat()).toEqual([`Square: (Square): ${GPU}`, `Cast: (Cast): ${CPU}`]);
});

test('runSync keeps to the CPU, and names a variable that lives on the GPU', async () => {
  const v = new tf.Variable([1, 2], { name: 'v' });
  const session = await gpuSession();
  expect(session.runSync(v.mul(2)).toArray()).toEqual([2, 4]);
  await session.run(v.assignAdd([1, 1]).op);
  expect(() => session.runSync(v.mul(2))).toThrow(/'v', which lives on the GPU/);
  expect((await session.run(v.mul(2))).toArray()).toEqual([4, 6]);
});

test('runs take effect in the order of the calls, with the feeds of that moment', async () => {
  const v = new tf.Variable([0, 0]);
  const x = tf.placeholder(tf.float32, [2]);
  const append = v.assign(v.mul(10).add(x));
  const session = await gpuSession();
  const digits = new Float32Array(2);
  const runs = [1, 2, 3].map((digit) => session.run(append, [[x, digits.fill(digit)]]));
  expect((await Promise.all(runs)).map((result) => result.data[0])).toEqual([1, 12, 123]);
});

test('a failed check leaves the variables as they were', async () => {
  const v = new tf.Variable([1, 2]);
  const ids = tf.placeholder(tf.int32, [2]);
  const update = v.assignAdd(tf.gather(v, ids));
  const session = await gpuSession();
  await expect(session.run(update, [[ids, [0, 5]]])).rejects.toThrow(tf.errors.InvalidArgumentError);
  expect((await session.run(update, [[ids, [1, 0]]])).toArray()).toEqual([3, 3]);
});

test('a saver reads variables from the GPU', async () => {
  const v = new tf.Variable([1, 2], { name: 'v' });
  const session = await gpuSession();
  const files = new Map();
  void session.run(v.assignAdd([10, 10]).op);
  await new tf.train.Saver().save(session, 'model', { files });
  expect(tf.train.loadVariable('model', 'v', { files }).toArray()).toEqual([11, 12]);
});

test('freezing reads variables from the GPU', async () => {
  const v = new tf.Variable([1, 2], { name: 'v' });
  const session = await gpuSession();
  void session.run(v.assignAdd([10, 10]).op);
  const frozen = await tf.graphUtil.convertVariablesToConstants(session, session.graphDef, ['v']);
  const [value] = tf.importGraphDef(frozen, { returnElements: ['v:0'] });
  expect((await session.run(value)).toArray()).toEqual([11, 12]);
});
