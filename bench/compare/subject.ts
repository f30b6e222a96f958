import type { Page } from 'playwright-core';
import type { Agent } from '../harness/agent.ts';
import type { Cell } from '../harness/notebooks.ts';
import type { Stage } from '../harness/stage.ts';

/** All that differs between the programs that show a notebook. The trials do the rest alike. */
export interface NotebookApp {
  readonly name: string;
  /** Selects the editors of the cells, once they take keys. */
  readonly editor: string;
  /** Selects what cells have printed. */
  readonly output: string;
  /** Matches while the first cell is neither waiting nor running. */
  readonly idle: string;
  /** Turns the notebook in the stage's folder into what the program opens. This isn't timed. */
  convert?(stage: Stage): Promise<void>;
  /** Starts the program, on the `named` notebook or the folder, and gives the notebook's link as soon as it works. */
  serve(stage: Stage, named?: string): Promise<string>;
  showLastCell(page: Page, length: number): Promise<void>;
  runAll(page: Page): Promise<void>;
  /** All that the program has kept of what the first cell printed. */
  keptOutput(page: Page, stage: Stage): Promise<string>;
}

/** The cheapest sensible calls by which an agent does each job on one MCP server. */
export interface AgentServer {
  readonly name: string;
  connect(stage: Stage, cells: readonly Cell[]): Promise<Agent>;
  /** Starts with no notebook open, finds the cell that holds `clue`, reads it, and makes one replacement in it. */
  findAndChange(agent: Agent, clue: string, find: string, replace: string): Promise<void>;
  readCell(agent: Agent, index: number): Promise<string>;
  /** Gives the first cell a new source, runs it, and returns the result. */
  editAndRun(agent: Agent, before: string, source: string): Promise<string>;
}
