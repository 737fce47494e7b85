// An engine started from the face's sources, where its unpublished declarations can be reached.
import fs from 'node:fs';
import { callNamed } from '../../../wasm/src/boundary/call.ts';
import * as tf from '../../../wasm/src/index.ts';

await tf.ready({ wasmBinary: fs.readFileSync(new URL('../../../dist/sessile.wasm', import.meta.url)) });

export { tf };

export const differentiableOps = () => callNamed(differentiableOps, 'differentiableOps');

/** The outputs of a new node of any type. */
export const rawNode = (type, inputs, attrs = {}) => callNamed(rawNode, 'rawNode', type, inputs, attrs).outputs;
