// biome-ignore-all lint/a11y/noStaticElementInteractions: the row hears the keys and the drags of the tabs inside it

import { Plus, X } from 'lucide-react';
import { type DragEvent, type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { ACCESS_NAMES } from '../../../core/notebook/access.ts';
import { AccessIcon } from '../../../ui/card/index.ts';
import { notebookOf } from '../../../ui/card/places.ts';
import { IconButton, MenuSeparator } from '../../../ui/controls/index.ts';
import { useCards } from '../../approvals/store.ts';
import { nameOf } from '../../files/paths.ts';
import { askToRename, createNotebook } from '../actions/files.ts';
import { CommandItems, CommandMenu } from '../commands/controls.tsx';
import { type Notebook, NotebookContext, useNotebook, useNotebookState } from '../state/notebook.ts';
import { bringToFront, closeTab, enterView, placeTab, useTabs } from '../state/tabs.ts';
import './tabs.css';

const DRAG_TYPE = 'application/x-sayso-tab';

const tabId = ({ id }: Notebook): string => `nb-tab-${id}`;

/** The row of tabs of the pane on `side`. */
export function Tabs({ side }: { readonly side: number }): ReactNode {
  const { tabs = [], shown } = useTabs(({ panes }) => panes[side]) ?? {};
  const [dropIndex, setDropIndex] = useState<number>();

  const onKeyDown = ({ key, target, currentTarget }: KeyboardEvent): void => {
    // A tab's menu is inside the list for React, though not on the page.
    if (!shown || !currentTarget.contains(target as Node)) return;
    if (key === 'Delete') closeTab(shown);
    const at = tabs.indexOf(shown);
    const index = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: tabs.length - 1 }[key] ?? -1;
    const next = tabs[index];
    if (!next) return;
    bringToFront(next);
    currentTarget.querySelectorAll<HTMLElement>('[role=tab]')[index]?.focus();
  };
  const onDragOver = (event: DragEvent): void => {
    if (!event.dataTransfer.types.includes(DRAG_TYPE)) return;
    event.preventDefault();
    const boxes = [...event.currentTarget.querySelectorAll('.tab')].map((tab) => tab.getBoundingClientRect());
    setDropIndex(boxes.filter(({ left, width }) => left + width / 2 < event.clientX).length);
  };
  const onDrop = ({ dataTransfer }: DragEvent): void => {
    const dragged = useTabs.getState().tabs.find(({ id }) => id === dataTransfer.getData(DRAG_TYPE));
    const before = tabs.slice(dropIndex).find((tab) => tab !== dragged);
    if (dragged) placeTab(dragged, side, before);
    setDropIndex(undefined);
  };

  return (
    <div
      className="tab-bar nb-tabs row"
      onDragOver={onDragOver}
      onDragLeave={() => setDropIndex(undefined)}
      onDrop={onDrop}
    >
      {/* A list of tabs may hold nothing but tabs, so it adopts them and leaves their close buttons outside. */}
      {shown && <div role="tablist" aria-label="Open notebooks" aria-owns={tabs.map(tabId).join(' ')} />}
      <div className="tab-list" data-drop={dropIndex === tabs.length} onKeyDown={onKeyDown}>
        {tabs.map((notebook, index) => (
          <NotebookContext key={notebook.id} value={notebook}>
            <Tab shown={notebook === shown} dropBefore={index === dropIndex} />
          </NotebookContext>
        ))}
      </div>
      <IconButton small icon={Plus} label="New notebook" onClick={() => createNotebook()} />
    </div>
  );
}

function Tab({ shown, dropBefore }: { readonly shown: boolean; readonly dropBefore: boolean }): ReactNode {
  const notebook = useNotebook();
  const { path } = notebook;
  const name = useTabs(({ tabs }) => nameAmong(tabs, path));
  const inFront = useTabs(({ front }) => front === notebook);
  const access = useNotebookState(({ info }) => info?.access ?? 'write');
  const busy = useNotebookState(({ info }) => info?.kernel.status === 'busy');
  const waiting = useCards(({ cards }) => cards.some((card) => notebookOf(card) === path));
  const [menuOpen, setMenuOpen] = useState(false);
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // It forces a layout, which a lone tab has no need of.
    if (shown && useTabs.getState().tabs.length > 1)
      element.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [shown]);
  const notes = [waiting && 'A request is waiting', access !== 'write' && ACCESS_NAMES[access]].filter(Boolean);

  return (
    <div ref={element} className="tab row pale" data-shown={shown} data-front={inFront} data-drop={dropBefore}>
      <button
        type="button"
        role="tab"
        className="tab-label row"
        id={tabId(notebook)}
        draggable
        aria-selected={shown}
        aria-description={notes.join('. ') || undefined}
        tabIndex={shown ? 0 : -1}
        title={[path, ...notes].join('\n')}
        onClick={() => enterView(notebook)}
        onDoubleClick={() => askToRename(path)}
        onAuxClick={({ button }) => button === 1 && closeTab(notebook)}
        onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAG_TYPE, notebook.id)}
        onContextMenu={(event) => {
          event.preventDefault();
          setMenuOpen(true);
        }}
      >
        {waiting ? <span className="dot" /> : busy && !shown && <span className="dot nb-busy" />}
        <AccessIcon level={access} />
        <span className="truncate">{name}</span>
      </button>
      <button
        type="button"
        className="tab-close"
        aria-label={`Close ${name}`}
        tabIndex={shown ? 0 : -1}
        onClick={() => closeTab(notebook)}
      >
        <X />
      </button>
      {menuOpen && (
        <CommandMenu
          open
          onOpenChange={setMenuOpen}
          align="start"
          trigger={<span className="nb-tab-anchor" aria-hidden />}
        >
          <CommandItems ids={['view-beside', 'other-side', 'rename']} />
          <MenuSeparator />
          <CommandItems ids={['close', 'close-others', 'close-all']} />
        </CommandMenu>
      )}
    </div>
  );
}

/** The file's name, or its path where another notebook has that name too. */
function nameAmong(tabs: readonly Notebook[], path: string): string {
  return tabs.some((other) => other.path !== path && nameOf(other.path) === nameOf(path)) ? path : nameOf(path);
}
