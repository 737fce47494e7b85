// Runs that the engine has checked already, found again by the identity of their fetches and feed keys.
import type { DType } from '../arrays/dtype.js';
import { callNamed } from '../boundary/call.js';
import { handleOf, type Handle } from '../boundary/handles.js';
import type { Fn } from '../types.js';

const MAX_RUNS = 256;

// Parts the fetches from the feed keys in a path of the tree.
const FEEDS = Symbol();

export interface PreparedRun {
  handle: Handle;
  feedDtypes: DType[];
}

class Branch {
  readonly next = new Map<unknown, Branch>();
  run: PreparedRun | undefined;

  grow(key: unknown): Branch {
    const branch = this.next.get(key) ?? new Branch();
    this.next.set(key, branch);
    return branch;
  }
}

const trees = new WeakMap<Handle, { root: Branch; size: number }>();

export function preparedRun(entry: Fn, session: Handle, fetches: unknown[], feedKeys: unknown[]): PreparedRun {
  let tree = trees.get(session);
  let branch = tree?.root;
  for (const fetch of fetches) branch = branch?.next.get(fetch);
  branch = branch?.next.get(FEEDS);
  for (const key of feedKeys) branch = branch?.next.get(key);
  if (branch?.run) return branch.run;

  const [run, feedDtypes] = callNamed(entry, 'face.prepare', session.id, fetches, feedKeys) as [object, DType[]];
  if (!tree || tree.size === MAX_RUNS) trees.set(session, (tree = { root: new Branch(), size: 0 }));
  tree.size++;
  const leaf = [...fetches, FEEDS, ...feedKeys].reduce<Branch>((parent, key) => parent.grow(key), tree.root);
  return (leaf.run = { handle: handleOf(run) as Handle, feedDtypes });
}
