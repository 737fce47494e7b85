// A place is a path or a URL.

/** Node's file system, if there is one and the place is in it. It is asked for by name, so that no bundler sees it. */
export function fileSystemFor(place: string): typeof import('node:fs') | undefined {
  return /^(https?|data|blob):/.test(place) ? undefined : globalThis.process?.getBuiltinModule?.('node:fs');
}

export function localPath(place: string): string | URL {
  return place.startsWith('file:') ? new URL(place) : place;
}
