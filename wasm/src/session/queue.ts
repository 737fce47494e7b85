// Runs on one session take effect in the order of the calls, though one of them may be waiting for the GPU.
import { NDArray } from '../arrays/ndarray.js';
import { isTypedArray } from '../values.js';
import { flattenFeeds } from './structure.js';

// For each busy session, the end of the last thing that it has to do.
const lastTurns = new Map<unknown, Promise<void>>();

export function isBusy(session: unknown): boolean {
  return lastTurns.has(session);
}

/** Keeps the session busy until `work` has settled, if that is a promise. */
export function occupy(session: unknown, work: unknown): unknown {
  if (!(work instanceof Promise)) return work;
  const release = (): void => void (lastTurns.get(session) === turn && lastTurns.delete(session));
  const turn = work.then(release, release);
  lastTurns.set(session, turn);
  return work;
}

export function inTurn(session: unknown, action: () => unknown): unknown {
  return occupy(session, (lastTurns.get(session) ?? Promise.resolve()).then(action));
}

/** The feeds as they are now, for a run that starts later. */
export function copyFeeds(feeds: unknown): unknown[][] {
  const { keys, values } = flattenFeeds(feeds);
  return keys.map((key, index) => [key, copyOf(values[index])]);
}

function copyOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copyOf);
  if (isTypedArray(value)) return value.slice();
  const isNumeric = value instanceof NDArray && isTypedArray(value.data);
  return isNumeric ? new NDArray(value.data.slice(), [...value.shape], value.dtype) : value;
}
