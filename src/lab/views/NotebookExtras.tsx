import type { NotebookPanel } from '@jupyterlab/notebook';
import { History } from 'lucide-react';
import { Fragment, type ReactNode, useEffect, useRef } from 'react';
import type { Card } from '../../core/approval/card.ts';
import { ACCESS_NAMES, type Access, cellAccess, notebookAccess } from '../../core/notebook/access.ts';
import type { CellStatus } from '../../core/running/types.ts';
import { type Listenable, Signal } from '../../core/signal.ts';
import { AccessIcon, Banner, MarkNotes, StatusNotes, useCardGuard } from '../../ui/card/index.ts';
import { BANNERS_AT_ONCE, type PlacedCard, placeCards } from '../../ui/card/places.ts';
import { listen } from '../../ui/listening.ts';
import type { Host } from '../host.ts';
import { onEachView } from '../jupyter.ts';
import type { LabNotebook } from '../notebook/notebook.ts';
import { openerOf } from '../workspace/read-files.ts';
import { scrollToBanner } from './banner-scroll.ts';
import { CellReports } from './CellReports.tsx';
import { CellSlot } from './CellSlot.tsx';
import { CellComments } from './Comments.tsx';
import { useCardProps } from './card-props.ts';
import { mount, useSignals } from './root.tsx';

/** The person counts as typing for this long after a key, and the notebook doesn't scroll under them. */
const TYPING_MS = 2000;

/** Gives each view of each notebook its banners, and its notes on cells. */
export function decorateNotebooks(host: Host): void {
  onEachView(host.jupyter, async (view) => {
    const { model } = view.context;
    const notebook = await host.workspace.ofModel(model);
    if (!notebook || view.isDisposed) return;
    const changed = new Signal();
    const emit = (): void => changed.emit();
    // A cell that is moved gets a new widget. Of keystrokes, only the states that they change matter.
    model.cells.changed.connect(emit);
    const stopEdits = notebook.document.changed.on(({ operations }) => {
      if (operations.some((each) => each.kind !== 'update' || each.fields.source === undefined)) emit();
    });
    // Most changes of status show nowhere here, and a long run must not redraw every cell for each.
    const noted = new Map<string, CellStatus>();
    const note = (cellIds: readonly string[]): void => {
      const showing = cellIds.filter((cellId) => {
        const status = notebook.runner.status(cellId);
        return hasNotes(status) ? noted.set(cellId, status) : noted.delete(cellId);
      });
      if (showing.length > 0) emit();
    };
    note(notebook.document.cells.map(({ id }) => id));
    const stopStatuses = notebook.runner.statusChanged.on(note);
    const root = mount(
      document.createElement('div'),
      <>
        <Extras {...{ host, notebook, view, noted, changed }} />
        <CellReports {...{ notebook, view, changed }} />
        <CellComments {...{ host, notebook, view, changed }} />
      </>,
    );
    view.disposed.connect(() => {
      model.cells?.changed.disconnect(emit);
      stopEdits();
      stopStatuses();
      root.unmount();
    });
  });
}

/** JupyterLab has its own mark for an edited cell, which doesn't outlast a reload. */
const isOutdated = ({ state, isRecalled = false }: CellStatus): boolean =>
  isRecalled || state === 'stale' || state === 'blocked';
const hasNotes = (status: CellStatus): boolean => isOutdated(status) || status.needsRestart !== undefined;

/** A kernel may hold values from runs that this page never saw. Their cell hasn't changed, but can't be vouched for. */
function withTrueCause(status: CellStatus, { runner }: LabNotebook): CellStatus {
  const { cause, isRecalled } = status;
  const isUnseen = !isRecalled && cause?.cellId && runner.status(cause.cellId).state === 'unrun';
  return isUnseen ? { ...status, cause: { ...cause, isItselfStale: true } } : status;
}

interface ExtrasProps {
  readonly host: Host;
  readonly notebook: LabNotebook;
  readonly view: NotebookPanel;
  readonly noted: ReadonlyMap<string, CellStatus>;
  readonly changed: Listenable<void>;
}

