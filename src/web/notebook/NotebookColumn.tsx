import type { ReactNode } from 'react';
import { CellList } from './cells/CellList.tsx';
import { registerCommands } from './commands/register.ts';
import { Dialogs } from './dialogs/Dialogs.tsx';
import { FindBar } from './find/FindBar.tsx';
import { useFind } from './find/store.ts';
import { Header } from './header/Header.tsx';
import { LinksBar } from './header/LinksBar.tsx';
import { NotebookContext, useNotebook, useNotebookState } from './state/notebook.ts';
import { startSync } from './state/sync.ts';
import { useTabs } from './state/tabs.ts';
import { EmptyState, OpenFailure } from './tabs/EmptyState.tsx';
import { Tabs } from './tabs/Tabs.tsx';
import { BannerPointer, KernelBanners } from './waiting/Banners.tsx';
import './notebook.css';

startSync();
registerCommands();

export function NotebookColumn(): ReactNode {
  const { front } = useTabs();
  return (
    <section className="nb-column" aria-label="Notebook">
      <Tabs />
      {front ? (
        <NotebookContext key={front.path} value={front}>
          <FrontNotebook />
        </NotebookContext>
      ) : (
        <EmptyState />
      )}
      <Dialogs />
    </section>
  );
}

function FrontNotebook(): ReactNode {
  const notebook = useNotebook();
  const loaded = useNotebookState(({ info }) => info !== null);
  const failure = useNotebookState((state) => state.failure);
  const finding = useFind(({ opened }) => opened > 0);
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
    </>
  );
}
