// NumPy's .npy format.
import * as tf from 'sessile';
import { arrayOf, asBytes, damaged, type Bytes } from './bytes.js';
import { asArray, compute } from './compute.js';

const MAGIC = '\x93NUMPY';
const ALIGNMENT = 64;
const CODES: Record<string, tf.DType> = {
  b1: tf.bool,
  i1: tf.int8,
  i2: tf.int16,
  i4: tf.int32,
  i8: tf.int64,
  u1: tf.uint8,
  u2: tf.uint16,
  u4: tf.uint32,
  u8: tf.uint64,
  f4: tf.float32,
  f8: tf.float64,
  c8: tf.complex64,
  c16: tf.complex128,
};

/** Reads what `numpy.save` writes. */
export function parseNpy(source: Bytes): tf.NDArray {
  const bytes = asBytes(source);
  if (bytes.length < 12 || String.fromCharCode(...bytes.subarray(0, 6)) !== MAGIC) damaged('it is not a .npy file');
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const [start, length] = bytes[6] === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  const header = new TextDecoder().decode(bytes.subarray(start, start + length));

  const sizes = /'shape': *\(([\d, L]*)\)/.exec(header)?.[1] ?? damaged('the header of the .npy file has no shape');
  const shape = (sizes.match(/\d+/g) ?? []).map(Number);
  const [, order, code = 'records'] = /'descr': *'([<>|=])([A-Za-z]\w*)/.exec(header) ?? [];
  const dtype = Object.hasOwn(CODES, code) && CODES[code];
  if (!dtype) throw new tf.errors.UnimplementedError(`the .npy file holds '${code}'; save it with .astype('float32')`);

  const isColumnMajor = /'fortran_order': *True/.test(header);
  const array = arrayOf(
    bytes.subarray(start + length),
    dtype,
    isColumnMajor ? shape.toReversed() : shape,
    order === '>',
  );
  return isColumnMajor ? compute(() => tf.transpose(array)) : array;
}

/** The bytes of a .npy file, for `numpy.load`. */
export function toNpy(x: tf.ArrayData): Uint8Array {
  const { data, dtype, shape } = asArray(x);
  const code = Object.keys(CODES).find((key) => CODES[key] === dtype);
  if (!code || Array.isArray(data)) throw new TypeError(`toNpy writes numbers and bools, not ${dtype.name}`);

  const sizes = shape.join(', ') + (shape.length === 1 ? ',' : '');
  const fields = `{'descr': '${dtype.size === 1 ? '|' : '<'}${code}', 'fortran_order': False, 'shape': (${sizes}), }`;
  const start = Math.ceil((11 + fields.length) / ALIGNMENT) * ALIGNMENT;
  const header = `${MAGIC}\x01\0${String.fromCharCode((start - 10) % 256, (start - 10) >> 8)}${fields}`;
  const file = new Uint8Array(start + data.byteLength);
  file.set(Array.from(`${header.padEnd(start - 1)}\n`, (character) => character.charCodeAt(0)));
  file.set(asBytes(data), start);
  return file;
}
