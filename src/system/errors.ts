import { messageOf } from '../core/errors.ts';

const REMEMBERED_LINES = 1000;
const logged = new Set<string>();

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

export function isMissing(error: unknown): boolean {
  return errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR';
}

/** For a fault that Sayso goes on after. A timer may meet the same one time after time, so each shows once. */
export function logFault(couldNot: string, error: unknown): void {
  const line = `sayso: could not ${couldNot}: ${messageOf(error)}`;
  if (logged.has(line)) return;
  if (logged.size >= REMEMBERED_LINES) logged.clear();
  logged.add(line);
  console.error(line);
}

/** Makes a handler of errors that gives `instead`. It logs all but a missing file and the `expected` codes. */
export function goOnWith<T>(instead: T, couldNot: string, ...expected: string[]): (error: unknown) => T {
  return (error) => {
    if (!isMissing(error) && !expected.includes(errorCode(error) ?? '')) logFault(couldNot, error);
    return instead;
  };
}

/** What `work` gives or, where it throws, what `recover` does. */
export function attempt<T>(work: () => T, recover: (error: unknown) => T): T {
  try {
    return work();
  } catch (error) {
    return recover(error);
  }
}
