// Runs a program as the sandbox does, but in this process, so that edits can be tested against real graphs.
import fs from 'node:fs';
import * as tf from 'sessile';
import { EditContext } from '../../web/src/edits/context.ts';
import { catalogOf } from '../../web/src/program/catalog.ts';
import { prepare } from '../../web/src/program/prepare.ts';
import { applyChanges, Source } from '../../web/src/program/source.ts';
import { GraphDescriber } from '../../web/src/sandbox/worker/describe.ts';
import { Program } from '../../web/src/sandbox/worker/program.ts';

export const catalog = catalogOf(JSON.parse(fs.readFileSync(new URL('../../dist/api.json', import.meta.url), 'utf8')));
let runs = 0;

export async function run(text) {
  tf.resetDefaultGraph();
  const graph = tf.getDefaultGraph();
  const [statements, shown] = [[], []];
  Object.assign(globalThis, { tf, show: (value) => shown.push(value?.toArray ? value.toArray() : value) });
  const program = new Program(
    (code) => `data:text/javascript;run=${runs++};base64,${Buffer.from(code).toString('base64')}`,
    (site) => statements.push({ site, nodeCount: graph.version }),
  );
  const source = new Source(text);
  await program.run({ part: 0, text, code: prepare(source) });

  const snapshot = { ...new GraphDescriber(graph, program).describe(), statements, runs: [], placement: [] };
  const context = new EditContext(source, snapshot, catalog, 0, (site) => site?.offset);
  return {
    text,
    shown,
    snapshot,
    names: snapshot.nodes.map(({ name }) => name),
    id(name) {
      const id = snapshot.nodes.findIndex((node) => node.name === name);
      if (id < 0) throw new Error(`No node ${name} among ${snapshot.nodes.map((node) => node.name)}`);
      return id;
    },
    /** Makes an edit and runs the result. */
    edit: async (edit) => run(applyChanges(text, edit(context))),
  };
}
