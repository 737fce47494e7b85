import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { readDropped } from '../../web/src/io/dropped.ts';

const zip = zipSync({ 'model/a.csv': strToU8('1'), 'model/.DS_Store': strToU8('2'), '__MACOSX/a.csv': strToU8('3') });

test('a zip is opened, without its hidden files', async () => {
  expect(await readDropped([['all.zip', new Blob([zip])]])).toEqual(new Map([['model/a.csv', strToU8('1')]]));
});

test('a zip that is cut short is named', async () => {
  await expect(readDropped([['half.zip', new Blob([zip.slice(0, 99)])]])).rejects.toThrow(/'half.zip'.*not a whole/);
});

test('a file beyond the limit is refused unread', async () => {
  await expect(readDropped([['huge.csv', { size: 512 * 2 ** 20 + 1 }]])).rejects.toThrow(/at most 512 MB/);
});
