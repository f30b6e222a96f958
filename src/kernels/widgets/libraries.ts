import type { Kernel } from '../../core/kernel.ts';
import { askHelper } from '../../core/python/helper.ts';
import type { Library } from '../../protocol/widgets.ts';
import { logFault } from '../../system/errors.ts';

/** Null where the kernel doesn't have it. It starts no kernel. */
export async function readLibrary(kernel: Kernel, library: Library): Promise<string | null> {
  const { language, status } = kernel.info;
  if (language !== 'python' || status === 'off' || status === 'dead') return null;
  const reading = askHelper(kernel, 'assets.read', library);
  return (await reading.catch((error) => logFault(`read ${library.name} from the kernel`, error))) || null;
}
