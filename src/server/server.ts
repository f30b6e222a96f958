import { setTimeout as sleep } from 'node:timers/promises';
import { Hono } from 'hono';
import open from 'open';
import { WebSocketServer } from 'ws';
import type { Mode } from '../core/approval/modes.ts';
import { PAGE_MESSAGE_BYTES } from '../core/limits.ts';
import { type KernelOptions, openKernels } from '../kernels/index.ts';
import { PageCredentials } from './auth/page-credentials.ts';
import { newSecret } from './auth/secret.ts';
import { outlastFaults } from './faults.ts';
import { type Addresses, controlRoutes, holdsToken, type Visit } from './http/control.ts';
import { followAnswers, followUse, refuseUpgrade, route, takePort, type Upgrade } from './http/listen.ts';
import { pageRoutes } from './http/page-routes.ts';
import { HOST, instanceFile, mcpUrlOn } from './instance.ts';
import { openServerStore } from './jupyter-servers.ts';
import { servePage } from './pages/page-socket.ts';
import { createServices } from './services.ts';

/** Time for agents' calls to be told that Sayso is stopping. */
const LAST_ANSWERS_MS = 2000;
/** By then the first page has been served. */
const AT_REST_MS = 1500;

export interface ServerOptions extends KernelOptions {
  /** With none or 0, the folder's last port if that is free, else any. */
  readonly port?: number;
  readonly mode?: Mode;
}

export interface RunningServer {
  /** Opens the notebook, and the browser if asked to. The link that it gives holds the person's key. */
  greet(visit: Visit): Promise<Addresses>;
  /** Resolves once the person's first page is there. */
  readonly firstPage: Promise<void>;
  /** A page or a program has been connected since this was last asked, or a cell is running. */
  isInUse(): boolean;
  /** Saves everything, and ends the kernels and the agents. */
  close(): Promise<void>;
}

/** Null where `findRival` finds that another Sayso has taken the folder in the meantime. */
export async function startServer(
  options: ServerOptions,
  findRival: () => Promise<boolean>,
): Promise<RunningServer | null> {
  const { root } = options;
  const instance = instanceFile(root);
  const kernels = await openKernels(options, openServerStore());
  const { server, port } = await takePort(options.port, instance.read().port);
  // Two that start together both go for the folder's port, so the port is the lock.
  if (port !== instance.read().port && (await findRival())) {
    server.close();
    return null;
  }
  const controlToken = newSecret();
  instance.write({ port, running: { pid: process.pid, token: controlToken } });
  const mcp = mcpUrlOn(port);
  const services = createServices(root, kernels, mcp, options.mode);
  const { workspace, pages, connections } = services;
  const credentials = new PageCredentials(root);

  const greet = async (visit: Visit, key?: string): Promise<Addresses> => {
    const path = visit.notebook === null ? null : (await workspace.open(visit.notebook)).path;
    const page = `http://${HOST}:${port}/${path === null ? '' : `?notebook=${encodeURIComponent(path)}`}`;
    if (path !== null) pages.show(path, { activate: true });
    if (visit.open) {
      pages.expectPage();
      // Without a browser, the printed link still works.
      open(`${page}#key=${credentials.oneTimeKey()}`).catch(() => undefined);
    }
    return {
      url: key ? `${page}#key=${key}` : page,
      mcp,
      agentToken: visit.agentToken ? connections.admit().token : undefined,
    };
  };

  // The MCP library is a third of all that the server would load, and the first page needs none of it.
  let mcpApp: Promise<Hono> | undefined;
  const loadMcp = (): Promise<Hono> => {
    mcpApp ??= import('./mcp/http-endpoint.ts').then(({ mcpRoutes }) => mcpRoutes(connections));
    return mcpApp;
  };
  setTimeout(loadMcp, AT_REST_MS).unref();

  const app = new Hono()
    .all('/mcp', async ({ req, env }) => (await loadMcp()).fetch(req.raw, env))
    .route('/', controlRoutes(controlToken, greet))
    .route('/', services.contentRoutes)
    .route('/', pageRoutes(credentials));
  const sockets = new WebSocketServer({ noServer: true, maxPayload: PAGE_MESSAGE_BYTES });
  const toPage: Upgrade = (request, socket, head) =>
    sockets.handleUpgrade(request, socket, head, (page) => servePage(page, credentials, services.welcome));
  const toPipe: Upgrade = async (request, socket) => {
    if (!holdsToken(request.headers.authorization, controlToken)) return refuseUpgrade(socket);
    const { servePipe } = await import('./mcp/pipe.ts');
    if (socket.destroyed) return;
    const connection = connections.open({ kind: 'stdio' });
    servePipe(socket, connection, () => connections.close(connection));
  };
  route(
    server,
    app,
    new Map([
      ['/socket', toPage],
      ['/control/mcp', toPipe],
    ]),
  );

  const wasUsed = followUse(server);
  const agentsAnswered = followAnswers(server, '/mcp');
  outlastFaults((notice) => workspace.notices.emit(notice));
  return {
    greet: (visit) => greet(visit, credentials.lastingKey()),
    firstPage: new Promise((resolve) => pages.arrived.on(resolve)),
    isInUse: () => wasUsed() || workspace.allOpen.some(({ runner }) => runner.runs.length > 0),
    async close() {
      server.close();
      connections.shutDown();
      // Answers over a socket are written by the next turn of the event loop.
      await Promise.race([Promise.all([agentsAnswered(), sleep(0)]), sleep(LAST_ANSWERS_MS)]);
      server.closeAllConnections();
      for (const socket of sockets.clients) socket.terminate();
      await services.close();
      instance.write({ port, running: null });
    },
  };
}
