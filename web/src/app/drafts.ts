/** Programs kept in this browser: their texts in localStorage, which is saved at once, and their files in IndexedDB. */
import { createStore, del, get, set } from 'idb-keyval';
import type { Files } from '../io/files.ts';

/** The draft that the playground's bare address opens. */
export const MAIN_DRAFT = 'main';
/** The format of a draft's record, and of its files. */
const VERSION = 1;
const PREFIX = 'sessile.draft.';
const fileStore = createStore('sessile', 'draft-files');

interface DraftRecord {
  version: number;
  text: string;
  savedAt: number;
}

export interface Draft extends DraftRecord {
  id: string;
}

/** Undefined also where storage is blocked, or holds no draft of any format. */
function recordOf(id: string): Partial<DraftRecord> | undefined {
  try {
    const record = JSON.parse(localStorage.getItem(PREFIX + id) ?? '') as Partial<DraftRecord>;
    return typeof record.version === 'number' ? record : undefined;
  } catch {
    return undefined;
  }
}

const isReadable = (record: Partial<DraftRecord> | undefined): record is DraftRecord =>
  record?.version === VERSION && typeof record.text === 'string' && typeof record.savedAt === 'number';

/** Throws for a draft that another release of the playground wrote. */
export function readDraft(id: string): string | undefined {
  const record = recordOf(id);
  if (record && record.version !== VERSION) {
    throw new Error(`This draft is in format ${record.version}, and this playground reads format ${VERSION}.`);
  }
  return isReadable(record) ? record.text : undefined;
}

/** Whether saving would lose work: what another tab wrote after this one saw `text`, or a draft in another format. */
export function holdsOtherWork(id: string, text: string): boolean {
  const record = recordOf(id);
  return isReadable(record) ? record.text !== text : record !== undefined && record.version !== VERSION;
}

/** The newest first. */
export function listDrafts(): Draft[] {
  try {
    const ids = Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
    const drafts = ids.flatMap((id) => {
      const record = recordOf(id);
      return isReadable(record) ? { ...record, id } : [];
    });
    return drafts.sort((a, b) => b.savedAt - a.savedAt);
  } catch {
    return [];
  }
}

export function writeDraft(id: string, text: string): void {
  const record: DraftRecord = { version: VERSION, text, savedAt: Date.now() };
  localStorage.setItem(PREFIX + id, JSON.stringify(record));
}

export async function deleteDraft(id: string): Promise<void> {
  localStorage.removeItem(PREFIX + id);
  await del(id, fileStore);
}

export const newDraftId = (): string => crypto.getRandomValues(new BigUint64Array(1)).join().slice(0, 10);
export const readFiles = async (id: string): Promise<Files> => (await get<Files>(id, fileStore)) ?? new Map();
export const writeFiles = async (id: string, files: Files): Promise<void> => set(id, files, fileStore);
