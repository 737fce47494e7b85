// Taking fetches and feeds apart, and putting results together.
import { refuse } from '../boundary/frame.js';
import { handleOf } from '../boundary/handles.js';
import { MAX_NESTING } from '../boundary/writer.js';
import { ValueError } from '../errors/building.js';
import { describe, fieldsOf, isMap, isObject, isPlainObject, withFields } from '../values.js';

const MAX_LEAVES = 2 ** 20;

/** Builds a structure from the results of its leaves. */
export type Mirror = (results: unknown[]) => unknown;

const nothing: Mirror = () => null;

function checkSize(leaves: unknown[], depth: number): void {
  if (depth > MAX_NESTING || leaves.length >= MAX_LEAVES) {
    refuse(new ValueError(`fetches and feeds can be nested ${MAX_NESTING} deep, and have ${MAX_LEAVES} tensors`));
  }
}

/** Adds the leaves of `fetches` to `leaves`. A composite, such as an IndexedSlices, may lack some of its parts. */
export function flattenFetches(fetches: unknown, leaves: unknown[], depth = 0, isPart = false): Mirror {
  checkSize(leaves, depth);
  if (isPart && fetches === null) return nothing;
  if (Array.isArray(fetches)) {
    const items: Mirror[] = [];
    for (const item of fetches) items.push(flattenFetches(item, leaves, depth + 1, isPart));
    const fields = fieldsOf(fetches);
    return (results) =>
      withFields(
        items.map((item) => item(results)),
        fields,
      );
  }
  const handle = handleOf(fetches);
  if (handle?.wrapperClass.components) {
    return flattenFetches(handle.wrapperClass.components(handle.value), leaves, depth + 1, true);
  }
  if (!handle && isPlainObject(fetches)) {
    const entries = Object.keys(fetches).map(
      (key) => [key, flattenFetches(fetches[key], leaves, depth + 1, isPart)] as const,
    );
    return (results) => Object.fromEntries(entries.map(([key, item]) => [key, item(results)]));
  }
  const index = leaves.push(fetches) - 1;
  return (results) => results[index];
}

export interface FlatFeeds {
  keys: unknown[];
  values: unknown[];
}

export function flattenFeeds(feeds: unknown): FlatFeeds {
  const flat: FlatFeeds = { keys: [], values: [] };
  for (const pair of pairsOf(feeds)) {
    if (!Array.isArray(pair) || pair.length !== 2) {
      refuse(new TypeError(`each feed is a pair, as in [[x, value], [y, value]], but one is ${describe(pair)}`));
    }
    addFeed(flat, pair[0], pair[1], 0);
  }
  return flat;
}

function pairsOf(feeds: unknown): Iterable<unknown> {
  if (feeds === undefined || feeds === null) return [];
  if (Array.isArray(feeds) || isMap(feeds)) return feeds;
  const isKeyword = isObject(feeds) && ('feedDict' in feeds || 'feed_dict' in feeds);
  if (isPlainObject(feeds) && !isKeyword) return Object.entries(feeds);
  const found = isKeyword ? 'a keyword' : describe(feeds);
  refuse(new TypeError(`feeds are an array of pairs, a Map, or an object keyed by tensor name, not ${found}`));
}

/** A key may be a structure, such as the state of an LSTM. Its value then has the same one. */
function addFeed(flat: FlatFeeds, given: unknown, value: unknown, depth: number): void {
  checkSize(flat.keys, depth);
  const handle = handleOf(given);
  const components = handle?.wrapperClass.components?.(handle.value);
  const key = components ?? given;
  if ((handle && !components) || !(Array.isArray(key) || isPlainObject(key))) {
    flat.keys.push(key);
    flat.values.push(value);
    return;
  }
  const parts = Object.entries(key);
  if (!isObject(value) || (!components && Object.keys(value).length !== parts.length)) {
    refuse(
      new ValueError(`the key of a feed is ${describe(key)}, so its value must be too, but it is ${describe(value)}`),
    );
  }
  for (const [name, part] of parts) if (part !== null) addFeed(flat, part, value[name], depth + 1);
}
