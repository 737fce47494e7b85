// The `sessile` command, as a process. A start takes seconds, so each one is asked many things.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { decode } from 'fast-png';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { root } from '../../wasm/scripts/shell.mjs';
import { Client, Server } from '../../wasm/src/command/channel.ts';
import { MNIST } from './mnist.js';

const cwd = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'sessile command ')));
const inFolder = (name) => path.join(cwd, name);
afterAll(() => fs.rmSync(cwd, { recursive: true }));

function write(name, contents) {
  fs.mkdirSync(path.dirname(inFolder(name)), { recursive: true });
  fs.writeFileSync(inFolder(name), contents);
}

function start(...args) {
  const env = { ...process.env, XDG_CACHE_HOME: inFolder('cache'), GREETING: 'héllo' };
  const child = spawn(process.execPath, [path.join(root, manifest.bin.sessile), ...args], { cwd, env });
  onTestFinished(() => child.kill('SIGKILL'));
  return child;
}

async function outcomeOf(child, input = '') {
  child.stdin.end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { stdout, stderr, status };
}

test.each([
  [[], 'no command'],
  [['run'], 'no file to run'],
  [['run', 'absent.py'], 'there is no such file'],
  [['run', '.'], 'is a folder'],
  [['run', '--threads', '0', 'a.py'], '--threads is a whole number'],
])('the arguments %j are refused', async (args, cause) => {
  const refusal = { stdout: '', stderr: expect.stringContaining(cause), status: 2 };
  expect(await outcomeOf(start(...args))).toEqual(refusal);
});

test('a script has what `python` gives it, and a traceback of its own frames', async () => {
  const helper = '# coding: latin-1\nimport tensorflow as tf\nword = "café"\ndef fail():\n    tf.constant(1) + 1.5\n';
  write('code/helper.py', Buffer.from(helper, 'latin1'));
  const script = `\ufeffimport atexit, os, sys
import tensorflow as tf
import helper
print(__name__, sys.argv, os.environ["GREETING"], helper.word, input(), sys.stdin.read())
atexit.register(print, "the end")
os.mkdir("out"); os.chdir("out")
unclosed = open("log.txt", "w"); unclosed.write("kept")
w = tf.Variable(tf.ones([512, 512]))
with tf.Session() as session:
    session.run(w.initializer)
    print(session.run(tf.reduce_sum(w @ w)), tf.train.Saver().save(session, "./model"))
helper.fail()
`;
  write('code/main.py', script.replaceAll('\n', '\r\n'));
  const child = start('run', '--threads', '2', 'code/main.py', '--help', 'a b');
  const { stdout, stderr, status } = await outcomeOf(child, 'first\nsecond');
  expect(stdout).toBe(
    "__main__ ['code/main.py', '--help', 'a b'] héllo café first second\n134217730.0 ./model\nthe end\n",
  );
  expect(stderr.match(/File ".*/g)).toEqual([
    `File "${inFolder('code/main.py')}", line 12, in <module>`,
    `File "${inFolder('code/helper.py')}", line 5, in fail`,
  ]);
  expect([status, fs.readFileSync(inFolder('out/log.txt'), 'utf8')]).toEqual([1, 'kept']);
  expect(fs.readdirSync(inFolder('out'))).toContain('model.index');
});

