// The server watches only what an open panel or viewer shows.

import { useEffect, useState } from 'react';
import { create } from 'zustand';
import type { KernelReadiness } from '../../protocol/workspace.ts';
import { logFault } from '../attempt.ts';
import { call, onEvent } from '../connection.ts';

const followed = { directories: [] as string[], variables: [] as string[] };

/** It is sent again on each connection, so a failure needs no more. */
const publish = (): void => void call('page.follow', followed).catch(logFault);
onEvent('welcome', publish);

function useFollow(kind: keyof typeof followed, key: string | null): void {
  useEffect(() => {
    if (key === null) return;
    followed[kind].push(key);
    publish();
    return () => {
      followed[kind].splice(followed[kind].indexOf(key), 1);
      publish();
    };
  }, [kind, key]);
}

/** A number that grows whenever something in the directory may have changed. */
export function useDirectoryChanges(directory: string): number {
  const [changes, setChanges] = useState(0);
  useFollow('directories', directory);
  useEffect(
    () => onEvent('directory-changed', (event) => event.directory === directory && setChanges((count) => count + 1)),
    [directory],
  );
  return changes;
}

export const useRunningKernels = create<readonly string[]>(() => []);
onEvent('kernels-running', (paths) => useRunningKernels.setState(paths, true));

interface KernelNews {
  readonly kernel: KernelReadiness;
  /** Differs whenever the values may have changed. */
  readonly version: string;
}

const useNews = create<ReadonlyMap<string, KernelNews>>(() => new Map());
onEvent('variables', ({ path, kernel }) => {
  useNews.setState((news) => new Map(news).set(path, { kernel, version: crypto.randomUUID() }), true);
});

export function useKernelNews(path: string): KernelNews | undefined {
  useFollow('variables', path);
  return useNews((news) => news.get(path));
}
