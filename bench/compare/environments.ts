import { execFileSync } from 'node:child_process';
import { pythonIn } from '../../scripts/tools.js';
import { packagePath } from '../../src/system/package-root.ts';
import { versionsIn } from '../harness/processes.ts';

/** It runs JupyterLab and marimo, and is the kernel of Sayso and of the floor too. */
export const PYTHON = pythonIn(packagePath('.cache/peers/notebooks'));
/** The same, with numpy, pandas and scikit-learn. */
export const ANALYSIS_PYTHON = pythonIn(packagePath('.cache/peers/analysis'));
export const MCP_PYTHON = pythonIn(packagePath('.cache/peers/mcp'));

export function preparePeers(): string[] {
  execFileSync(process.execPath, [packagePath('scripts/setup.js'), '--peers'], { stdio: 'inherit' });
  return [
    ...versionsIn(PYTHON, 'ipykernel', 'jupyterlab', 'marimo'),
    ...versionsIn(MCP_PYTHON, 'ipykernel', 'jupyter-mcp-server'),
  ];
}
