import type { ReactNode } from 'react';
import { type Filter, LONGEST_CELL, type TableColumn } from '../../../core/tables/table.ts';
import { Visible } from '../../../ui/code/index.ts';
import { Menu, MenuItem, MenuSeparator, type Point, triggerAt } from '../../../ui/controls/index.ts';
import { copyCells } from './actions.ts';
import { type Selection, selected } from './selection.ts';
import { useTable, withFilter } from './state.ts';
import { wordFilter } from './wording.ts';

const MOST_PINNED_ROWS = 10;

interface CellMenuProps {
  readonly at: Point;
  readonly selection: Selection;
  onClose(): void;
}

export function CellMenu({ at, selection, onClose }: CellMenuProps): ReactNode {
  const table = useTable();
  const { page, state, change } = table;
  const columns = [...page.index, ...page.columns];
  const rows = selected(page.positions, selection, 0);
  const keys = selected(columns, selection, 1).map(({ key }) => key);
  const noun = rows.length > 1 ? 'rows' : 'row';
  const arePinned = rows.every((row) => state.pinnedRows.includes(row));
  const pinnedRows = arePinned
    ? state.pinnedRows.filter((row) => !rows.includes(row))
    : [...new Set([...state.pinnedRows, ...rows])];
  const column = columns[selection.active[1]];
  const isCounter = selection.active[1] < page.index.length && column?.kind === 'other';
  const filters =
    column && rows.length * keys.length === 1 && !isCounter ? filtersFor(column, selection.active[0]) : [];
  return (
    <Menu open trigger={triggerAt(at, 'Cell menu')} onOpenChange={onClose}>
      <MenuItem keys="Mod-C" onSelect={() => copyCells(table, rows, keys)}>
        Copy
      </MenuItem>
      <MenuItem onSelect={() => copyCells(table, rows, null)}>Copy the {noun}</MenuItem>
      <MenuItem disabled={pinnedRows.length > MOST_PINNED_ROWS} onSelect={() => change({ pinnedRows })}>
        {arePinned ? 'Unpin' : 'Pin'} the {noun}
      </MenuItem>
      {filters.length > 0 && <MenuSeparator />}
      {filters.map((filter) => (
        <MenuItem key={filter.test} onSelect={() => change({ filters: withFilter(state.filters, filter) })}>
          Only where <Visible text={wordFilter(filter).replace(/(?<=^.{60}).+/su, '…')} />
        </MenuItem>
      ))}
    </Menu>
  );
}

function filtersFor({ key, kind, cells, plain }: TableColumn, row: number): Filter[] {
  const cell = plain?.[row] ?? cells[row];
  if (typeof cell !== 'string')
    return (['missing', 'present'] as const).map((test) => ({ column: key, test, values: [] }));
  if (kind === 'other' || [...cell].length > LONGEST_CELL) return [];
  const values = [kind === 'time' ? cell.replace(/(?<=:\d\d(?:\.\d+)?)[-+][\d:]+$/, '') : cell];
  return (['is', 'is-not'] as const).map((test) => ({ column: key, test, values }));
}
