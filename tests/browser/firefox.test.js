// What differs most in Firefox: workers in the sandbox, stack traces, and storage. Playwright cannot drive a stock one.
import puppeteer from 'puppeteer-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { findFirefox } from '../../wasm/scripts/setup.mjs';
import { encodeProgram } from '../../web/src/app/link.ts';
import { eventually, PATIENCE } from './playground.js';
import { serve } from './site.js';

describe.skipIf(!findFirefox())('Firefox', () => {
  let server, browser;
  beforeAll(async () => {
    server = await serve();
    browser = await puppeteer.launch({ browser: 'firefox', executablePath: findFirefox(), timeout: PATIENCE });
  });
  afterAll(async () => {
    await browser?.close();
    server.close();
  });

  async function open(address) {
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    page.setDefaultTimeout(PATIENCE);
    await page.setViewport({ width: 1440, height: 900 });
    await page.goto(server.url + address);
    return page;
  }

  const textsOf = (page, selector) => page.$$eval(`>>> ${selector}`, (all) => all.map((one) => one.textContent));

  test('a link runs, an edit in the graph rewrites it, and the draft survives a reload', async () => {
    const program = "const y = tf.constant(3).add(1).neg();\nconsole.log('y', Number(await new tf.Session().run(y)));";
    const page = await open(`#program=${encodeProgram(program)}`);
    await eventually(() => textsOf(page, '.outputs pre')).toEqual(['y -4']);

    await page.locator('.box[data-key="add/"] .label').click();
    await page.keyboard.press('Delete');
    await eventually(() => textsOf(page, '.outputs pre')).toEqual(['y -3']);
    await page.reload();
    await eventually(() => textsOf(page, '.outputs pre')).toEqual(['y -3']);
    expect(await textsOf(page, '.cm-line')).toContain('const y = tf.constant(3).neg();');
  });

  test('an error is marked at its call', async () => {
    const page = await open(`#program=${encodeProgram('const a = tf.zeros([2, 3]);\ntf.exp(tf.matmul(a, a));')}`);
    await eventually(() => textsOf(page, '.cm-lintRange-error')).toEqual(['matmul']);
  });

  test('the examples of a lesson share a session', async () => {
    const page = await open('lessons/group-and-collection.html');
    await page.$eval('sessile-playground:last-of-type', (element) => element.scrollIntoView());
    await eventually(() => textsOf(page, '.outputs pre')).toContain(
      'MetaGraph: the group waits for 2, the collection holds 2',
    );
  });
});
