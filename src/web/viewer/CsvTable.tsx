import { type ReactNode, useMemo, useState } from 'react';
import { Button, Menu, MenuChoices } from '../../ui/controls/index.ts';
import { extensionOf } from '../files/paths.ts';
import { orderOf, pageOf, parseCsv } from './csv.ts';
import { DELIMITERS } from './csv-delimiter.ts';
import { FIRST_PAGE, Table } from './Table.tsx';

const CHOICES = Object.entries(DELIMITERS).map(([id, plural]) => ({ id, name: `Split at ${plural}` }));

interface CsvTableProps {
  readonly name: string;
  readonly text: string;
  readonly cut: boolean;
  /** Goes at the end of the foot. */
  readonly children: ReactNode;
}

export function CsvTable({ name, text, cut, children }: CsvTableProps): ReactNode {
  const [query, setQuery] = useState(FIRST_PAGE);
  const [chosen, setChosen] = useState<string>();
  const delimiter = chosen ?? (extensionOf(name) === 'tsv' ? '\t' : undefined);
  const csv = useMemo(() => parseCsv(text, { cut, delimiter }), [text, cut, delimiter]);
  const order = useMemo(() => orderOf(csv, query.sort), [csv, query.sort]);
  const choose = (id: string): void => {
    setChosen(id);
    setQuery(FIRST_PAGE);
  };
  const trigger = (
    <Button small variant="quiet">
      {CHOICES.find(({ id }) => id === csv.delimiter)?.name ?? `Split at ${csv.delimiter}`}
    </Button>
  );
  return (
    <>
      {csv.preamble.length > 0 && <p className="viewer-notice">Above the header: {csv.preamble.join(' · ')}</p>}
      {csv.width === 0 && <p className="viewer-notice">The file is empty.</p>}
      {csv.fault && <p className="viewer-notice">{csv.fault}</p>}
      <Table name={name} page={pageOf(csv, order, query)} query={query} onQuery={setQuery}>
        {order.asText && <span>Sorted as text</span>}
        <Menu trigger={trigger} side="top" align="end">
          <MenuChoices value={csv.delimiter} choices={CHOICES} onPick={choose} />
        </Menu>
        {children}
      </Table>
    </>
  );
}
