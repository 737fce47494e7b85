// Runs a linter on what it has not yet passed, in this checkout or another.
import { capture } from './jobs.mjs';
import { contentsOf, digest, resultsOf } from './results.mjs';

/**
 * A check with neither `each` nor `reads` runs every time. Paths are from the project's root.
 * @typedef {object} Check
 * @property {string[]} command
 * @property {string[]} [each] Files that it judges one by one. They follow the command.
 * @property {string[]} [reads] Every other file that its verdict depends on.
 * @property {string} [version] Of a program that the lock file does not pin.
 */

/**
 * @param {Check} check
 * @returns {string[]} One for each file that is judged alone, or else one for the whole.
 */
function keysOf({ command, each, reads = [], version = '' }) {
  const common = digest([...command, version, ...contentsOf(['package-lock.json', ...reads])]);
  return each?.map((file) => digest([common, ...contentsOf([file])])) ?? [common];
}

/**
 * @param {Check} check
 * @returns {Promise<import('./jobs.mjs').Outcome>}
 */
export async function runCheck(check) {
  const { command, each, reads } = check;
  if (!each && !reads) return capture(command);

  const passes = resultsOf('lint');
  const keys = keysOf(check);
  const isPending = keys.map((key) => !passes.get(key));
  if (!isPending.includes(true)) return { succeeded: true, output: 'It has passed these files as they are.\n' };

  const outcome = await capture([...command, ...(each?.filter((_, index) => isPending[index]) ?? [])]);
  // A file that was saved meanwhile may not have been checked as its key describes it.
  const unchanged = outcome.succeeded ? keysOf(check).filter((key, index) => key === keys[index]) : [];
  for (const key of unchanged) passes.set(key, '');
  return outcome;
}
