import { z } from 'zod';
import { whyInput } from '../approval/why.ts';
import { SaysoError } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import type { Run } from '../running/types.ts';
import type { Outcome } from '../session/amend.ts';
import type { CellsWish } from '../session/cell-requests.ts';
import type { AgentReviewAction } from '../session/comment-requests.ts';
import type { ChartToDraw, Focus } from '../session/open-pages.ts';
import type { Listing, ListOptions, Workspace } from '../workspace.ts';
import type { NotebookReader } from './notebook-reader.ts';

const MOST_CAUSES = 10;

/** All that a tool can reach. None of it changes or runs anything. */
export interface Reader {
  readonly workspace: Pick<Workspace, 'name' | 'root'>;
  /** The notebooks that the person has open. */
  openPaths(): Promise<readonly string[]>;
  /** Undefined where the session has run nothing. */
  notebookOfLastRun(): Promise<NotebookReader> | undefined;
  list(directory: string, options: ListOptions): Promise<Listing>;
  /** With no path: the notebook that the session last opened, else the one in front. */
  notebook(path?: string): Promise<NotebookReader>;
}

export interface Image {
  readonly mimeType: string;
  /** Base64, or the text of an SVG. */
  readonly data: string;
}

export interface Plot {
  /** Absent for scratch code. */
  readonly cellId?: string;
  readonly picture: Image | ChartToDraw;
}

export interface Reply {
  readonly payload: JsonObject;
  readonly plots?: readonly Plot[];
  /** For the step: a more exact line than the tool's title, and what came of the call. */
  readonly title?: string;
  readonly summary?: string;
}

export interface ToolResult {
  readonly payload: JsonObject;
  readonly images: readonly Image[];
  readonly isError: boolean;
}

type Deed =
  | { readonly kind: 'read' }
  | {
      readonly kind: 'show';
      readonly path: string;
      readonly activate: boolean;
      readonly focus?: Focus;
      readonly opens?: boolean;
    }
  | { readonly kind: 'save'; readonly path: string }
  | { readonly kind: 'wait'; readonly waitSeconds?: number }
  | ({
      readonly kind: 'cells';
      readonly path: string;
      readonly waitSeconds?: number;
      readonly pointAt?: string;
    } & CellsWish)
  | { readonly kind: 'comment'; readonly path: string; readonly action: AgentReviewAction }
  | { readonly kind: 'kernel'; readonly path: string; readonly action: 'interrupt' | 'restart' }
  | { readonly kind: 'install'; readonly path: string; readonly packages: readonly string[] }
  | { readonly kind: 'create'; readonly path: string; readonly kernelName?: string }
  | { readonly kind: 'plan'; readonly markdown: string };

/** What a tool wants done, and how to tell the agent afterwards. The tool itself does nothing. */
export type Wish = Deed & {
  reply(done: { readonly run: Run | null; readonly reader: Reader; readonly amended: Outcome }): Reply | Promise<Reply>;
  /** Adds to the usual denial. `landed` says that the changes were made all the same, as Ask to run allows. */
  denied?(landed: boolean): JsonObject;
};

export interface Tool {
  readonly name: string;
  /** The line of its step. */
  readonly title: string;
  readonly description: string;
  readonly input: z.ZodObject;
  readonly readOnly: boolean;
  handle(input: unknown, reader: Reader): Promise<Wish>;
}

export const notebookPath = z.string().optional();

export const position = z
  .object({ line: z.int().min(0), column: z.int().min(0).default(0) })
  .describe('Both count from 0.');
export const textRange = z.object({ start: position, end: position });

export const waitSeconds = z
  .number()
  .min(0)
  .max(86_400)
  .optional()
  .describe('Then returns "running"; see jupyter_wait.');

export function defineTool<Shape extends z.ZodRawShape>(definition: {
  name: string;
  title: string;
  description: string;
  input: Shape;
  /** Inputs that other clients send, and that mean nothing here. Any other unknown input is an error. */
  ignores?: readonly string[];
  readOnly?: boolean;
  /** It never takes a card, and so no `why`. A tool that is read-only needn't say so. */
  neverAsks?: boolean;
  handle(input: z.infer<z.ZodObject<Shape>>, reader: Reader): Wish | Promise<Wish>;
}): Tool {
  const mayAsk = !definition.readOnly && !definition.neverAsks;
  const shape: Shape = { ...definition.input, ...(mayAsk && whyInput) };
  const input = z.object(shape);
  const ignored = ['notebookPath', 'why', ...(definition.ignores ?? [])].map((name) => [name, z.unknown().optional()]);
  // A misspelled input that was dropped would send an edit to the wrong cell or notebook.
  const strict = z.strictObject({ ...Object.fromEntries(ignored), ...shape }) as unknown as typeof input;
  return {
    ...definition,
    name: `jupyter_${definition.name}`,
    input,
    readOnly: definition.readOnly ?? false,
    handle: async (given, reader) => definition.handle(parse(strict, withoutNulls(given ?? {})), reader),
  };
}

/** A model that must fill in every input sends null for those that it leaves out. */
function withoutNulls(given: unknown): unknown {
  return JSON.parse(JSON.stringify(given), (_, value) => value ?? undefined);
}

function parse<T>(schema: z.ZodType<T>, given: unknown): T {
  const { data, error } = schema.safeParse(given, { error: (issue) => (issue.input === undefined ? 'missing' : null) });
  if (!error) return data;
  const code = error.issues.every(({ path }) => path.at(-1) === 'cellType') ? 'INVALID_CELL_TYPE' : 'INVALID_ARGUMENT';
  const causes = error.issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => `${z.core.toDotPath([...issue.path, key])}: the tool has no such input`)
      : `${z.core.toDotPath(issue.path) || 'arguments'}: ${issue.message}`,
  );
  throw new SaysoError(code, `${causes.slice(0, MOST_CAUSES).join('; ')}.`, { advice: 'Nothing was changed.' });
}
