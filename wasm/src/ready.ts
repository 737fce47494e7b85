// Starting the engine.
import { callNamed } from './boundary/call.js';
import { start } from './boundary/engine.js';
import { imports } from './boundary/imports.js';
import { NotFoundError, UnavailableError } from './errors/running.js';
import { accessFile } from './files.js';
import { decodeJpeg } from './jpeg.js';
import type { Fn } from './types.js';
import { fileSystemFor, localPath } from './places.js';
import { checkOptions, describe } from './values.js';

export interface ReadyOptions {
  /** The most threads to compute on. */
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
  const { threads = 1, webgpu, defaultDevice = '/cpu:0' } = options;
  if (!Number.isInteger(threads) || threads < 1) {
    throw new TypeError(`tf.ready: threads is a whole number from 1, not ${describe(threads)}`);
  }
  if (webgpu || !/cpu:0$/i.test(defaultDevice)) throw new UnavailableError('tf.ready: this build runs on the CPU only');
  await start(await compile(options), imports);
  callNamed(ready as Fn, 'setFileAccess', accessFile);
  callNamed(ready as Fn, 'setJpegDecoder', decodeJpeg);
  return { threads: 1, relaxedSimd: false, webgpu: false };
}

async function compile({ wasmBinary, wasmUrl }: ReadyOptions): Promise<WebAssembly.Module> {
  if (wasmBinary instanceof WebAssembly.Module) return wasmBinary;
  if (wasmBinary) return WebAssembly.compile(wasmBinary as BufferSource);

  // Bundlers know this expression, and ship the file that it names.
  const url = String(wasmUrl ?? new URL('./sessile.wasm', import.meta.url));
  try {
    return await compileFrom(url);
  } catch (cause) {
    const advice = 'Serve sessile/sessile.wasm there, or pass wasmUrl or wasmBinary to tf.ready';
    throw new NotFoundError(`Sessile could not load its engine from ${url} (${String(cause)}). ${advice}`, { cause });
  }
}

async function compileFrom(url: string): Promise<WebAssembly.Module> {
  const fs = fileSystemFor(url);
  if (fs) return WebAssembly.compile(fs.readFileSync(localPath(url)));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`status ${response.status}`);
  const canStream = response.headers.get('Content-Type') === 'application/wasm';
  return canStream ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}
