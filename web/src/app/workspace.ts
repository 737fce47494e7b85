import { effect, signal } from '@preact/signals';
import { lessons } from 'virtual:lessons';
import { messageOf } from '../display/format.ts';
import { fetchFiles } from '../io/fetch-files.ts';
import type { Files } from '../io/files.ts';
import { Cell } from '../model/cell.ts';
import { Notebook } from '../model/notebook.ts';
import { holdsOtherWork, MAIN_DRAFT, newDraftId, readDraft, readFiles, writeDraft, writeFiles } from './drafts.ts';
import { decodeProgram } from './link.ts';

const FIRST_PROGRAM = lessons.find(({ name }) => name === 'mandelbrot')?.program ?? '';

interface Opening {
  text: string;
  files?: Promise<Files>;
  /** Where edits are saved. Without one, the first edit starts a new draft. */
  draft?: string;
}

async function resolve(fragment: URLSearchParams): Promise<Opening> {
  const [program, name, id] = [fragment.get('program'), fragment.get('lesson'), fragment.get('draft') ?? MAIN_DRAFT];
  if (program !== null) return { text: await decodeProgram(program) };
  if (name !== null) {
    const lesson = lessons.find((candidate) => candidate.name === name);
    if (!lesson) throw new Error(`There is no lesson '${name}'.`);
    return { text: lesson.program, files: fetchFiles(lesson.files.map((file) => `lessons/${file}`)) };
  }
  const text = readDraft(id) ?? (id === MAIN_DRAFT ? FIRST_PROGRAM : undefined);
  if (text === undefined) throw new Error('That draft is not in this browser. To pass a program on, use Share.');
  return { text, files: readFiles(id).catch(() => new Map()), draft: id };
}

/** The program that the playground has open: where it came from, and where its edits are kept. */
export class Workspace {
  readonly notebook = new Notebook();
  readonly cell = new Cell(this.notebook, '');
  readonly draft = signal<string | undefined>(undefined);
  /** The text as it was opened or last saved. */
  private known = '';

  constructor() {
    this.notebook.cells.push(this.cell);
    effect(() => {
      if (this.cell.document.text !== this.known) this.save();
    });
    addEventListener('hashchange', () => void this.openAddress());
    void this.openAddress();
  }

  /** Starts a new draft, beside those that there are. */
  create(text: string, files: Files = new Map()): void {
    history.pushState(null, '', location.href);
    this.notebook.files.value = files;
    this.open({ text, files: Promise.resolve(files) });
    this.save();
  }

  setFiles(files: Files): void {
    this.notebook.files.value = files;
    this.notebook.filesReady = Promise.resolve();
    this.save();
    this.keepFiles();
  }

  private async openAddress(): Promise<void> {
    try {
      this.open(await resolve(new URLSearchParams(location.hash.slice(1))));
    } catch (error) {
      history.replaceState(null, '', location.pathname + location.search);
      this.open(await resolve(new URLSearchParams()).catch(() => ({ text: FIRST_PROGRAM })));
      this.cell.notice.value = messageOf(error);
    }
  }

  private open({ text, files = Promise.resolve(new Map()), draft }: Opening): void {
    const { notebook } = this;
    const ready = files.then((loaded) => {
      if (notebook.filesReady === ready) notebook.files.value = loaded;
    });
    notebook.filesReady = ready;
    this.draft.value = draft;
    // The editor keeps every line break as \n.
    this.known = text.replace(/\r\n?/g, '\n');
    this.cell.open(this.known);
  }

  private save(): void {
    const present = this.draft.peek();
    const isOurs = present !== undefined && !holdsOtherWork(present, this.known);
    const id = isOurs ? present : newDraftId();
    const { text } = this.cell.document;
    try {
      writeDraft(id, text);
    } catch {
      this.cell.notice.value = 'This browser will not store the draft. Share or download it to keep it.';
      return;
    }
    this.known = text;
    if (isOurs) return;
    this.draft.value = id;
    history.replaceState(null, '', `#draft=${id}`);
    this.keepFiles();
  }

  private keepFiles(): void {
    const [id, { notebook }] = [this.draft.peek(), this];
    if (id === undefined) return;
    notebook.filesReady
      .then(() => (this.draft.peek() === id ? writeFiles(id, notebook.files.peek()) : undefined))
      .catch(() => (this.cell.notice.value = 'This browser will not store the files. Add them again after a reload.'));
  }
}
