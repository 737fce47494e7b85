// A JavaScript function for a declaration.
import { call } from '../boundary/call.js';
import type { Declaration, VerbatimParameter } from '../boundary/declarations.js';
import { inFrame } from '../boundary/frame.js';
import { Verbatim } from '../boundary/writer.js';
import { explain, isSession, run, runSync, withVariablesAtHand } from '../session/run.js';
import type { Fn } from '../types.js';
import { describe, hide, isPlainObject, tagOf } from '../values.js';

// The declarations that the engine only describes. They are written by hand because they wait, or must be very quick.
const HANDWRITTEN: Record<string, Fn> = { 'Session#run': run, 'Session#runSync': runSync, 'Session#explain': explain };

/** Calls a declaration with the user's arguments, on behalf of the function `entry` that the user called. */
export type Invoker = (entry: Fn, self: unknown, args: unknown[]) => unknown;

export function invokerOf(declaration: Declaration): Invoker {
  const { verbatim, hasBody, isAsync, waitsForSession } = declaration;
  const direct: Invoker = (entry, self, args) => call(entry, declaration, self, verbatim ? mark(args, verbatim) : args);
  const invoker = hasBody ? withBody(direct, declaration) : direct;
  if (waitsForSession) {
    return async (entry, self, args) => {
      const session = args.flatMap((arg) => (isPlainObject(arg) ? Object.values(arg) : [arg])).find(isSession);
      return session ? withVariablesAtHand(session, () => invoker(entry, self, args)) : invoker(entry, self, args);
    };
  }
  return isAsync ? async (entry, self, args) => invoker(entry, self, args) : invoker;
}

export function defineFunction(declaration: Declaration): Fn {
  const { path, owner, arity } = declaration;
  const invoke = invokerOf(declaration);
  function published(this: unknown, ...args: unknown[]): unknown {
    return invoke(published, owner ? this : null, args);
  }
  return label(HANDWRITTEN[path] ?? published, path, arity);
}

/** Gives a function its name, its length and its `apiPath`, by which the engine knows Sessile's own functions. */
export function label<Labelled extends object>(target: Labelled, path: string, arity = 0): Labelled {
  hide(target, 'name', path.replace(/.*[.#]/, ''));
  hide(target, 'length', arity);
  hide(target, 'apiPath', path);
  return target;
}

/** What the body returns stays in JavaScript, so that it comes back as the same object. */
function withBody(invoke: Invoker, declaration: Declaration): Invoker {
  return (entry, self, args) => {
    const body = args.at(-1);
    const problem = problemWithBody(body);
    if (problem) inFrame(entry, (frame) => frame.fail(new TypeError(`${declaration.names[0]}: ${problem}`)));
    let result: unknown;
    const enter = (...entered: unknown[]): void =>
      void (result = (body as (...args: unknown[]) => unknown)(...entered));
    invoke(entry, self, args.with(-1, enter));
    return result;
  };
}

function problemWithBody(body: unknown): string | undefined {
  if (typeof body !== 'function') {
    return `the last argument must be the block's body, a function such as () => { ... }, but it is ${describe(body)}`;
  }
  if (tagOf(body) === 'Function') return undefined;
  return (
    'the body cannot be async or a generator, because the block ends at its first `await` or `yield`, and what follows ' +
    'would run outside it. Build inside a plain function, and await afterwards; a plain body may return a promise'
  );
}

/** Marks the arguments that the engine must hold as they are. */
function mark(args: unknown[], parameters: VerbatimParameter[]): unknown[] {
  const parameterAt = (at: number): VerbatimParameter | undefined =>
    parameters.find(([, position, , isRest]) => at === position || (isRest && at > position));

  return args.map((argument, at) => {
    const parameter = parameterAt(at);
    const [, , isOptional = true, isRest = false] = parameter ?? [];
    const isKeywords = at === args.length - 1 && isPlainObject(argument) && isOptional && !isRest;
    if (!isKeywords) return parameter ? new Verbatim(argument) : argument;
    const marked = ([key, value]: [string, unknown]): [string, unknown] => [
      key,
      parameters.some(([name]) => name === key) ? new Verbatim(value) : value,
    ];
    return Object.fromEntries(Object.entries(argument).map(marked));
  });
}
