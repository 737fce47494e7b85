import { zipSync } from 'fflate';
import type { Files } from './files.ts';

export function download(name: string, content: BlobPart, type = 'application/octet-stream'): void {
  const url = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** One file as it is, or several as a zip. */
export function downloadFiles(zipName: string, files: Files): void {
  const [only] = files;
  if (only && files.size === 1) download(only[0], only[1].slice());
  else download(zipName, zipSync(Object.fromEntries(files)).slice());
}
