import { wordSubject } from '../approval/card.ts';
import type { FolderRules, MachineRequest } from '../approval/rule.ts';
import { whyOf } from '../approval/why.ts';
import { asSaysoError, type ErrorCode, SaysoError } from '../errors.ts';
import { cutToBytes, newId } from '../text.ts';
import { rememberHiddenLines } from '../tools/hidden-lines.ts';
import { findTool } from '../tools/index.ts';
import type { Reply, ToolResult } from '../tools/tool.ts';
import type { Workspace } from '../workspace.ts';
import { Cards } from './cards.ts';
import { carryOut, requestFor } from './carry-out.ts';
import { STEP_OUTPUT_LIMIT } from './entries.ts';
import { type Call, Gatekeeper } from './gatekeeper.ts';
import { keepAgentsInformed } from './notices.ts';
import type { OpenPages } from './open-pages.ts';
import { PersonComments } from './person-comments.ts';
import { withPictures } from './pictures.ts';
import { readerFor } from './reader.ts';
import { type Asker, handlerOf, type Request } from './requests.ts';
import { type TakeBack, takeBackWithEdits } from './restore.ts';
import type { Session } from './session.ts';
import type { Sessions } from './sessions.ts';
import { wordFailure } from './step-failure.ts';
import { canBeStopped } from './summary.ts';

const STOPPED = 'The person pressed Stop, which ended your requests and runs. Ask them before you go on.';

/** For errors whose message is also shown to people, and so names no tool. */
const NEXT_STEP: Partial<Record<ErrorCode, string>> = {
  CELL_NOT_FOUND: 'jupyter_get_outline gives the ids.',
  COMMENT_NOT_FOUND: 'jupyter_list_comments gives the ids.',
  NOTEBOOK_NOT_FOUND: 'jupyter_list_workspace gives the paths.',
  PATH_EXISTS: 'Open it, or pick another name.',
};

export interface CallOptions {
  readonly signal?: AbortSignal;
  /** The agent's own id for the call. It becomes the step's. */
  readonly callId?: string;
  /** The caller may give up after this long, so a longer run is reported as still running. */
  readonly timeoutMs?: number;
}

export type MachineAnswer = { readonly allowed: true } | { readonly allowed: false; readonly message: string };

/** Every agent's way in. */
export class Gate {
  readonly cards: Cards;
  readonly comments: PersonComments;
  readonly #gatekeeper: Gatekeeper;
  readonly #surroundings: Omit<Asker, 'session' | 'callId'>;
  /** By session, the last call that is still on its way to a card. */
  readonly #intake = new WeakMap<Session, Promise<unknown>>();
  readonly #stops = new WeakMap<Session, AbortController>();

  /** A host whose agents have only the notebook tools needs no `folderRules`. */
  constructor(workspace: Workspace, pages: OpenPages, sessions: Sessions, folderRules?: FolderRules) {
    this.cards = new Cards(workspace, pages, sessions);
    this.comments = new PersonComments(workspace, sessions);
    this.#gatekeeper = new Gatekeeper(this.cards, pages, folderRules);
    this.#surroundings = { workspace, pages, cards: this.cards };
    keepAgentsInformed(workspace, sessions);
    rememberHiddenLines(workspace);
  }

  /** Calls a notebook tool, and records its step. It never throws. */
  call(session: Session, toolName: string, input: unknown, options: CallOptions = {}): Promise<ToolResult> {
    const call = this.#startCall(session, options, whyOf(input));
    return session.during(async () => {
      const reply = await this.#answer(call, toolName, input, options.timeoutMs);
      const { payload, images } = await withPictures(reply, call.pages);
      // A chat agent hears these with the person's next message, which may be the answer to its plan.
      // An Undo in mid-turn can't wait for that.
      const hearsAll = !session.state.chat || toolName === 'jupyter_propose_plan';
      const notices = session.takeNotices((key) => hearsAll || key.startsWith('undo '));
      return {
        payload: notices.length > 0 ? { ...payload, notices } : payload,
        images,
        isError: reply.isError ?? false,
      };
    });
  }

  /** Decides a request for one of the agent's own tools. The caller finishes the step of one that is allowed. */
  ask(session: Session, machine: MachineRequest, options: CallOptions = {}, why?: string): Promise<MachineAnswer> {
    const call = this.#startCall(session, options, why);
    const { subject } = machine;
    session.record({ kind: 'step', id: call.callId, title: wordSubject(subject).title, status: 'working', subject });
    return session.during(async () => {
      try {
        const passage = await this.#gatekeeper.pass(call, { kind: 'machine', machine });
        if (passage.passed) return { allowed: true };
        session.updateStep(call.callId, { status: 'done' });
        return {
          allowed: false,
          message: `This was denied. ${passage.reason ? `The reason: ${passage.reason}` : 'No reason was given.'}`,
        };
      } catch (error) {
        const { code, message } = foreseen(error);
        session.updateStep(call.callId, { status: 'failed', output: wordFailure(error) });
        return { allowed: false, message: `${code}: ${message}` };
      }
    });
  }

