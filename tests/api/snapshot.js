// The public API, one line a name. `npm run snapshot` records it in snapshot.txt, and snapshot.test.js holds it to that.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { otherEntries } from '../../wasm/scripts/generate/entries.mjs';
import { apiEntries } from '../../wasm/scripts/generate/reference.mjs';

export const snapshotFile = path.join(import.meta.dirname, 'snapshot.txt');

/** The entries of api.json, and the like of them for the other entry points, by the name of each entry point. */
export function listedApi() {
  const others = Object.entries(otherEntries()).map(([entry, declarations]) => [entry, apiEntries(declarations)]);
  const sessile = JSON.parse(fs.readFileSync(path.join(import.meta.dirname, '../../dist/api.json'), 'utf8'));
  return { sessile, ...Object.fromEntries(others) };
}

/** Such as "function nn.relu(features, name?): Tensor". Types of parameters are left out, since they may widen. */
function linesOf({ kind, name, params, returns }, prefix) {
  const start = `${kind} ${prefix}${name.replace(/^new |\(\)$/, '')}`;
  if (kind === 'class' || kind === 'attribute') return [start];
  if (kind === 'constant' || kind === 'property') return [`${start}: ${returns}`];
  if (kind === 'type') {
    const fieldsAndChoices = new Set(returns.match(/(?<=[{;] (readonly )?)\w+(?=\??:|\()|(?<=^|\| )'\w+'/g));
    return [start, ...[...fieldsAndChoices].map((part) => `${start}.${part}`)];
  }
  const list = params.map((each) => (each.rest ? `...${each.name}` : each.optional ? `${each.name}?` : each.name));
  return [`${start}(${list.join(', ')})${returns && `: ${returns}`}`];
}

export function currentApi() {
  return Object.entries(listedApi()).flatMap(([entry, listed]) =>
    listed.flatMap((each) => linesOf(each, entry === 'sessile' ? '' : `${entry}/`)),
  );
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
