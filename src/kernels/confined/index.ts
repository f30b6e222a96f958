import { join } from 'node:path';
import { messageOf, SaysoError } from '../../core/errors.ts';
import type { KernelInfo } from '../../core/kernel.ts';
import { Signal } from '../../core/signal.ts';
import type { ConfinedKernel } from '../../core/trying/types.ts';
import type { KernelCandidate } from '../candidate.ts';
import { ipykernelAt } from '../local/transport.ts';
import { KernelClient } from '../protocol/client.ts';
import type { ConfinedTransport, Confinement } from './transport.ts';

export type { Confinement };

/** As a sentence for the card. */
export function whyNotConfined({ choice, launch }: KernelCandidate): string | undefined {
  if (choice.origin === 'server') return "There is no try on a Jupyter server, where Sayso can't confine it.";
  if (choice.origin === 'embedded') return 'There is no try in the embedded Python. It needs a Python on this machine.';
  if (!launch || ipykernelAt(launch().argv) < 0)
    return 'There is no try for this kernel. It needs ipykernel, started directly.';
  return ['linux', 'darwin'].includes(process.platform)
    ? undefined
    : "There is no try on this system, where Sayso can't confine it.";
}

/** One process, which is never started again. */
export async function startConfined(
  candidate: KernelCandidate,
  directory: string,
  confinement: Confinement,
): Promise<ConfinedKernel> {
  const [{ launch, choice }, refusal] = [candidate, whyNotConfined(candidate)];
  if (!launch || refusal) throw new SaysoError('KERNEL_UNAVAILABLE', refusal ?? '');
  const { connectConfined } = await import('./transport.ts');
  const [client, cleared] = [new KernelClient(), new Signal()];
  let transport: ConfinedTransport | undefined;
  let info: KernelInfo = { ...choice, status: 'idle' };
  const end = (note: string): Promise<void> => {
    const wasAlive = info.status !== 'dead';
    if (wasAlive) info = { ...choice, status: 'dead', note };
    if (wasAlive) cleared.emit();
    return client.close(note);
  };
  client.died.on((reason) => void end(reason));
  try {
    await client.open(async (listener) => {
      transport = await connectConfined(launch(), directory, confinement, listener);
      return transport;
    }, 'python');
  } catch (error) {
    await end(messageOf(error));
    throw new SaysoError('KERNEL_UNAVAILABLE', messageOf(error));
  }
  const cancel = () => end('The try was cancelled.');
  return {
    get info() {
      return info;
    },
    infoChanged: new Signal(),
    cleared,
    inputsPath: join(transport?.inbox ?? '', 'inputs'),
    watch: () => transport?.watch(),
    start: async () => {},
    execute: (code, onEvent) => client.execute(code, onEvent),
    evaluate: (expression) => client.evaluate(expression),
    interrupt: cancel,
    restart: cancel,
    end,
  };
}
