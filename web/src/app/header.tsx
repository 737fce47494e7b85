import { useSignal } from '@preact/signals';
import { BookOpen, Download, FolderOpen, Link, SunMoon, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { lessons } from 'virtual:lessons';
import logo from '../../logo.svg';
import { shorten } from '../display/format.ts';
import { downloadScript } from '../model/saving.ts';
import type { Device, ExportFormat } from '../sandbox/protocol.ts';
import { Button, Dialog, Menu } from '../ui/controls.tsx';
import { downloadFiles } from '../ui/download.ts';
import { deleteDraft, listDrafts, MAIN_DRAFT, type Draft } from './drafts.ts';
import { encodeProgram } from './link.ts';
import { toggleTheme } from './theme.ts';
import type { Workspace } from './workspace.ts';

const NEW_PROGRAM = `const x = tf.placeholder(tf.float32, [null], { name: 'x' });
const y = tf.square(x, { name: 'y' });

const session = new tf.Session();
show(await session.run(y, [[x, [1, 2, 3]]]));
`;

const EXPORTS: [ExportFormat, string][] = [
  ['pb', 'GraphDef (.pb)'],
  ['pbtxt', 'GraphDef as text (.pbtxt)'],
  ['metagraph', 'MetaGraph with checkpoint'],
  ['savedmodel', 'SavedModel'],
];

interface Props {
  workspace: Workspace;
}

function DraftItem({ workspace, draft: { id, text, savedAt } }: Props & { draft: Draft }): VNode {
  const title = shorten(
    text
      .trim()
      .split('\n')[0]
      ?.replace(/^\/\/\s*/, '') || 'Empty',
    34,
  );
  const isOpen = workspace.draft.value === id;
  const remove = (): void => {
    if (confirm(`Delete the draft “${title}”?`)) workspace.cell.attempt(() => deleteDraft(id));
  };
  return (
    <div class="menu-row">
      <a href={id === MAIN_DRAFT ? '#' : `#draft=${id}`} aria-current={isOpen}>
        <span>{title}</span>
        <small>{new Date(savedAt).toLocaleDateString(undefined, { month: 'short', day: 'numeric' })}</small>
      </a>
      <Button label={`Delete ${title}`} icon={Trash2} look="icon" disabled={isOpen} onClick={remove} />
    </div>
  );
}

function OpenMenu({ workspace }: Props): VNode {
  const items = (): VNode => {
    const drafts = listDrafts();
    return (
      <>
        <button type="button" onClick={() => workspace.create(NEW_PROGRAM)}>
          New program
        </button>
        {drafts.length > 0 && <h2>Your drafts</h2>}
        {drafts.map((draft) => (
          <DraftItem workspace={workspace} draft={draft} />
        ))}
        <h2>Programs from the lessons</h2>
        {lessons.map(({ name, title }) => (
          <a href={`#lesson=${name}`}>{title}</a>
        ))}
      </>
    );
  };
  return <Menu label="Open" icon={FolderOpen} items={items} />;
}

function DownloadMenu({ workspace: { cell, notebook } }: Props): VNode {
  const save = async (format: ExportFormat): Promise<void> =>
    downloadFiles(`${format}.zip`, await notebook.ask('exportGraph', format));
  const items = (): VNode => (
    <>
      <button type="button" onClick={() => downloadScript(cell)}>
        Script for Node
      </button>
      <h2>For TensorFlow</h2>
      {EXPORTS.map(([format, label]) => (
        <button type="button" onClick={() => cell.attempt(() => save(format))}>
          {label}
        </button>
      ))}
    </>
  );
  return <Menu label="Download" icon={Download} items={items} />;
}

function Share({ workspace: { cell, notebook } }: Props): VNode {
  const link = useSignal('');
  const isCopied = useSignal(false);
  const share = async (): Promise<void> => {
    link.value = new URL(`#program=${encodeProgram(cell.document.text)}`, location.href).href;
    // A page on plain http has no clipboard, and a reader may refuse it. The link is on show either way.
    isCopied.value = await Promise.resolve()
      .then(() => navigator.clipboard.writeText(link.value))
      .then(
        () => true,
        () => false,
      );
  };
  return (
    <>
      <Button label="Share" icon={Link} look="quiet" onClick={() => cell.attempt(share)} />
      {link.value && (
        <Dialog title="Share this program" onClose={() => (link.value = '')}>
          <div class="stack">
            <input readOnly aria-label="Link" value={link.value} />
            <p class="hint">
              {isCopied.value ? 'Copied. ' : ''}The link holds the program itself, so nothing is uploaded.
              {notebook.files.value.size > 0 && ' It does not hold your files: send those with it.'}
            </p>
          </div>
        </Dialog>
      )}
    </>
  );
}

function DeviceSwitch({ workspace: { cell, notebook } }: Props): VNode {
  const choose = async (device: Device): Promise<void> => {
    const { gpu } = navigator as { gpu?: { requestAdapter(): Promise<unknown> } };
    if (device === 'gpu' && !(await gpu?.requestAdapter()))
      throw new Error('This browser offers no WebGPU adapter, so programs run on the CPU.');
    notebook.device.value = device;
    cell.run();
  };
  return (
    <div class="switch" role="group" aria-label="Device">
      {(['cpu', 'gpu'] as const).map((device) => (
        <button
          type="button"
          aria-pressed={notebook.device.value === device}
          onClick={() => cell.attempt(() => choose(device))}
        >
          {device.toUpperCase()}
        </button>
      ))}
    </div>
  );
}

export function Header({ workspace }: Props): VNode {
  return (
    <header class="masthead">
      <h1 class="brand">
        <img src={logo} alt="" width={22} height={22} />
        <span>Sessile</span>
      </h1>
      <OpenMenu workspace={workspace} />
      <a class="button quiet" href="lessons/index.html">
        <BookOpen size={15} aria-hidden="true" />
        <span>Lessons</span>
      </a>
      <span class="grow" />
      <DeviceSwitch workspace={workspace} />
      <Share workspace={workspace} />
      <DownloadMenu workspace={workspace} />
      <Button label="Switch between light and dark" icon={SunMoon} look="icon" onClick={toggleTheme} />
    </header>
  );
}
