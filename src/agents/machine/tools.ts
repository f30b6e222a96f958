import { editFileTool, writeFileTool } from './change-file.ts';
import { fetchPageTool } from './fetch-page.ts';
import { readFileTool } from './read-file.ts';
import { runCommandTool } from './run-command.ts';
import { findFilesTool, searchFilesTool } from './search-files.ts';
import type { MachineTool } from './tool.ts';

export const MACHINE_TOOLS: readonly MachineTool[] = [
  readFileTool,
  searchFilesTool,
  findFilesTool,
  writeFileTool,
  editFileTool,
  runCommandTool,
  fetchPageTool,
];
