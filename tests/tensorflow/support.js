import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect } from 'vitest';

export function temporaryFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sessile-files-'));
  afterAll(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

export function expectClose(actual, expected) {
  expect(actual).toEqual(expected.map((loss) => expect.closeTo(loss, 4)));
}
