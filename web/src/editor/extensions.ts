import { autocompletion, closeBrackets, closeBracketsKeymap, completionKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { javascript, javascriptLanguage } from '@codemirror/lang-javascript';
import { bracketMatching, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { lintKeymap } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import type { Extension } from '@codemirror/state';
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { tagHighlighter, tags } from '@lezer/highlight';
import { completeApi, hoverHelp, signatureHelp } from './completion.ts';

const highlighter = tagHighlighter([
  { tag: tags.keyword, class: 'code-keyword' },
  { tag: [tags.string, tags.regexp], class: 'code-string' },
  { tag: [tags.number, tags.bool, tags.null], class: 'code-number' },
  { tag: tags.comment, class: 'code-comment' },
  { tag: [tags.function(tags.propertyName), tags.function(tags.variableName), tags.className], class: 'code-call' },
]);

/** Tab is left to the browser, so that the keyboard can always leave the editor. Ctrl+] indents. */
export const editorExtensions: Extension = [
  lineNumbers(),
  highlightSpecialChars(),
  highlightActiveLine(),
  history(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  autocompletion({ icons: false }),
  javascript(),
  javascriptLanguage.data.of({ autocomplete: completeApi }),
  syntaxHighlighting(highlighter),
  signatureHelp,
  hoverHelp,
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ 'aria-label': 'Program', tabindex: '0' }),
  keymap.of([
    ...closeBracketsKeymap,
    // Ctrl+Enter runs the program.
    ...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'),
    ...searchKeymap,
    ...historyKeymap,
    ...completionKeymap,
    ...lintKeymap,
  ]),
];
