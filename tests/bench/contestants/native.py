"""Native TensorFlow in graph mode. Answers each line of JSON from hosts.mjs with one line."""

import itertools
import json
import sys
import time
from functools import partial

import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()


def array(tensor):
    return np.array(tensor["data"], np.float32).reshape(tensor["shape"])


def checksum(values):
    values = np.abs(values.astype(np.float64)).ravel()
    return float((values * (1 + np.arange(values.size) % 7)).sum())


# Each program returns step() and check(result of the last step).


def mandelbrot(session, inputs):
    dtype = np.complex128 if inputs["wide"] else np.complex64
    grid = (np.array(inputs["re"]) + 1j * np.array(inputs["im"])).reshape(inputs["shape"])
    x = tf.constant(grid.astype(dtype))
    z, n = tf.Variable(x), tf.Variable(tf.zeros(grid.shape))
    new = z * z + x
    # The squared norm is faster than tf.abs, and is what the peers compute.
    inside = tf.square(tf.real(new)) + tf.square(tf.imag(new)) < 16
    update = tf.group(z.assign(new), n.assign_add(tf.cast(inside, tf.float32)))
    return session.make_callable(update), lambda _: checksum(session.run(n))


def forward(session, inputs, compute):
    operands = [tf.Variable(array(value)) for value in inputs.values() if isinstance(value, dict)]
    return session.make_callable(compute(*operands)), checksum


def conv(x, weights, bias):
    return tf.nn.relu(tf.nn.bias_add(tf.nn.conv2d(x, weights, 1, "SAME"), bias))


def lstm(x, kernel, bias):
    def step(t, c, h):
        i, j, f, o = tf.split(tf.nn.xw_plus_b(tf.concat([x[t], h], 1), kernel, bias), 4, 1)
        c = c * tf.sigmoid(f) + tf.sigmoid(i) * tf.tanh(j)
        return t + 1, c, tf.tanh(c) * tf.sigmoid(o)

    zeros = tf.zeros(x.shape[1:])
    return tf.while_loop(lambda t, c, h: t < x.shape[0], step, (0, zeros, zeros))[2]


def train(session, inputs, logits):
    batches = [(array(b["x"]), array(b["y"])) for b in inputs["batches"]]
    x, y = (tf.placeholder(tf.float32, part.shape) for part in batches[0])
    scores = logits(x, *(tf.Variable(array(p)) for p in inputs["params"]))
    loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits_v2(y, scores))
    adam = inputs["adam"]
    optimizer = tf.train.AdamOptimizer(adam["rate"], adam["beta1"], adam["beta2"], adam["epsilon"])
    run = session.make_callable([loss, optimizer.minimize(loss)], [x, y])
    feed = itertools.cycle(batches)
    return lambda: run(*next(feed))[0], float


def mlp_logits(x, w1, b1, w2, b2, w3, b3):
    for w, b in (w1, b1), (w2, b2):
        x = tf.nn.relu(tf.nn.xw_plus_b(x, w, b))
    return tf.nn.xw_plus_b(x, w3, b3)


def cnn_logits(x, w1, b1, w2, b2, w3, b3):
    for w, b in (w1, b1), (w2, b2):
        x = tf.nn.max_pool2d(conv(x, w, b), 2, 2, "VALID")
    return tf.nn.xw_plus_b(tf.reshape(x, [x.shape[0], -1]), w3, b3)


def tiny(session, inputs):
    w, b = tf.Variable(0.0), tf.Variable(0.0)
    loss = tf.reduce_mean(tf.square(w * array(inputs["x"]) + b - array(inputs["y"])))
    update = tf.train.GradientDescentOptimizer(inputs["rate"]).minimize(loss)
    return session.make_callable([loss, update]), lambda result: float(result[0])


PROGRAMS = {
    "mandelbrot": mandelbrot,
    "matmul": partial(forward, compute=tf.matmul),
    "softmax": partial(forward, compute=tf.nn.softmax),
    "conv": partial(forward, compute=conv),
    "lstm": partial(forward, compute=lstm),
    "mlp": partial(train, logits=mlp_logits),
    "cnn": partial(train, logits=cnn_logits),
    "tiny": tiny,
}


class Driver:
    def start(self, program, threads, steps, inputs):
        # An inter-op count of -1 runs one op at a time, on the calling thread.
        config = tf.ConfigProto(intra_op_parallelism_threads=threads, inter_op_parallelism_threads=-1)
        tf.reset_default_graph()
        session = tf.Session(config=config)
        self.step, check = PROGRAMS[program](session, inputs)
        session.run(tf.global_variables_initializer())
        for _ in range(steps):
            result = self.step()
        return {"checksum": check(result), "threads": threads}

    def round(self, duration):
        begin, steps, ms = time.perf_counter(), 0, 0
        while ms < duration:
            self.step()
            steps += 1
            ms = 1000 * (time.perf_counter() - begin)
        return {"ms": ms, "steps": steps}

    def cpu_ms(self):
        return 1000 * time.process_time()


driver = Driver()
for line in sys.stdin:
    method, args = json.loads(line)
    print(json.dumps(getattr(driver, method)(**args)), flush=True)
