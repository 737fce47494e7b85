/** What the face needs to know of one of the engine's declarations. wasm/scripts/generate writes the list of them. */
export interface Declaration {
  kind: 'function' | 'class' | 'constructor' | 'method' | 'property' | 'call' | 'constant' | 'type';
  /** Whole paths, or the names of a member. */
  names: string[];
  /** The class of a member. */
  owner?: string;
  /** The base of a class. */
  base?: string;
  /** The value of a constant. */
  value?: unknown;
  /** How many parameters are required. */
  arity?: number;
  isInternal?: true;
  isHandwritten?: true;
  isAsync?: true;
  /** Its first parameter is a session, which it cannot do without. */
  takesSession?: true;
  hasBody?: true;
  verbatim?: VerbatimParameter[];
}

/** A parameter of type `unknown`. */
export interface VerbatimParameter {
  name: string;
  /** -1 if it is a keyword only. */
  position: number;
  isOptional: boolean;
  isRest: boolean;
}
