// `python.run`, with what programs find around TensorFlow: figures, MNIST, flags, files and the log.
import fs from 'node:fs';
import path from 'node:path';
import { decode } from 'fast-png';
import { toPng, toSvg } from 'sessile/figures';
import { loadPython } from 'sessile/python';
import { describe, expect, test } from 'vitest';
import { startPyodide } from '../../wasm/src/command/snapshot.ts';
import { MNIST } from './mnist.js';

let seen;
const python = await loadPython({
  pyodide: await startPyodide(),
  onFigure: (figure) => seen.figures.push(figure),
  mnist: (name) => MNIST[name],
});
python.pyodide.setStdout({ batched: (line) => line.startsWith('Extracting') || seen.printed.push(line) });
python.pyodide.setStderr({ batched: (line) => seen.said.push(line) });

async function run(source, name) {
  seen = { printed: [], said: [], figures: [] };
  await python.run(source, { name });
  return seen;
}

const printedBy = async (source) => (await run(source)).printed.join('\n');
await run('import matplotlib.pyplot as plt, numpy as np, os, sys, tensorflow as tf');

describe('a failure names its cause, and the engine stays usable', () => {
  test.each([
    ['import pandas', /No module named 'pandas'\nSessile has tensorflow/],
    ['print "hello"', /looks like Python 2/],
    ['xrange(3)', /Python 2.*xrange is range/],
    ['%matplotlib inline', /a command of Jupyter's/],
    ['open("absent.csv")', /absent\.csv'\nThe working folder is/],
    ['def f(): f()\nf()', /repeated \d+ more times\]\nRecursionError/],
    ['{"cells": [', /a\.ipynb is damaged.*not valid JSON/, 'a.ipynb'],
    ['{"cells": 3}', /a\.ipynb is damaged.*no list of cells/, 'a.ipynb'],
    ['plt.plt([1])', /plt\.plt is not in Sessile\. The nearest name is plt\.plot/],
    ['plt.plot([1], colour="r")', /Line2D has no property 'colour'/],
    ['plt.plot([1], color="reed")', /'reed' is not a colour/],
    ['plt.plot([1], "rq")', /'rq' is not a format/],
    ['plt.plot([1, 2], [1])', /same first dimension, but have shapes \(2,\) and \(1,\)/],
    ['plt.scatter([1, 2], [1, 2], c=[1, 2, 3, 4, 5])', /c has 5 elements, but x and y have 2/],
    ['plt.imshow(np.zeros(784))', /Invalid shape \(784,\)/],
    ['plt.imshow([[1]], cmap="virdis")', /'virdis' is not a colour map/],
    ['plt.subplot(2, 2, 5)', /from 1 to 4, not 5/],
    ['plt.savefig("a.txt")', /'txt' is not in Sessile's pyplot, which writes png, svg/],
    ['plt.savefig("absent/a.png")', /FileNotFoundError/],
    ['plt.savefig("a.png", dpi=1e4)', /pixels, not 64000 by 48000/],
    ['plt.plot([1], [1]); plt.gca().lines[0].set_xdata([1, 2]); plt.show()', /as many x as y/],
    ['tf.gfile.Open("absent").read()', /NotFoundError: absent: No such file/],
  ])('%s', async (source, cause, name) => {
    await expect(run(source, name)).rejects.toMatchObject({ message: expect.stringMatching(cause) });
    expect(await printedBy('\ufeffprint(tf.Session().run(tf.add(1, 2)))\r\n')).toBe('3');
  });

  test("it has the program's frames", async () => {
    const frames = [2, 1].map((line) => ({ file: 'a.py', line }));
    await expect(run('def f(): tf.add(1, "a")\nf()', 'a.py')).rejects.toMatchObject({ type: 'TypeError', frames });
  });
});

describe('pyplot', () => {
  test('chooses the limits, ticks, places and colours that matplotlib does', async () => {
    const read = (name) => fs.readFileSync(path.join(import.meta.dirname, 'figures', name), 'utf8');
    const { printed, said, figures } = await run(read('gallery.py'));
    expect([`${printed.join('\n')}\n`, said, figures.length]).toEqual([read('gallery.out'), [], 5]);
    const [curves] = await Promise.all(figures.map(({ spec }) => toSvg(spec)));
    for (const label of ['sin(x₁)', 'cos &amp; &lt;more&gt;', '−0.5']) expect(curves).toContain(`>${label}</text>`);
  });

  test('puts each thing at its pixels', async () => {
    const { figures } = await run(`plt.figure(figsize=(1, 1)).add_axes([0, 0, 1, 1]).axis("off")
plt.imshow([[0, 1], [np.nan, 0.5]], cmap="gray", extent=(0, 4, 0, 4))
plt.plot([0, 4], [1, 1], "r", lw=5); plt.scatter([3], [3], 200, "b"); plt.bar([1], [0.5], color="lime")`);
    const { data, width } = decode(await toPng(figures[0].spec, 2));
    const colorAt = ([x, y]) => Buffer.from(data).toString('hex', 4 * (y * width + x), 4 * (y * width + x) + 3);
    const places = { '000000': [99, 99], ffffff: [5, 120], 808080: [101, 101], ff0000: [9, 150], '0000ff': [150, 50] };
    for (const [color, place] of Object.entries({ ...places, '00ff00': [50, 190] })) expect(colorAt(place)).toBe(color);
  });

  test('shows each new frame of an animation under one id', async () => {
    const { figures } = await run(`plt.ion(); line, = plt.plot([0, 3])
for step in range(3): line.set_ydata([step, 1]); plt.draw(); plt.pause(0)
plt.clf(); plt.ioff(); plt.show()`);
    expect([figures.length, new Set(figures.map(({ id }) => id)).size]).toEqual([3, 1]);
  });

  test('takes data that have no range, or are not finite', async () => {
    const { figures } = await run(`axes = plt.subplots(2, 4, sharex="col")[1].flat
next(axes).plot([]); next(axes).plot([5, 5]); next(axes).semilogy([0, -1]); next(axes).plot([1, np.inf, None, 1e300])
next(axes).imshow([[np.nan]]); next(axes).contourf(np.ones((2, 2))); next(axes).hist([]); plt.title("\\0"); next(axes).scatter([], [], c=[])`);
    expect(await toSvg(figures[0].spec)).not.toMatch(/NaN|nan|Infinity|\0/);
  });

  test('warns at its line of a style that it does not draw', async () => {
    const { said } = await run('\nplt.bar([1], [2], hatch="/"); plt.savefig("a.pdf")', 'a.py');
    expect(said[0]).toBe("a.py:2: UserWarning: Sessile's pyplot draws without the property 'hatch'");
    expect(said.join()).toContain('writes a.pdf.png instead');
    expect(decode(python.pyodide.FS.readFile('a.pdf.png')).width).toBe(640);
  });

  test('reads the pictures that it writes', async () => {
    await run(`plt.imsave("ramp.png", [[0, 1]], cmap="gray")
plt.figure(figsize=(2, 1)); plt.savefig("clear", dpi=10, transparent=True)`);
    const shown = 'print(plt.imread("ramp.png")[..., 0], plt.imread("clear.png").shape, plt.imread("clear.png").max())';
    expect(await printedBy(shown)).toBe('[[0. 1.]] (10, 20, 4) 0.0');
  });
});

describe('input_data', () => {
  const read = (options) => `from tensorflow.examples.tutorials.mnist import input_data
mnist = input_data.read_data_sets("digits", validation_size=1, ${options})\n`;

  test('gives each picture with its label, once in each epoch', async () => {
    const source = `batches = [mnist.train.next_batch(2) for _ in range(5)]
images, labels = map(np.concatenate, zip(*batches))
digits = labels.argmax(1)
print(images.shape, images.dtype, labels.shape, labels.dtype, np.allclose(images.T, digits / 5))
print(np.sort(digits[:5]), np.sort(digits[5:]), mnist.train.epochs_completed, (mnist.train.labels == labels[5:]).all())`;
    expect(await printedBy(read('one_hot=True') + source)).toBe(
      '(10, 784) float32 (10, 10) float64 True\n[1 2 3 4 5] [1 2 3 4 5] 1 True',
    );
  });

  test('keeps bytes and shapes if asked, and what a program writes', async () => {
    const source = `mnist.test.labels[0] = 9
images, labels = mnist.test.next_batch(2, shuffle=False)
print(images.shape, images.max(), labels, tf.contrib.learn.datasets.mnist is input_data)`;
    expect(await printedBy(read('dtype=tf.uint8, reshape=False') + source)).toBe('(2, 28, 28, 1) 51 [9 1] True');
  });

  test('names a damaged file', async () => {
    python.pyodide.FS.mkdir('digits');
    python.pyodide.FS.writeFile('digits/train-images-idx3-ubyte.gz', MNIST['train-images-idx3-ubyte'].subarray(0, 30));
    await expect(run(read(''))).rejects.toThrow('digits/train-images-idx3-ubyte.gz is damaged');
  });
});

test('flags are parsed for `tf.app.run`', async () => {
  const program = (...args) => `flags = tf.app.flags
flags.DEFINE_integer("steps", 1, "How many"); flags.DEFINE_float("rate", 1, ""); flags.DEFINE_bool("fast", True, "")
flags.DEFINE_list("names", "a,b", ""); flags.DEFINE_multi_integer("size", [1], "")
def main(argv): print(argv, flags.FLAGS.flag_values_dict())
tf.app.run(argv=${JSON.stringify(['a.py', ...args])})`;
  expect(await printedBy(program('--steps', '5', 'file', '--nofast', '-size=2', '--size=3', '--other'))).toBe(
    "['a.py', 'file', '--other'] {'steps': 5, 'rate': 1.0, 'fast': False, 'names': ['a', 'b'], 'size': [2, 3]}",
  );
  await expect(run(program('--steps=many'))).rejects.toThrow('flag --steps=many');
  await expect(run('flags.DEFINE_string("steps", "", "")')).rejects.toThrow("'steps' is defined twice");
});

test('gfile, the log and six', async () => {
  const { printed, said } = await run(`from six.moves import urllib, xrange
tf.gfile.MakeDirs("a/b")
with tf.gfile.GFile("a/b/c", "w") as file: file.write("é\\r\\n2")
tf.io.gfile.copy("a/b/c", "a/d")
try: tf.gfile.Rename("a/b/c", "a/d")
except tf.errors.AlreadyExistsError: print(list(tf.gfile.Open("a/d")), tf.gfile.Glob("a/*"), tf.gfile.Stat("a/d").length)
tf.gfile.DeleteRecursively("a")
print(tf.gfile.Exists("a"), urllib.parse.quote(" "))
tf.logging.info("unheard"); tf.logging.set_verbosity(tf.logging.INFO)
for step in xrange(3): tf.logging.log_every_n(tf.logging.INFO, "step %d", 2, step)`);
  expect(printed).toEqual(["['é\\r\\n', '2'] ['a/b', 'a/d'] 5", 'False %20']);
  expect(said).toEqual(['INFO:tensorflow:step 0', 'INFO:tensorflow:step 2']);
});
