import { type ReactNode, useCallback, useState } from 'react';
import { useStore } from 'zustand';
import { onDemand } from '../../ui/lazy-module.tsx';
import { Resizable, Rest } from '../shell/Split.tsx';
import { CellList } from './cells/CellList.tsx';
import { registerCommands } from './commands/register.ts';
import { FindBar } from './find/FindBar.tsx';
import { useFind } from './find/store.ts';
import { Header } from './header/Header.tsx';
import { LinksBar } from './header/LinksBar.tsx';
import { scratchOf } from './scratch/store.ts';
import { NotebookContext, useNotebook, useNotebookState } from './state/notebook.ts';
import { startSync } from './state/sync.ts';
import { bringToFront, useTabs } from './state/tabs.ts';
import { EmptyState, OpenFailure } from './tabs/EmptyState.tsx';
import { Tabs } from './tabs/Tabs.tsx';
import { BannerPointer, KernelBanners } from './waiting/Banners.tsx';
import './notebook.css';

const ScratchCell = onDemand(async () => (await import('./scratch/ScratchCell.tsx')).ScratchCell);

startSync();
registerCommands();

/** In a narrower column, two panes side by side couldn't show a line of a diff, so one goes under the other. */
const SIDE_BY_SIDE_PX = 640;

export function NotebookColumn(): ReactNode {
  const split = useTabs(({ panes }) => panes.length > 1);
  const [narrow, setNarrow] = useState(false);
  const watchWidth = useCallback((column: HTMLElement) => {
    const observer = new ResizeObserver(() => setNarrow(column.clientWidth < SIDE_BY_SIDE_PX));
    observer.observe(column);
    return () => observer.disconnect();
  }, []);
  const stacked = split && narrow;
  return (
    <section
      ref={watchWidth}
      className="nb-column split"
      aria-label="Notebook"
      data-split={split}
      data-stacked={stacked}
    >
      <Rest least="25%">
        <Pane side={0} inCorner={!split || stacked} />
      </Rest>
      {split && (
        <Resizable
          id="second-notebook"
          label="Resize the two notebooks"
          side={stacked ? 'below' : 'right'}
          initial="50%"
          least="25%"
        >
          <Pane side={1} inCorner={!stacked} />
        </Resizable>
      )}
    </section>
  );
}

/** The pane that is `inCorner` leaves room for the page's buttons at the top right. */
function Pane({ side, inCorner }: { readonly side: number; readonly inCorner: boolean }): ReactNode {
  const shown = useTabs(({ panes }) => panes[side])?.shown;
  const use = (): void => {
    // Not `shown`, which is of the last render: the keyboard may be going to a tab that has only just come on show.
    const notebook = useTabs.getState().panes[side]?.shown;
    if (notebook) bringToFront(notebook);
  };
  return (
    <div
      className="nb-pane stack"
      data-view-id={shown?.id}
      data-corner={inCorner}
      onPointerDownCapture={use}
      onFocusCapture={use}
    >
      <Tabs side={side} />
      {shown ? (
        <NotebookContext key={shown.id + shown.path} value={shown}>
          <ShownNotebook />
        </NotebookContext>
      ) : (
        <EmptyState />
      )}
    </div>
  );
}

function ShownNotebook(): ReactNode {
  const notebook = useNotebook();
  const loaded = useNotebookState(({ info }) => info !== null);
  const failure = useNotebookState((state) => state.failure);
  const finding = useFind((find) => find.notebook === notebook);
  const scratching = useStore(scratchOf(notebook), ({ isOpen }) => isOpen);
  if (!loaded) return failure && <OpenFailure notebook={notebook} failure={failure} />;
  return (
    <>
      <Header />
      {finding && <FindBar />}
      <KernelBanners />
      <div className="nb-body">
        <CellList />
        <BannerPointer />
      </div>
      <LinksBar />
      {scratching && <ScratchCell />}
    </>
  );
}
