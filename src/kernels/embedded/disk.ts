import { constants, lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { parse } from 'node:path';
import type { PyodideAPI } from 'pyodide';
import { windows } from '../../system/environment.ts';
import { attempt, goOnWith } from '../../system/errors.ts';

/** Pyodide has its own of these, and installs packages into some. */
const RESERVED = ['/dev', '/lib', '/proc', '/usr', '/usr/lib'];

/** `C:\data` is `/C/data` to Python. Elsewhere a path is the same inside and out. */
export function inside(path: string): string {
  return windows ? `/${path.replace(':', '').replaceAll('\\', '/')}`.replace(/\/+/g, '/') : path;
}

function isFolder(path: string): boolean {
  return attempt(() => statSync(path).isDirectory(), goOnWith(false, `show Python ${path}`, 'EACCES', 'EPERM'));
}

interface FileNode {
  readonly mode: number;
  readonly mount: { readonly type: unknown };
}

/** The part of Emscripten's file system that Pyodide gives no types for. */
interface EmscriptenFiles {
  lookupNode(parent: FileNode, name: string): FileNode;
  hashRemoveNode(node: FileNode): void;
  readonly filesystems: { readonly NODEFS: { realPath(node: FileNode): string } };
}

/** Emscripten remembers each file that it has seen, so one that another program deleted could not be made again. */
function followChanges(files: EmscriptenFiles): void {
  const { lookupNode, filesystems } = files;
  files.lookupNode = (parent, name) => {
    const node = lookupNode(parent, name);
    if (node.mount.type !== filesystems.NODEFS) return node;
    const now = lstatSync(filesystems.NODEFS.realPath(node), { throwIfNoEntry: false });
    if (now && (now.mode & constants.S_IFMT) === (node.mode & constants.S_IFMT)) return node;
    files.hashRemoveNode(node);
    return lookupNode(parent, name);
  };
}

/** Emscripten knows no umask, and would let every user write to the files that it makes. */
function applyUmask(files: PyodideAPI['FS']): void {
  const { open } = files;
  const umask = process.umask();
  files.open = (path: string, flags: number | string, mode = 0o666) => open(path, flags, mode & ~umask);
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
  followChanges(pyodide.FS as unknown as EmscriptenFiles);
  applyUmask(pyodide.FS);
  return { directory: inside(directory), home: inside(homedir()) };
}
