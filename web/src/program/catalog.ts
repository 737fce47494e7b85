/** The package's public API, as its build describes it. */
export interface Parameter {
  name: string;
  type: string;
  optional: boolean;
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

export function catalogOf(entries: readonly Partial<ApiEntry>[]): Catalog {
  const blank = { name: '', kind: '', signature: '', params: [], returns: '', doc: '' };
  return new Map(entries.map((entry) => [entry.name ?? '', { ...blank, ...entry }]));
}
