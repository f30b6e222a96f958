import { fromSayso } from '../../agents/agent.ts';
import { SaysoError } from '../../core/errors.ts';
import { isHidden, notebookAccess } from '../../core/notebook/access.ts';
import type { Entry, Mention } from '../../core/session/entries.ts';
import type { Session } from '../../core/session/session.ts';
import { cutToBytes, newId } from '../../core/text.ts';
import { NotebookReader } from '../../core/tools/notebook-reader.ts';
import type { OpenNotebook } from '../../core/workspace.ts';
import type { Surroundings } from './surroundings.ts';

const SELECTION_LIMIT = 8192;
const RECAP_MESSAGES = 20;
const RECAP_BYTES = 2048;

type Pointer = Omit<Mention, 'name'>;

/** Undefined where the cell has gone. */
export async function nameMention(pointer: Pointer, around: Surroundings): Promise<Mention | undefined> {
  const notebook = await notebookAt(pointer.notebookPath, around);
  if (!notebook?.document.find(pointer.cellId)) return undefined;
  return { ...pointer, name: notebook.runner.name(pointer.cellId) };
}

/** What goes before the person's message: where they are, and what they have done since the agent last heard. */
export async function briefingFor(
  session: Session,
  mention: Mention | undefined,
  around: Surroundings,
): Promise<string[]> {
  const { pages } = around;
  const own = await visibleNotebook(session.state.notebookPath, around);
  const front = await visibleNotebook(mention?.notebookPath ?? pages.frontPath, around);
  if (front) await pages.collectTyping(front.path);
  const pointer = mention ?? (front && pages.focusIn(front.path));

  const lines: string[] = [];
  if (own) lines.push(`Your tools default to the notebook ${own.path}.`);
  if (front && front !== own) lines.push(`The person is looking at the notebook ${front.path}.`);
  const cell = pointer && front?.document.find(pointer.cellId);
  if (front && cell && !isHidden(cell)) {
    const lead = mention ? 'The message is about' : 'The person has selected';
    lines.push(`${lead} ${front.runner.name(cell.id)} (cell id ${cell.id}).`);
    // Only what the message's chip showed: the person may have left the selection out, or made it after sending.
    if (mention?.selectedText) {
      const text = new NotebookReader(front, () => null).selection(
        cell,
        cutToBytes(mention.selectedText, SELECTION_LIMIT),
      );
      lines.push(`The selected text: ${JSON.stringify(text)}`);
    }
  } else if (mention) {
    const text = `${mention.name} is hidden from agents, so ${session.state.agentName} was not told of it.`;
    session.record({ kind: 'notice', id: newId(), tone: 'info', text });
  }
  if (session.state.mode === 'plan') lines.push('The session is in Plan.');
  return [...lines, ...session.takeNotices()];
}

/** What was said before the latest message, for an agent that doesn't have it. */
export function recapOf(entries: readonly Entry[]): string {
  const earlier = entries.slice(
    0,
    entries.findLastIndex(({ kind }) => kind === 'person'),
  );
  const said = earlier.flatMap((entry) =>
    entry.kind === 'person' || entry.kind === 'agent'
      ? `${entry.kind === 'person' ? 'Person' : 'You'}: ${entry.text}`
      : [],
  );
  return said.length > 0
    ? fromSayso(['Earlier in this chat:', ...said.slice(-RECAP_MESSAGES).map((text) => cutToBytes(text, RECAP_BYTES))])
    : '';
}

export async function visibleNotebook(path: string | null, around: Surroundings): Promise<OpenNotebook | undefined> {
  const notebook = path === null ? undefined : await notebookAt(path, around);
  return notebook && notebookAccess(notebook.document.metadata) !== 'none' ? notebook : undefined;
}

/** A message goes also where its notebook has gone, or can't be opened. */
function notebookAt(path: string, { workspace }: Surroundings): Promise<OpenNotebook | undefined> {
  return workspace.open(path).catch((error: unknown) => {
    if (!(error instanceof SaysoError && error.code === 'NOTEBOOK_NOT_FOUND'))
      console.error(`sayso: can't tell the agent of ${path}`, error);
    return undefined;
  });
}
