export { FolderWorkspace } from './folder-workspace.ts';
