/** The program that opens a dropped TensorFlow model. */
import { quote } from '../program/source.ts';

const MODEL_FILE = /\.(pb|pbtxt|meta|index|data-\d+-of-\d+)$|(^|\/)checkpoint$/;
const SAVED_MODEL = /(^|\/)saved_model\.pb(txt)?$/;

export const isModelFile = (name: string): boolean => MODEL_FILE.test(name);

function loadingLines(names: readonly string[]): string[] {
  const savedModel = names.find((name) => SAVED_MODEL.test(name));
  if (savedModel !== undefined) {
    const folder = quote(savedModel.replace(SAVED_MODEL, '') || '.');
    return [
      `const [tags] = tf.savedModel.listTags(${folder}, { files });`,
      `const model = await tf.savedModel.load(session, tags, ${folder}, { files });`,
      '',
      'for (const [key, { inputs, outputs }] of Object.entries(model.signatureDef)) {',
      "  const names = (tensors) => Object.values(tensors).map(({ name }) => name).join(', ');",
      '  console.log(`${key}: feed ${names(inputs)}; fetch ${names(outputs)}`);',
      '}',
    ];
  }

  const latestFirst = names.toSorted((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  const meta = latestFirst.find((name) => /\.meta(\.pbtxt)?$/.test(name));
  if (meta !== undefined) {
    const indexes = latestFirst.flatMap((name) => (name.endsWith('.index') ? name.slice(0, -'.index'.length) : []));
    const prefix = indexes.find((name) => meta === `${name}.meta`) ?? indexes[0];
    return [
      `const saver = tf.train.importMetaGraph(files.get(${quote(meta)}), { clearDevices: true });`,
      prefix === undefined
        ? 'await session.run(tf.globalVariablesInitializer()); // No checkpoint came with it.'
        : `await saver?.restore(session, ${quote(prefix)}, { files });`,
    ];
  }

  const graph = names.find((name) => /\.pb(txt)?$/.test(name));
  if (graph !== undefined) return [`tf.importGraphDef(files.get(${quote(graph)}), { name: '' });`];
  throw new Error('A checkpoint holds values but no graph. Drop it together with its .meta file.');
}

export function programForModel(names: readonly string[]): string {
  return [
    '// Opens the model that you dropped. The Node tab suggests what to feed and fetch.',
    `const files = await loadFiles([\n${names.map((name) => `  ${quote(name)},\n`).join('')}]);`,
    'const session = new tf.Session();',
    ...loadingLines(names),
    '',
  ].join('\n');
}
