import { type Stats, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Diff, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { SaysoError } from '../../core/errors.ts';
import { isJsonObject, type Json } from '../../core/json.ts';
import { commandRequest } from '../../core/rules/command.ts';
import { otherRequest, pageRequest } from '../../core/rules/requests.ts';
import { folderHolds, realPathOf } from '../../system/real-path.ts';
import { askToChange, changedMeanwhile, type Rewrite, replacing } from '../machine/change-file.ts';
import { isSecretPath, locate } from '../machine/paths.ts';
import { ripgrep } from '../machine/ripgrep.ts';
import { loadShellParser } from '../machine/shell-parser.ts';
import { locateToRead, locateToSearch, type MachineCall } from '../machine/tool.ts';
import type { GuardedShell } from './guarded-shell.ts';

/** Those of a notebook, of its usual backups, and of Sayso's unfinished saves. */
const NOTEBOOK_ENDING = /^(ipynb.*|bak|orig|tmp|link)$/i;
const NOT_SHOWN = 'The request did not say what it would do, so it could not be shown, and was denied.';

/** Puts what an agent wants to do with a tool of its own to the gate. Resolves on a yes, and rejects otherwise. */
export async function askPermission(tool: ToolCallUpdate, call: MachineCall, shell: GuardedShell): Promise<void> {
  const diffs = tool.content?.filter((item) => item.type === 'diff') ?? [];
  const command = textInput(tool, 'command');
  const url = textInput(tool, 'url');
  const pattern = textInput(tool, 'pattern');
  const path = textInput(tool, 'filePath') ?? textInput(tool, 'path') ?? tool.locations?.[0]?.path;

  if (tool.kind === 'execute' && command) return askToRun(command, tool, call, shell);
  if (tool.kind === 'fetch' && url) return call.ask(pageRequest(url));
  if (tool.kind === 'read' && path) return askToRead([path, ...(tool.locations ?? []).map((each) => each.path)], call);
  if (tool.kind === 'search' && pattern) return askToSearch(path ?? '.', pattern, textInput(tool, 'include'), call);

  const paths = [...diffs, ...(tool.locations ?? [])].map((item) => item.path);
  const places = new Set(paths.map((path) => locate(call.folders, path).real));
  const change = tool.kind === 'edit' && places.size === 1 && changeOf(tool, diffs);
  if (change && paths[0]) return void (await askToChange(paths[0], change, call));

  if (!canBeShown(tool)) throw new SaysoError('INVALID_ARGUMENT', NOT_SHOWN);
  const stamps = (): string => paths.map((path) => stampOf(locate(call.folders, path).real)).join();
  const shown = stamps();
  await call.ask(
    otherRequest(
      `Allow ${tool.title ?? 'this tool'}`,
      JSON.stringify({ input: tool.rawInput, content: tool.content, locations: tool.locations }, null, 2),
    ),
  );
  if (stamps() !== shown) throw changedMeanwhile(paths.join(' or '));
}

/** A yes covers only what the card showed. Of a delete or a move, the paths say all. */
function canBeShown({ kind, rawInput, content, locations }: ToolCallUpdate): boolean {
  const hasInputs = isJsonObject(rawInput) && Object.values(rawInput).some((value) => value !== null);
  const shows = content?.some(({ type }) => type === 'diff' || (type === 'content' && kind !== 'edit'));
  return Boolean(hasInputs || shows || ((kind === 'delete' || kind === 'move') && locations?.length));
}

function input({ rawInput }: ToolCallUpdate, name: string): Json | undefined {
  return isJsonObject(rawInput) ? rawInput[name] : undefined;
}

export function textInput(tool: ToolCallUpdate, name: string): string | undefined {
  const value = input(tool, name);
  return typeof value === 'string' && value ? value : undefined;
}

async function askToRun(command: string, tool: ToolCallUpdate, call: MachineCall, shell: GuardedShell): Promise<void> {
  const { root } = call.folders;
  const directory = realPathOf(resolve(root, textInput(tool, 'workdir') ?? textInput(tool, 'cwd') ?? '.'));
  // Elsewhere it is another command: the card shows where, and no rule for the folder covers it.
  const shown = directory === root ? command : `cd '${directory.replaceAll("'", "'\\''")}'\n${command}`;
  await call.ask(commandRequest(await loadShellParser(), shown, textInput(tool, 'description')));
  shell.allow(command, directory);
}

async function askToRead(paths: readonly string[], call: MachineCall): Promise<void> {
  const allowed = new Set<string>();
  for (const path of paths) {
    const { isInside, real } = locate(call.folders, path);
    // The list would name hidden notebooks.
    if (isInside && isDirectory(real))
      throw new SaysoError('INVALID_PATH', `${path} is a directory.`, {
        advice: 'List it with jupyter_list_workspace.',
      });
    if (!allowed.has(real)) allowed.add((await locateToRead(path, call)).real);
  }
}

/** Sayso can't narrow an agent's own search, so it allows only one that stays clear of notebooks and secrets by itself. */
async function askToSearch(path: string, pattern: string, glob: string | undefined, call: MachineCall): Promise<void> {
  const place = await locateToSearch(path, { of: 'text', pattern, glob }, call);
  // Given a file, even one that doesn't exist, opencode searches the whole directory around it.
  if (!isDirectory(place.real))
    throw new SaysoError('INVALID_PATH', `${path} is not a directory.`, {
      advice: 'Read it, or search a directory with include.',
    });
  if (folderHolds(place.real, realPathOf(call.folders.home)))
    throw new SaysoError('INVALID_PATH', `${path} holds Sayso's own folder.`, {
      advice: 'Search a smaller directory.',
    });
  const endings = glob?.match(/^(?:\*\*\/)?\*\.(\w+|\{[\w,]+\})$/)?.[1]?.match(/\w+/g);
  if (!endings || endings.some((ending) => NOTEBOOK_ENDING.test(ending)))
    throw new SaysoError('INVALID_ARGUMENT', 'This search could reach into notebooks.', {
      advice: 'Set include to other kinds of file, such as *.py or *.{md,csv}.',
    });
  // The files that opencode would open.
  for await (const file of ripgrep(['--files', '--hidden', `--iglob=${glob}`, '--iglob=!.git/'], place, call)) {
    if (isSecretPath(call.folders, file))
      throw new SaysoError('INVALID_ARGUMENT', `This search would reach ${file}, which may hold secrets.`, {
        advice: 'Search a smaller directory, or other kinds of file.',
      });
  }
}

/** The call's own inputs come first, because opencode sends no diff for a change in indented lines. */
function changeOf(tool: ToolCallUpdate, diffs: readonly Diff[]): Rewrite | undefined {
  const old = textInput(tool, 'oldString');
  const text = input(tool, 'newString') ?? input(tool, 'content');
  if (typeof text === 'string') return old ? replacing(old, text, input(tool, 'replaceAll') === true) : () => text;
  const [diff] = diffs;
  if (!diff || diffs.length > 1) return undefined;
  // Some agents send the whole text, and some only the piece that changes.
  return diff.oldText ? replacing(diff.oldText, diff.newText, false) : () => diff.newText;
}

function isDirectory(path: string): boolean {
  return statOf(path)?.isDirectory() ?? false;
}

function statOf(path: string): Stats | undefined {
  return statSync(path, { throwIfNoEntry: false });
}

function stampOf(path: string): string {
  const stats = statOf(path);
  return stats?.isFile() ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : '';
}
