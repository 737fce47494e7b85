import { expect, test } from 'vitest';
import { box, button, downloadOf, eventually, programText, reach, settle, usePlayground } from './playground.js';

const site = usePlayground();

const PROGRAM = `const x = tf.placeholder(tf.float32, [null, 2], { name: 'x' });
const ones = { initializer: tf.onesInitializer() };
const w = tf.variableScope('enc', ones, () => tf.getVariable('w', [2, 1]));
const old = tf.variableScope('enc_old', () => tf.getVariable('w', [3]));
const product = tf.matmul(x, w, { name: 'product' });
const y = tf.exp(tf.negative(product), { name: 'y' });
const session = new tf.Session();
await session.run(tf.globalVariablesInitializer());
await session.run(y, [[x, [[0, 0]]]]);`;

const keysOf = (page, state) =>
  page.locator(`.box.${state}`).evaluateAll((boxes) => boxes.map(({ dataset }) => dataset.key));

test('the cursor selects its nodes, and a card links back and fetches with feeds', async () => {
  const page = await site.open(PROGRAM);
  await page.locator('.cm-line', { hasText: 'const product' }).click();
  await eventually(() => keysOf(page, 'selected')).toEqual(['product']);
  expect(await page.locator('.card .facts').textContent()).toMatch(/float32 \?×1.*device.*transpose_a/);

  await page.getByRole('textbox', { name: /^Feed x/ }).fill('[[1, 2], [3, 4]]');
  await button(page, 'Fetch').click();
  await eventually(() => page.locator('.card tbody td').allTextContents()).toEqual(['3', '7']);

  await box(page, 'enc/w').locator('.label').click();
  expect(await page.locator('.card .facts').textContent()).toContain('trainable_variables');
  await button(page, 'line 3').click();
  await eventually(() => page.locator('.cm-activeLine').textContent()).toMatch(/^const w =/);
});

test('a fetch, a collection and a scope filter are highlighted in the graph', async () => {
  const page = await site.open(PROGRAM);
  await settle(page);
  await button(page, 'Fetches').click();
  await button(page, 'y:0').click();
  await eventually(() => keysOf(page, 'dimmed')).toEqual(['enc_old/w/']);
  const kernelOf = (name) => box(page, name).locator('.badge.kernel').textContent();
  expect(await kernelOf('Neg')).toBe(await kernelOf('y'));

  await page.getByRole('tab', { name: 'Collections' }).click();
  await page.getByLabel('Scope filter').fill('enc');
  await eventually(() => keysOf(page, 'lit')).toEqual(['enc/w/', 'enc_old/w/']);
  await page.getByLabel('Scope filter').pressSequentially('/');
  await eventually(() => keysOf(page, 'lit')).toEqual(['enc/w/']);
  expect(await page.locator('.collection .tag').first().textContent()).toBe('1 of 2');
});

test('the graph folds, zooms, fits and exports', async () => {
  const page = await site.open(PROGRAM);
  await settle(page);
  await box(page, 'enc').locator('.fold').click();
  await eventually(() => keysOf(page, 'folded')).toEqual(['enc/']);

  const width = async () => Math.round((await box(page, 'y').boundingBox()).width);
  const fitted = await width();
  await button(page, 'Zoom in').click();
  expect(await width()).toBeGreaterThan(fitted);
  await button(page, 'Fit').click();
  expect(await width()).toBe(fitted);

  const { name, bytes } = await downloadOf(page, () => button(page, 'Download SVG').click());
  expect([name, String(bytes)]).toEqual(['graph.svg', expect.stringMatching(/^<svg.*viewBox.*>\?×2<.*>product</s)]);
});

test('another program is fitted to the view, wherever the last was zoomed', async () => {
  const page = await site.open(PROGRAM);
  await settle(page);
  const view = () => page.locator('svg.graph > g').getAttribute('transform');
  await button(page, 'Zoom in').click();
  await page.goto(site.linkTo("tf.constant(1, { name: 'only' });"));
  await box(page, 'only').waitFor();
  const opened = await view();
  await button(page, 'Fit').click();
  expect(await view()).toBe(opened);
});

test('after a syntax error the graph stays, and is not fetched or exported from an empty session', async () => {
  const page = await site.open("tf.constant(1, { name: 'one' });");
  await page.locator('.cm-content').press('ControlOrMeta+End');
  await page.keyboard.type(' }');
  await eventually(() => programText(page)).toMatch(/}$/);
  await button(page, 'Run').click();
  await reach(page, 'failed');
  await box(page, 'one').click();
  expect(await page.locator('.card pre').textContent()).toMatch(/did not start/);
  await button(page, 'Download').click();
  await button(page, 'SavedModel').click();
  expect(await page.locator('.notice').textContent()).toMatch(/did not start/);
});

test('the graph works from the keyboard', async () => {
  const page = await site.open("const a = tf.constant(1, { name: 'a' });\nconst b = tf.square(a, { name: 'b' });\n");
  await settle(page);
  await button(page, 'Add op').focus();
  for (const key of ['Tab', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  expect(await page.locator('.card h2').textContent()).toBe('b');
  await page.keyboard.press('Delete');
  expect(await programText(page)).not.toContain('square');
  await page.keyboard.press('ControlOrMeta+z');
  expect(await programText(page)).toContain('square');
});

test("the graph on show is the program's, whatever else has run or been closed", async () => {
  const page = await site.open(`import { randn } from 'sessile/data';
const kept = tf.constant(1, { name: 'kept' });
const other = new tf.Graph();
const session = new tf.Session({ graph: other });
const gone = other.asDefault(() => tf.constant(2));
await session.run(gone);
session.close();
other.close();
randn(2);`);
  await settle(page);
  expect(await keysOf(page, 'constant')).toEqual(['kept']);
});

test('a graph of 3,000 nodes opens folded, and search opens the way to a node', async () => {
  const page = await site.open(`let x = tf.placeholder(tf.float32, [null, 8]);
for (let layer = 0; layer < 300; layer++) {
  x = tf.nameScope('layer' + layer, () => x.mul(2).add(1).sub(x.neg()).div(3).neg().neg());
}`);
  await settle(page);
  expect(await page.locator('.card .facts').textContent()).toContain('3,001 nodes');
  expect(await page.locator('.box').count()).toBeLessThan(25);

  await page.getByLabel('Find a node').fill('layer217/sub');
  await page.keyboard.press('Enter');
  await eventually(() => keysOf(page, 'selected')).toEqual(['layer217/sub']);
  expect(await page.locator('.box').count()).toBeLessThan(60);
});
