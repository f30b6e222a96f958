// How the session columns and the notebook column reach each other, without importing each other.

import { create } from 'zustand';
import type { Mention } from '../core/session/entries.ts';
import { Signal } from '../core/signal.ts';

/** Written by the notebook column. */
export const useFront = create<{
  readonly notebookPath: string | null;
  /** The selected cell, with any text selected in it. */
  readonly selection: Omit<Mention, 'name'> | null;
}>(() => ({ notebookPath: null, selection: null }));

/** Brings a notebook to the front, and scrolls to a cell or to a card's banner. */
export const reveal = new Signal<{
  readonly notebookPath: string;
  readonly cellId?: string;
  readonly cardId?: string;
}>();

/** Points the message box at a cell. With `send`, that message goes at once. */
export const askAgent = new Signal<{ readonly mention: Mention; readonly send?: string }>();

/** The person has kept the selected text from the agent, so it no longer counts as selected. */
export const selectionLeftOut = new Signal();

/** Return was pressed after a click on the notebook's background. */
export const returnOnBackground = new Signal<KeyboardEvent>();

export interface Command {
  /** Such as `sayso:toggle-propose-mode`. */
  readonly id: string;
  readonly title: string;
  readonly group: string;
  /** For display, with `Mod` for ⌘ or Ctrl, as in "Mod-Enter" or "D D". */
  readonly keys?: string;
  isEnabled?(): boolean;
  run(): void;
}

/** The commands in the palette. Each feature adds its own. */
export const commands: Command[] = [];
