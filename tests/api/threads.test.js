// Each test starts the engine in a process of its own, which must also end by itself.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { root } from '../../wasm/scripts/shell.mjs';

/** Runs `program(tf, argument)` in a new process, and gives what it returns. */
function resultOf(program, argument) {
  const code = `import * as tf from 'sessile'; console.log(JSON.stringify(await (${program})(tf, ${argument})));`;
  return JSON.parse(execFileSync(process.execPath, ['--input-type=module', '--eval', code], { cwd: root }));
}

/** Every kind of kernel that is shared out, large enough to be, with the memory growing in between. */
async function digests(tf, threads) {
  const capabilities = await tf.ready({ threads });
  const { createHash } = process.getBuiltinModule('node:crypto');
  const session = new tf.Session();
  const random = (...shape) => tf.truncatedNormal(shape, { seed: shape.length });
  const [image, filter, depthwise] = [random(6, 41, 37, 5), random(3, 3, 5, 19), random(3, 3, 19, 1)];
  const convolved = tf.nn.relu(tf.nn.conv2d(image, filter, [1, 2, 1, 1], 'SAME').add(0.5));
  const mixed = tf.nn.depthwiseConv2d(convolved, depthwise, [1, 1, 1, 1], 'SAME');
  const pooled = tf.nn.maxPool(mixed, [1, 3, 3, 1], [1, 1, 1, 1], 'SAME');
  const wide = tf.randomUniform([700, 3001], { seed: 1 });
  const fetches = [
    [pooled, ...tf.gradients(tf.reduceSum(tf.square(pooled)), [image, filter, depthwise])],
    [tf.tanh(tf.matmul(random(301, 517), random(517, 290)).add(1))],
    [
      tf.reduceSum(wide),
      tf.reduceSum(wide, 0),
      tf.reduceMax(tf.tan(tf.slice(wide, [0, 0], [40, -1])), 1),
      tf.nn.softmax(wide),
    ],
  ];
  const digest = ({ data }) => createHash('sha1').update(data).digest('hex');
  return [capabilities.threads, fetches.flatMap((group) => session.runSync(group).map(digest))];
}

test('results do not depend on the number of threads', () => {
  const [threads, alone] = resultOf(digests, 1);
  expect(threads).toBe(1);
  expect(resultOf(digests, 3)).toEqual([3, alone]);
});

test('idle workers use no processor time', () => {
  const milliseconds = resultOf(async (tf) => {
    await tf.ready({ threads: 3 });
    new tf.Session().runSync(tf.reduceSum(tf.randomUniform([1000, 1000])));
    const idle = async () => {
      const before = process.cpuUsage();
      await new Promise((resolve) => setTimeout(resolve, 300));
      return process.cpuUsage(before).user / 1000;
    };
    // The host's compiler may still be at work during the first.
    return Math.min(await idle(), await idle(), await idle());
  });
  expect(milliseconds).toBeLessThan(30);
});

test('a module that is compiled already runs on one thread', () => {
  const threads = resultOf(async (tf) => {
    const wasmBinary = new WebAssembly.Module(process.getBuiltinModule('node:fs').readFileSync('dist/sessile.wasm'));
    return (await tf.ready({ threads: 2, wasmBinary })).threads;
  });
  expect(threads).toBe(1);
});
