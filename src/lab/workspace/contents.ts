// JupyterLab tells of a file's copying or overwriting only afterwards, and not whence or what. So Sayso stands in between.

import { Notification } from '@jupyterlab/apputils';
import { PathExt } from '@jupyterlab/coreutils';
import type { Contents } from '@jupyterlab/services';
import { sameJson } from '../../core/json.ts';
import { isWithin } from '../../core/paths.ts';
import { copyRecord, forgetRecord } from '../../core/record/notebook-record.ts';
import { type Jupyter, viewsOf } from '../jupyter.ts';
import type { Files } from './files.ts';
import { browserRecords, recordedPaths } from './record-store.ts';

/** What the browser remembers of a notebook goes where its file goes. */
export function carryRecords(jupyter: Jupyter): void {
  const { contents } = jupyter.app.serviceManager;
  contents.fileChanged.connect((_, { type, oldValue, newValue }) => {
    if (type === 'new' && newValue?.path) forgetRecord(browserRecords, newValue.path);
    if (type === 'rename' && oldValue?.path && newValue?.path) copyRecords(oldValue.path, newValue.path);
  });
  const copy = contents.copy.bind(contents);
  contents.copy = async (from, directory) => {
    const made = await copy(from, directory);
    copyRecords(from, made.path);
    return made;
  };
  const save = contents.save.bind(contents);
  contents.save = async (path, options) => {
    const front = jupyter.tracker.currentWidget?.context;
    const isOfNoView = options?.type === 'notebook' && viewsOf(jupyter, path).length === 0;
    const isSaveAs = front && isOfNoView && sameJson(options.content, front.model.toJSON());
    const saved = await save(path, options);
    if (isSaveAs) copyRecords(front.path, saved.path);
    return saved;
  };
}

/** From a notebook, or from all those in a directory. */
function copyRecords(from: string, to: string): void {
  for (const path of recordedPaths())
    if (isWithin(path, from)) copyRecord(browserRecords, path, to + path.slice(from.length));
}

/** Before an open notebook is saved over what another program has written, that is copied. With no copy, no save. */
export function keepOverwritten(jupyter: Jupyter, files: Files): void {
  const { contents } = jupyter.app.serviceManager;
  const save = contents.save.bind(contents);
  contents.save = async (path, options) => {
    const context = viewsOf(jupyter, path)[0]?.context;
    // In real-time collaboration the server writes the file, and merges what it finds there.
    const known = options?.type === 'notebook' && !context?.model.collaborative && context?.contentsModel;
    const found = known && (await files.find(path, { hash: true }));
    if (known && found && differ(known, found, context.lastModifiedCheckMargin)) {
      const copy = await contents.copy(path, PathExt.dirname(path));
      Notification.info(`What ${found.name} held on disk is kept as ${copy.name}.`, { autoClose: false });
    }
    return save(path, options);
  };
}

function differ(known: Omit<Contents.IModel, 'content'>, found: Contents.IModel, marginMs: number): boolean {
  if (known.hash && found.hash) return known.hash !== found.hash;
  return Date.parse(found.last_modified) - Date.parse(known.last_modified) > marginMs;
}