  /** Withdraws the session's requests, with or without a card yet, and ends its runs in every notebook. */
  async stop(session: Session): Promise<void> {
    this.#stops.get(session)?.abort();
    this.#stops.delete(session);
    // A chat tells of it as its turn ends.
    if (!session.state.chat && canBeStopped(session.summary)) {
      session.notify('stopped', STOPPED);
      session.record({ kind: 'notice', id: newId(), tone: 'info', text: 'Stopped.' });
    }
    const { queue } = this.cards;
    for (const each of queue.waiting) if (each.asker.session === session) queue.settle(each, { kind: 'withdrawn' });
    await Promise.all(session.runs.map((run) => run.cancel()));
  }

  /** Undoes one of the session's steps, restores one of its turns, or redoes either. */
  restore(session: Session, wish: TakeBack): Promise<void> {
    return takeBackWithEdits({ ...this.#surroundings, session }, this.cards, wish);
  }

  /** The agent will make this call later in its message. If it would ask, the question shows after "Then:". */
  async announce(session: Session, callId: string, toolName: string, input: unknown): Promise<void> {
    try {
      const tool = findTool(toolName);
      if (tool.readOnly) return;
      const wish = await tool.handle(input, readerFor({ ...this.#surroundings, session, callId }));
      const request = await requestFor(wish, this.#surroundings.workspace);
      if (request) this.#announce(session, callId, request);
    } catch (error) {
      // It may be doomed only until the calls before it are made. If not, the call itself will say so.
      if (!(error instanceof SaysoError)) throw error;
    }
  }

  /** The same, for one of the agent's own tools. */
  announceMachine(session: Session, callId: string, machine: MachineRequest): void {
    this.#announce(session, callId, { kind: 'machine', machine });
  }

  #announce(session: Session, callId: string, request: Request): void {
    const proposal = handlerOf(request).check(request, { ...this.#surroundings, session, callId });
    if (this.#gatekeeper.decide(session, proposal).verdict !== 'asks') return;
    session.announce(callId, `${wordSubject(proposal.subject).title}?`);
  }

  async #answer(call: Call, toolName: string, input: unknown, timeoutMs?: number): Promise<Reply & { isError?: true }> {
    const { session, callId } = call;
    const deadline = timeoutMs === undefined ? undefined : Date.now() + timeoutMs;
    session.record({ kind: 'step', id: callId, title: 'Call a tool that Sayso does not have', status: 'working' });
    try {
      const tool = findTool(toolName);
      session.updateStep(callId, { title: tool.title });
      const begin = async (): Promise<{ reply: Promise<Reply> }> =>
        carryOut(await tool.handle(input, readerFor(call)), call, deadline, this.#gatekeeper);
      return await (await (tool.readOnly ? begin() : this.#inOrder(session, begin))).reply;
    } catch (error) {
      const { code, message, details } = foreseen(error);
      session.updateStep(callId, { status: 'failed', output: cutToBytes(wordFailure(error), STEP_OUTPUT_LIMIT) });
      const advised = [cutToBytes(message, STEP_OUTPUT_LIMIT), NEXT_STEP[code]].filter(Boolean).join(' ');
      return { payload: { error: code, message: advised, ...details }, isError: true };
    }
  }

  /** Calls that an agent makes at once take effect, or get their cards, in the order that they came. */
  #inOrder<T>(session: Session, begin: () => Promise<T>): Promise<T> {
    const begun = (this.#intake.get(session) ?? Promise.resolve()).then(begin, begin);
    this.#intake.set(session, begun);
    return begun;
  }

  #startCall(session: Session, { callId = newId(), signal }: CallOptions, why: string | undefined): Call {
    const stop = this.#stops.get(session) ?? new AbortController();
    this.#stops.set(session, stop);
    const announced = session.takeAnnounced(callId);
    return {
      ...this.#surroundings,
      session,
      callId,
      signal,
      stopped: stop.signal,
      arrivedAt: performance.now(),
      announced,
      why,
    };
  }
}

/** Any other error is a fault of Sayso's, whose stack only the log can keep. */
function foreseen(error: unknown): SaysoError {
  if (!(error instanceof SaysoError)) console.error(error);
  return asSaysoError(error);
}
