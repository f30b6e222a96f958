import type { CellKernel } from '../kernel.ts';
import type { Unsubscribe } from '../signal.ts';
import type { StatusBoard } from './statuses.ts';
import type { Tracker } from './tracker.ts';

/** A slider calls back many times a second while it is dragged. */
const SETTLE_MS = 100;

interface Host {
  readonly board: StatusBoard;
  tracker(): Tracker;
  isBusy(): boolean;
}

/** Has the tracker look at the kernel's values before a widget's callbacks run, and again once they have stopped. */
export function followCallbacks({ callingBack, calledBack }: CellKernel, host: Host): Unsubscribe {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const lookSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(async () => {
      if (host.isBusy()) return lookSoon();
      await host.tracker().takeInCallbacks?.();
      host.board.refresh();
    }, SETTLE_MS);
  };
  const expect = (): void => {
    // A callback in a subshell would go on changing values after the look.
    clearTimeout(timer);
    host.tracker().expectCallback?.();
  };
  const stops = [callingBack?.on(expect), calledBack?.on(lookSoon)];
  return () => {
    clearTimeout(timer);
    for (const stop of stops) stop?.();
  };
}
