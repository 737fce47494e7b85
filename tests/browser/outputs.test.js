import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { button, downloadOf, eventually, printed, reach, usePlayground } from './playground.js';

const site = usePlayground();

test('tables, images, plots, summaries and progress are drawn, and an id redraws in place', async () => {
  const page = await site.open(`show([[1, 2], [3, 4.5]]);
imshow([[[0, 1], [2, 3]], [[4, 5], [6, 7]]], { captions: ['left', 'right'], colormap: 'gray' });
const value = tf.placeholder(tf.float32, []);
tf.summary.scalar('loss', value);
tf.summary.histogram('weights', tf.range(100).mul(2));
tf.summary.image('sample', tf.ones([1, 2, 2, 1]));
const [merged, session] = [tf.summary.mergeAll(), new tf.Session()];
for (let i = 1; i <= 5; i++) {
  plot([{ y: [1, i], label: 'line' }, { x: [1, 0], y: [2, 3], label: 'dots', type: 'scatter' }], { id: 'p', ylim: [0, 9] });
  showSummary(await session.run(merged, [[value, i]]), i);
  progress(i, 5);
}`);
  expect(await page.locator('.outputs tbody td').allTextContents()).toEqual(['1', '2', '3', '4.5']);
  expect(await page.locator('.plot').evaluateAll((plots) => plots.map(({ ariaLabel }) => ariaLabel))).toEqual([
    'Plot: line line of 2 points, dots scatter of 2 points',
    'loss: loss line of 5 points',
    'weights: histogram of 30 points',
  ]);
  expect(await page.locator('.progress').allTextContents()).toEqual(['5 / 5']);
  expect(await page.locator('.output-images').count()).toBe(2);

  const grid = page.locator('.output-images').first();
  expect(await grid.locator('.picture').allTextContents()).toEqual(['left', 'right']);
  expect(await grid.locator('.color-bar').textContent()).toBe('07');
  await grid
    .locator('canvas')
    .last()
    .hover({ position: { x: 5, y: 5 } });
  await eventually(() => grid.locator('.readout').textContent()).toBe('[0, 0] = 4');
  const png = decode((await downloadOf(page, () => button(grid, 'Download PNG').click())).bytes);
  expect([png.width, png.height, png.data[0], png.data.at(-2)]).toEqual([5, 2, 0, 255]);
});

test('a loop that only awaits runs still hears its controls', async () => {
  const page = await site.open(
    `const [rate, mode, finish] = [slider('Rate', { max: 10, step: 1 }), select('Mode', ['a', 'b']), button('Finish')];
const [nothing, session] = [tf.noOp(), new tf.Session()];
while (!finish.clicked()) {
  await session.run(nothing);
  show(rate.value + mode.value, { id: 'state' });
}`,
    'running',
  );
  await page.getByRole('slider').fill('7');
  await page.getByRole('combobox', { name: 'Mode' }).selectOption('b');
  await eventually(() => printed(page)).toEqual(['7b']);
  await button(page, 'Finish').click();
  await reach(page, 'done');
});

test('a flood of output stays bounded, and its end is kept', async () => {
  const page = await site.open('for (let i = 1; i <= 200000; i++) console.log(i);');
  const lines = await printed(page);
  expect([lines.length, lines.at(-1)]).toEqual([400, '200000']);
  expect(await page.locator('.outputs .hint').textContent()).toBe('199,600 earlier outputs dropped.');
});
