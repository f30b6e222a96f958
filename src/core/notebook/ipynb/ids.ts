import { newId } from '../../text.ts';
import type { Cell } from '../cell.ts';
import { sharedEnds } from '../shared-ends.ts';

/** Enough of a cell to know it again in a file that doesn't name it. */
export interface KnownCell {
  readonly id: string;
  readonly sketch: string;
  /** Work hangs on this id, so the cell keeps it even if the file now calls it something else. */
  readonly pinned?: boolean;
}

interface FoundCell {
  readonly ownId: string | undefined;
  readonly source: string;
}

interface Slot {
  readonly sketch: string;
  /** Its id in the file, if no earlier cell has that. */
  readonly ownId: string | undefined;
  match?: KnownCell;
}

const SKETCH_END = 60;
/** How many neighbours an edited cell is compared with. */
const REACH = 30;

export function knownCell({ id, source }: Cell): KnownCell {
  return { id, sketch: sketchOf(source) };
}

function sketchOf(source: string): string {
  return source.length <= 2 * SKETCH_END
    ? source
    : source.slice(0, SKETCH_END) + source.length + source.slice(-SKETCH_END);
}

/** One id for each cell, all different. */
export function assignIds(found: readonly FoundCell[], known: readonly KnownCell[]): string[] {
  const knownById = new Map(known.map((cell) => [cell.id, cell]));
  const taken = new Set<string>();
  const slots = found.map(({ ownId, source }): Slot => {
    if (ownId === undefined || taken.has(ownId)) return { sketch: sketchOf(source), ownId: undefined };
    taken.add(ownId);
    return { sketch: sketchOf(source), ownId, match: knownById.get(ownId) };
  });
  const free = new Set(known.filter(({ id }) => !taken.has(id)));
  if (free.size > 0) {
    matchUnchanged(slots, free);
    matchEdited(slots, known, free);
  }
  return slots.map(({ ownId, match }) => (match?.pinned ? match.id : (ownId ?? match?.id ?? newId())));
}

function matchUnchanged(slots: readonly Slot[], free: Set<KnownCell>): void {
  const open = slots.filter(({ match }) => !match);
  const candidates = [...free];
  const claim = (slot: Slot | undefined, cell: KnownCell | undefined): void => {
    if (slot && cell && free.delete(cell)) slot.match = cell;
  };
  // The ends go first, so that of two cells with the same source each keeps its own id.
  const { head, tail } = sharedEnds<{ sketch: string }>(open, candidates, (a, b) => a?.sketch === b?.sketch);
  for (let index = 0; index < head; index++) claim(open[index], candidates[index]);
  for (let index = 1; index <= tail; index++) claim(open.at(-index), candidates.at(-index));

  const bySketch = new Map<string, KnownCell[]>();
  for (const cell of [...free].reverse()) {
    if (!bySketch.get(cell.sketch)?.push(cell)) bySketch.set(cell.sketch, [cell]);
  }
  for (const slot of open) if (!slot.match) claim(slot, bySketch.get(slot.sketch)?.pop());
}

/** Pairs each run of unmatched cells with the known cells that went missing from the same place. */
function matchEdited(slots: readonly Slot[], known: readonly KnownCell[], free: Set<KnownCell>): void {
  const missingAfter = runsAfter(known, (cell) => (free.has(cell) ? undefined : cell));
  for (const [anchor, run] of runsAfter(slots, (slot) => slot.match)) {
    const missing = missingAfter.get(anchor) ?? [];
    const sameCount = missing.length === run.length;
    for (const slot of run) {
      const index = sameCount ? 0 : mostAlike(slot.sketch, missing.slice(0, REACH));
      if (index !== -1) slot.match = missing.splice(0, index + 1).at(-1);
    }
  }
}

/** The items that have no anchor of their own, by the nearest anchor above them. */
function runsAfter<T>(items: readonly T[], anchorOf: (item: T) => KnownCell | undefined): Map<KnownCell | null, T[]> {
  let run: T[] = [];
  const runs = new Map<KnownCell | null, T[]>([[null, run]]);
  for (const item of items) {
    const anchor = anchorOf(item);
    if (anchor) {
      run = [];
      runs.set(anchor, run);
    } else run.push(item);
  }
  return runs;
}

/** -1 unless one of them shares over half of the shorter text. */
function mostAlike(sketch: string, candidates: readonly KnownCell[]): number {
  const scores = candidates.map((candidate) => {
    const { head, tail } = sharedEnds(sketch, candidate.sketch);
    return (head + tail) / Math.max(Math.min(sketch.length, candidate.sketch.length), 1);
  });
  const best = Math.max(...scores);
  return best > 0.5 ? scores.indexOf(best) : -1;
}
