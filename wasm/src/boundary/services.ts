// What the engine can ask of JavaScript. See `ask` in wasm/bindings/face_value.h.
import { ValueError } from '../errors/building.js';
import type { Fn } from '../types.js';
import { describe, hide, tagOf } from '../values.js';
import { currentFrame, refuse } from './frame.js';
import { handleOf } from './handles.js';
import { Stack } from './stack.js';

type Callback = ((...args: unknown[]) => unknown) & { apiPath?: string };

// The engine's defaults, which stay alive though the user holds none of them.
const roots = new Set<unknown>();

function call(callback: unknown, args: unknown[]): unknown {
  if (typeof callback !== 'function') refuse(new TypeError(`expected a function, but got ${describe(callback)}`));
  const frame = currentFrame();
  if (frame) frame.isDelegating = 'apiPath' in callback || handleOf(callback) !== undefined;
  try {
    return (callback as Callback)(...args);
  } finally {
    if (frame) frame.isDelegating = false;
  }
}

function member(target: Record<string, unknown> | null, name: string): unknown {
  if (target == null) refuse(new TypeError(`expected an object with ${name}, but got ${target}`));
  const found = target[name];
  if (typeof found !== 'function' || handleOf(found)) return found;
  const bound = (found as Callback).bind(target);
  hide(bound, 'name', found.name);
  if ('apiPath' in found) hide(bound, 'apiPath', found.apiPath);
  return bound;
}

function matchStarts(pattern: string | RegExp, texts: string[]): boolean[] {
  if (typeof pattern !== 'string' && tagOf(pattern) !== 'RegExp') {
    refuse(new TypeError(`a scope filter is a string or a RegExp, not ${describe(pattern)}`));
  }
  let sticky: RegExp;
  try {
    sticky = new RegExp(pattern, `${typeof pattern === 'string' ? '' : pattern.flags.replace(/[gy]/g, '')}y`);
  } catch (error) {
    refuse(new ValueError(`a scope filter is a regular expression. ${(error as Error).message}`));
  }
  return texts.map((text) => {
    sticky.lastIndex = 0;
    return sticky.test(text);
  });
}

function traceback(): Stack | null {
  const frame = currentFrame();
  if (!frame) return null;
  frame.hasBuilt = true;
  return frame.stack();
}

function keepAlive(...values: unknown[]): void {
  roots.clear();
  for (const value of values) roots.add(value);
}

/** Connecting a GPU adds `gpu`. */
export const services: Record<string, Fn> = {
  call,
  member,
  matchStarts,
  traceback,
  keepAlive,
  describe: (value: unknown) => (tagOf(value) === 'RegExp' ? String(value) : describe(value)),
  locate: (stack: unknown) => (stack instanceof Stack ? stack.location : null),
  log: (message: string) => console.log(message),
  warn: (message: string) => console.warn(message),
  entropy: () => crypto.getRandomValues(new BigInt64Array(1))[0],
};
