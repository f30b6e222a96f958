import type { Mode } from '../core/approval/modes.ts';
import type { ErrorCode } from '../core/errors.ts';
import type { Entry } from '../core/session/entries.ts';
import type { ChartToDraw, Focus } from '../core/session/open-pages.ts';
import type { SessionSummary } from '../core/session/summary.ts';
import type { WidgetEvent } from '../core/widgets/state.ts';
import type { Method } from './calls.ts';
import type { CardsPatch } from './cards.ts';
import type { NotebookPatch, ScratchView } from './notebook.ts';
import type { SettingsView } from './settings.ts';
import type { TriesView } from './tries.ts';
import type { PanelEvent } from './widgets.ts';
import type { WorkspaceEvents } from './workspace.ts';

/** All that the server tells a page unasked. */
export interface Events extends WorkspaceEvents {
  /** First on every connection. `sessions`, `cards` and `settings` follow at once. */
  welcome: {
    readonly folder: { readonly name: string; readonly root: string };
    readonly version: string;
    /** Put before a path in the folder, it gives the address of that image. */
    readonly filesUrl: string;
  };
  /** Every session, the latest first. */
  sessions: readonly SessionSummary[];
  cards: CardsPatch;
  tries: TriesView;
  /** Each goes into the history by `putEntry`. */
  entries: { readonly sessionId: string; readonly entries: readonly Entry[] };
  /** `startMode` is what new sessions start in, once `--mode` and the settings have had their say. */
  settings: SettingsView & { readonly startMode: Mode };
  notebook: NotebookPatch;
  scratch: ScratchView & { readonly key: string };
  /** `gone` is the last: the widget's kernel has ended. */
  widget: { readonly viewId: string; readonly events: readonly WidgetEvent[]; readonly gone?: boolean };
  panel: { readonly viewId: string; readonly panelId: string; readonly events: readonly PanelEvent[] };
  /** Renamed or moved, if there is a `to`; else deleted. */
  'notebook-removed': { readonly path: string; readonly to?: string };
  /** Open a tab for the notebook, if there is none. */
  show: { readonly path: string; readonly activate: boolean; readonly focus?: Focus };
  /** The end of what the installer of this page's `kernel.install` has printed. */
  'install-progress': { readonly log: string };
  'collect-typing': { readonly round: number };
  'draw-chart': ChartToDraw & { readonly round: number };
  /** Something that the person should know, such as that two texts of a cell were both kept. */
  toast: { readonly text: string };
}

export type SendEvent = <T extends keyof Events>(type: T, data: Events[T]) => void;

export type ServerMessage =
  | { readonly event: keyof Events; readonly data: unknown }
  | { readonly id: number; readonly result?: unknown; readonly error?: { code: ErrorCode; message: string } };

export type PageMessage =
  /** First on every connection. `pageId` stays the same over reloads. `opening` is a notebook to begin reading. */
  | { readonly credential: string; readonly pageId: string; readonly opening?: string }
  /** The page is being closed or reloaded, as against losing its connection. */
  | { readonly leaving: true }
  | { readonly id: number; readonly method: Method; readonly params: unknown };

/** Closes a socket whose credential is not known. */
export const CLOSE_UNAUTHORIZED = 4401;
