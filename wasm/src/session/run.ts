// Session.run. A warm run crosses into the engine once for each feed, and once more to execute.
import { float32, float64 } from '../arrays/dtypes.js';
import { elementCount, MAX_RANK } from '../arrays/elements.js';
import { NDArray } from '../arrays/ndarray.js';
import { callNamed, outcomeOf } from '../boundary/call.js';
import { engine, heap } from '../boundary/engine.js';
import { inFrame, refuse, type Frame } from '../boundary/frame.js';
import { handleOf, wrapperClasses, type Handle } from '../boundary/handles.js';
import { copyElements } from '../boundary/imports.js';
import { ValueError } from '../errors/building.js';
import type { RunOptions, TypedArray } from '../types.js';
import { checkOptions, describe } from '../values.js';
import { preparedRun, type PreparedRun } from './prepared.js';
import { flattenFeeds, flattenFetches } from './structure.js';

const FLAT = -1;

export async function run(this: unknown, fetches: unknown, feeds?: unknown, options?: RunOptions): Promise<unknown> {
  return inFrame(run, (frame) => execute(frame, this, fetches, feeds, options));
}

export function runSync(this: unknown, fetches: unknown, feeds?: unknown, options?: RunOptions): unknown {
  return inFrame(runSync, (frame) => execute(frame, this, fetches, feeds, options));
}

export function explain(this: unknown, fetches: unknown, feeds?: unknown): unknown {
  return inFrame(explain, (frame) => {
    const leaves: unknown[] = [];
    flattenFetches(fetches, leaves);
    return callNamed(explain, 'face.explain', prepareAndFeed(frame, this, leaves, feeds).handle.value);
  });
}

function execute(frame: Frame, session: unknown, fetches: unknown, feeds: unknown, options?: RunOptions): unknown {
  const timeout = options == null ? 0 : timeoutOf(options);
  const leaves: unknown[] = [];
  const mirror = flattenFetches(fetches, leaves);
  engine().execute(prepareAndFeed(frame, session, leaves, feeds).handle.id, timeout);
  return mirror(outcomeOf(frame) as unknown[]);
}

function timeoutOf(options: RunOptions): number {
  checkOptions(options, ['timeoutInMs'], 'run');
  const timeout = options.timeoutInMs ?? 0;
  if (typeof timeout !== 'number') refuse(new TypeError(`timeoutInMs is a number, not ${describe(timeout)}`));
  if (!(timeout >= 0)) refuse(new ValueError(`timeoutInMs cannot be ${timeout}`));
  return timeout;
}

function sessionHandle(session: unknown): Handle {
  const handle = handleOf(session);
  const found = handle?.wrapperClass;
  if (handle && (found === wrapperClasses.get('Session') || found === wrapperClasses.get('InteractiveSession')))
    return handle;
  refuse(new TypeError(`run must be called on a session, as session.run(...), but was called on ${describe(session)}`));
}

function prepareAndFeed(frame: Frame, session: unknown, fetches: unknown[], feeds: unknown): PreparedRun {
  const { keys, values } = flattenFeeds(feeds);
  const prepared = preparedRun(frame.entry, sessionHandle(session), fetches, keys);
  for (let index = 0; index < values.length; index++) {
    if (feedDirectly(frame, prepared, index, values[index])) continue;
    callNamed(frame.entry, 'face.setFeed', prepared.handle.value, index, values[index]);
  }
  return prepared;
}

/** Copies numbers that need no conversion straight into the engine's memory. Says whether it could. */
function feedDirectly(frame: Frame, { handle, feedDtypes }: PreparedRun, index: number, value: unknown): boolean {
  const dtype = feedDtypes[index];
  if (!dtype?.storage || dtype.isBool) return false;

  let data: unknown = value;
  let shape: readonly number[] | undefined;
  if (typeof value === 'number' && (dtype === float32 || dtype === float64)) {
    [data, shape] = [dtype === float32 ? Float32Array.of(value) : Float64Array.of(value), []];
  } else if (value instanceof NDArray && value.dtype === dtype) {
    ({ data, shape } = value);
  } else if (dtype.isComplex) {
    return false;
  }
  if (!(data instanceof dtype.storage) || data.length === 0) return false;
  if (shape && !describes(shape, data.byteLength / dtype.size)) return false;

  const { feedSizes, feedMemory } = engine();
  heap().words.set(shape ?? [data.length], feedSizes / 8);
  const address = feedMemory(handle.id, index, shape?.length ?? FLAT);
  if (address === 0) outcomeOf(frame);
  copyElements(data as TypedArray, address);
  return true;
}

// The shape of an NDArray is a plain array, which the user may have changed.
function describes(shape: readonly number[], size: number): boolean {
  return shape.length <= MAX_RANK && elementCount(shape) === size && shape.every((axis) => axis > 0 && axis % 1 === 0);
}
