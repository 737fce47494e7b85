/** Contents by name. */
export type Files = Map<string, Uint8Array>;
