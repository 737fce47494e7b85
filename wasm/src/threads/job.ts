// What the engine's thread and the workers both do, around a few shared words. See engine/cpu/threads.h.

export const enum Word {
  Unclaimed,
  Unfinished,
  Chunks,
  HasFailed,
  Count,
}

const WATCH_MS = 0.3;

// A page's own thread may not.
const maySleep = typeof document === 'undefined';

export type RunChunk = (chunk: number, thread: number) => void;

/** All that a worker is told. */
export interface Assignment {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  control: Int32Array;
  thread: number;
  stack: number;
  runChunkSlot: number;
  setStackSlot: number;
}

export function tableOf(instance: WebAssembly.Instance): WebAssembly.Table {
  return Object.values(instance.exports).find((value) => value instanceof WebAssembly.Table) as WebAssembly.Table;
}

/** Runs chunks until none is left to claim. */
export function work(control: Int32Array, runChunk: RunChunk, thread: number): void {
  for (let left; (left = Atomics.load(control, Word.Unclaimed)) > 0;) {
    if (Atomics.compareExchange(control, Word.Unclaimed, left, left - 1) !== left) continue;
    try {
      // The job cannot end before this chunk does, so its size is safe to read only now.
      runChunk(Atomics.load(control, Word.Chunks) - left, thread);
    } catch {
      Atomics.store(control, Word.HasFailed, 1);
    }
    if (Atomics.sub(control, Word.Unfinished, 1) === 1) Atomics.notify(control, Word.Unfinished);
  }
}

/** Returns once a word is no longer `value`. Within a run that comes sooner than a sleeper would wake, so it watches first. */
export function awaitChange(control: Int32Array, word: Word, value: number): void {
  const deadline = maySleep ? performance.now() + WATCH_MS : Infinity;
  while (Atomics.load(control, word) === value) {
    if (performance.now() > deadline) Atomics.wait(control, word, value);
  }
}
