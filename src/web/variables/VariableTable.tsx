import { type ReactNode, useState } from 'react';
import { Button } from '../../ui/controls/index.ts';
import { useKernelNews } from '../panels/following.ts';
import { useAnswer } from '../panels/use-answer.ts';
import { FIRST_PAGE, Table } from '../viewer/Table.tsx';
import { NOT_READY } from './wording.ts';

/** The kernel pages and sorts, so only what is on show ever leaves it. */
export function VariableTable({ path, name }: { readonly path: string; readonly name: string }): ReactNode {
  const [query, setQuery] = useState(FIRST_PAGE);
  const news = useKernelNews(path);
  const sort = query.sort && { ...query.sort, id: JSON.stringify([news?.version, name, query.sort]) };
  const params = news?.kernel === 'ready' ? { ...query, sort, path, name } : null;
  const { value, failure, waiting } = useAnswer('variables.table', params, news?.version);

  if (!news) return null;
  const busy = news.kernel === 'busy';
  if (news.kernel !== 'ready' && !(busy && value)) return <p className="panel-note">{NOT_READY[news.kernel]}</p>;
  if (failure) {
    return (
      <p className="panel-note">
        {failure}{' '}
        {sort && (
          <Button small onClick={() => setQuery(FIRST_PAGE)}>
            Undo the sorting
          </Button>
        )}
      </p>
    );
  }
  return (
    value && (
      <Table name={name} page={value} query={query} onQuery={setQuery} waiting={waiting || busy}>
        {busy && <span className="viewer-late">{NOT_READY.busy}</span>}
      </Table>
    )
  );
}
