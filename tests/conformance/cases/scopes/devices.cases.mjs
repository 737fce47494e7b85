// Device strings as the graph records them. Nothing here runs on a device.

export default {
  'device strings are put in canonical form'({ tf, show }) {
    const specs = [
      '/cpu:0',
      '/gpu:1',
      'GPU:0',
      '/device:CPU:0',
      '/task:1/job:ps',
      '/job:worker/replica:0/task:2/gpu:3',
      '/device:GPU:*',
      '',
    ];
    show(
      specs.map((spec) => tf.device(spec, () => tf.constant(0).device)),
      tf.noOp().device,
    );
  },

  'nested devices merge field by field, and the inner one wins'({ tf, show }) {
    tf.device('/job:worker/task:1/gpu:1', () => {
      show(
        ['/cpu:0', '/job:ps', '/task:0/replica:2', '/device:CPU:*', ''].map((spec) =>
          tf.device(spec, () => tf.noOp().device),
        ),
      );
    });
  },

  'null clears the devices in force'({ tf, show }) {
    tf.device('/job:worker', () => {
      tf.device(null, () =>
        show(
          tf.noOp().device,
          tf.device('/cpu:0', () => tf.noOp().device),
        ),
      );
      show(tf.noOp().device);
    });
  },

  async 'a malformed device string is refused'({ tf, raises }) {
    for (const spec of ['/banana:0', '/cpu:0/gpu:0', '/task:first'])
      await raises(() => tf.device(spec, () => tf.noOp()));
  },

  'a device function chooses for each operation'({ tf, show }) {
    tf.device(
      (op) => (op.type === 'MatMul' ? '/device:GPU:0' : '/device:CPU:0'),
      () => {
        const x = tf.constant([[1]]);
        show(x.device, tf.matmul(x, x).device, tf.square(x).op.device);
      },
    );
  },

  'DeviceSpec parses, builds and merges'({ tf, show }) {
    const spec = tf.DeviceSpec.fromString('/job:ps/task:3/gpu:1');
    show(spec.job, spec.replica, spec.task, spec.deviceType, spec.deviceIndex, spec.toString());
    const cpu = new tf.DeviceSpec({ deviceType: 'CPU', deviceIndex: 0 });
    show(
      spec.makeMergedSpec(cpu).toString(),
      tf.device(cpu, () => tf.noOp().device),
    );
  },

  'DeviceSpec.replace keeps the parts left out, and opens those that are null'({ tf, show }) {
    const spec = tf.DeviceSpec.fromString('/job:ps/replica:1/task:3/gpu:1');
    const changes = [{ job: null }, { replica: null, task: 0 }, { deviceIndex: null }, { deviceType: null, job: 'w' }];
    show(changes.map((change) => spec.replace(change).toString()));
  },

  'a variable and its updates stay on the device where it was made'({ tf, show }) {
    const get = () => tf.variableScope('net', { reuse: tf.AUTO_REUSE }, () => tf.getVariable('w', [1]));
    const w = tf.device('/cpu:0', get);
    tf.device('/gpu:0', () => show(get().device, w.initializer.device, w.mul(2).device));
    show(w.assignAdd([1]).device);
  },

  'colocateWith takes the device of another node'({ tf, show }) {
    const anchor = tf.device('/job:ps/cpu:0', () => tf.constant(0));
    tf.device('/job:worker/gpu:0', () =>
      show(
        tf.colocateWith(anchor, () => tf.noOp().device),
        tf.noOp().device,
      ),
    );
  },

  'cachingDevice places the value of a variable, not the variable'({ tf, show }) {
    const where = (v) => [v.device, v.value().device];
    tf.device('/job:ps', () =>
      tf.variableScope('net', { cachingDevice: '/job:worker' }, (scope) => {
        show(where(tf.variableScope('inner', () => tf.getVariable('inherits', []))));
        show(where(tf.getVariable('own', [], { cachingDevice: '/job:chief/cpu:0' })));
        scope.setCachingDevice(null);
        show(where(tf.getVariable('uncached', [])));
      }),
    );
  },

  'cachingDevice may be a function of the operation'({ tf, show }) {
    const cachingDevice = (op) => (op.name.startsWith('net/big') ? '/device:CPU:0' : '/device:GPU:0');
    tf.variableScope('net', { cachingDevice }, () =>
      show(['big', 'small'].map((name) => tf.getVariable(name, []).value().device)),
    );
  },

  'replicaDeviceSetter deals variables out to the parameter servers in turn'({ tf, show }) {
    tf.device(tf.train.replicaDeviceSetter({ psTasks: 2 }), () => {
      const variables = [tf.getVariable('a', []), new tf.Variable(0), tf.getVariable('c', [], { useResource: true })];
      const parts = [...tf.getVariable('d', [3], { partitioner: tf.fixedSizePartitioner(3) })];
      show(
        [...variables, ...parts].map((v) => v.device),
        variables[0].mul(2).device,
      );
    });
  },

  'replicaDeviceSetter takes job names and merges with inner devices'({ tf, show }) {
    const setter = tf.train.replicaDeviceSetter({
      psTasks: 3,
      psDevice: '/job:store',
      workerDevice: '/job:trainer/task:7',
    });
    tf.device(setter, () =>
      tf.device('/cpu:0', () => show(tf.getVariable('a', []).device, tf.getVariable('b', []).device, tf.noOp().device)),
    );
    show(tf.train.replicaDeviceSetter({ psTasks: 0 }));
  },
};
