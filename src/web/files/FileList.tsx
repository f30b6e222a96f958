import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import type { WorkspaceEntry } from '../../core/workspace.ts';
import type { Point } from '../../ui/controls/index.ts';
import { useDropInto } from './dropping.ts';
import { FileRow, ROW_HEIGHT } from './FileRow.tsx';
import { handleListKey, selectedIn } from './list-keys.ts';
import { ContextMenu } from './menus.tsx';
import { select, useFiles, useView } from './store.ts';

interface FileListProps {
  readonly entries: readonly WorkspaceEntry[];
  /** The end of the entries has come near. */
  onEnd(): void;
}

const rowId = (index: number): string => `file-${index}`;

/** The keyboard stays on the list itself, since a row loses its DOM when it scrolls away. */
export function FileList({ entries, onEnd }: FileListProps): ReactNode {
  const { selected, active, clipboard, dialog } = useFiles();
  const drop = useDropInto(useView(({ directory }) => directory));
  const list = useRef<HTMLDivElement>(null);
  const rows = useRef<VirtualizerHandle>(null);
  const [menuAt, setMenuAt] = useState<Point | null>(null);
  const chosen = useMemo(() => new Set(selected), [selected]);
  const cut = useMemo(() => new Set(clipboard?.cut ? clipboard.paths : []), [clipboard]);
  const activeIndex = entries.findIndex(({ path }) => path === active);
  const found = activeIndex >= 0;

  // biome-ignore lint/correctness/useExhaustiveDependencies: a row that only shifts, as files come and go, isn't followed
  useEffect(() => {
    // A row that has just been clicked must still be under the pointer for a second click.
    const isPointedAt = document.getElementById(rowId(activeIndex))?.matches(':hover');
    if (found && !isPointedAt) rows.current?.scrollToIndex(activeIndex, { align: 'nearest' });
  }, [active, found]);

  // When the row with the keyboard goes, the one that takes its place has it, unselected.
  const last = useRef({ active, activeIndex });
  useEffect(() => {
    const heir = entries[Math.min(last.current.activeIndex, entries.length - 1)];
    if (activeIndex < 0 && heir && active === last.current.active) useFiles.setState({ active: heir.path });
    last.current = { active, activeIndex };
  }, [entries, active, activeIndex]);

  // A dialog that was opened from a menu has nothing to hand the keyboard back to.
  useEffect(() => {
    if (!dialog) return;
    return () => {
      if (document.activeElement === document.body) list.current?.focus();
    };
  }, [dialog]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'ContextMenu' || (event.key === 'F10' && event.shiftKey)) {
      const box = (document.getElementById(rowId(activeIndex)) ?? event.currentTarget).getBoundingClientRect();
      setMenuAt({ x: box.x + 24, y: box.y + ROW_HEIGHT });
    } else if (!handleListKey(event, entries)) return;
    event.preventDefault();
  };
  const onContextMenu = (event: MouseEvent): void => {
    event.preventDefault();
    if (!(event.target as Element).closest('[role=option]')) select([]);
    setMenuAt({ x: event.clientX, y: event.clientY });
  };

  return (
    <>
      <div
        ref={list}
        className="file-list"
        role="listbox"
        aria-label="Files in this folder"
        aria-multiselectable
        aria-activedescendant={found ? rowId(activeIndex) : undefined}
        tabIndex={0}
        data-panel-focus
        onKeyDown={onKeyDown}
        onContextMenu={onContextMenu}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) =>
          scrollHeight - scrollTop < 3 * clientHeight && onEnd()
        }
        {...drop}
      >
        <Virtualizer ref={rows} data={entries} itemSize={ROW_HEIGHT} keepMounted={found ? [activeIndex] : []}>
          {(entry, index) => (
            <FileRow
              key={entry.path}
              id={rowId(index)}
              entries={entries}
              index={index}
              selected={chosen.has(entry.path)}
              active={index === activeIndex}
              cut={cut.has(entry.path)}
              onMenu={setMenuAt}
            />
          )}
        </Virtualizer>
      </div>
      {menuAt && (
        <ContextMenu
          at={menuAt}
          entries={selectedIn(entries)}
          onClose={() => {
            setMenuAt(null);
            list.current?.focus();
          }}
        />
      )}
    </>
  );
}
