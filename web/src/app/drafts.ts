/** Programs kept in this browser: their texts in localStorage, which is saved at once, and their files in IndexedDB. */
import { del, get, set } from 'idb-keyval';
import type { Files } from '../sandbox/protocol.ts';

/** The draft that the playground's bare address opens. */
export const MAIN_DRAFT = 'main';
const PREFIX = 'sessile.draft.';

export interface Draft {
  version: 1;
  id: string;
  text: string;
  savedAt: number;
}

/** Undefined also where storage is blocked, or holds something else. */
export function readDraft(id: string): Draft | undefined {
  try {
    const draft = JSON.parse(localStorage.getItem(PREFIX + id) ?? '') as Partial<Draft>;
    return draft.version === 1 && typeof draft.text === 'string' ? (draft as Draft) : undefined;
  } catch {
    return undefined;
  }
}

export function listDrafts(): Draft[] {
  try {
    const ids = Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
    return ids.flatMap((id) => readDraft(id) ?? []).sort((a, b) => b.savedAt - a.savedAt);
  } catch {
    return [];
  }
}

export function writeDraft(id: string, text: string): void {
  localStorage.setItem(PREFIX + id, JSON.stringify({ version: 1, id, text, savedAt: Date.now() } satisfies Draft));
}

export async function deleteDraft(id: string): Promise<void> {
  localStorage.removeItem(PREFIX + id);
  await del(PREFIX + id);
}

export const newDraftId = (): string => crypto.getRandomValues(new BigUint64Array(1)).join().slice(0, 10);
export const readFiles = async (id: string): Promise<Files> => (await get<Files>(PREFIX + id)) ?? new Map();
export const writeFiles = (id: string, files: Files): Promise<void> => set(PREFIX + id, files);
