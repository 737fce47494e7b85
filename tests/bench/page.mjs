// Drives one contestant on one workload, inside its page.

import { workloads } from './workloads.mjs';

let instance;

/** Imports the contestant, sets it up and takes the checked steps. */
export async function start({ name, workload, threads }) {
  if (!crossOriginIsolated) throw new Error('the page is not cross-origin isolated');
  const { program, makeInputs, steps } = workloads[workload];
  const inputs = makeInputs();
  const begin = performance.now();
  const setup = (await import(`./contestants/${name}.mjs`))[program];
  if (typeof setup !== 'function') return { unsupported: setup ?? 'not entered' };
  instance = await setup(threads, inputs);
  if (typeof instance === 'string') return { unsupported: instance };
  for (let i = 0; i < steps; i++) await instance.step();
  const ms = performance.now() - begin;
  return { ms, checksum: Number(await instance.check()), threads: instance.threads };
}

/** Takes steps for at least `duration` milliseconds. */
export async function round(duration) {
  const begin = performance.now();
  let steps = 0;
  let ms = 0;
  while (ms < duration) {
    // Fast steps go in batches, so that reading the clock does not count.
    const batch = 1 + (steps >> 4);
    for (let i = 0; i < batch; i++) await instance.step();
    steps += batch;
    ms = performance.now() - begin;
  }
  return { ms, steps };
}
