// Spares a slow test the inputs on which it has passed, in this checkout or another.
import { digest, resultsOf } from '../../wasm/scripts/results.mjs';

/**
 * Runs `check`, or skips the test and says so. `inputs` must hold all that could change its verdict.
 * The first argument is the test's context.
 */
export async function unlessPassed({ task, skip }, inputs, check) {
  const passes = resultsOf('tests');
  const key = digest([task.name, ...inputs]);
  if (passes.get(key) && !process.env.SESSILE_THOROUGH) {
    console.log(`Skipped "${task.name}", which has passed on these inputs: SESSILE_THOROUGH=1 repeats it.`);
    skip();
  }
  await check();
  passes.set(key, '');
}
