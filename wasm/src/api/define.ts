// Builds the API from the engine's declarations.
import { declarations } from '../../generated/declarations.js';
import { isObject } from '../values.js';
import { DeclaredClass } from './classes.js';
import { defineFunction } from './functions.js';
import { liveArray } from './live-array.js';
import { guardOperators, indexShapes } from './operators.js';

type Namespace = Record<string, unknown>;

/** The published functions, classes and constants, in their namespaces. */
export function defineApi(): Namespace {
  const classes = defineClasses();
  const published: [path: string, value: unknown][] = [];
  declarations.forEach((declaration, index) => {
    const { kind, owner, names } = declaration;
    if (owner) return classes.get(owner)?.add(declaration, index);
    if (declaration.isInternal || kind === 'type') return;
    let value = kind === 'constant' ? Object.freeze(declaration.value) : classes.get(shortName(names))?.published;
    if (kind === 'function') value = defineFunction(declaration, index);
    for (const path of names) published.push([path, value]);
  });

  for (const declared of classes.values()) {
    if (declared.name === 'Collection') declared.present = liveArray;
    if (declared.name === 'TensorShape') indexShapes(declared.prototype);
    if (declared.name === 'TensorBase') guardOperators(declared.prototype);
  }
  return nest(published);
}

function shortName([path = '']: string[]): string {
  return path.slice(path.lastIndexOf('.') + 1);
}

function defineClasses(): Map<string, DeclaredClass> {
  const declared = declarations.filter(({ kind }) => kind === 'class');
  const classes = new Map(
    declared.map(({ names }) => [shortName(names), new DeclaredClass(shortName(names), `${names[0]}`)]),
  );
  for (const { names, base = '' } of declared) classes.get(shortName(names))?.extend(classes.get(base));
  return classes;
}

function nest(published: [path: string, value: unknown][]): Namespace {
  const root: Namespace = {};
  const split = published.map(([path, value]) => ({ steps: path.split('.'), value }));
  // A class or function may be the namespace of longer paths.
  for (const { steps, value } of split.sort((a, b) => a.steps.length - b.steps.length)) {
    const name = steps.pop() as string;
    let namespace = root;
    for (const step of steps)
      namespace = (isObject(namespace[step]) ? namespace[step] : (namespace[step] = {})) as Namespace;
    Object.defineProperty(namespace, name, { value, enumerable: true, configurable: true, writable: true });
  }
  return root;
}
