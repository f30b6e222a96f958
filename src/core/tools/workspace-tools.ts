import { z } from 'zod';
import { quoted } from '../approval/phrase.ts';
import { SaysoError } from '../errors.ts';
import { textBetween } from '../notebook/positions.ts';
import { counted } from '../text.ts';
import { rowsThatFit } from './budget.ts';
import { outOfDateFields } from './cell-rows.ts';
import { threadCounts } from './comment-rows.ts';
import { focusRow } from './focus.ts';
import { defineTool, notebookPath, position, type Reply, textRange } from './tool.ts';

/** The causes are among the first. */
const FIRST_OUT_OF_DATE = 5;

const getContext = defineTool({
  name: 'get_context',
  title: 'Look at what is open',
  description:
    "The folder, the current notebook, its kernel, its stale cells, and the person's active cell and selection. Start here.",
  input: { notebookPath },
  readOnly: true,
  async handle(input, reader) {
    let problem: string | undefined;
    const notebook = await reader.notebook(input.notebookPath).catch((error: unknown) => {
      if (!(error instanceof SaysoError) || input.notebookPath !== undefined) throw error;
      if (error.code !== 'NO_ACTIVE_NOTEBOOK' && error.code !== 'NOTEBOOK_NOT_FOUND') problem = error.message;
      return null;
    });
    const payload = {
      workspace: {
        ...reader.workspace,
        currentDirectory: notebook?.path.split('/').slice(0, -1).join('/') ?? '',
        openDocuments: rowsThatFit(await reader.openPaths(), (path) => path, 8000),
      },
      notebook: notebook?.summary ?? null,
      problem,
      kernel: notebook?.kernel ?? null,
      focus: notebook && focusRow(notebook),
      review: notebook && threadCounts(notebook),
      ...(notebook && outOfDateFields(notebook, FIRST_OUT_OF_DATE)),
    };
    return { kind: 'read', reply: () => ({ payload }) };
  },
});

const listWorkspace = defineTool({
  name: 'list_workspace',
  title: 'List files',
  description: 'Lists the notebooks, files and directories in the folder.',
  input: {
    path: z.string().default('').describe('A directory. Default: the folder itself.'),
    recursive: z.boolean().default(false),
    limit: z.int().min(1).default(100),
  },
  readOnly: true,
  async handle({ path, recursive, limit }, reader) {
    const listing = await reader.list(path, { recursive, limit: Math.min(limit, 1000) });
    const entries = rowsThatFit(listing.entries, (entry) => ({ ...entry }));
    const truncated = listing.truncated || entries.length < listing.entries.length;
    const leftOut = truncated ? 'There are more entries. Raise limit, or list one directory at a time.' : undefined;
    const summary = entries.map((entry) => entry.path).join('\n');
    const title = `List ${counted(entries.length, 'file')}${path ? ` in ${path}` : ''}`;
    return { kind: 'read', reply: () => ({ payload: { path, entries, truncated, leftOut }, title, summary }) };
  },
});

const openNotebook = defineTool({
  name: 'open_notebook',
  title: 'Open a notebook',
  neverAsks: true,
  description:
    'Shows a notebook to the person, and makes it the current one: the default notebookPath. It runs nothing.',
  input: {
    path: z.string(),
    cellId: z.string().optional().describe('A cell to scroll to.'),
    activate: z.boolean().default(true).describe('Brings its tab to the front.'),
  },
  async handle({ path, cellId, activate }, reader) {
    const notebook = await reader.notebook(path);
    const focus = cellId === undefined ? undefined : { cellId: notebook.get(cellId).id };
    const payload = {
      notebook: notebook.summary,
      kernel: notebook.kernel,
      focus: focusRow(notebook, focus),
      review: threadCounts(notebook),
    };
    const reply = (): Reply => ({ payload, title: `Open ${notebook.path}` });
    return { kind: 'show', path: notebook.path, activate, focus, opens: true, reply };
  },
});

const createNotebook = defineTool({
  name: 'create_notebook',
  title: 'Create a notebook',
  description: 'Creates an empty notebook and opens it. It never overwrites a file.',
  input: {
    name: z.string().min(1).describe('".ipynb" is added if it is missing.'),
    directory: z.string().default(''),
    kernel: z.string().optional().describe("A kernel's name. Default: the folder's Python."),
  },
  handle({ name, directory, kernel }) {
    if (name.includes('/'))
      throw new SaysoError('INVALID_PATH', 'name: it has a "/".', { advice: 'Give that part as directory.' });
    return {
      kind: 'create',
      path: directory === '' ? name : `${directory}/${name}`,
      kernelName: kernel,
      async reply({ reader }) {
        const notebook = await reader.notebook();
        return { payload: { path: notebook.path, notebook: notebook.summary, kernel: notebook.kernel } };
      },
    };
  },
});

const focusCell = defineTool({
  name: 'focus_cell',
  title: 'Point at a cell',
  description: 'Points the person at a cell, or at a place or a range in its source. It changes nothing.',
  input: {
    notebookPath,
    cellId: z.string(),
    cursor: position.optional(),
    selection: textRange.optional(),
  },
  readOnly: true,
  async handle({ notebookPath, ...focus }, reader) {
    const notebook = await reader.notebook(notebookPath);
    const { id, source } = notebook.get(focus.cellId);
    const cursor = focus.cursor ?? focus.selection?.end;
    const selectedText = focus.selection && textBetween(source, focus.selection);
    const payload = { notebook: notebook.summary, focus: focusRow(notebook, { ...focus, cursor, selectedText }) };
    const reply = (): Reply => ({ payload, title: `Point at ${quoted(notebook.name(id))}` });
    return { kind: 'show', path: notebook.path, activate: true, focus, reply };
  },
});

const saveNotebook = defineTool({
  name: 'save_notebook',
  title: 'Save the notebook',
  neverAsks: true,
  description: 'Returns once the notebook is on disk. Sayso also saves by itself, so this is rarely needed.',
  input: { notebookPath },
  async handle(input, reader) {
    const notebook = await reader.notebook(input.notebookPath);
    const { path } = notebook;
    return {
      kind: 'save',
      path,
      reply: () => ({
        payload: { saved: true, path, dirty: notebook.summary.dirty, notebook: notebook.summary },
        title: `Save ${path}`,
      }),
    };
  },
});

export const WORKSPACE_TOOLS = [getContext, listWorkspace, openNotebook, createNotebook];

/** They act on an open notebook, and change no cell. */
export const VIEW_TOOLS = [focusCell, saveNotebook];
