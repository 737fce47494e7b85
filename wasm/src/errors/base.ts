import type { Traceback } from '../types.js';

export class SessileError extends Error {
  /** The user's line that made the failing node, or else the one that made the failing call. */
  declare traceback?: Traceback;
}
