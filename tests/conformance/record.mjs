// Runs case files on real TensorFlow, and writes what it showed beside them. See README.md.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { observe } from './check.mjs';
import { connect } from './oracle/tensorflow.mjs';

const { values: flags, positionals: files } = parseArgs({
  allowPositionals: true,
  options: { python: { type: 'string' }, only: { type: 'string', default: '' } },
});
if (!flags.python || files.length === 0) throw new Error('Usage: record.mjs --python PYTHON [--only TEXT] FILE ...');

const tf = connect(flags.python);
for (const file of files) {
  const recordFile = file.replace(/\.mjs$/, '.json');
  const recorded = fs.existsSync(recordFile) ? JSON.parse(fs.readFileSync(recordFile, 'utf8')) : {};
  const { default: cases } = await import(pathToFileURL(path.resolve(file)));
  for (const [name, testCase] of Object.entries(cases)) {
    if (!name.includes(flags.only)) continue;
    recorded[name] = await observe(tf, testCase);
    if (recorded[name].length === 0) throw new Error(`'${name}' shows nothing`);
    console.log(`recorded ${path.basename(file)} > ${name}`);
  }
  const lines = Object.keys(cases)
    .filter((name) => name in recorded)
    .map((name) => `${JSON.stringify(name)}: ${JSON.stringify(recorded[name])}`);
  fs.writeFileSync(recordFile, `{\n${lines.join(',\n')}\n}\n`);
}
