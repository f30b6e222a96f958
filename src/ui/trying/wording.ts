import type { Phrase } from '../../core/approval/phrase.ts';
import type { LeftOut } from '../../core/trying/types.ts';
import type { TryView } from '../../protocol/tries.ts';
import { describeCosts } from '../card/wording.ts';

export function isGoing({ state: { status } }: TryView): boolean {
  return status === 'starting' || status === 'waiting' || status === 'copying' || status === 'running';
}

/** How far it is, or how it ended. */
export function wordTry(view: TryView): Phrase {
  const { state, overtakenBy, failedIn, report, leftOut } = view;
  if (overtakenBy && !isGoing(view) && state.status !== 'failed')
    return [
      overtakenBy === 'edit' ? 'The code has changed since this try.' : 'The notebook has changed since this try.',
    ];
  switch (state.status) {
    case 'starting':
      return ['Starting a second kernel…'];
    case 'waiting':
      return ['Waiting for the notebook’s run to end…'];
    case 'copying':
      return ['Copying the values that it needs…'];
    case 'running':
      return ['Trying ', { name: state.name }, state.count > 1 ? `, ${state.position} of ${state.count}…` : '…'];
    case 'stopped':
      return ['The try stopped at ', { name: state.name }, `. It wanted to ${state.wish}.`];
    case 'failed':
      return [state.reason];
    case 'cancelled':
      return ['The try was cancelled.'];
    case 'done':
      if (leftOut.some(({ isNeeded }) => isNeeded)) return ['Not tried yet.'];
      if (failedIn) return ['In the try, ', { name: failedIn }, ' failed.'];
      return [report ? 'Tried. The notebook is untouched.' : 'Tried. It ran through, with nothing to show.'];
  }
}

export function wordLeftOut(cell: LeftOut): Phrase {
  const why = describeCosts(cell)[0] ?? 'runs only by hand';
  return [cell.isNeeded ? 'It needs ' : 'Left out ', { name: cell.name }, `, which ${why}.`];
}
