import { messageOf, notebookNotFound, SaysoError } from '../errors.ts';
import { notebookAccess } from '../notebook/access.ts';
import { NotebookReader } from '../tools/notebook-reader.ts';
import type { Reader } from '../tools/tool.ts';
import type { Asker } from './requests.ts';

export function readerFor({ session, workspace, pages }: Asker): Reader {
  async function open(path: string, absent: (truePath: string) => SaysoError): Promise<NotebookReader> {
    const notebook = await workspace.open(path).catch((error: unknown) => {
      throw workspace.isKnownHidden(path) ? absent(path) : error;
    });
    await notebook.runner.recall();
    if (notebookAccess(notebook.document.metadata) === 'none') throw absent(notebook.path);
    const { seenPaths } = session.state;
    if (!seenPaths.includes(notebook.path)) session.update({ seenPaths: [...seenPaths, notebook.path] });
    return new NotebookReader(notebook, () => pages.focusIn(notebook.path), session.sentOutputs);
  }

  return {
    workspace: { name: workspace.name, root: workspace.root },
    async openPaths() {
      const leaveOut = (error: unknown) =>
        void console.error(`sayso: could not list an open notebook: ${messageOf(error)}`);
      const opened = await Promise.all(pages.openPaths.map((path) => workspace.open(path).catch(leaveOut)));
      return opened.flatMap((each) => (each && notebookAccess(each.document.metadata) !== 'none' ? each.path : []));
    },
    notebookOfLastRun() {
      const { lastRun } = session;
      return lastRun && open(lastRun.notebook.path, () => notebookNotFound(lastRun.path));
    },
    list: (directory, options) => workspace.list(directory, options),
    async notebook(given) {
      const path = given ?? session.state.notebookPath ?? pages.frontPath;
      if (path === null) throw noActiveNotebook();
      return open(path, given === undefined ? noActiveNotebook : notebookNotFound);
    },
  };
}

function noActiveNotebook(): SaysoError {
  return new SaysoError('NO_ACTIVE_NOTEBOOK', 'No notebook is open.', {
    advice: 'Give notebookPath, or call jupyter_open_notebook.',
  });
}
