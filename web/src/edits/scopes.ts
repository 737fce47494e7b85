/** Edits of variable scopes. */
import type { AnyNode } from 'acorn';
import { quote, type Change } from '../program/source.ts';
import type { ScopeSetting, Site } from '../sandbox/snapshot.ts';
import { stringIn, type Call } from './call.ts';
import type { Edit, EditContext } from './context.ts';
import { checkName } from './nodes.ts';
import { EditRefused } from './refusal.ts';
import { wrap } from './wiring.ts';

/** The distinct calls at some sites. */
function callsAt(context: EditContext, sites: readonly (Site | undefined)[], subject: string): Call[] {
  const calls = sites.map((site) => context.callAt(site, subject));
  if (calls.length === 0) throw new EditRefused(`${subject} is only part of a longer name, and no call opens it.`);
  return [...new Map(calls.map((call) => [call.node, call])).values()];
}

const callsThatOpen = (context: EditContext, scope: string): Call[] =>
  callsAt(
    context,
    context.snapshot.scopeEntries.filter((entry) => entry.scope === scope).map(({ site }) => site),
    scope,
  );

/** The argument that names a scope: the first of `variableScope`, or the `name` of a layer. */
const nameArgument = (call: Call): AnyNode | undefined =>
  call.path === 'variableScope' ? call.positional[0] : call.argument('name');

/** Scope filters such as `tf.trainableVariables('old')`, which would match nothing after a change of name. */
function followFilters({ source }: EditContext, from: string, to: string): Change[] {
  return source.calls.flatMap(({ callee, arguments: args }) => {
    const isCollection = /\.getCollection$/.test(source.textOf(callee));
    if (
      !isCollection &&
      !/\.((trainable|global|local)Variables|getRegularizationLoss(es)?)$/.test(source.textOf(callee))
    )
      return [];
    const last = args[isCollection ? 1 : 0];
    const filter =
      last?.type === 'ObjectExpression' && last.properties[0]?.type === 'Property' ? last.properties[0].value : last;
    const text = stringIn(filter);
    if (!filter || !text || !`${text}/`.startsWith(`${from}/`)) return [];
    return [{ from: filter.start, to: filter.end, insert: quote(to + text.slice(from.length)) }];
  });
}

const parentPath = (name: string): string => name.slice(0, name.lastIndexOf('/') + 1);

export const renameScope =
  (scope: string, name: string): Edit =>
  (context) => {
    checkName(name);
    const last = scope.slice(parentPath(scope).length);
    const changes = callsThatOpen(context, scope).flatMap((call) => {
      const argument = nameArgument(call);
      if (!argument && call.path !== 'variableScope') return call.set('name', quote(name));
      // A call that is given a scope object follows that object's name by itself.
      const text = stringIn(argument);
      return argument && text?.split('/').at(-1) === last
        ? [call.replaceOperand(argument, quote(parentPath(text) + name))]
        : [];
    });
    if (changes.length === 0)
      throw new EditRefused(`The name of ${scope} is worked out by the program. Change it in the editor.`);
    return [...changes, ...followFilters(context, scope, parentPath(scope) + name)];
  };

/** Puts a scope, or a variable, inside a new variable scope. */
export const wrapInScope =
  (target: { scope: string } | { variable: string }, name: string): Edit =>
  (context) => {
    checkName(name);
    const subject = 'scope' in target ? target.scope : target.variable;
    const variable = 'variable' in target && context.snapshot.variables.find((candidate) => candidate.name === subject);
    const sites = variable ? variable.requests.map(({ site }) => site) : [];
    if (variable && sites.length === 0) sites.push(context.node(variable.nodes[0] ?? -1).site);
    const calls = variable ? callsAt(context, sites, subject) : callsThatOpen(context, subject);
    return [
      ...calls.flatMap((call) => wrap(call.node, `tf.variableScope(${quote(name)}`)),
      ...followFilters(context, subject, `${parentPath(subject)}${name}/${subject.slice(parentPath(subject).length)}`),
    ];
  };

/** Gives one `variableScope` call a setting; with no text, the scope inherits it again. */
export const setScopeSetting =
  (site: Site | undefined, setting: ScopeSetting, text: string): Edit =>
  (context) => {
    const call = context.callAt(site, 'This scope');
    if (call.path === 'variableScope' || setting === 'reuse') return call.set(setting, text);
    throw new EditRefused(
      `This scope is opened inside ${call.title}. Wrap it in a new scope, and set the ${setting} there.`,
    );
  };
