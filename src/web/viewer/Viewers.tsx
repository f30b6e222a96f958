import './viewer.css';
import { Download, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { spellInvisible } from '../../ui/code/invisible.ts';
import { IconButton } from '../../ui/controls/index.ts';
import { logFault } from '../attempt.ts';
import { call } from '../connection.ts';
import { askToDiscard } from '../dialog.ts';
import { download } from '../files/operations.ts';
import { nameOf } from '../files/paths.ts';
import { useTabs } from '../notebook/state/tabs.ts';
import { FileViewer } from './FileViewer.tsx';
import { closeViewer, openViewer, unsaved, useViewerFocusWish, useViewers, type Viewed } from './store.ts';
import { KernelTable } from './table/KernelTable.tsx';
import { findTextFile } from './text-file.ts';

const titleOf = ({ path, variable }: Viewed): string => spellInvisible(variable ?? nameOf(path));

/** Two notebooks may each have a `df`. */
function titleAmong(open: readonly Viewed[], viewed: Viewed): string {
  const { variable, path } = viewed;
  const hasTwin = variable && open.some((other) => other.variable === variable && other.path !== path);
  return hasTwin ? `${titleOf(viewed)} in ${spellInvisible(nameOf(path))}` : titleOf(viewed);
}

// A file's reader may hold all of it in memory.
useViewers.subscribe(({ open }, before) => {
  for (const { path, variable } of before.open)
    if (!variable && !open.some((other) => other.path === path)) call('table.close', { path }).catch(logFault);
});

/** Closes it, and passes the keyboard on to the next viewer or to the notebook. */
function leave({ id }: Viewed): void {
  closeViewer(id);
  const { frontId } = useViewers.getState();
  if (frontId) useViewerFocusWish.setState(frontId, true);
  else useTabs.getState().front?.set({ focusWish: true });
}

export function Viewers(): ReactNode {
  const { open, frontId } = useViewers();
  const front = open.find(({ id }) => id === frontId);
  const body = useRef<HTMLDivElement>(null);
  const tabs = useRef<HTMLUListElement>(null);
  const wish = useViewerFocusWish();
  // An editor takes the keyboard from here once it has its text.
  useEffect(() => {
    if (!wish) return;
    (body.current?.querySelector<HTMLElement>('.cm-content') ?? body.current)?.focus();
    useViewerFocusWish.setState(null, true);
  }, [wish]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the tab in front is found in the DOM
  useEffect(() => {
    tabs.current?.querySelector('[data-shown=true]')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [frontId]);

  const close = async (viewed: Viewed): Promise<void> => {
    await findTextFile(viewed.id)?.save();
    if (unsaved.has(viewed.id)) askToDiscard(titleOf(viewed), () => leave(viewed));
    else leave(viewed);
  };
  return (
    <section className="viewers stack" aria-label="Viewer">
      <div className="tab-bar row">
        <ul ref={tabs} className="tab-list">
          {open.map((viewed) => (
            <li key={viewed.id} className="tab row pale" data-shown={viewed === front}>
              <button
                type="button"
                className="tab-label row"
                title={viewed.variable ? `${viewed.variable} in ${viewed.path}` : viewed.path}
                aria-current={viewed === front}
                onClick={() => openViewer(viewed)}
                onAuxClick={({ button }) => button === 1 && close(viewed)}
              >
                <span className="truncate">{titleAmong(open, viewed)}</span>
              </button>
              <button
                type="button"
                className="tab-close"
                aria-label={`Close ${titleOf(viewed)}`}
                onClick={() => close(viewed)}
              >
                <X />
              </button>
            </li>
          ))}
        </ul>
        {front && !front.variable && (
          <IconButton small icon={Download} label="Download" onClick={() => download([front.path])} />
        )}
      </div>
      <div ref={body} key={frontId} className="viewer-body stack" tabIndex={-1}>
        {front?.variable ? (
          <KernelTable viewed={front} name={front.variable} />
        ) : (
          front && <FileViewer viewed={front} />
        )}
      </div>
    </section>
  );
}
