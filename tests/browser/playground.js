// What the browser tests share: one browser and one server for a file, and a fresh profile for each test.
import fs from 'node:fs';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { encodeProgram } from '../../web/src/app/link.ts';
import { launch, serve } from './site.js';

/** Generous, for a loaded machine. Nothing waits this long unless it is about to fail. */
export const PATIENCE = Number(process.env.PATIENCE ?? 120_000);
export const eventually = (read) => expect.poll(read, { timeout: PATIENCE, interval: 50 });

// V8 would optimize most of the engine and of Python for programs that end at once. What runs for long still is.
const OPTIMIZE_LATE = '--js-flags=--wasm-tiering-budget=200000000';

export function usePlayground(args = []) {
  const site = {
    /** Any uncaught error in the page fails the test. */
    async newPage(options) {
      const context = await site.browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
      context.setDefaultTimeout(PATIENCE);
      const page = await context.newPage();
      const errors = [];
      page.on('pageerror', (error) => errors.push(error.stack));
      onTestFinished(async () => {
        await context.close();
        expect(errors).toEqual([]);
      });
      return page;
    },

    linkTo: (program, language) => `${site.server.url}#program=${encodeProgram(program, language)}`,

    /** Opens a program from a link, and waits for the status that it should reach. */
    async open(program, status = 'done', options = {}) {
      const page = await site.newPage(options);
      await page.goto(site.linkTo(program));
      await reach(page, status);
      return page;
    },
  };
  beforeAll(async () => {
    [site.server, site.browser] = await Promise.all([serve(), launch([OPTIMIZE_LATE, ...args])]);
  });
  afterAll(async () => {
    await site.browser?.close();
    site.server?.close();
  });
  return site;
}

/** Waits for a run to reach a status. A run that fails instead says why at once. */
export async function reach(scope, status) {
  await scope.locator(`.status:is([data-status=${status}], [data-status=failed])`).waitFor({ state: 'attached' });
  if (status !== 'failed') expect(await scope.locator('.problem.error').allTextContents()).toEqual([]);
}

/** Waits until the last run has ended and its graph is drawn. */
export async function settle(page) {
  await reach(page, 'done');
  await page.locator('.graph-panel[aria-busy=false]').waitFor({ state: 'attached' });
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const box = (page, name) => page.locator(`.box:is([data-key="${name}"], [data-key="${name}/"])`).last();
export const printed = (scope) => scope.locator('.outputs pre').allTextContents();
export const programText = async (scope) => (await scope.locator('.cm-line').allTextContents()).join('\n');

export async function typeProgram(page, text) {
  await page.locator('.cm-content').click();
  await page.keyboard.press('ControlOrMeta+a');
  // A paste is taken in at once, whereas the editor reads typed text from the page a little later.
  await page.locator('.cm-content').evaluate((editor, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', pasted);
    editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  }, text);
  expect(await programText(page)).toBe(text);
}

export async function downloadOf(page, start) {
  const [download] = await Promise.all([page.waitForEvent('download'), start()]);
  return { name: download.suggestedFilename(), bytes: fs.readFileSync(await download.path()) };
}

/** Drops files, given as bytes or text by name, on the editor. */
export async function dropFiles(page, files) {
  const entries = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
  const dataTransfer = await page.evaluateHandle((list) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of list) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, entries);
  await page.dispatchEvent('.cm-content', 'drop', { dataTransfer });
}
