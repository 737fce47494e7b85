// The descriptions in the API's declarations are for the generator alone, and need not be downloaded with the engine.

/**
 * Overwrites each description with spaces, which compress to nearly nothing. Only a whole string is touched.
 * @param {Buffer} module
 * @param {string[]} docs
 */
export function blankDocs(module, docs) {
  for (const doc of docs.filter((text) => text.includes(' '))) {
    const whole = Buffer.from(`\0${doc}\0`);
    const at = module.indexOf(whole);
    if (at >= 0) module.fill(' ', at + 1, at + whole.length - 1);
  }
}
