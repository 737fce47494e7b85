// Calling a declaration of the engine.
import type { Fn } from '../types.js';
import { declarationAt, type Declaration } from './declarations.js';
import { engine } from './engine.js';
import { inFrame, type Frame } from './frame.js';
import { handleOf } from './handles.js';
import { send } from './imports.js';
import { Writer } from './writer.js';

/** Calls a declaration, as a public call of `entry`. */
export function call(entry: Fn, declaration: Declaration, self: unknown, args: readonly unknown[]): unknown {
  return inFrame(entry, (frame) => {
    const { index, kind, isInternal } = declaration;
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

/**
 * Calls a declaration by its name, such as 'face.describe', or 'Collection#get' with the receiver as the first
 * argument. Errors are reported at the caller of `entry`.
 */
export function callNamed(entry: Fn, name: string, ...args: unknown[]): unknown {
  const declaration = declarationAt(name);
  return call(entry, declaration, declaration.owner ? args.shift() : null, args);
}
