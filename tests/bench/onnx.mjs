// Just enough protocol-buffer encoding to write a small ONNX model.

const TYPES = { Float32Array: 1, Float64Array: 11 };

const varint = (n) => (n < 128 ? [n] : [(n & 127) | 128, ...varint(n >>> 7)]);

/** Encodes [field, value] pairs whose values are integers, strings or bytes. */
function message(...fields) {
  const parts = fields.flatMap(([field, value]) => {
    if (typeof value === 'number') return [varint(field << 3), varint(value)];
    const bytes = typeof value === 'string' ? new TextEncoder().encode(value) : value;
    return [varint((field << 3) | 2), varint(bytes.length), bytes];
  });
  const result = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  parts.reduce((offset, part) => (result.set(part, offset), offset + part.length), 0);
  return result;
}

const repeated = (field, values) => values.map((value) => [field, value]);

function valueInfo([name, { data, shape }]) {
  const dimensions = message(
    ...repeated(
      1,
      shape.map((size) => message([1, size])),
    ),
  );
  return message([1, name], [2, message([1, message([1, TYPES[data.constructor.name]], [2, dimensions])])]);
}

const initializer = ([name, { data, shape }]) =>
  message(...repeated(1, shape), [2, TYPES[data.constructor.name]], [8, name], [9, new Uint8Array(data.buffer)]);

// Every Cast is to float32, and every Conv keeps the size of its image.
const ATTRIBUTES = {
  Cast: [message([1, 'to'], [3, TYPES.Float32Array], [20, 2])],
  Conv: [message([1, 'auto_pad'], [4, 'SAME_UPPER'], [20, 3])],
};

/** A node is written 'output = Op input...'. */
function node(text) {
  const [output, , op, ...operands] = text.split(' ');
  return message(...repeated(1, operands), [2, output], [4, op], ...repeated(5, ATTRIBUTES[op] ?? []));
}

/** `feeds` and `constants` map names to { data, shape }; `outputs` lists names. */
export function model({ feeds, constants = {}, nodes, outputs }) {
  const graph = message(
    ...repeated(1, nodes.map(node)),
    [2, 'graph'],
    ...repeated(5, Object.entries(constants).map(initializer)),
    ...repeated(11, Object.entries(feeds).map(valueInfo)),
    ...repeated(
      12,
      outputs.map((name) => message([1, name])),
    ),
  );
  return message([1, 8], [7, graph], [8, message([2, 17])]);
}
