// biome-ignore-all lint/suspicious/noArrayIndexKey: the parts of an attachment have no identity but their place
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Attachment, type Box, isPicture, isReference, type Message } from '../../../core/session/message.ts';
import { Visible } from '../../../ui/code/index.ts';
import { Button, Dialog, IconButton } from '../../../ui/controls/index.ts';
import { reveal, useFront } from '../../bridge.ts';
import { closeDialog } from '../../dialog.ts';
import { useAnswer } from '../../panels/use-answer.ts';
import { Toggle } from '../../settings/fields.tsx';
import { useStartChoices } from '../../start/choices.ts';
import { attach, draftOf, editDraft, useDrafts } from '../drafts.ts';
import { ShownText } from '../ShownText.tsx';
import { ask, whereabouts } from '../send.ts';
import { BoxDrawer } from './BoxDrawer.tsx';
import { addressOf } from './Chips.tsx';

const DRAWING = 'Drag a box around what you mean, or use the arrow keys.';

interface Shown {
  readonly attachment: Attachment;
  readonly sessionId: string | undefined;
}

/** What the server gives the model, as it gives it. */
function Content({ onBox, ...asked }: Shown & { onBox?(box: Box): void }): ReactNode {
  const { value: parts, failure } = useAnswer('chat.show', asked);
  if (failure) return <p role="alert">{failure} Nothing goes for it.</p>;
  const box = isPicture(asked.attachment) ? asked.attachment.box : undefined;
  return (
    <div className="attachment-content stack" aria-busy={!parts}>
      {parts?.map((part, index) => {
        if (part.type === 'text') {
          const text = part.text.replace(/^<attached>\n|\n<\/attached>\n$/g, '');
          return <ShownText key={index} label={`Part ${index + 1}`} text={text} />;
        }
        const src = addressOf(part);
        return onBox ? (
          <BoxDrawer key={index} {...{ src, box }} onChange={onBox} />
        ) : (
          <img key={index} src={src} alt="What the model sees" />
        );
      })}
    </div>
  );
}

export function AttachmentDialog({
  sessionId,
  stage,
  ...given
}: Shown & { stage: 'draft' | 'queued' | 'sent' }): ReactNode {
  const [attachment, setAttachment] = useState(given.attachment);
  const picture = stage === 'draft' && isPicture(attachment) ? attachment : undefined;
  const draw = (box: Box | undefined): void => {
    if (!picture) return;
    setAttachment({ ...picture, box });
    attach(sessionId, { ...picture, box });
  };
  const goToCell = (notebookPath: string, cellId: string): void => {
    closeDialog();
    reveal.emit({ notebookPath, cellId });
  };
  const isLive = isReference(attachment) && attachment.key === undefined;
  const description =
    stage === 'sent'
      ? isLive
        ? 'This is how it is now. Sayso has no copy of what went.'
        : 'This went with the message.'
      : `The agent gets this${isLive ? ', as it is when the message goes' : ''}. ${picture ? DRAWING : ''}`;
  const actions = (
    <>
      {picture?.box && <Button onClick={() => draw(undefined)}>Remove the box</Button>}
      {'cellId' in attachment && attachment.cellId && (
        <Button onClick={() => goToCell(attachment.notebookPath, attachment.cellId as string)}>Go to the cell</Button>
      )}
      <Button autoFocus onClick={closeDialog}>
        Close
      </Button>
    </>
  );
  return (
    <Dialog wide title={<Visible text={attachment.name} />} {...{ description, actions }} onClose={closeDialog}>
      <Content attachment={attachment} sessionId={sessionId} onBox={picture && draw} />
    </Dialog>
  );
}

export function PlotDialog({ notebookPath, cellId }: { notebookPath: string; cellId: string }): ReactNode {
  const [{ index, box }, setChoice] = useState<{ index: number; box?: Box }>({ index: 0 });
  const { value, failure, waiting } = useAnswer('chat.snapshot', { kind: 'plot', notebookPath, cellId, index });
  const plot = value?.attachment.kind === 'plot' ? { ...value.attachment, box } : undefined;
  const plots = value?.plots ?? 1;
  const turn = (step: number) => () => setChoice({ index: (index + step + plots) % plots });
  const add = (): void => {
    closeDialog();
    if (plot) ask(plot);
  };
  const actions = (
    <>
      {plots > 1 && (
        <div className="plot-pager row small-print">
          <IconButton icon={ChevronLeft} label="Previous plot" data-repeats onClick={turn(-1)} />
          {index + 1} of {plots}
          <IconButton icon={ChevronRight} label="Next plot" data-repeats onClick={turn(1)} />
        </div>
      )}
      {box && <Button onClick={() => setChoice({ index })}>Remove the box</Button>}
      <Button onClick={closeDialog}>Cancel</Button>
      <Button variant="primary" disabled={!plot || waiting} onClick={add}>
        Add to the message
      </Button>
    </>
  );
  return (
    <Dialog wide title="Point at the plot" description={failure ?? DRAWING} actions={actions} onClose={closeDialog}>
      {plot && <Content attachment={plot} sessionId={undefined} onBox={(box) => setChoice({ index, box })} />}
    </Dialog>
  );
}

export function BriefingDialog({ sessionId, message }: { sessionId: string | undefined; message: Message }): ReactNode {
  const isBare = useDrafts((drafts) => draftOf(sessionId, drafts).isBare);
  const { mode } = useStartChoices();
  const { notebookPath } = useFront.getState();
  const asked = { ...message, whereabouts: isBare ? undefined : whereabouts() };
  const { value, failure } = useAnswer('chat.briefing', { sessionId, mode, notebookPath, message: asked });
  const description = failure ?? 'This goes before your message and its attachments.';
  return (
    <Dialog wide title="What Sayso adds" description={description} onClose={closeDialog}>
      {value && <ShownText label="Notes" text={value.lines.join('\n') || 'Nothing.'} />}
      <Toggle
        name="Where you are, and what you changed"
        help="For this message. The agent’s tools can still look at the notebook."
        checked={!isBare}
        onChange={(on) => editDraft(sessionId, { isBare: !on })}
      />
      {value && (
        <details className="briefing-instructions">
          <summary>The instructions that the conversation starts with</summary>
          <ShownText label="Instructions" text={value.instructions} />
        </details>
      )}
      <p className="small-print">
        The agent’s own program adds notes too. Claude’s has the date, your operating system and shell, and paths in
        Sayso’s own folder, which may have your user name.
      </p>
    </Dialog>
  );
}

export function SentBriefingDialog({ lines }: { readonly lines: readonly string[] }): ReactNode {
  return (
    <Dialog wide title="What Sayso added" description="This went before your message." onClose={closeDialog}>
      <ShownText label="Notes" text={lines.join('\n')} />
    </Dialog>
  );
}
