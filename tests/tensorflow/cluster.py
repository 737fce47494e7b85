"""Trains a MetaGraph on two parameter servers and a worker, saves a checkpoint, and prints what it saw as JSON.

TensorFlow's servers listen on every interface, so this must be started in a network namespace that has only loopback.
"""

import fcntl
import json
import multiprocessing
import socket
import struct
import sys

import tensorflow.compat.v1 as tf

CLUSTER = {"ps": ["127.0.0.1:2222", "127.0.0.1:2223"], "worker": ["127.0.0.1:2224"]}
SET_INTERFACE_FLAGS = 0x8914
INTERFACE_UP = 1


def start_loopback() -> None:
    with socket.socket() as handle:
        fcntl.ioctl(handle, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", INTERFACE_UP))


def serve(job: str, task: int) -> None:
    tf.train.Server(CLUSTER, job_name=job, task_index=task).join()


def train(meta_graph: str, prefix: str, steps: int) -> None:
    saver = tf.train.import_meta_graph(meta_graph)
    losses = []
    with tf.Session("grpc://" + CLUSTER["worker"][0]) as session:
        session.run("init")
        for _ in range(steps):
            losses.append(float(session.run("loss:0")))
            session.run("train")
        saver.save(session, prefix)
        print(json.dumps({"losses": losses, "last": float(session.run("loss:0"))}))


tf.disable_v2_behavior()
start_loopback()
for job_name, addresses in CLUSTER.items():
    for index in range(len(addresses)):
        multiprocessing.get_context("fork").Process(target=serve, args=(job_name, index), daemon=True).start()
train(sys.argv[1], sys.argv[2], int(sys.argv[3]))
