/** The package's public API, as its build describes it. */
export interface Parameter {
  name: string;
  type: string;
  optional: boolean;
  /** It takes all the remaining positional arguments. */
  rest?: boolean;
}

export interface ApiEntry {
  /** Without `tf.`: `nn.relu`, `Variable`, `Session.run`. */
  name: string;
  kind: string;
  signature: string;
  params: Parameter[];
  returns: string;
  doc: string;
}

export type Catalog = ReadonlyMap<string, ApiEntry>;

/** `relu` for `nn.relu`. */
export const lastNameOf = (path: string): string => path.slice(path.lastIndexOf('.') + 1);

export function catalogOf(entries: readonly ApiEntry[]): Catalog {
  const named = entries.filter(({ kind }) => !['type', 'call', 'constructor'].includes(kind));
  return new Map(named.map((entry) => [entry.name, entry]));
}
