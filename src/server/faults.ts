import { messageOf } from '../core/errors.ts';

/**
 * Has the process go on after an exception that nothing caught. Ending it would cost every kernel all that it holds,
 * and going on risks little: a notebook changes whole or not at all, and each change is journalled first.
 */
export function outlastFaults(tell: (notice: string) => void): void {
  let last: string | undefined;
  // An unhandled rejection comes here too.
  process.on('uncaughtException', (error) => {
    // A timer may meet the same fault time after time.
    if (messageOf(error) === last) return;
    last = messageOf(error);
    console.error('sayso: uncaught', error);
    tell(`Sayso met a fault of its own, and goes on. If the page looks wrong, reload it. The fault: ${last}`);
  });
}
