import { otherRequest } from '../../core/rules/requests.ts';
import { newId } from '../../core/text.ts';
import type { AcpAgent } from '../../protocol/settings.ts';
import { AgentFailure } from '../agent.ts';
import { presetOf } from './presets/index.ts';
import { projectDirectories } from './presets/preset.ts';
import type { OwnToolHost } from './tool-calls.ts';

/** Some agents run what a folder has for them as they start, whatever they are told. So that start asks. */
export async function askToRunSetUp(agent: AcpAgent, root: string, host: OwnToolHost): Promise<void> {
  const files = projectDirectories(root).flatMap((directory) => presetOf(agent).setUpIn?.(directory) ?? []);
  if (files.length === 0) return;
  const callId = newId();
  const title = `Let ${agent.name} run this folder’s set-up`;
  const refusal = await host.decide(callId, title, new AbortController().signal, (call) =>
    call.ask(otherRequest(title, files.join('\n'))),
  );
  if (refusal !== null)
    throw new AgentFailure(`${agent.name} was not started, because it can’t start here without the folder’s set-up.`);
  host.finish(callId, title, { text: '', failed: false });
}
