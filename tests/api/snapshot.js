// The public API, one line a name. `npm run snapshot` records it in snapshot.txt, and snapshot.test.js holds it to that.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const snapshotFile = path.join(import.meta.dirname, 'snapshot.txt');

/** Such as "function nn.relu(features, name?): Tensor". Types of parameters are left out, since they may widen. */
export function currentApi() {
  const entries = JSON.parse(fs.readFileSync(path.join(import.meta.dirname, '../../dist/api.json'), 'utf8'));
  return entries.map(({ kind, name, params, returns }) => {
    if (kind === 'type' || kind === 'class') return `${kind} ${name}`;
    if (kind === 'constant' || kind === 'property') return `${kind} ${name}: ${returns}`;
    const list = params.map((each) => (each.rest ? `...${each.name}` : each.optional ? `${each.name}?` : each.name));
    return `${kind} ${name.replace(/^new |\(\)$/, '')}(${list.join(', ')})${returns && `: ${returns}`}`;
  });
}

const nameIn = (line) => /^\S+ [^(:]+/.exec(line)[0];

/** Whether every call that fitted the old line fits the new one. */
function isKept(before, now) {
  const parts = (line) => /^[^(:]+(?:\((.*?)\))?(.*)/.exec(line).slice(1);
  const [[oldList = '', oldResult], [newList = '', newResult]] = [parts(before), parts(now)];
  const [oldOnes, newOnes] = [oldList, newList].map((list) => list.replace(/(, )?\bbody$/, '').match(/[^, ]+/g) ?? []);
  return (
    oldResult === newResult &&
    oldOnes.every((parameter, at) => [parameter, `${parameter}?`].includes(newOnes[at])) &&
    newOnes.slice(oldOnes.length).every((parameter) => parameter.endsWith('?') || parameter.startsWith('...'))
  );
}

/** The recorded lines that the current ones break. */
export function brokenLines(recorded, current) {
  const byName = new Map(current.map((line) => [nameIn(line), line]));
  return recorded.filter((line) => !byName.has(nameIn(line)) || !isKept(line, byName.get(nameIn(line))));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) fs.writeFileSync(snapshotFile, `${currentApi().join('\n')}\n`);
