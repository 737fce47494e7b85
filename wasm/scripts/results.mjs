// Keeps the results of slow steps under a hash of all that they depend on, for every checkout to share.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { cache, root } from './shell.mjs';

const UNUSED_MS = 14 * 24 * 60 * 60 * 1000;

/**
 * @param {(string | Uint8Array)[]} inputs
 * @returns {string}
 */
export function digest(inputs) {
  const hash = createHash('sha256');
  for (const input of inputs) hash.update(`${Buffer.byteLength(input)}:`).update(input);
  return hash.digest('hex');
}

/**
 * @param {string[]} files Paths from the project's root.
 * @returns {(string | Uint8Array)[]} Their names and their bytes, for a digest.
 */
export function contentsOf(files) {
  return files.flatMap((file) => [file, fs.readFileSync(path.resolve(root, file))]);
}

/**
 * The results of one step. Those that nothing has used for two weeks are dropped.
 * @param {string} step
 */
export function resultsOf(step) {
  const folder = path.join(cache, 'results', step);
  fs.mkdirSync(folder, { recursive: true });
  for (const name of fs.readdirSync(folder)) {
    const used = fs.statSync(path.join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - used > UNUSED_MS && used > 0) fs.rmSync(path.join(folder, name), { force: true });
  }
  return {
    /**
     * @param {string} key
     * @returns {Buffer | undefined}
     */
    get(key) {
      const file = path.join(folder, key);
      if (!fs.existsSync(file)) return undefined;
      fs.utimesSync(file, new Date(), new Date());
      return fs.readFileSync(file);
    },

    /**
     * A result appears whole or not at all.
     * @param {string} key
     * @param {string | Uint8Array} result
     */
    set(key, result) {
      const draft = path.join(folder, `${key}.${process.pid}`);
      fs.writeFileSync(draft, result);
      fs.renameSync(draft, path.join(folder, key));
    },

    /**
     * @param {string} key
     * @param {() => Promise<Uint8Array>} make
     * @returns {Promise<Uint8Array>}
     */
    async getOrMake(key, make) {
      const kept = this.get(key);
      if (kept) return kept;
      const result = await make();
      this.set(key, result);
      return result;
    },
  };
}