function Extras({ host, notebook, view, noted, changed }: ExtrasProps): ReactNode {
  const { gate, personRuns, pages, jupyter } = host;
  const { document, path } = notebook;
  useSignals(gate.cards.changed, changed);
  const cards = gate.cards.all;
  const { banners, marks } = placeCards(
    cards,
    path,
    document.cells.map(({ id }) => id),
  );
  const placed = Map.groupBy(banners, ({ under }) => under);
  useScrollToOldest(view, banners[0]?.card);
  if (view.isDisposed) return null;

  const wholeAccess = notebookAccess(document.metadata);
  return view.content.widgets.map((widget, index) => {
    const cell = document.find(widget.model.id);
    if (!cell) return null;
    const { id } = cell;
    const status = noted.get(id);
    const own = placed.get(id);
    // A banner says for itself what it asks.
    const otherMarks = marks.get(id)?.filter(({ cardId }) => !own?.some(({ card }) => card.id === cardId)) ?? [];
    return (
      <Fragment key={id}>
        {index === 0 && (placed.has(null) || wholeAccess !== 'write') && (
          <CellSlot cell={widget} place="above">
            <AccessNote level={wholeAccess} of="This notebook: " />
            <Banners host={host} places={placed.get(null)} />
          </CellSlot>
        )}
        {status && (
          <CellSlot cell={widget} place="between">
            <div data-outdated={isOutdated(status)}>
              {status.state === 'edited' && (
                <p className="nb-note small-print">
                  <History />
                  Edited since it ran.
                </p>
              )}
              <StatusNotes
                status={withTrueCause(status, notebook)}
                onShowCell={(cellId) => pages.show(path, { activate: false, focus: { cellId } })}
                openerOf={(file) => openerOf(jupyter, notebook, file)}
                onRun={() => personRuns.run(notebook, { cells: [id] })}
                onRestartAndRun={() => jupyter.app.commands.execute('notebook:restart-run-all')}
              />
            </div>
          </CellSlot>
        )}
        {(own || otherMarks.length > 0 || cellAccess(cell) !== 'write') && (
          <CellSlot cell={widget}>
            <AccessNote level={cellAccess(cell)} />
            <MarkNotes
              marks={otherMarks}
              onShowCard={(cardId) =>
                cards.filter((card) => card.id === cardId).map((card) => scrollToBanner(view, card))
              }
            />
            <Banners host={host} places={own} />
          </CellSlot>
        )}
      </Fragment>
    );
  });
}

function useScrollToOldest(view: NotebookPanel, oldest: Card | undefined): void {
  const typedAt = useRef(Number.NEGATIVE_INFINITY);
  const shown = useRef<string>(undefined);
  useEffect(() => {
    const note = ({ timeStamp }: Event): void => {
      typedAt.current = timeStamp;
    };
    return listen(view.node, ['keydown'], note, { capture: true });
  }, [view]);
  useEffect(() => {
    if (!oldest || shown.current === oldest.id) return;
    shown.current = oldest.id;
    const isTyping = view.content.mode === 'edit' && performance.now() - typedAt.current < TYPING_MS;
    if (view.isVisible && !isTyping) void scrollToBanner(view, oldest);
  }, [view, oldest]);
}

function Banners({ host, places = [] }: { readonly host: Host; readonly places?: readonly PlacedCard[] }): ReactNode {
  return places.slice(0, BANNERS_AT_ONCE).map(({ card }) => <CardBanner key={card.id} host={host} card={card} />);
}

function CardBanner({ host, card }: { readonly host: Host; readonly card: Card }): ReactNode {
  const { ready } = useCardGuard(card);
  return (
    <div data-card-id={card.id}>
      <Banner {...useCardProps(host, card, ready)} />
    </div>
  );
}

function AccessNote({ level, of = '' }: { readonly level: Access; readonly of?: string }): ReactNode {
  if (level === 'write') return null;
  return (
    <p className="nb-note small-print">
      <AccessIcon level={level} />
      {of + ACCESS_NAMES[level]}
    </p>
  );
}
