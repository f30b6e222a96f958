import type { Endpoint } from '../../agents/acp/acp-agent.ts';
import type { Gate } from '../../core/session/gate.ts';
import type { OpenPages } from '../../core/session/open-pages.ts';
import type { Sessions } from '../../core/session/sessions.ts';
import type { ChatLink } from '../mcp/connection.ts';
import type { SettingsStore } from '../settings/settings-store.ts';
import type { FolderWorkspace } from '../workspace/index.ts';

/** The parts of the server that chats use. */
export interface Surroundings {
  /** The real path of the served folder. */
  readonly root: string;
  readonly gate: Gate;
  readonly sessions: Sessions;
  readonly settings: SettingsStore;
  readonly workspace: FolderWorkspace;
  readonly pages: OpenPages;
  readonly mcp: { grant(link: ChatLink): Endpoint };
}
