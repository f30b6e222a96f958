import { UnfoldVertical } from 'lucide-react';
import { memo, type ReactNode, useState } from 'react';
import { counted } from '../../core/text.ts';
import { diffRows, foldContext, type Row, type Stretch } from './diff-rows.ts';
import { Lines } from './Lines.tsx';
import { useLanguages } from './languages.ts';

interface DiffProps {
  readonly before: string;
  readonly after: string;
  readonly language?: string;
  /** Folds no context, as for code that is about to run. */
  readonly whole?: boolean;
}

const keyOf = (row: Row | undefined): string => `${row?.kind}${row?.number}`;

export const Diff = memo(function Diff({ before, after, language, whole }: DiffProps): ReactNode {
  useLanguages();
  const rows = diffRows(before, after, language);
  const stretches = whole ? [{ folded: false, rows }] : foldContext(rows);
  return (
    <pre className="code numbered diff">
      {stretches.map((stretch) => (
        <Rows key={keyOf(stretch.rows[0])} {...stretch} outOf={rows.length} />
      ))}
    </pre>
  );
});

function Rows({ folded, rows, outOf }: Stretch & { readonly outOf: number }): ReactNode {
  const [opened, setOpened] = useState(false);
  if (folded && !opened) {
    return (
      <button type="button" className="diff-fold row pale" onClick={() => setOpened(true)}>
        <UnfoldVertical />
        Show {counted(rows.length, 'unchanged line')}
      </button>
    );
  }
  return <Lines rows={rows} outOf={outOf} />;
}
