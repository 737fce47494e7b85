import { render } from 'preact';
import { handleShortcut } from '../panels/shortcuts.ts';
import { App } from './app.tsx';
import { restoreTheme } from './theme.ts';
import { Workspace } from './workspace.ts';

restoreTheme();
const workspace = new Workspace();
addEventListener('keydown', (event) => handleShortcut(workspace.cell, event));
render(<App workspace={workspace} />, document.body);
