import type { Host } from '../host.ts';
import type { LabNotebook } from '../notebook/notebook.ts';
import { useSignals } from './root.tsx';

export function useFrontNotebook({ workspace, pages }: Host): LabNotebook | undefined {
  useSignals(pages.frontChanged, workspace.opened, workspace.removed);
  return workspace.find(pages.frontPath ?? '');
}
