import { useConnection } from '../connection.ts';
import { showPanel } from '../panels/store.ts';
import { toast } from '../toasts.ts';
import { decoded, pathInFolder } from './addresses.ts';
import { openEntry } from './operations.ts';
import { extensionOf } from './paths.ts';

/** Opens what a link in the file at `from` leads to. An agent's links start from the top, or are absolute. */
export function openLink(href: string, from = ''): void {
  const root = `${useConnection.getState().welcome?.folder.root}/`.replaceAll('\\', '/').replace(/^\/+/, '');
  // Agents point at a line as in "tool.py:12".
  const absolute = pathInFolder(root + from, href.replace(/(?::\d+)+$/, ''));
  if (absolute === undefined || !decoded(absolute).startsWith(root)) {
    toast(`${decoded(href)} is not in this folder.`);
    return;
  }
  const path = decoded(absolute).slice(root.length);
  if (path === '' || path.endsWith('/')) {
    openEntry({ path: path.slice(0, -1), type: 'directory' });
    showPanel('files');
  } else openEntry({ path, type: extensionOf(path) === 'ipynb' ? 'notebook' : 'file' });
}
