import { type ReactNode, useMemo, useState } from 'react';
import { extensionOf } from '../files/paths.ts';
import { orderOf, pageOf, parseCsv } from './csv.ts';
import { FIRST_PAGE, Table } from './Table.tsx';

interface CsvTableProps {
  readonly name: string;
  readonly text: string;
  readonly cut: boolean;
  /** Goes at the end of the foot. */
  readonly children: ReactNode;
}

export function CsvTable({ name, text, cut, children }: CsvTableProps): ReactNode {
  const [query, setQuery] = useState(FIRST_PAGE);
  const csv = useMemo(() => parseCsv(text, extensionOf(name) === 'tsv', cut), [text, name, cut]);
  const order = useMemo(() => orderOf(csv, query.sort), [csv, query.sort]);
  return (
    <>
      {csv.preamble.length > 0 && <p className="viewer-notice">Above the header: {csv.preamble.join(' · ')}</p>}
      {csv.width === 0 && <p className="viewer-notice">The file is empty.</p>}
      {csv.fault && <p className="viewer-notice">{csv.fault}</p>}
      <Table name={name} page={pageOf(csv, order, query)} query={query} onQuery={setQuery}>
        {order.asText && <span>Sorted as text</span>}
        {children}
      </Table>
    </>
  );
}
