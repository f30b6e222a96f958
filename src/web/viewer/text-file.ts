import type { EditorState } from '@codemirror/state';
import { createStore } from 'zustand';
import { messageOf } from '../../core/errors.ts';
import type { FileText } from '../../protocol/workspace.ts';
import { call, onEvent } from '../connection.ts';
import { unsaved, useViewers } from './store.ts';

const SAVE_AFTER_MS = 300;

interface TextState {
  /** The file as it was last read. */
  readonly read: FileText | null;
  /** With any typing since. */
  readonly text: string;
  readonly dirty: boolean;
  /** Both the file and the text have changed. Nothing is saved until the person has chosen. */
  readonly conflict: boolean;
  readonly failure: string | null;
}

/** One viewer's file, which saves itself. It outlives its editor, which goes when another viewer comes to the front. */
export class TextFile {
  readonly store = createStore<TextState>(() => ({
    read: null,
    text: '',
    dirty: false,
    conflict: false,
    failure: null,
  }));
  editorState: EditorState | undefined;
  readonly #id: string;
  #stamp = '';
  #timer: ReturnType<typeof setTimeout> | undefined;
  #work = Promise.resolve();

  constructor(id: string) {
    this.#id = id;
    this.store.subscribe(({ dirty }) => (dirty ? unsaved.add(id) : unsaved.delete(id)));
  }

  type(text: string): void {
    this.store.setState({ text, dirty: true });
    this.#timer ??= setTimeout(() => this.save(), SAVE_AFTER_MS);
  }

  save(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#inOrder(async (path) => {
      const { dirty, conflict } = this.store.getState();
      if (dirty && !conflict) await this.#write(path, this.#stamp);
    });
  }

  /** Takes in a change on disk. With typing unsaved, it is the save that finds the change. */
  catchUp(): Promise<void> {
    return this.#inOrder(async (path) => {
      const read = await call('files.read', { path });
      if (this.store.getState().dirty) return;
      if (read.stamp === this.#stamp) this.store.setState({ failure: null });
      else this.#take(read);
    });
  }

  keepMine(): Promise<void> {
    return this.#inOrder((path) => this.#write(path, null));
  }

  takeTheirs(): Promise<void> {
    return this.#inOrder(async (path) => this.#take(await call('files.read', { path })));
  }

  #take(read: FileText): void {
    this.#stamp = read.stamp;
    this.store.setState({ read, text: read.text ?? '', dirty: false, conflict: false, failure: null });
  }

  async #write(path: string, expected: string | null): Promise<void> {
    const { text } = this.store.getState();
    const { stamp } = await call('files.write', { path, text, stamp: expected });
    if (stamp === null) return this.store.setState({ conflict: true, failure: null });
    this.#stamp = stamp;
    this.store.setState((now) => ({ dirty: now.text !== text, conflict: false, failure: null }));
  }

  /** One at a time, so that a read never takes our own save for another program's. */
  #inOrder(act: (path: string) => Promise<void>): Promise<void> {
    this.#work = this.#work
      .then(() => {
        const viewed = useViewers.getState().open.find(({ id }) => id === this.#id);
        return viewed && act(viewed.path);
      })
      .catch((error) => this.store.setState({ failure: messageOf(error) }));
    return this.#work;
  }
}

/** By the viewer's id. */
const files = new Map<string, TextFile>();

export const findTextFile = (id: string): TextFile | undefined => files.get(id);

export function textFileOf(id: string): TextFile {
  const file = files.get(id) ?? new TextFile(id);
  files.set(id, file);
  return file;
}

function saveAll(): void {
  for (const file of files.values()) void file.save();
}

useViewers.subscribe(({ open }) => {
  for (const id of files.keys()) if (!open.some((viewed) => viewed.id === id) && files.delete(id)) unsaved.delete(id);
  // A save may have failed because the file was just then being moved.
  saveAll();
});
onEvent('welcome', saveAll);
addEventListener('beforeunload', (event) => unsaved.size > 0 && event.preventDefault());
