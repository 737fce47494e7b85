import { expect, test } from 'vitest';
import { box, button, dropFiles, eventually, printed, reach, typeProgram, usePlayground } from './playground.js';

const site = usePlayground();

test("a program from a link cannot read the page's storage or reach its server", async () => {
  const page = await site.newPage();
  await page.goto(`${site.server.url}lessons/index.html`);
  await page.evaluate(() => {
    localStorage.setItem('secret', 'kept');
    document.cookie = 'secret=kept';
  });
  await page.goto(
    site.linkTo(`const url = '${site.server.origin}/reached.js';
const opening = (source) => new Promise((onopen, onerror) => Object.assign(source, { onopen, onmessage: onopen, onerror }));
const attempts = {
  localStorage: () => localStorage.getItem('secret'),
  cookie: () => document.cookie,
  indexedDB: () => indexedDB.open('sessile'),
  caches: () => caches.keys(),
  fetch: () => fetch(url, { mode: 'no-cors' }),
  import: () => import(url),
  request: () => { const request = new XMLHttpRequest(); request.open('GET', url, false); request.send(); },
  socket: () => opening(new WebSocket(url.replace('http', 'ws'))),
  events: () => opening(new EventSource(url)),
  worker: () => opening(new Worker(url)),
};
for (const [name, attempt] of Object.entries(attempts)) {
  console.log(await Promise.resolve().then(attempt).then(() => name + ' worked', () => 'refused'));
}`),
  );
  await reach(page, 'done');
  expect(await printed(page)).toEqual(Array(10).fill('refused'));
  expect(site.server.requests).not.toContain('/reached.js');
});

test('markup in names, keys, outputs and errors stays text', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const page = await site.open(
    `const markup = '${markup}';
const text = tf.constant(markup, { name: 'b>text' });
tf.addToCollection(markup, markup);
console.log(markup);
show(await new tf.Session().run(text), { title: markup });
imshow([[1]], { captions: [markup] });
plot({ y: [1], label: markup }, { title: markup, xlabel: markup });
select(markup, [markup]);
tf.constant(1, { name: markup });`,
    'failed',
  );
  expect(await page.locator('.problem').textContent()).toContain(markup);
  expect((await page.locator('.outputs').textContent()).split(markup)).toHaveLength(9);
  await box(page, 'b>text').click();
  expect(await page.locator('.card .facts').textContent()).toContain(markup);
  await page.getByRole('tab', { name: 'Collections' }).click();
  expect(await page.locator('.collection strong').textContent()).toBe(markup);
  expect(await page.locator('main img').count()).toBe(0);
});

test("markup in a file's name and a draft's title stays text", async () => {
  const markup = '<img src=x>';
  const page = await site.open(' ');
  await dropFiles(page, { [`${markup}.csv`]: '1' });
  expect(await page.locator('.notice').textContent()).toContain(markup);
  expect(await page.locator('.tag.file').textContent()).toBe(`${markup}.csv`);
  await typeProgram(page, `// ${markup}`);
  await button(page, 'Open').click();
  await eventually(() => page.locator('.menu-row a span').allTextContents()).toEqual([markup]);
  expect(await page.locator('img[src=x]').count()).toBe(0);
});
