import { Boxes, Group, MoveDown, Trash2 } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { countOf, formatShape } from '../../display/format.ts';
import type { EditContext } from '../../edits/context.ts';
import {
  deleteNode,
  groupNodes,
  putInNameScope,
  renameNode,
  setArgument,
  setValue,
  valueExpression,
} from '../../edits/nodes.ts';
import { addControlEdge } from '../../edits/wiring.ts';
import type { Cell } from '../../model/cell.ts';
import { fetchNamesOf, likelyFetches, placeholdersFor } from '../../model/fetching.ts';
import { isVariable, type GraphNode } from '../../sandbox/snapshot.ts';
import { AskButton, Button, Field } from '../../ui/controls.tsx';
import { LineLink } from '../editor.tsx';
import { FetchForm } from './fetch.tsx';

const MAX_CHIPS = 24;
const VALUE_PARAMETERS = ['value', 'initialValue'];

export function NodeChips({ cell, names }: { cell: Cell; names: readonly string[] }): VNode {
  return (
    <span class="chips">
      {names.slice(0, MAX_CHIPS).map((name) => (
        <button type="button" class="chip" onClick={() => (cell.selection.value = [name])}>
          {name}
        </button>
      ))}
      {names.length > MAX_CHIPS && <small>and {names.length - MAX_CHIPS} more</small>}
    </span>
  );
}

