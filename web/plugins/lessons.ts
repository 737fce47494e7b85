/** Turns web/lessons/*.md into pages. A `js` block becomes a `<sessile-playground>` with the attributes on its fence. */
import { Marked, type Tokens } from 'marked';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Plugin } from 'vite';

const FOLDER = path.join(import.meta.dirname, '../lessons');
const MODULE = 'virtual:lessons';

export interface Lesson {
  name: string;
  title: string;
  /** The code of all its examples, which share one session and so make one program. */
  program: string;
  files: string[];
}

const markdownOf = (name: string): string => readFileSync(path.join(FOLDER, `${name}.md`), 'utf8');
const isExample = (token: { type: string; lang?: string }): token is Tokens.Code =>
  token.type === 'code' && /^js\b/.test(token.lang ?? '');

function lessonOf(name: string): Lesson {
  const markdown = markdownOf(name);
  const examples = new Marked().lexer(markdown).filter(isExample);
  return {
    name,
    title: /^# (.*)/.exec(markdown)?.[1]?.replaceAll('`', '') ?? name,
    program: `${examples.map(({ text }) => text).join('\n\n')}\n`,
    files: examples.flatMap(({ lang }) => /files="(.*?)"/.exec(lang ?? '')?.[1]?.split(' ') ?? []),
  };
}

/** In the order in which the index page links to them. */
export function readLessons(): Lesson[] {
  return Array.from(markdownOf('index').matchAll(/\]\(([\w-]+)\.html\)/g), ([, name = '']) => lessonOf(name));
}

function exampleHtml(token: Tokens.Code): string | false {
  if (!isExample(token)) return false;
  const attributes = token.lang?.slice('js'.length) ?? '';
  return `<sessile-playground session="lesson"${attributes}><script type="text/plain">\n${token.text}\n</script></sessile-playground>\n`;
}

function pageOf(name: string, lessons: Lesson[]): string {
  const index = lessons.findIndex((lesson) => lesson.name === name);
  const linkTo = (lesson: Lesson | undefined, rel: string, word: string): string =>
    index >= 0 && lesson ? `<a rel="${rel}" href="${lesson.name}.html"><small>${word}</small>${lesson.title}</a>` : '';
  const slots: Record<string, string> = {
    title: lessonOf(name).title,
    playground: index < 0 ? '../index.html' : `../index.html#lesson=${name}`,
    body: new Marked({ renderer: { code: exampleHtml } }).parse(markdownOf(name), { async: false }),
    neighbours: linkTo(lessons[index - 1], 'prev', 'Previous') + linkTo(lessons[index + 1], 'next', 'Next'),
  };
  return readFileSync(path.join(FOLDER, 'template.html'), 'utf8').replace(
    /\{\{(\w+)\}\}/g,
    (_, slot: string) => slots[slot] ?? '',
  );
}

export const lessonPages = (): string[] =>
  ['index', ...readLessons().map(({ name }) => name)].map((name) => path.join(FOLDER, `${name}.html`));

export function lessons(): Plugin {
  const [all, pages] = [readLessons(), lessonPages()];
  return {
    name: 'sessile:lessons',
    enforce: 'pre',
    applyToEnvironment: ({ name }) => name === 'client',
    resolveId: (id) => (id === MODULE || pages.includes(path.normalize(id)) ? id : undefined),
    load(id) {
      if (id === MODULE) return `export const lessons = ${JSON.stringify(all)};`;
      return pages.includes(path.normalize(id)) ? pageOf(path.basename(id, '.html'), all) : undefined;
    },
    generateBundle() {
      for (const file of new Set(all.flatMap(({ files }) => files))) {
        this.emitFile({ type: 'asset', fileName: `lessons/${file}`, source: readFileSync(path.join(FOLDER, file)) });
      }
    },
  };
}
