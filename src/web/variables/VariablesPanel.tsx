import './variables.css';
import { Table2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { VList } from 'virtua';
import { byName } from '../../core/paths.ts';
import type { VariableView } from '../../protocol/workspace.ts';
import { reveal, useFront } from '../bridge.ts';
import { Filter } from '../panels/Filter.tsx';
import { useKernelNews } from '../panels/following.ts';
import { useAnswer } from '../panels/use-answer.ts';
import { openViewer } from '../viewer/store.ts';
import { describeKind, NOT_READY } from './wording.ts';

const MOST_CELLS = 4;

export function VariablesPanel(): ReactNode {
  const path = useFront(({ notebookPath }) => notebookPath);
  const [filter, setFilter] = useState('');
  return (
    <>
      <div className="panel-tools row">
        <Filter label="Filter the variables by name or type" value={filter} onFilter={setFilter} data-panel-focus />
      </div>
      {path === null ? (
        <p className="panel-note">Open a notebook to see its variables.</p>
      ) : (
        <Variables key={path} path={path} filter={filter.trim().toLowerCase()} />
      )}
    </>
  );
}

function Variables({ path, filter }: { readonly path: string; readonly filter: string }): ReactNode {
  const news = useKernelNews(path);
  const { value, failure } = useAnswer('variables.list', news?.kernel === 'ready' ? { path } : null, news?.version);
  if (!news) return null;
  const busy = news.kernel === 'busy';
  if (news.kernel !== 'ready' && !(busy && value?.length))
    return <p className="panel-note">{NOT_READY[news.kernel]}</p>;
  if (!value) return failure && <p className="panel-note">{failure}</p>;
  if (value.length === 0) return <p className="panel-note">No variables yet. Run a cell that defines some.</p>;
  const shown = value
    .filter(({ name, type }) => `${name} ${type}`.toLowerCase().includes(filter))
    .sort((a, b) => byName(a.name, b.name));
  return (
    <>
      {shown.length === 0 ? (
        <p className="panel-note">No variable matches.</p>
      ) : (
        <VList className="variables" role="list" aria-label="Variables" aria-busy={busy} tabIndex={0} data={shown}>
          {(variable) => <VariableRow key={variable.name} path={path} variable={variable} />}
        </VList>
      )}
      {busy && <p className="panel-note variables-busy">{NOT_READY.busy}</p>}
    </>
  );
}

function VariableRow({ path, variable }: { readonly path: string; readonly variable: VariableView }): ReactNode {
  const { name, preview, isTable, cells } = variable;
  const shownCells = cells.length > MOST_CELLS ? [...cells.slice(0, 1), ...cells.slice(1 - MOST_CELLS)] : cells;
  return (
    // biome-ignore lint/a11y/useSemanticElements: the list that draws only its visible rows is made of divs
    <div className="variable" role="listitem" aria-label={name}>
      <div className="variable-head">
        {isTable ? (
          <button
            type="button"
            aria-label={`Open ${name} as a table`}
            onClick={() => openViewer({ path, variable: name })}
          >
            <code className="truncate">{name}</code>
            <Table2 />
          </button>
        ) : (
          <code className="truncate">{name}</code>
        )}
        <span className="variable-cells" data-gap={shownCells.length < cells.length}>
          {shownCells.map(({ id, position }, index) => (
            <button
              key={id}
              type="button"
              aria-label={`Go to cell ${position}`}
              title={`${index === 0 ? 'Defined' : 'Set or changed'} in cell ${position}, counted from the top`}
              onClick={() => reveal.emit({ notebookPath: path, cellId: id })}
            >
              {index === 0 ? `cell ${position}` : position}
            </button>
          ))}
        </span>
      </div>
      <p className="variable-kind truncate">{describeKind(variable)}</p>
      <p className="variable-value" title={preview}>
        {preview}
      </p>
    </div>
  );
}
