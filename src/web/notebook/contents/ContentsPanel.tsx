import { CircleAlert, LoaderCircle } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { VList, type VListHandle } from 'virtua';
import { useStore } from 'zustand';
import { listen } from '../../../ui/listening.ts';
import { MathText } from '../../../ui/markdown/MathText.tsx';
import { indexAfterKey } from '../../panels/list-keys.ts';
import { goToHeading } from '../actions/links.ts';
import { indexIn } from '../state/contents.ts';
import { headingAt, headingsOf } from '../state/headings.ts';
import { NotebookContext, useNotebook, useNotebookState } from '../state/notebook.ts';
import { preambleOf } from '../state/preamble.ts';
import { stateWord } from '../state/state-word.ts';
import { useTabs } from '../state/tabs.ts';
import './contents.css';

const PAGE = 10;

export function ContentsPanel(): ReactNode {
  const front = useTabs(({ front }) => front);
  if (!front) return <p className="panel-note">No notebook is open.</p>;
  return (
    <NotebookContext key={front.id} value={front}>
      <Headings />
    </NotebookContext>
  );
}

function Headings(): ReactNode {
  const notebook = useNotebook();
  const headings = useNotebookState(headingsOf);
  const preamble = useNotebookState(preambleOf);
  const inView = useHeadingInView();
  // The last sections may be too short to reach the top of the view, so a choice holds until the person scrolls.
  const [chosen, setChosen] = useState<number>();
  const current = Math.min(chosen ?? inView, headings.length - 1);
  const states = useSectionStates();
  const list = useRef<VListHandle>(null);
  useEffect(() => {
    list.current?.scrollToIndex(Math.max(0, current), { align: 'nearest' });
  }, [current]);
  useEffect(() => {
    const release = ({ target }: Event) => (target as Element).closest?.('.nb-list') && setChosen(undefined);
    return listen(window, ['wheel', 'pointerdown', 'keydown'], release, { capture: true, passive: true });
  }, []);

  if (headings.length === 0) return <p className="panel-note">The headings of markdown cells show here.</p>;
  const top = Math.min(...headings.map(({ level }) => level));
  const go = (index: number, withKeyboard: boolean): void => {
    const cellId = headings[index]?.cellId;
    if (!cellId) return;
    setChosen(index);
    if (withKeyboard) goToHeading(notebook, cellId);
    else notebook.set({ scrollWish: { cellId, to: 'top' } });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const index =
      event.key === 'Enter' ? Math.max(0, current) : indexAfterKey(event.key, current, headings.length, PAGE);
    if (index === undefined) return;
    event.preventDefault();
    go(index, event.key === 'Enter');
  };

  return (
    <VList
      ref={list}
      className="nb-contents"
      role="listbox"
      aria-label="Headings"
      aria-activedescendant={current >= 0 ? `nb-heading-${current}` : undefined}
      tabIndex={0}
      data-panel-focus
      data={headings}
      keepMounted={[Math.max(0, current)]}
      onKeyDown={onKeyDown}
    >
      {({ level, text }, index) => (
        // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the keyboard
        <div
          key={index}
          id={`nb-heading-${index}`}
          className="nb-heading row pickable"
          role="option"
          aria-selected={index === current}
          aria-posinset={index + 1}
          aria-setsize={headings.length}
          data-top={level === top}
          title={text}
          style={{ paddingLeft: 8 + 12 * (level - top) }}
          onClick={() => go(index, true)}
        >
          <span className="truncate">
            <MathText text={text || 'Untitled'} preamble={preamble} />
          </span>
          {states.get(index) === 'running' && <LoaderCircle className="spin" role="img" aria-label="Running" />}
          {states.get(index) === 'failed' && <CircleAlert data-failed role="img" aria-label="Failed" />}
        </div>
      )}
    </VList>
  );
}

function useHeadingInView(): number {
  const notebook = useNotebook();
  return useStore(notebook.scrolled, ({ place }) =>
    headingAt(notebook.state, indexIn(notebook.state.order, place?.row) + 1),
  );
}

/** By heading, whether a cell under it is running or has failed. */
function useSectionStates(): ReadonlyMap<number, 'running' | 'failed'> {
  const notebook = useNotebook();
  const statuses = useNotebookState((state) => state.statuses);
  const headings = useNotebookState(headingsOf);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `headingAt` reads the headings
  return useMemo(() => {
    const states = new Map<number, 'running' | 'failed'>();
    for (const [index, id] of notebook.state.order.entries()) {
      const state = stateWord(statuses.get(id));
      if (state === 'running' || state === 'failed') states.set(headingAt(notebook.state, index), state);
    }
    return states;
  }, [notebook, statuses, headings]);
}
