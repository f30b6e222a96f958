// Apart from the edits' code, which the page's first script holds and which must not bring zod along.

import { z } from 'zod';
import { ACCESS_LEVELS } from './access.ts';
import { CELL_TYPES } from './cell.ts';

const cellId = z.string();
const after = z.string().nullable();
const type = z.enum(CELL_TYPES);
const access = z.enum(ACCESS_LEVELS);

/** What the person can ask for, besides typing. */
export const personEdit = z.discriminatedUnion('kind', [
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