function Fact({ name, children }: { name: string; children: ComponentChildren }): VNode {
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

/** The arguments of the call that made a node. Attributes are set through them. */
function CallFields({ cell, context, id }: { cell: Cell; context: EditContext; id: number }): VNode | null {
  const { name, site } = context.node(id);
  const call = context.findCall(site);
  if (!call) return null;
  const value = valueExpression(context, id);
  const rename = (text: string): void => {
    if (cell.edit(renameNode(id, text))) cell.selection.value = [name.slice(0, name.lastIndexOf('/') + 1) + text];
  };
  const fields = call.parameters
    .filter(
      (parameter) =>
        parameter.name !== 'name' &&
        !parameter.rest &&
        parameter.type !== 'never' &&
        !(value && VALUE_PARAMETERS.includes(parameter.name)),
    )
    .map((parameter) => {
      const argument = call.argument(parameter.name);
      const text = argument ? context.source.textOf(argument) : '';
      const commit = (next: string): void => void cell.edit(setArgument(id, parameter.name, next));
      return {
        isGiven: Boolean(argument),
        view: (
          <Field key={parameter.name} label={parameter.name} value={text} placeholder="default" onCommit={commit} />
        ),
      };
    });
  // A short list is shown whole; of a long one, only what the call passes.
  const shown = fields.filter(({ isGiven }) => isGiven || fields.length <= 5);
  const folded = fields.filter((field) => !shown.includes(field));
  return (
    <section class="stack">
      <h3>
        Made by <code>{call.title}</code>
      </h3>
      {context.resultsOf(call.node).includes(id) && (
        <Field label="name" value={name.slice(name.lastIndexOf('/') + 1)} onCommit={rename} />
      )}
      {value && (
        <Field label="value" value={context.source.textOf(value)} onCommit={(text) => cell.edit(setValue(id, text))} />
      )}
      {shown.map(({ view }) => view)}
      {folded.length > 0 && (
        <details>
          <summary>{countOf(folded.length, 'more argument')}</summary>
          <div class="stack">{folded.map(({ view }) => view)}</div>
        </details>
      )}
    </section>
  );
}

function Facts({ cell, node, id }: { cell: Cell; node: GraphNode; id: number }): VNode {
  const { collections, placement } = cell.snapshot.value;
  const keys = collections.filter(({ items }) => items.some(({ nodes }) => nodes.includes(id))).map(({ key }) => key);
  const ranOn = placement.findLast(([name]) => name === node.name)?.[1];
  return (
    <dl class="facts">
      {node.outputs.length > 0 && (
        <Fact name="gives">{node.outputs.map(({ dtype, shape }) => `${dtype} ${formatShape(shape)}`).join('; ')}</Fact>
      )}
      {node.inputs.length > 0 && (
        <Fact name="inputs">
          <NodeChips cell={cell} names={cell.namesOf(node.inputs.map((input) => input.node))} />
        </Fact>
      )}
      {node.controlInputs.length > 0 && (
        <Fact name="runs after">
          <NodeChips cell={cell} names={cell.namesOf(node.controlInputs)} />
        </Fact>
      )}
      <Fact name="device">{[node.device || 'not set', ranOn && `ran on ${ranOn}`].filter(Boolean).join(', ')}</Fact>
      <Fact name="collections">{keys.join(', ') || 'none'}</Fact>
      {node.attributes.map(([name, value]) => (
        <Fact name={name}>{value}</Fact>
      ))}
    </dl>
  );
}

function SelectionActions({ cell, ids }: { cell: Cell; ids: number[] }): VNode {
  const [first = -1, second] = ids;
  const [firstName, secondName] = cell.namesOf(ids);
  return (
    <div class="row">
      <Button
        label="Group"
        icon={Group}
        title="Add one op that runs the selection (tf.group)"
        onClick={() => cell.edit(groupNodes(ids))}
      />
      <AskButton
        label="Name scope"
        icon={Boxes}
        question="Scope name"
        suggestion="block"
        onAnswer={(name) => cell.edit(putInNameScope(ids, name))}
      />
      {second !== undefined && ids.length === 2 && (
        <Button
          label="Control edge"
          icon={MoveDown}
          title={`Run ${secondName} after ${firstName}`}
          onClick={() => cell.edit(addControlEdge(first, second))}
        />
      )}
      {ids.length === 1 && <Button label="Delete" icon={Trash2} onClick={() => cell.edit(deleteNode(first))} />}
    </div>
  );
}

function Overview({ cell }: { cell: Cell }): VNode {
  const { nodes } = cell.snapshot.value;
  const fetches = likelyFetches(nodes);
  const roots = fetches.map((node) => nodes.indexOf(node));
  const lists = Object.entries({ 'likely feeds': placeholdersFor(nodes, roots), 'likely fetches': fetches });
  return (
    <div class="card">
      <p class="hint">
        Click a node, or a line of the program, to inspect, fetch or change it. Shift-click selects several. Drag from
        the dot under a node to connect it, or from the diamond to make a control edge.
      </p>
      <dl class="facts">
        <Fact name="graph">{countOf(nodes.length, 'node')}</Fact>
        {lists.map(
          ([name, list]) =>
            list.length > 0 && (
              <Fact name={name}>
                <NodeChips cell={cell} names={list.map((node) => node.name)} />
              </Fact>
            ),
        )}
      </dl>
    </div>
  );
}

export function NodeCard({ cell }: { cell: Cell }): VNode {
  const ids = cell.selected.value;
  const nodes = ids.flatMap((id) => cell.snapshot.value.nodes[id] ?? []);
  const [id = -1] = ids;
  const [node] = nodes;
  if (!node) return <Overview cell={cell} />;

  const context = cell.context.value;
  const isSingle = nodes.length === 1;
  const isStored = isSingle && (isVariable(node) || node.type === 'Const');
  return (
    <div class="card" key={cell.selection.value.join()}>
      <div class="card-head">
        <h2>{isSingle ? node.name : countOf(nodes.length, 'node')}</h2>
        {isSingle && <span class="tag">{node.type}</span>}
        {isSingle ? <LineLink cell={cell} site={node.site} /> : <NodeChips cell={cell} names={cell.namesOf(ids)} />}
      </div>
      <SelectionActions cell={cell} ids={ids} />
      <div class="card-body">
        <section class="stack">
          <h3>Value</h3>
          <FetchForm
            cell={cell}
            label="Fetch"
            fetches={nodes.flatMap(fetchNamesOf)}
            nodes={ids}
            isAutomatic={isStored}
          />
        </section>
        {isSingle && context && <CallFields cell={cell} context={context} id={id} />}
        {isSingle && (
          <section class="stack">
            <h3>Attributes</h3>
            <Facts cell={cell} node={node} id={id} />
          </section>
        )}
      </div>
    </div>
  );
}
