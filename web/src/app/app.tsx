import { useSignal, useSignalEffect } from '@preact/signals';
import type { VNode } from 'preact';
import { filesOfDrop } from '../io/dropped.ts';
import { Editor } from '../panels/editor.tsx';
import { GraphPanel } from '../panels/graph/graph.tsx';
import { Inspector } from '../panels/inspector.tsx';
import { Notice } from '../panels/notice.tsx';
import { Outputs } from '../panels/outputs/outputs.tsx';
import { Problems } from '../panels/problems.tsx';
import { RunBar } from '../panels/run-bar.tsx';
import { Splitter } from '../ui/splitter.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { takeFiles } from './dropping.ts';
import { FileBar } from './file-bar.tsx';
import { Header } from './header.tsx';
import type { Workspace } from './workspace.ts';

/** A narrow screen shows one of these at a time. */
const VIEWS = ['Code', 'Graph', 'Output'] as const;

export function App({ workspace }: { workspace: Workspace }): VNode {
  const { cell } = workspace;
  const view = useSignal<(typeof VIEWS)[number]>('Output');
  const isDropping = useSignal(false);
  useSignalEffect(() => {
    if (cell.editorVisits.value > 0) view.value = 'Code';
  });

  const hasFiles = ({ dataTransfer }: DragEvent): boolean => dataTransfer?.types.includes('Files') ?? false;
  const hover = (event: DragEvent): void => {
    isDropping.value = hasFiles(event);
    if (isDropping.value) event.preventDefault();
  };
  // Caught on the way down, or the editor would paste the file's text.
  const drop = (event: DragEvent): void => {
    isDropping.value = false;
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    const dropped = filesOfDrop(event.dataTransfer);
    cell.attempt(async () => takeFiles(workspace, await dropped));
  };

  return (
    <div
      class="app"
      data-dropping={isDropping.value}
      onDragOver={hover}
      onDragLeave={() => (isDropping.value = false)}
      onDropCapture={drop}
    >
      <Header workspace={workspace} />
      <main class="workbench" data-view={view.value}>
        <div class="panel-head run-head">
          <RunBar cell={cell} />
        </div>
        <section class="panel code-column" aria-label="Code">
          <Editor cell={cell} />
        </section>
        <Problems cell={cell} />
        <FileBar workspace={workspace} />
        <Splitter label="Width of the code" side="left" percent={36} />
        <section class="graph-column" aria-label="Graph">
          <GraphPanel cell={cell} />
          <Splitter label="Height of the inspector" side="bottom" percent={32} />
          <Inspector cell={cell} tabs={['Node', 'Collections', 'Scopes']} />
        </section>
        <Splitter label="Width of the output" side="right" percent={28} />
        <section class="panel output-column" aria-label="Output">
          <div class="panel-head">
            <h2>Output</h2>
          </div>
          <Outputs cell={cell} />
        </section>
        <div class="view-tabs">
          <Tabs label="View" names={VIEWS} current={view.value} onChoose={(name) => (view.value = name)} />
        </div>
        <Notice cell={cell} />
      </main>
    </div>
  );
}
