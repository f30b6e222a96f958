import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { windows } from '../../system/environment.ts';
import { attempt, goOnWith } from '../../system/errors.ts';
import { namesIn, textOf } from './files.ts';

const kernelJson = z.object({
  argv: z.array(z.string()).min(1),
  display_name: z.string().optional(),
  language: z.string().default(''),
  interrupt_mode: z.enum(['signal', 'message']).catch('signal'),
  env: z.record(z.string(), z.coerce.string()).catch({}),
});

export interface Kernelspec extends z.infer<typeof kernelJson> {
  readonly name: string;
  readonly folder: string;
}

function userDataFolder(): string {
  const { JUPYTER_DATA_DIR, APPDATA, XDG_DATA_HOME } = process.env;
  if (JUPYTER_DATA_DIR) return JUPYTER_DATA_DIR;
  if (windows) return join(APPDATA || homedir(), 'jupyter');
  if (process.platform === 'darwin') return join(homedir(), 'Library/Jupyter');
  return join(XDG_DATA_HOME || join(homedir(), '.local/share'), 'jupyter');
}

const dataFolderOf = (prefix: string): string => join(prefix, 'share/jupyter');

/** Jupyter's data folders, in its order. `prefixes` are the Python installations to look in. */
function dataFolders(prefixes: readonly string[]): string[] {
  const system = windows
    ? [join(process.env.PROGRAMDATA ?? '', 'jupyter')]
    : ['/usr/local/share/jupyter', '/usr/share/jupyter'];
  return [
    ...(process.env.JUPYTER_PATH ?? '').split(delimiter),
    userDataFolder(),
    ...prefixes.map(dataFolderOf),
    ...system,
  ];
}

function readKernelspec(folder: string, name: string): Kernelspec[] {
  const text = textOf(join(folder, 'kernel.json'));
  const read = () => [{ ...kernelJson.parse(JSON.parse(text)), name, folder }];
  // Jupyter too passes over a folder with no readable kernel.json.
  return text ? attempt(read, goOnWith([], `read the kernelspec in ${folder}`)) : [];
}

function readAll(folders: readonly string[]): Kernelspec[] {
  return folders
    .filter(isAbsolute)
    .map((folder) => join(folder, 'kernels'))
    .flatMap((kernels) => namesIn(kernels).flatMap((name) => readKernelspec(join(kernels, name), name.toLowerCase())));
}

/** Several may have one name. The first is the one that Jupyter would take. */
export function findKernelspecs(prefixes: readonly string[]): Kernelspec[] {
  return readAll(dataFolders(prefixes));
}

export function kernelspecsIn(prefixes: readonly string[]): Kernelspec[] {
  return readAll(prefixes.map(dataFolderOf));
}
