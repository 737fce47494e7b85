/** What happens to files that a reader drops or picks: data joins the program, and a model starts a new one. */
import { unzipSync } from 'fflate';
import { References } from '../edits/references.ts';
import { insertAt, quote } from '../program/source.ts';
import type { Files } from '../sandbox/protocol.ts';
import { Sandbox } from '../sandbox/sandbox.ts';
import { isModelFile, programForModel } from './models.ts';
import type { Workspace } from './workspace.ts';

const MAX_BYTES = 512 * 2 ** 20;

export type Dropped = [path: string, file: File][];

async function filesUnder(entry: FileSystemEntry): Promise<Dropped> {
  if (entry.isFile) {
    return [
      [
        entry.fullPath.slice(1),
        await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
      ],
    ];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Dropped = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    found.push(...(await Promise.all(batch.map(filesUnder))).flat());
  }
}

/** Call it during the drop event, after which a browser empties the transfer. */
export async function filesOfDrop({ items }: DataTransfer): Promise<Dropped> {
  const lists = Array.from(items, (item): Promise<Dropped> | Dropped => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesUnder(entry);
    return file ? [[file.name, file]] : [];
  });
  return (await Promise.all(lists)).flat();
}

async function readAll(dropped: Dropped): Promise<Files> {
  const files: Files = new Map();
  let total = 0;
  const admits = (path: string, size: number): boolean => {
    if (/(^|\/)(\.|__MACOSX)|\/$/.test(path)) return false;
    total += size;
    if (total > MAX_BYTES) throw new RangeError('The playground takes at most 512 MB of files at a time.');
    return true;
  };
  for (const [path, file] of dropped) {
    if (!admits(path, file.size)) continue;
    const bytes = new Uint8Array(await file.arrayBuffer());
    try {
      const contents = /\.zip$/i.test(path)
        ? unzipSync(bytes, { filter: ({ name, originalSize }) => admits(name, originalSize) })
        : { [path]: bytes };
      for (const [name, content] of Object.entries(contents)) files.set(name, content);
    } catch (cause) {
      throw total > MAX_BYTES ? cause : new Error(`Cannot read '${path}': it is not a whole zip file.`, { cause });
    }
  }
  return files;
}

/** Reads each file in a sandbox of its own, since the program's may be busy. Throws for the first bad one. */
async function describeAll(files: Files): Promise<string[]> {
  const sandbox = new Sandbox('cpu', () => undefined);
  try {
    return await Promise.all(
      Array.from(files, async ([name, bytes]) => `${name} (${await sandbox.ask('describeFile', name, bytes)})`),
    );
  } finally {
    sandbox.close();
  }
}

export async function takeFiles(workspace: Workspace, dropped: Dropped): Promise<void> {
  const { cell, notebook } = workspace;
  const files = await readAll(dropped);
  if (files.size === 0) throw new Error('There were no files in that.');
  const modelFiles = new Map([...files].filter(([name]) => isModelFile(name)));
  if (modelFiles.size > 0) return workspace.create(programForModel([...modelFiles.keys()]), modelFiles);

  const descriptions = await describeAll(files);
  workspace.setFiles(new Map([...notebook.files.value, ...files]));
  const unused = [...files.keys()].filter((name) => !cell.document.text.includes(name));
  const isEdited = cell.edit((context) => {
    const names = new References(context);
    const lineFor = (name: string): string =>
      `const ${names.freshName(name.replace(/.*\/|\.\w+$/g, ''))} = await loadData(${quote(name)});\n`;
    return [insertAt(0, unused.map(lineFor).join(''))];
  });
  cell.notice.value = `Added ${descriptions.join(', ')}.${isEdited ? '' : ' Read it with await loadData(name).'}`;
}
