import { Readable, Writable } from 'node:stream';
import {
  type ClientConnection,
  client,
  type InitializeRequest,
  type McpServer,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type SessionConfigOption,
  type SessionUpdate,
} from '@agentclientprotocol/sdk';
import { z } from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import { messageOf } from '../../core/errors.ts';
import { newId } from '../../core/text.ts';
import type { AcpAgent as AgentSetting } from '../../protocol/settings.ts';
import { logFault } from '../../system/errors.ts';
import { type Agent, AgentFailure, type AgentHost, fromSayso, TOOL_SERVER } from '../agent.ts';
import { AgentProcess } from '../agent-process.ts';
import { askToRunSetUp } from './folder-set-up.ts';
import { GuardedShell } from './guarded-shell.ts';
import { presetOf } from './presets/index.ts';
import { type OwnToolHost, ToolCalls } from './tool-calls.ts';

interface AcpOptions {
  readonly setting: AgentSetting;
  readonly root: string;
  /** Opens the notebook tools to the agent. */
  grant(): Endpoint;
}

export interface Endpoint {
  readonly url: string;
  readonly token: string;
  revoke(): void;
}

const COMMAND_NOT_FOUND = 127;
const AUTH_REQUIRED = -32000;
const START_LIMIT_MS = 120_000;
/** Where the protocol's libraries put the cause of an "Internal error". */
const withDetails = z.object({ details: z.string() });

/** Any agent that speaks the Agent Client Protocol. */
export class AcpAgent implements Agent {
  readonly #host: AgentHost;
  readonly #options: AcpOptions;
  readonly #process: AgentProcess;
  readonly #connection: ClientConnection;
  readonly #tools: ToolCalls;
  readonly #endpoint: Endpoint;
  /** Empty until the conversation is open. */
  #sessionId = '';
  #modelOption: { id: string; first: string; current: string } | undefined;
  #reply: { id: string; text: string } | null = null;
  #isInterrupted = false;

  static async start(host: AgentHost, toolHost: OwnToolHost, options: AcpOptions): Promise<AcpAgent> {
    await askToRunSetUp(options.setting, options.root, toolHost);
    return new AcpAgent(host, toolHost, options);
  }

  private constructor(host: AgentHost, toolHost: OwnToolHost, options: AcpOptions) {
    this.#host = host;
    this.#options = options;
    const { setting, root } = options;
    const { dataPath } = host;
    const preset = presetOf(setting);
    const shell = new GuardedShell(dataPath);
    this.#tools = new ToolCalls(toolHost, shell, preset);
    this.#endpoint = options.grant();
    const launch = preset.launch({ root, dataPath, shell, endpoint: this.#endpoint });
    const command = [setting.command, ...(launch.options ?? [])].join(' ');
    this.#process = new AgentProcess(command, [], { shell: true, cwd: root, env: { ...process.env, ...launch.env } });
    const { stdin, stdout } = this.#process.child;
    this.#connection = client({ name: 'Sayso' })
      .onRequest('session/request_permission', async ({ params, signal }) => {
        const response = await this.#tools.answer(params, signal);
        // The protocol wants this for each question that was open when the turn was cancelled.
        return this.#isInterrupted ? { outcome: { outcome: 'cancelled' } } : response;
      })
      .onNotification('session/update', ({ params }) => this.#take(params.update))
      .connect(ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout) as ReadableStream<Uint8Array>));
    void this.#process.ended.then(() => this.close());
  }

  get isAlive(): boolean {
    return !this.#connection.signal.aborted;
  }

  async prompt(message: string, model: string | null): Promise<void> {
    this.#isInterrupted = false;
    try {
      let text = `${this.#sessionId ? '' : await this.#open()}${message}`;
      await this.#switchModel(model);
      while (!this.#isInterrupted) {
        await this.#send(text);
        const refusals = this.#tools.takeRefusals();
        if (refusals.length === 0) return;
        text = fromSayso(['These calls were not carried out. Go on with that in mind.', ...refusals]);
      }
    } catch (error) {
      throw await this.#explain(error);
    } finally {
      this.#tools.endTurn();
    }
  }

  interrupt(): void {
    this.#isInterrupted = true;
    const sessionId = this.#sessionId;
    if (sessionId) this.#connection.agent.notify('session/cancel', { sessionId }).catch((error) => this.#giveUp(error));
    else void this.close();
  }

  async close(): Promise<void> {
    this.#endpoint.revoke();
    this.#connection.close();
    await this.#process.end();
  }

  #giveUp(error: unknown): Promise<void> {
    logFault(`ask ${this.#options.setting.name} to stop`, error);
    return this.close();
  }

