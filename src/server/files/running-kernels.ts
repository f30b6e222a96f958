import { sameJson } from '../../core/json.ts';
import { Signal } from '../../core/signal.ts';
import { hasProcess } from '../workspace/idle-kernel.ts';
import type { FolderWorkspace } from '../workspace/index.ts';

/** Knows which notebooks have a kernel process, whether or not a page shows them. */
export class RunningKernels {
  readonly changed = new Signal();
  paths: readonly string[] = [];

  constructor(workspace: FolderWorkspace) {
    const update = (): void => {
      const paths = workspace.allOpen.flatMap(({ path, kernel }) => (hasProcess(kernel) ? path : [])).sort();
      if (sameJson(paths, this.paths)) return;
      this.paths = paths;
      this.changed.emit();
    };
    workspace.opened.on(({ kernel }) => {
      kernel.infoChanged.on(update);
      update();
    });
    workspace.removed.on(update);
  }
}
