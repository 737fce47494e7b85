// ONNX Runtime Web on its wasm provider. Every run copies its feeds in and its outputs out.

import { checksum } from '../inputs.mjs';
import { model } from '../onnx.mjs';
import * as ort from '/node_modules/onnxruntime-web/dist/ort.wasm.min.mjs';

async function compile(threads, graph) {
  ort.env.wasm.wasmPaths = '/node_modules/onnxruntime-web/dist/';
  ort.env.wasm.numThreads = threads;
  const session = await ort.InferenceSession.create(model(graph), {
    executionProviders: ['wasm'],
    graphOptimizationLevel: 'all',
    enableCpuMemArena: true,
    enableMemPattern: true,
  });
  const feeds = Object.entries(graph.feeds).map(([name, { data, shape }]) => [name, new ort.Tensor(data, shape)]);
  return { session, feeds: Object.fromEntries(feeds), threads: ort.env.wasm.numThreads };
}

export async function mandelbrot(asked, { re, im, shape }) {
  const [xr, xi] = [
    { data: re, shape },
    { data: im, shape },
  ];
  const { session, feeds, threads } = await compile(asked, {
    feeds: { zr: xr, zi: xi, n: { data: new Float32Array(re.length), shape } },
    constants: { xr, xi, limit: { data: re.constructor.of(16), shape: [] } },
    nodes: [
      'rr = Mul zr zr',
      'ii = Mul zi zi',
      'real = Sub rr ii',
      're = Add real xr',
      'ri = Mul zr zi',
      'imag = Add ri ri',
      'im = Add imag xi',
      're2 = Mul re re',
      'im2 = Mul im im',
      'norm = Add re2 im2',
      'inside = Less norm limit',
      'one = Cast inside',
      'count = Add n one',
    ],
    outputs: ['re', 'im', 'count'],
  });
  async function step() {
    ({ re: feeds.zr, im: feeds.zi, count: feeds.n } = await session.run(feeds));
  }
  return { threads, step, check: () => checksum(feeds.n.data) };
}

/** Constants are packed once. The first operand is fed, or the whole graph would be folded away. */
async function forward(asked, graph, arrange = (values) => values) {
  const { session, feeds, threads } = await compile(asked, { ...graph, outputs: ['y'] });
  let y;
  return { threads, step: async () => ({ y } = await session.run(feeds)), check: () => checksum(arrange(y.data)) };
}

export const matmul = (threads, { a, b }) =>
  forward(threads, { feeds: { a }, constants: { b }, nodes: ['y = MatMul a b'] });
export const startup = (threads, { x }) => matmul(threads, { a: x, b: x });
export const softmax = (threads, feeds) => forward(threads, { feeds, nodes: ['y = Softmax x'] });

function transposed({ data, shape }, axes) {
  const strides = shape.map((_, axis) => shape.slice(axis + 1).reduce((a, b) => a * b, 1));
  const along = (offsets, axis) =>
    offsets.flatMap((offset) => Array.from({ length: shape[axis] }, (_, i) => offset + i * strides[axis]));
  return {
    data: Float32Array.from(axes.reduce(along, [0]), (offset) => data[offset]),
    shape: axes.map((axis) => shape[axis]),
  };
}

/** In ONNX's own layout, NCHW. The conversions are not timed. */
export function conv(threads, inputs) {
  const [x, filter] = [transposed(inputs.x, [0, 3, 1, 2]), transposed(inputs.filter, [3, 2, 0, 1])];
  const graph = {
    feeds: { x },
    constants: { filter, bias: inputs.bias },
    nodes: ['c = Conv x filter bias', 'y = Relu c'],
  };
  return forward(threads, graph, (data) => transposed({ data, shape: x.shape }, [0, 2, 3, 1]).data);
}

export const mlp = 'inference only';
export { mlp as cnn, mlp as tiny };
