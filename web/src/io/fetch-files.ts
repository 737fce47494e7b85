import type { Files } from './files.ts';

/** Fetches data for a sandbox, which cannot. Each entry is a URL, or `name=URL` to give the file another name. */
export async function fetchFiles(entries: readonly string[]): Promise<Files> {
  const fetchOne = async (entry: string): Promise<[string, Uint8Array]> => {
    const [, alias, address = ''] = /^(?:([^=?]+)=)?(.*)$/.exec(entry) ?? [];
    const url = new URL(address, document.baseURI);
    const response = await fetch(url).catch(() => undefined);
    if (!response?.ok)
      throw new Error(
        `The data file ${address} could not be fetched${response ? ` (status ${response.status})` : ''}.`,
      );
    return [
      alias ?? decodeURIComponent(url.pathname.split('/').at(-1) ?? ''),
      new Uint8Array(await response.arrayBuffer()),
    ];
  };
  return new Map(await Promise.all(entries.map(fetchOne)));
}
