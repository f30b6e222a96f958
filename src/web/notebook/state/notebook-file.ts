import { Signal } from '../../../core/signal.ts';
import { logFault, report } from '../../attempt.ts';
import { call } from '../../connection.ts';
import { type Contents, NO_CONTENTS } from './contents.ts';
import { Replica } from './replica.ts';

export interface FileState extends Contents {
  /** Why it could not be opened. */
  readonly failure: string | null;
  /** It holds typing that the server has not got. */
  readonly unsent: boolean;
}

/** The page's one copy of a notebook, which all of its views show. */
export class NotebookFile {
  path: string;
  watched = false;
  /** What the person did here last, and so what ⌘Z takes back in command mode. */
  lastDone: 'typing' | 'change' = 'typing';
  state: FileState = { ...NO_CONTENTS, failure: null, unsent: false };
  readonly changed = new Signal();
  readonly replica: Replica = new Replica({
    read: () => this.state,
    write: (contents) => this.set(contents),
    sendTyping: (typing) => call('notebook.type', { path: this.path, ...typing }),
    sendChanges: (changes) => call('notebook.change', { path: this.path, changes }),
    reload: () => void call('notebook.watch', { path: this.path }).catch(logFault),
    setUnsent: (unsent) => unsent !== this.state.unsent && this.set({ unsent }),
    report,
  });

  constructor(path: string) {
    this.path = path;
  }

  set(fields: Partial<FileState>): void {
    this.state = { ...this.state, ...fields };
    this.changed.emit();
  }
}
