import { readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { parse } from 'node:path';
import type { PyodideAPI } from 'pyodide';

/** Pyodide has its own of these, and installs packages into some. */
const RESERVED = ['/dev', '/lib', '/proc', '/usr', '/usr/lib'];
const windows = process.platform === 'win32';

/** `C:\data` is `/C/data` to Python. Elsewhere a path is the same inside and out. */
function inside(path: string): string {
  return windows ? `/${path.replace(':', '').replaceAll('\\', '/')}`.replace(/\/+/g, '/') : path;
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Shows Python the machine's files, as any other kernel sees them. Gives the paths that it starts from. */
export function mountDisk(pyodide: PyodideAPI): { directory: string; home: string } {
  const directory = process.cwd();
  const tops = windows
    ? [parse(directory).root, parse(homedir()).root]
    : ['/', '/usr/']
        .filter(isFolder)
        .flatMap((parent) => readdirSync(parent).map((name) => parent + name))
        .filter((folder) => !RESERVED.includes(folder));
  const covered = tops.some((top) => `${inside(directory)}/`.startsWith(inside(top).replace(/\/?$/, '/')));
  pyodide.FS.chdir('/');
  for (const folder of new Set([...tops, ...(covered || directory === '/' ? [] : [directory])].filter(isFolder))) {
    pyodide.FS.mkdirTree(inside(folder));
    pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root: realpathSync(folder) }, inside(folder));
  }
  return { directory: inside(directory), home: inside(homedir()) };
}
