import './files.css';
import { ChevronRight, Power, Upload, X } from 'lucide-react';
import { Fragment, type KeyboardEvent, type ReactNode, useState } from 'react';
import { inDigits } from '../../core/text.ts';
import { isComposing } from '../../ui/card/keys.ts';
import { spellInvisible } from '../../ui/code/invisible.ts';
import { IconButton } from '../../ui/controls/index.ts';
import { useConnection } from '../connection.ts';
import { enterTab } from '../notebook/state/tabs.ts';
import { Filter } from '../panels/Filter.tsx';
import { useDirectoryChanges, useRunningKernels } from '../panels/following.ts';
import { useAnswer } from '../panels/use-answer.ts';
import { shutDown } from './commands.ts';
import { useDropInto } from './dropping.ts';
import { FileDialogs } from './FileDialogs.tsx';
import { FileList } from './FileList.tsx';
import { NewMenu, ViewMenu } from './menus.tsx';
import { nameOf } from './paths.ts';
import { enterDirectory, select, useFiles, useView } from './store.ts';
import { cancelUploads, chooseAndUpload, useUploads } from './uploads.ts';

const FIRST_ENTRIES = 1000;

export function FilesPanel(): ReactNode {
  const view = useView();
  const { directory } = view;
  const filter = useFiles((state) => state.filter);
  const [more, setMore] = useState({ directory, limit: FIRST_ENTRIES });
  const limit = more.directory === directory ? more.limit : FIRST_ENTRIES;
  const answer = useAnswer('files.list', { ...view, filter, limit }, useDirectoryChanges(directory));
  const { value, failure } = answer.asked?.directory === directory ? answer : {};
  const entries = value?.entries ?? [];
  const unlisted = (value?.total ?? 0) - entries.length;

  const intoList = (event: KeyboardEvent): void => {
    if ((event.key !== 'ArrowDown' && event.key !== 'Enter') || isComposing(event.nativeEvent)) return;
    event.preventDefault();
    select(entries.slice(0, 1).map(({ path }) => path));
    document.querySelector<HTMLElement>('.file-list')?.focus();
  };
  return (
    <>
      <div className="panel-tools row">
        <Filter
          label="Filter the files by name"
          value={filter}
          onFilter={(filter) => useFiles.setState({ filter })}
          onKeyDown={intoList}
        />
        <NewMenu />
        <IconButton small icon={Upload} label="Upload files" onClick={() => chooseAndUpload(directory)} />
        <ViewMenu />
      </div>
      <Crumbs directory={directory} />
      <div role="status">
        {failure && <p className="panel-note">{failure}</p>}
        {value?.total === 0 && (
          <p className="panel-note">{filter ? 'No name matches.' : 'Nothing here yet. Drop files to upload them.'}</p>
        )}
      </div>
      <FileList entries={entries} onEnd={() => unlisted > 0 && setMore({ directory, limit: 2 * entries.length })} />
      {unlisted > 0 && <p className="files-foot faint">{inDigits(unlisted)} more as you scroll or filter</p>}
      <UploadProgress />
      <RunningKernels />
      <FileDialogs />
    </>
  );
}

function Crumbs({ directory }: { readonly directory: string }): ReactNode {
  const folder = useConnection(({ welcome }) => welcome?.folder.name ?? '');
  const names = directory ? directory.split('/') : [];
  const paths = names.map((_, index) => names.slice(0, index + 1).join('/'));
  return (
    <nav className="crumbs row small-print" aria-label="Path to this folder">
      <Crumb name={folder || '/'} path="" current={directory === ''} />
      {paths.map((path) => (
        <Fragment key={path}>
          <ChevronRight />
          <Crumb name={nameOf(path)} path={path} current={path === directory} />
        </Fragment>
      ))}
    </nav>
  );
}

function Crumb({ name, path, current }: { name: string; path: string; current: boolean }): ReactNode {
  const drop = useDropInto(path);
  return (
    <button type="button" className="truncate" aria-current={current} onClick={() => enterDirectory(path)} {...drop}>
      {spellInvisible(name)}
    </button>
  );
}

function UploadProgress(): ReactNode {
  const { progress } = useUploads();
  if (!progress) return null;
  return (
    <div className="files-foot">
      <div className="files-foot-row row">
        <span className="truncate">
          {spellInvisible(nameOf(progress.path))}
          {progress.left > 0 && ` and ${inDigits(progress.left)} more`}
        </span>
        <IconButton small icon={X} label="Cancel the upload" onClick={cancelUploads} />
      </div>
      <progress aria-label="Upload" value={progress.fraction} />
    </div>
  );
}

function RunningKernels(): ReactNode {
  const paths = useRunningKernels();
  if (paths.length === 0) return null;
  return (
    <section className="files-foot" aria-label="Running kernels">
      <h3>Running kernels</h3>
      {paths.map((path) => (
        <div key={path} className="files-foot-row row">
          <span className="dot" />
          <button type="button" className="truncate" title={path} onClick={() => enterTab(path)}>
            {spellInvisible(path)}
          </button>
          <IconButton small icon={Power} label={`Shut down the kernel of ${path}`} onClick={() => shutDown(path)} />
        </div>
      ))}
    </section>
  );
}
