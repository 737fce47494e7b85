// Links and drafts outlive the release that made them. A fixture is never changed: a new format gets a new one.
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import draft from './fixtures/draft-1.json' with { type: 'json' };
import link from './fixtures/link-1.json' with { type: 'json' };
import { button, printed, programText, reach, typeProgram, usePlayground } from './playground.js';

const site = usePlayground();

/** A page of the site that runs no playground, with some entries in its localStorage. */
async function pageWithStorage(entries) {
  const page = await site.newPage();
  await page.goto(`${site.server.url}lessons/index.html`);
  await page.evaluate((stored) => Object.assign(localStorage, stored), entries);
  return page;
}

/** Runs in the page. */
function storeFiles({ database, store, key, files }) {
  const bytes = new Map(Object.entries(files).map(([name, text]) => [name, new TextEncoder().encode(text)]));
  return new Promise((resolve, onerror) => {
    const onupgradeneeded = ({ target }) => target.result.createObjectStore(store).put(bytes, key);
    const onsuccess = ({ target }) => resolve(target.result.close());
    Object.assign(indexedDB.open(database), { onupgradeneeded, onsuccess, onerror });
  });
}

async function expectToOpen(page, { fragment, text, prints }) {
  await page.goto(site.server.url + fragment);
  await reach(page, 'done');
  expect([await programText(page), await printed(page)]).toEqual([text, prints]);
}

test('a link in format 1 opens', async () => {
  await expectToOpen(await site.newPage(), link);
});

test('a draft in format 1 opens with its files, and is listed', async () => {
  const page = await pageWithStorage(draft.localStorage);
  await page.evaluate(storeFiles, draft.indexedDB);
  await expectToOpen(page, draft);
  await button(page, 'Open').click();
  expect(await page.locator('.menu-row a span').allTextContents()).toEqual(['Points']);
});

test('a draft in a later format is named, and is not written over', async () => {
  const [key, later] = ['sessile.draft.main', '{"version":2,"cells":[]}'];
  const page = await pageWithStorage({ [key]: later });
  await page.goto(site.server.url);
  expect(await page.locator('.notice').textContent()).toMatch(/draft is in format 2/);
  await typeProgram(page, '// Mine.');
  await page.reload();
  await reach(page, 'done');
  expect(await programText(page)).toBe('// Mine.');
  expect(await page.evaluate((name) => localStorage.getItem(name), key)).toBe(later);
});

test.each([
  ['is cut short', link.fragment.slice(0, -9), /link is damaged/],
  ['is in a later format', '#program=2.AAAA', /link is in format 2/],
  ['unpacks past the limit', `#program=1.${gzipSync(Buffer.alloc(2 ** 26)).toString('base64url')}`, /more than 1 MB/],
  ['names no lesson', '#lesson=<b>none</b>', /no lesson '<b>none<\/b>'/],
  ["names another browser's draft", '#draft=1', /not in this browser/],
])("a link that %s gets a message, and the reader's own draft opens", async (_, fragment, message) => {
  const page = await pageWithStorage({ 'sessile.draft.main': '{"version":1,"text":"show(1);","savedAt":0}' });
  await page.goto(site.server.url + fragment);
  expect(await page.locator('.notice').textContent()).toMatch(message);
  await reach(page, 'done');
  expect(await printed(page)).toEqual(['1']);
});
