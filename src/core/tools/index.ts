import { SaysoError } from '../errors.ts';
import { applyChanges, deleteCell, foldCell, insertCell, moveCell, updateCell } from './editing-tools.ts';
import { exportNotebook } from './export-tool.ts';
import { getOutline } from './outline-tool.ts';
import { getCellAccess, getCells, getVariables } from './reading-tools.ts';
import { kernelAction, proposePlan, runCells, wait } from './running-tools.ts';
import type { Tool } from './tool.ts';
import { createNotebook, focusCell, getContext, listWorkspace, openNotebook, saveNotebook } from './workspace-tools.ts';

/** The same for every agent and in every mode. */
export const TOOLS: readonly Tool[] = [
  getContext,
  listWorkspace,
  openNotebook,
  createNotebook,
  getOutline,
  getCells,
  getCellAccess,
  getVariables,
  insertCell,
  updateCell,
  deleteCell,
  moveCell,
  foldCell,
  applyChanges,
  runCells,
  wait,
  kernelAction,
  proposePlan,
  focusCell,
  saveNotebook,
  exportNotebook,
];

export function findTool(name: string): Tool {
  const tool = TOOLS.find((candidate) => candidate.name === name);
  if (!tool)
    throw new SaysoError('INVALID_ARGUMENT', `There is no tool named ${name}.`, { advice: 'List the tools again.' });
  return tool;
}
