import { expect, test } from 'vitest';
import { hierarchyOf, openByDefault } from '../../web/src/graph/hierarchy.ts';
import { sceneOf } from '../../web/src/graph/scene.ts';
import { run } from './run.js';

async function openingScene(text) {
  const { nodes } = (await run(text)).snapshot;
  const hierarchy = hierarchyOf(nodes);
  const open = openByDefault(hierarchy, nodes);
  return {
    hierarchy,
    ...sceneOf(
      nodes,
      hierarchy,
      ({ key }) => open.has(key),
      () => false,
    ),
  };
}

test('a variable is one box, and initializers and gradients are put aside', async () => {
  const { boxes, hierarchy } = await openingScene(`const w = tf.getVariable('w', [2]);
tf.gradients(tf.square(w), [w]);
tf.globalVariablesInitializer();`);
  expect(boxes.map(({ label, kind }) => [label, kind])).toEqual([
    ['w', 'variable'],
    ['Square', 'op'],
  ]);
  expect(hierarchy.aside.map(({ label }) => label)).toEqual(['gradients', 'init']);
});

test('data, reference and control edges are told apart, and data edges carry shapes', async () => {
  const { links } = await openingScene(`const v = new tf.Variable([1, 2], { name: 'v' });
tf.group(tf.assign(v, tf.square(v)), { name: 'step' });`);
  expect(links.map(({ from, kind, to }) => `${from.label} ${kind} ${to.label}`)).toEqual([
    'v data Square',
    'v reference Assign',
    'Square data Assign',
    'Assign control step',
  ]);
  expect(links[0].label).toBe('2');
});

test('a long chain with no scopes folds into a few runs that hold every node', async () => {
  const { boxes, boxOf } = await openingScene('let x = tf.constant(1);\nfor (let i = 1; i < 3000; i++) x = x.neg();');
  expect(boxes.length).toBeLessThan(25);
  expect(boxes.reduce((sum, { item }) => sum + item.size, 0)).toBe(3000);
  expect(boxOf.every(Boolean)).toBe(true);
});
