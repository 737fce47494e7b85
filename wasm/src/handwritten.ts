// The declarations that the engine only describes. They are written here because they wait, or must be very quick.
import { explain, run, runSync } from './session/run.js';
import type { Fn } from './types.js';

export const handwritten: Record<string, Fn> = {
  'Session#run': run,
  'Session#runSync': runSync,
  'Session#explain': explain,
};
