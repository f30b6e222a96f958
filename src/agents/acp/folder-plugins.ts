import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { otherRequest } from '../../core/rules/requests.ts';
import { newId } from '../../core/text.ts';
import { AgentFailure } from '../agent.ts';
import type { OwnToolHost } from './tool-calls.ts';

/** opencode runs a folder's plugins as it starts, even when told to ignore the folder's set-up. So that start asks. */
export async function askToRunPlugins(root: string, host: OwnToolHost): Promise<void> {
  const files = projectDirectories(root).flatMap(pluginFilesIn);
  if (files.length === 0) return;
  const callId = newId();
  const title = 'Let opencode run this folder’s plugins';
  const refusal = await host.decide(callId, title, new AbortController().signal, (call) =>
    call.ask(otherRequest(title, files.join('\n'))),
  );
  if (refusal !== null)
    throw new AgentFailure(
      'opencode was not started, because it can’t start here without running the folder’s plugins.',
    );
  host.finish(callId, title, { text: '', failed: false });
}

/** The folder and those above it, as far as the top of its repository. What is in the home is the person's own. */
function projectDirectories(directory: string): string[] {
  const isTop = existsSync(join(directory, '.git')) || dirname(directory) === directory;
  return [...(directory === homedir() ? [] : [directory]), ...(isTop ? [] : projectDirectories(dirname(directory)))];
}

function pluginFilesIn(directory: string): string[] {
  const own = join(directory, '.opencode');
  const scripts = ['plugin', 'plugins']
    .map((name) => join(own, name))
    .filter((path) => existsSync(path) && statSync(path).isDirectory())
    .flatMap((path) => readdirSync(path).map((name) => join(path, name)));
  const configs = [directory, own].flatMap((path) => [join(path, 'opencode.json'), join(path, 'opencode.jsonc')]);
  return [...scripts, ...configs.filter(namesPlugins)];
}

function namesPlugins(path: string): boolean {
  const config = existsSync(path) && statSync(path).isFile() ? parse(readFileSync(path, 'utf8')) : undefined;
  return Boolean(config?.plugin?.length || config?.plugins?.length);
}
