import { FolderOpen, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { lessons } from 'virtual:lessons';
import { shorten } from '../display/format.ts';
import { Button } from '../ui/button.tsx';
import { Menu } from '../ui/menu.tsx';
import { deleteDraft, listDrafts, MAIN_DRAFT, type Draft } from './drafts.ts';
import type { Workspace } from './workspace.ts';

const NEW_PROGRAM = `const x = tf.placeholder(tf.float32, [null], { name: 'x' });
const y = tf.square(x, { name: 'y' });

const session = new tf.Session();
show(await session.run(y, [[x, [1, 2, 3]]]));
`;

/** A program's first line, which is often a comment. */
function titleOf(text: string): string {
  const [line = ''] = text.trim().split('\n');
  return shorten(line.replace(/^\/\/\s*/, '') || 'Empty', 34);
}

function DraftItem({ workspace, draft: { id, text, savedAt } }: { workspace: Workspace; draft: Draft }): VNode {
  const title = titleOf(text);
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

export function OpenMenu({ workspace }: { workspace: Workspace }): VNode {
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
