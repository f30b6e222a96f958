import type { Hono } from 'hono';
import manifest from '../../package.json' with { type: 'json' };
import type { Mode } from '../core/approval/modes.ts';
import { Gate } from '../core/session/gate.ts';
import { type SessionDefaults, Sessions } from '../core/session/sessions.ts';
import type { Kernels } from '../kernels/index.ts';
import { createChatService } from './chat/index.ts';
import { createFileService } from './files/index.ts';
import { serverHandlers } from './jupyter-servers.ts';
import { Connections } from './mcp/connections.ts';
import { webMcpCalls } from './mcp/webmcp-calls.ts';
import { createNotebookService } from './notebooks/index.ts';
import { reviewHandlers } from './notebooks/review-handlers.ts';
import { ConnectedPages } from './pages/connected-pages.ts';
import type { Welcome } from './pages/page-socket.ts';
import { loadPythonParser } from './python-parser.ts';
import { sessionCalls } from './sessions/session-calls.ts';
import { SessionFeed } from './sessions/session-feed.ts';
import { SessionStore } from './sessions/session-store.ts';
import { FolderRuleStore } from './settings/folder-rule-store.ts';
import { SettingsStore } from './settings/settings-store.ts';
import { SharedValues } from './settings/stored-values.ts';
import { flushStored } from './storage/flush.ts';
import { takeReserve } from './storage/reserve.ts';
import { createTryService } from './trying/index.ts';
import { FolderWorkspace } from './workspace/index.ts';

/** A notebook that nothing uses is let go of after one or two of these. */
const RELEASE_MS = 15_000;

export interface Services {
  readonly workspace: FolderWorkspace;
  /** Serves outputs, the folder's images, uploads and downloads. */
  readonly contentRoutes: Hono;
  readonly pages: ConnectedPages;
  readonly connections: Connections;
  readonly welcome: Welcome;
  close(): Promise<void>;
}

/** Makes the parts that serve one folder, and joins them. `mode` overrides the settings for new sessions. */
export function createServices(root: string, kernels: Kernels, mcpUrl: string, mode: Mode | undefined): Services {
  const values = new SharedValues();
  const workspace = new FolderWorkspace(root, kernels, values);
  const notebooks = createNotebookService(workspace);
  const files = createFileService(workspace);
  const settings = new SettingsStore();
  const folderRules = new FolderRuleStore(root);
  const pages = new ConnectedPages();

  const defaults = (): SessionDefaults => {
    const { runWithoutAsking, stopsOnLoss, mode: preferred } = settings.current;
    return { mode: mode ?? (runWithoutAsking ? 'manual' : preferred), runWithoutAsking, stopsOnLoss };
  };
  // A settings file that can't be read is better met now than at an agent's first call.
  defaults();

  const sessions = new Sessions(defaults);
  const gate = new Gate(workspace, pages, sessions, folderRules);
  const feed = new SessionFeed(sessions, gate.cards);
  const tries = createTryService(workspace, gate.cards, sessions);
  const store = new SessionStore(root, sessions);
  store.load();
  const connections = new Connections(root, mcpUrl, gate, sessions);
  const chat = createChatService({
    root,
    gate,
    sessions,
    settings,
    workspace,
    pages,
    mcp: { grant: (link) => ({ url: mcpUrl, ...connections.admit(link) }) },
  });

  const welcome: Welcome = (page, wasClosed, opening) => {
    // The page asks for it once its script has run, and hears of any failure then.
    if (opening !== undefined) workspace.openForPerson(opening).catch(() => undefined);
    const sendSettings = (): void => page.send('settings', { ...settings.view(), startMode: defaults().mode });
    page.send('welcome', {
      folder: { name: workspace.name, root },
      version: manifest.version,
      filesUrl: notebooks.filesUrl,
    });
    feed.add(page);
    sendSettings();
    page.disconnected.on(settings.changed.on(sendSettings));
    const pageCalls = pages.arrive(page, wasClosed);
    for (const { subject } of gate.cards.all) {
      if ('notebookPath' in subject) pages.show(subject.notebookPath, { activate: false });
    }
    return {
      ...pageCalls,
      ...notebooks.handlersFor(page),
      ...notebooks.scratchHandlersFor(page, gate.cards),
      ...reviewHandlers(workspace, gate, sessions),
      ...files.handlersFor(page),
      ...sessionCalls(page, { sessions, gate, workspace, pages, tries }),
      ...tries.handlersFor(page),
      ...chat.handlers,
      ...serverHandlers(kernels.servers),
      ...settings.handlers,
      ...values.handlers,
      ...folderRules.handlers,
      ...connections.handlers,
      ...webMcpCalls(page, connections),
    };
  };

  takeReserve();
  // Every notebook needs it, and the first one reports a failure.
  loadPythonParser().catch(() => undefined);
  void workspace.recover();
  setInterval(() => {
    const asked = gate.cards.all.flatMap(({ subject }) => ('notebookPath' in subject ? subject.notebookPath : []));
    void workspace.releaseUnused([...pages.openPaths, ...asked]);
  }, RELEASE_MS).unref();

  const close = async (): Promise<void> => {
    await Promise.allSettled([chat.close(), workspace.close()]);
    store.flush();
    await Promise.all([kernels.shutdown(), flushStored()]);
  };
  return { workspace, contentRoutes: notebooks.routes.route('/', files.routes), pages, connections, welcome, close };
}
