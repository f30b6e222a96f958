import { messageOf } from '../errors.ts';
import type { CellKernel } from '../kernel.ts';
import type { FilePlaces, FileRecord, FilesPutBack, LeftFile } from '../running/file-undo.ts';
import { askHelper } from './helper.ts';

/** Any Python on the machine that ran the cells will do, so it needs nothing of the kernel's past. */
export async function putBackFiles(
  kernel: CellKernel,
  records: readonly FileRecord[],
  places: FilePlaces,
): Promise<FilesPutBack> {
  const leaveAll = (why: LeftFile['why']): FilesPutBack => ({
    files: [],
    left: [...new Set(records.flatMap(({ paths }) => paths))].map((path) => ({ path, why })),
  });
  if (records.length === 0 || kernel.info.language !== 'python') return leaveAll('no-kernel');
  try {
    await kernel.start();
    return await askHelper(kernel, 'file_undo.put_back', { records, places });
  } catch (error) {
    console.error(`sayso: could not put files back: ${messageOf(error)}`);
    return leaveAll(['off', 'dead'].includes(kernel.info.status) ? 'no-kernel' : 'failed');
  }
}
