// Calling a declaration of the engine.
import { declarations } from '../../generated/declarations.js';
import type { Declaration } from '../api/declaration.js';
import type { Fn } from '../types.js';
import { engine } from './engine.js';
import { inFrame, type Frame } from './frame.js';
import { handleOf } from './handles.js';
import { send } from './imports.js';
import { Writer } from './writer.js';

/** Calls the declaration with this index, as a public call of `entry`. */
export function call(entry: Fn, index: number, self: unknown, args: readonly unknown[]): unknown {
  return inFrame(entry, (frame) => {
    const { kind, isInternal } = declarations[index] as Declaration;
    if (kind !== 'property' && !isInternal) frame.stack(false);
    const receiver = handleOf(self);
    frame.receiver = receiver?.owner ?? receiver;
    const message = new Writer();
    message.value(self);
    message.items(args);
    engine().call(index, send(message));
    return outcomeOf(frame);
  });
}

export function outcomeOf(frame: Frame): unknown {
  return frame.rethrow ? frame.rethrow() : frame.result;
}

let indices: Map<string, number> | undefined;

/**
 * Calls a declaration by its name, such as 'face.describe', or 'Collection#get' with the receiver as the first
 * argument. Errors are reported at the caller of `entry`.
 */
export function callNamed(entry: Fn, name: string, ...args: unknown[]): unknown {
  indices ??= new Map(
    declarations.map((found, index) => [found.owner ? `${found.owner}#${found.names[0]}` : `${found.names[0]}`, index]),
  );
  const index = indices.get(name);
  if (index === undefined) throw new Error(`the engine has no declaration of ${name}`);
  return call(entry, index, name.includes('#') ? args.shift() : null, args);
}
