// Runs libFuzzer on the file readers, under ASan and UBSan: npm run fuzz -- [--seconds 600] [TARGET...]
// Each target keeps its corpus, and any input that fails, in build/fuzz.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { configure } from '../../wasm/scripts/cmake.mjs';
import { root, run } from '../../wasm/scripts/shell.mjs';

const TARGETS = ['text', 'binary', 'tensor', 'table', 'snappy', 'checkpoint', 'state', 'events', 'import'];

const { values, positionals } = parseArgs({
  options: { seconds: { type: 'string', default: '600' } },
  allowPositionals: true,
});
const build = configure('native');

for (const target of positionals.length > 0 ? positionals : TARGETS) {
  const program = target === 'import' ? 'fuzz_import' : 'fuzz_parsers';
  run('ninja', ['-C', build, program]);
  const corpus = path.join(root, 'build', 'fuzz', target);
  fs.mkdirSync(corpus, { recursive: true });
  run(path.join(build, 'tests', 'fuzz', program), [
    corpus,
    `-artifact_prefix=${corpus}${path.sep}`,
    `-max_total_time=${values.seconds}`,
    '-max_len=8192',
    '-print_final_stats=1',
  ]);
}