  /** Takes up the earlier conversation, or starts one. Returns what must go before the first message. */
  async #open(): Promise<string> {
    const { agent } = this.#connection;
    const { setting, root: cwd } = this.#options;
    const endpoint = this.#endpoint;
    const silence = new AgentFailure(`${setting.name} did not answer. Check its command in Settings.`, 'settings');
    const timer = setTimeout(() => this.#connection.close(silence), START_LIMIT_MS);
    try {
      const hello: InitializeRequest = {
        protocolVersion: PROTOCOL_VERSION,
        clientInfo: { name: 'sayso', version: manifest.version },
      };
      const { protocolVersion, agentCapabilities: can } = await agent.request('initialize', hello);
      if (protocolVersion !== PROTOCOL_VERSION) {
        const versions = `version ${protocolVersion} of ACP, and Sayso version ${PROTOCOL_VERSION}`;
        throw new AgentFailure(`${setting.name} speaks ${versions}. Update the older one.`, 'settings');
      }
      if (!can?.mcpCapabilities?.http)
        throw new AgentFailure(`${setting.name} can't reach the notebook: it has no MCP over HTTP.`, 'settings');
      const headers = [{ name: 'Authorization', value: `Bearer ${endpoint.token}` }];
      const toolServer: McpServer = { type: 'http', name: TOOL_SERVER, url: endpoint.url, headers };
      const mcpServers = presetOf(setting).hasToolServer ? [] : [toolServer];

      const { resumeId: sessionId } = this.#host;
      const method = can.sessionCapabilities?.resume ? 'session/resume' : can.loadSession ? 'session/load' : null;
      const resumed =
        sessionId &&
        method &&
        (await agent
          .request(method, { sessionId, cwd, mcpServers })
          .catch((error) => orNullIfRefused(error, 'resume a conversation')));
      const session = resumed ? { ...resumed, sessionId } : await agent.request('session/new', { cwd, mcpServers });
      this.#sessionId = session.sessionId;
      this.#takeModels(session.configOptions);
      if (resumed) return '';
      this.#host.setResumeId(session.sessionId);
      if (presetOf(setting).needsTitle)
        await agent
          .request('session/set_title', { sessionId: session.sessionId, title: 'Sayso' })
          .catch((error) => orNullIfRefused(error, 'give a conversation a title'));
      return `${fromSayso([this.#host.instructions])}${this.#host.recap()}`;
    } finally {
      clearTimeout(timer);
    }
  }

  async #send(text: string): Promise<void> {
    this.#reply = null;
    const { stopReason } = await this.#connection.agent.request('session/prompt', {
      sessionId: this.#sessionId,
      prompt: [{ type: 'text', text }],
    });
    const { name } = this.#options.setting;
    if (stopReason === 'refusal') throw new AgentFailure(`${name} declined to go on.`);
    if (stopReason.startsWith('max_')) throw new AgentFailure(`${name} reached its limit for one turn.`);
  }

  async #switchModel(model: string | null): Promise<void> {
    const option = this.#modelOption;
    if (!option) return;
    const value = model ?? option.first;
    if (option.current === value) return;
    const { configOptions } = await this.#connection.agent.request('session/set_config_option', {
      sessionId: this.#sessionId,
      configId: option.id,
      value,
    });
    this.#takeModels(configOptions);
  }

  #takeModels(options: readonly SessionConfigOption[] | null | undefined): void {
    const option = options?.find(({ category }) => category === 'model');
    if (option?.type !== 'select') return;
    this.#modelOption = {
      id: option.id,
      first: this.#modelOption?.first ?? option.currentValue,
      current: option.currentValue,
    };
    const choices = option.options.flatMap((choice) => ('group' in choice ? choice.options : choice));
    this.#host.offerModels(
      choices.map(({ value, name }) => ({ id: value, name })),
      option.currentValue,
    );
  }

  #take(update: SessionUpdate): void {
    // While it loads a conversation, an agent plays all of it back.
    if (!this.#sessionId) return;
    this.#host.showLife();
    if (update.sessionUpdate === 'tool_call') this.#reply = null;
    if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') this.#tools.update(update);
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') {
      this.#reply ??= { id: newId(), text: '' };
      this.#reply.text += update.content.text;
      this.#host.say(this.#reply.id, this.#reply.text);
    }
  }

  async #explain(error: unknown): Promise<AgentFailure> {
    const { name, command } = this.#options.setting;
    // A new process also reads a key or a sign-in that the person has mended meanwhile.
    await this.close();
    if (error instanceof AgentFailure) return error;
    if (error instanceof RequestError)
      return error.code === AUTH_REQUIRED
        ? new AgentFailure(`${name} is not signed in, or its key was refused. Sign in from a terminal, then try again.`)
        : new AgentFailure(
            `${name} could not answer. ${withDetails.safeParse(error.data).data?.details ?? error.message}`,
          );
    const lastWords = await this.#process.ended;
    if (this.#process.child.exitCode === COMMAND_NOT_FOUND)
      return new AgentFailure(`The command of ${name} was not found: ${command}`, 'settings');
    return new AgentFailure(`${name} stopped unexpectedly. ${lastWords || messageOf(error)}`);
  }
}

function orNullIfRefused(error: unknown, task: string): null {
  if (!(error instanceof RequestError) || error.code === AUTH_REQUIRED) throw error;
  logFault(task, error);
  return null;
}
