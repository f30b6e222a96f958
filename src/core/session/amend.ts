// An amended request is one more `CellsRequest`, which is checked, shown and applied like any other.

import {
  type Amendment,
  areAlike,
  canBeRewritten,
  hasTicks,
  type OfferedChange,
  offeredIn,
} from '../approval/amendment.ts';
import type { CellsSubject, ShownChange } from '../approval/card.ts';
import { SaysoError } from '../errors.ts';
import { targetOf } from '../notebook/operations.ts';
import { hashSource } from '../text.ts';
import type { AgentEdit, ResolvedEdit } from './agent-edits.ts';
import type { CellsRequest } from './cell-requests.ts';
import type { Request } from './requests.ts';

export interface Amended {
  /** The agent's own request, and how its card showed it. */
  readonly request: CellsRequest;
  readonly subject: CellsSubject;
  readonly offered: readonly OfferedChange[];
}

/** What the agent is to hear of the person's amendments. */
export interface Outcome {
  /** The cells that got the person's text. */
  readonly rewritten: readonly string[];
  /** Indexes of the agent's edits. */
  readonly leftOut: readonly number[];
}

const MOST_UNBOUND = 3;

const EDIT_KINDS: Record<ShownChange['kind'], AgentEdit['kind']> = {
  add: 'insert',
  edit: 'update',
  delete: 'delete',
  move: 'move',
  fold: 'fold',
  unfold: 'fold',
};

/** The request whose card shows `shown`, with its change at `index` amended. */
export function amend(current: CellsRequest, shown: CellsSubject, index: number, amendment: Amendment): CellsRequest {
  const { request, subject } = current.amended ?? { request: current, subject: shown };
  const { proposed } = offeredIn(shown)[index] ?? {};
  const source = amendment.source === proposed?.after ? undefined : amendment.source;
  const leftOut = amendment.leftOut || undefined;
  if (!proposed || (source !== undefined && !canBeRewritten(proposed)) || (leftOut && !hasTicks(shown)))
    throw new SaysoError('INVALID_ARGUMENT', 'The request has no such change to amend.');

  const offered = offeredIn(shown).map((each) =>
    areAlike(each.proposed, proposed) ? { ...each, source, leftOut } : each,
  );
  if (offered.every((each) => each.source === undefined && !each.leftOut)) return request;
  const amended = { request, subject, offered };
  return { ...request, ...(subject.applied ? afterLanding(amended) : beforeLanding(amended)), amended };
}

export function outcomeOf(allowed: Request | undefined): Outcome {
  if (allowed?.kind !== 'cells' || !allowed.amended) return { rewritten: [], leftOut: [] };
  const { request, offered } = allowed.amended;
  return {
    rewritten: offered.flatMap(({ proposed, source, leftOut }) =>
      source === undefined || leftOut ? [] : proposed.cellId,
    ),
    leftOut: request.edits.flatMap((edit, index) => (offerOf(edit, offered)?.leftOut ? index : [])),
  };
}

/** Changes may depend on each other, as a rename's do, and the card says where an amendment has come between them. */
export function showAmended(
  { notebook: { runner }, amended }: CellsRequest,
  resolved: readonly ResolvedEdit[],
): Pick<CellsSubject, 'offered' | 'unbound'> {
  if (!amended) return {};
  const { offered } = amended;
  const operations = resolved.map(({ operation }) => operation);
  const lost = offered.flatMap(({ proposed: { cellType, before, after } }) =>
    cellType === 'code' ? [before, after] : [],
  );
  const unbound = runner.unbound(operations, lost).slice(0, MOST_UNBOUND);
  return { offered, unbound: unbound.map((each) => ({ ...each, name: runner.name(each.cellId, operations) })) };
}

/** The agent's changes are in the notebook, so the person's text is a further edit, which waits with the run. */
function afterLanding({ offered }: Amended): Partial<CellsRequest> {
  const edits = offered.flatMap(({ proposed: { cellId, after }, source }): AgentEdit[] =>
    source === undefined ? [] : [{ kind: 'update', cellId, expectedSourceHash: hashSource(after), text: source }],
  );
  return { edits };
}

function beforeLanding({ request, offered }: Amended): Partial<CellsRequest> {
  const dropped = request.edits.filter((edit) => offerOf(edit, offered)?.leftOut);
  const edits = request.edits
    .filter((edit) => !dropped.includes(edit))
    .map((edit) => inPlaceOfDropped(withSource(edit, offerOf(edit, offered)?.source), dropped))
    .map((edit) => withFirstHash(edit, request));
  const unwritten = dropped.filter(({ kind }) => kind === 'insert' || kind === 'update').map(targetOf);
  const deletedIds = edits.filter(({ kind }) => kind === 'delete').map(targetOf);
  const cellIds = request.runIds.filter((id) => !unwritten.includes(id) && !deletedIds.includes(id));
  // What the person does to a cell whose change they have left out is no concern of this request.
  const touched = new Set([...edits.map(targetOf), ...cellIds]);
  const sources = new Map([...request.sources].filter(([cellId]) => touched.has(cellId)));
  return { edits, sources, intent: { ...request.intent, cellIds, deletedIds } };
}

/** Several edits of one cell's source are one change on a card. */
function offerOf(edit: AgentEdit, offered: readonly OfferedChange[]): OfferedChange | undefined {
  return offered.find(({ proposed }) => proposed.cellId === targetOf(edit) && EDIT_KINDS[proposed.kind] === edit.kind);
}

function withSource(edit: AgentEdit, source: string | undefined): AgentEdit {
  if (source === undefined) return edit;
  if (edit.kind === 'insert') return { ...edit, cell: { ...edit.cell, source } };
  return edit.kind === 'update' ? { ...edit, text: source } : edit;
}

/** Its own may be that of the text which an earlier edit, now amended, would have left. */
function withFirstHash(edit: AgentEdit, { sources }: CellsRequest): AgentEdit {
  if (!('expectedSourceHash' in edit)) return edit;
  return { ...edit, expectedSourceHash: hashSource(sources.get(edit.cellId) ?? '') };
}

/** A cell that was to go next to one which won't be added goes where that one would have. */
function inPlaceOfDropped(edit: AgentEdit, dropped: readonly AgentEdit[]): AgentEdit {
  if (edit.kind !== 'insert' && edit.kind !== 'move') return edit;
  const gone = dropped.find((each) => each.kind === 'insert' && each.cell.id === edit.referenceCellId);
  if (gone?.kind !== 'insert') return edit;
  return inPlaceOfDropped({ ...edit, referenceCellId: gone.referenceCellId, position: gone.position }, dropped);
}
