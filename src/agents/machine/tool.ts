import type { z } from 'zod';
import type { MachineRequest } from '../../core/approval/rule.ts';
import { whyInput } from '../../core/approval/why.ts';
import { SaysoError } from '../../core/errors.ts';
import { readRequest, type Search, searchRequest } from '../../core/rules/requests.ts';
import { checkUnmoved, type Folders, locate, type MachinePath } from './paths.ts';

export interface MachineCall {
  readonly folders: Folders;
  readonly signal: AbortSignal;
  /** Resolves on a yes from the gate. Anything else ends the call. */
  ask(request: MachineRequest): Promise<void>;
}

export interface MachineResult {
  readonly text: string;
  readonly failed?: boolean;
  readonly image?: { readonly mimeType: string; readonly data: string };
}

/**
 * A tool for files, commands or the web. Sayso does this work itself, in place of the agent's built-in tools, so that
 * what happens is exactly what the card showed.
 */
export interface MachineTool<Input extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  /** The built-in tool that it stands in for, and whose inputs it takes. */
  readonly replaces: string;
  readonly description: string;
  readonly input: Input;
  /** It asks in every mode, unless a rule covers it. */
  readonly asks: boolean;
  /** One line for its step. */
  title(input: z.infer<Input>): string;
  run(input: z.infer<Input>, call: MachineCall): Promise<MachineResult>;
}

/** How many characters of a file, a search, a page or a command's output one result holds. */
export const RESULT_LIMIT = 40_000;

/** The line that ends a result which was cut short. */
export function thereIsMore(advice: string): string {
  return `[There is more. ${advice}]`;
}

/** A result as its step shows it. */
export function withoutAdvice(text: string): string {
  return text.replace(/^\[There is more\. .*\]$/m, '[There is more.]');
}

/** Any of them may ask: even a read does, outside the folder. */
export function defineMachineTool<Input extends z.ZodObject>(tool: MachineTool<Input>): MachineTool {
  return { ...tool, input: tool.input.extend(whyInput) };
}

/** Asks first for a path outside the folder or one that holds secrets, before anything is known of what is there. */
export async function locateToRead(path: string, call: MachineCall): Promise<MachinePath> {
  const place = locate(call.folders, path);
  if (place.isInside && !place.holdsSecrets) return place;
  await call.ask(readRequest(place, place.holdsSecrets));
  checkUnmoved(call.folders, path, place);
  return place;
}

/** The same for a search, which never enters what holds secrets. */
export async function locateToSearch(path: string, search: Search, call: MachineCall): Promise<MachinePath> {
  const place = locate(call.folders, path);
  if (place.holdsSecrets)
    throw new SaysoError('INVALID_PATH', `${path} may hold secrets, so searches skip it.`, {
      advice: 'To read it asks the person.',
    });
  if (place.isInside) return place;
  await call.ask(searchRequest(place, search));
  checkUnmoved(call.folders, path, place);
  return place;
}
