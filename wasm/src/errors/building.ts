// Mistakes in building a graph. JavaScript's own TypeError and RangeError serve as they are.
import { SessileError } from './base.js';

/** An argument has the right type, but a value or shape that cannot be used. */
export class ValueError extends SessileError {
  override name = 'ValueError';
}

/** Something that was looked up does not exist. */
export class LookupError extends SessileError {
  override name = 'LookupError';
}

/** Nothing has the name that was looked up. */
export class KeyError extends LookupError {
  override name = 'KeyError';
}

/** An index is out of range. */
export class IndexError extends LookupError {
  override name = 'IndexError';
}

/** The call is not possible in the present state, as on a finalized graph or a closed session. */
export class RuntimeError extends SessileError {
  override name = 'RuntimeError';
}

/** TensorFlow can do this and Sessile cannot, or a subclass lacks a method. */
export class NotImplementedError extends RuntimeError {
  override name = 'NotImplementedError';
}