test('a notebook runs without its magics, downloads MNIST once, and leaves its figures', async () => {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    const file = MNIST[path.basename(url, '.gz')];
    response.writeHead(url.startsWith('/mnist/') ? 200 : 404).end(file);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const sources = [
    '%matplotlib inline\n!touch made-by-a-magic\nimport matplotlib.pyplot as plt\n%time print(7 % 4)',
    '%%bash\ntouch made-by-a-magic',
    `from tensorflow.examples.tutorials.mnist import input_data
for _ in range(2):
    mnist = input_data.read_data_sets("digits", validation_size=1, source_url="${origin}/mnist/")`,
    'plt.figure(figsize=(2, 1))\nplt.plot(mnist.train.labels)\nplt.savefig("saved.svg")',
    'for color in "gr":\n    plt.bar([0], [1], color=color); plt.pause(1e6); plt.cla()\nprint(5\n% 3)',
    `input_data.read_data_sets("elsewhere", source_url="${origin}/absent/")`,
  ];
  const cells = sources.map((source) => ({ cell_type: 'code', source: source.split(/^/m) }));
  write('lesson.ipynb', `\ufeff${JSON.stringify({ cells: [{ cell_type: 'markdown', source: '# 1' }, ...cells] })}`);

  const { stdout, stderr, status } = await outcomeOf(start('run', 'lesson.ipynb'));
  expect([stdout.replace(/^Extracting.*\n/gm, ''), status]).toEqual(['3\n2\n', 1]);
  expect(stderr).toMatch(/Skipped !touch.*lesson\.ipynb, cell 6.*404.*Put these files/s);
  expect(asked).toHaveLength(5);
  expect(fs.readdirSync(inFolder('digits'))).toHaveLength(4);
  expect(fs.existsSync(inFolder('made-by-a-magic'))).toBe(false);
  expect(fs.readFileSync(inFolder('saved.svg'), 'utf8')).toMatch(/^<svg .*rgba\(31,119,180/s);
  const pictures = [...stderr.matchAll(/Wrote (.*)/g)].map(([, name]) => decode(fs.readFileSync(inFolder(name))));
  expect(pictures.map(({ width, height }) => `${width}×${height}`)).toEqual(['200×100', '640×480']);
  const centre = 4 * (240 * 640 + 320);
  expect([...pictures[1].data.subarray(centre, centre + 3)], 'the last frame').toEqual([255, 0, 0]);
});

test('a program on standard input outlives runaway recursion, waits for a slow reader, and sets the status', async () => {
  const child = start('run', '-');
  const program = `import sys
import tensorflow as tf
class Endless:
    def __getattr__(self, name): return [*map(getattr, [self], [name])]
for endless in (lambda: Endless().a, f := lambda: tf.cond(tf.constant(True), f, f)):
    try: endless()
    except RecursionError: print(tf.Session().run(tf.constant(1)), file=sys.stderr)
for _ in range(1000): print("x" * 999)
sys.exit(3)`;
  child.stdin.end(Buffer.from(`\ufeff${program}`, 'utf16le'));
  await once(child.stdout, 'readable');
  await setTimeout(300);
  const { stdout, ...rest } = await outcomeOf(child, null);
  expect({ length: stdout.length, ...rest }).toEqual({ length: 1e6, stderr: '1\n1\n', status: 3 });
});

test('Ctrl+C interrupts a run, a sleep, a read and a loop', async () => {
  write(
    'endless.py',
    `import time
import tensorflow as tf
session = tf.Session()
loop = tf.while_loop(lambda x: x < 2, tf.sin, [1.0])
for wait in (lambda: session.run(loop), lambda: time.sleep(1e6), input):
    try:
        print(session.run(tf.constant(1)))
        wait()
    except KeyboardInterrupt: pass
print(2)
while True: pass`,
  );
  const child = start('run', 'endless.py');
  let printed = '';
  child.stdout.on('data', (line) => ((printed += line), setTimeout(400).then(() => child.kill('SIGINT'))));
  const [stderr, [, signal]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  expect([printed, signal]).toEqual(['1\n1\n1\n2\n', 'SIGINT']);
  expect(stderr).toMatch(/line 11, in <module>.*KeyboardInterrupt\n$/s);
});

test('a Ctrl+C that comes while Python looks for one is taken the next time, and once', () => {
  const server = new Server({});
  onTestFinished(() => server.link.port.close());
  const buffer = new Client(server.link).interruptBuffer();
  function look(meanwhile) {
    const signal = buffer[0];
    meanwhile?.();
    buffer[0] = 0;
    return signal;
  }
  expect([look(() => server.interrupt()), look(), look()]).toEqual([0, 2, 0]);
});
