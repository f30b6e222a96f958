import { z } from 'zod';
import type { Json } from '../core/json.ts';
import type { KernelInfo } from '../core/kernel.ts';
import { ACCESS_LEVELS, type Access } from '../core/notebook/access.ts';
import { CELL_TYPES, type CellType } from '../core/notebook/cell.ts';
import type { Output } from '../core/notebook/output.ts';
import type { CellStatus } from '../core/running/types.ts';

/** A small value travels inline. An image or a large value is fetched from `url`, when it comes into view. */
export type MimeValue = { readonly value: Json } | { readonly url: string; readonly bytes: number };
export type BundleView = Readonly<Record<string, MimeValue>>;

export type OutputView = Output<BundleView> & {
  /** Of a long stream only the end travels. This is the address of all of it. */
  readonly wholeUrl?: string;
  /**
   * Set where code that the person let run made it, as against a file that anyone could have written. It tells an
   * output that is only sent again from an equal one of a new run.
   */
  readonly liveId?: string;
};

export interface CellView {
  readonly id: string;
  readonly type: CellType;
  readonly source: string;
  readonly folded: boolean;
  readonly outputFolded: boolean;
  readonly sectionFolded: boolean;
  readonly byHand: boolean;
  readonly access: Access;
  readonly tags: readonly string[];
  /** By the name that follows `attachment:`, an address. */
  readonly attachments?: Readonly<Record<string, string>>;
}

export interface ResultView {
  readonly executionCount: number | null;
  /** The list replaces the page's own from this index on. */
  readonly from: number;
  readonly outputs: readonly OutputView[];
}

export interface NotebookInfo {
  readonly kernel: KernelInfo;
  readonly dirty: boolean;
  /** Why it can't be saved, or why the file on disk can't be read just now. */
  readonly problem: string | null;
  /** Its file has gone from the disk. Only `notebook.save` writes it again. */
  readonly missing: boolean;
  /** 2 or 3 while the file is in that version of nbformat. Nothing is saved until `notebook.upgrade`. */
  readonly oldFormat: number | null;
  readonly rerunDependents: boolean;
  readonly access: Access;
}

/** What changed since the last patch. A `whole` one has everything, and replaces what the page had. */
export interface NotebookPatch {
  readonly path: string;
  readonly whole?: boolean;
  readonly info?: NotebookInfo;
  readonly order?: readonly string[];
  readonly cells?: readonly CellView[];
  readonly results?: Readonly<Record<string, ResultView>>;
  readonly statuses?: Readonly<Record<string, CellStatus>>;
}

const cellId = z.string();
const after = z.string().nullable();
const type = z.enum(CELL_TYPES);
const access = z.enum(ACCESS_LEVELS);

export const personChange = z.discriminatedUnion('kind', [
  /** The page makes up `cellId`. `copyOf` takes outputs, metadata and attachments from a cell, also a deleted one. */
  z.object({
    kind: z.literal('insert'),
    cellId: z.string().regex(/^[\w-]{1,64}$/),
    after,
    type,
    source: z.string(),
    copyOf: z.object({ path: z.string(), cellId }).optional(),
    /** The cell that it is split from, whose access level and attachments it shares. */
    partOf: cellId.optional(),
    /** The least protection that it gets. */
    access: access.optional(),
  }),
  z.object({ kind: z.literal('delete'), cellId }),
  z.object({ kind: z.literal('move'), cellId, after }),
  /** For a split or a replace. Typing goes through `notebook.type`. */
  z.object({ kind: z.literal('source'), cellId, source: z.string(), base: z.string() }),
  /** `cellId`, one of `cellIds`, gets the text and the attachments of them all, and their strictest access level. */
  z.object({ kind: z.literal('merge'), cellId, cellIds: z.array(cellId) }),
  z.object({ kind: z.literal('attach'), cellId, name: z.string(), mime: z.string(), base64: z.base64() }),
  z.object({ kind: z.literal('access'), cellId, access }),
  z.object({ kind: z.literal('tags'), cellId, tags: z.array(z.string()) }),
  z.object({ kind: z.literal('type'), cellId, type }),
  z.object({ kind: z.literal('fold'), cellId, part: z.enum(['source', 'output', 'section']), folded: z.boolean() }),
  z.object({ kind: z.literal('by-hand'), cellId, byHand: z.boolean() }),
  z.object({ kind: z.literal('clear-output'), cellId }),
  z.object({ kind: z.literal('rerun-dependents'), rerun: z.boolean() }),
  z.object({ kind: z.literal('notebook-access'), access }),
]);
export type PersonChange = z.infer<typeof personChange>;

export type { RunPrompt } from '../core/session/person-run.ts';
