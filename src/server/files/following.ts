import { sameJson } from '../../core/json.ts';
import type { Listenable, Unsubscribe } from '../../core/signal.ts';
import type { Handlers } from '../../protocol/calls.ts';
import type { Page } from '../page.ts';
import { followReadiness } from '../variables/readiness.ts';
import { hasProcess } from '../workspace/idle-kernel.ts';
import type { FolderWorkspace } from '../workspace/index.ts';
import { watchDirectory } from '../workspace/watch.ts';

/** Tells one page about what its open panels show. With none open, nothing is watched. */
export function followHandler(
  page: Page,
  workspace: FolderWorkspace,
  kernelsChanged: Listenable<void>,
): Handlers<'page.follow'> {
  const directories = subscriptions((directory) =>
    watchDirectory(workspace.folder.locate(directory).absolute, () => page.send('directory-changed', { directory })),
  );
  const running = subscriptions(() => {
    let sent: string[] | undefined;
    const send = (): void => {
      const paths = workspace.allOpen.flatMap(({ path, kernel }) => (hasProcess(kernel) ? path : [])).sort();
      if (!sameJson(paths, sent)) page.send('kernels-running', paths);
      sent = paths;
    };
    send();
    return kernelsChanged.on(send);
  });
  const variables = subscriptions((path) =>
    followReadiness(workspace, path, (kernel) => page.send('variables', { path, kernel })),
  );
  const stopMoves = workspace.files.moved.on((move) => page.send('file-moved', move));
  page.disconnected.on(() => {
    stopMoves();
    for (const keep of [directories, running, variables]) keep([]);
  });
  return {
    'page.follow': (wanted) => {
      variables(wanted.variables);
      running(wanted.directories.length > 0 ? [''] : []);
      directories(wanted.directories);
    },
  };
}

/** Gives a function that starts those keys which are new, and stops those which are no longer named. */
function subscriptions(start: (key: string) => Unsubscribe): (keys: readonly string[]) => void {
  const stops = new Map<string, Unsubscribe>();
  return (keys) => {
    for (const [key, stop] of stops) if (!keys.includes(key) && stops.delete(key)) stop();
    for (const key of keys) if (!stops.has(key)) stops.set(key, start(key));
  };
}
