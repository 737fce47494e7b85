// Starting the engine.
import { callNamed } from './boundary/call.js';
import { engine } from './boundary/engine.js';
import { UnavailableError } from './errors/running.js';
import { accessFile } from './files.js';
import { decodeJpeg } from './jpeg.js';
import { load } from './load.js';
import type { Fn } from './types.js';
import { defaultThreads } from './threads/pool.js';
import { checkOptions, describe } from './values.js';

export interface ReadyOptions {
  /** The most threads to compute on; by default one for each core, up to 8. They need Node or an isolated page. */
  threads?: number;
  /** Where `sessile.wasm` is, if not beside the JavaScript. */
  wasmUrl?: string | URL;
  /** The contents of `sessile.wasm`, where nothing can be fetched. */
  wasmBinary?: ArrayBuffer | ArrayBufferView | WebAssembly.Module;
  /** Whether to use WebGPU. */
  webgpu?: boolean;
  /** Where nodes with no device run. */
  defaultDevice?: string;
}

/** What the engine has in use. */
export interface Capabilities {
  threads: number;
  relaxedSimd: boolean;
  webgpu: boolean;
}

let starting: Promise<Capabilities> | undefined;

/** Starts the engine. Await it before any other call. Once it has succeeded, later calls give the same result. */
export async function ready(options: ReadyOptions = {}): Promise<Capabilities> {
  checkOptions(options, ['threads', 'wasmUrl', 'wasmBinary', 'webgpu', 'defaultDevice'], 'tf.ready');
  starting ??= startWith(options).catch((error: unknown) => {
    starting = undefined;
    throw error;
  });
  return starting;
}

async function startWith(options: ReadyOptions): Promise<Capabilities> {
  const { threads = defaultThreads(), webgpu, defaultDevice = '/cpu:0' } = options;
  if (!Number.isInteger(threads) || threads < 1) {
    throw new TypeError(`tf.ready: threads is a whole number from 1, not ${describe(threads)}`);
  }
  if (webgpu || !/cpu:0$/i.test(defaultDevice)) throw new UnavailableError('tf.ready: this build runs on the CPU only');
  const inUse = await load(options, threads);
  callNamed(ready as Fn, 'setFileAccess', accessFile);
  callNamed(ready as Fn, 'setJpegDecoder', decodeJpeg);
  return { threads: inUse, relaxedSimd: engine().hasRelaxedSimd(), webgpu: false };
}
