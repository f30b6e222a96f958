import { messageOf } from '../core/errors.ts';
import { Gate } from '../core/session/gate.ts';
import type { Session } from '../core/session/session.ts';
import { Sessions } from '../core/session/sessions.ts';
import { Signal } from '../core/signal.ts';
import { TOOLS } from '../core/tools/index.ts';
import { listTool, toCallResult } from '../core/tools/mcp-shapes.ts';
import { keptStore } from '../ui/kept-store.ts';
import { type CallTool, offerTools } from '../ui/webmcp.ts';
import type { Jupyter } from './jupyter.ts';
import { PersonRuns } from './person-runs.ts';
import { scalePlot } from './plots.ts';
import { LabPage } from './workspace/lab-page.ts';
import { LabWorkspace } from './workspace/workspace.ts';

export interface Host {
  readonly jupyter: Jupyter;
  readonly workspace: LabWorkspace;
  readonly pages: LabPage;
  readonly gate: Gate;
  /** A page has one agent, the browser's. Its session ends with the page. */
  readonly session: Session;
  readonly personRuns: PersonRuns;
  /** Ways in which the set-up keeps Sayso from doing its job. */
  readonly warnings: readonly string[];
  readonly warned: Signal;
  warn(text: string): void;
}

/** Makes the parts that serve one page, joins them, and offers the tools. */
export function createHost(jupyter: Jupyter): Host {
  const workspace = new LabWorkspace(jupyter);
  const pages = new LabPage(jupyter, workspace);
  // With no Settings here, the switch starts as it was last left.
  const defaults = keptStore('localStorage', 'sayso.defaults', { stopsOnLoss: false });
  const sessions = new Sessions(() => ({ mode: 'manual', runWithoutAsking: false, ...defaults.getState() }));
  const gate = new Gate(workspace, pages, sessions);
  const session = sessions.create({ agentName: 'Browser agent' });
  session.changed.on(() => {
    const { stopsOnLoss = false } = session.state;
    if (stopsOnLoss !== defaults.getState().stopsOnLoss) defaults.setState({ stopsOnLoss });
  });

  const warnings: string[] = [];
  const warned = new Signal();
  const warn = (text: string): void => {
    warnings.push(text);
    warned.emit();
  };

  const call: CallTool = async (name, input, signal) => {
    const result = await gate.call(session, name, input, { signal });
    return toCallResult(result, await Promise.all(result.images.map(scalePlot)));
  };
  offerTools(TOOLS.map(listTool), call).catch((error: unknown) =>
    warn(
      `Some tools could not be offered (${messageOf(error)}). If another extension, such as jupyterlite-webmcp, ` +
        "has taken their names, calls to them don't pass this gate. Uninstall one of the two.",
    ),
  );

  const personRuns = new PersonRuns(workspace, gate.cards);
  return { jupyter, workspace, pages, gate, session, personRuns, warnings, warned, warn };
}
