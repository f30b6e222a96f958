import { ChevronDown } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { ChatDetails, SessionSummary } from '../../core/session/summary.ts';
import { Signal } from '../../core/signal.ts';
import { Button, Menu, MenuCheck, MenuChoices, MenuSeparator } from '../../ui/controls/index.ts';
import { ModeMenu } from '../../ui/modes/index.ts';
import { attempt } from '../attempt.ts';
import { showDialog } from '../dialog.ts';
import { pickMode } from '../sessions/modes.ts';
import { useSettings } from '../settings/store.ts';
import { useStartChoices, useStartPicks } from '../start/choices.ts';
import { focusMessageBox } from './drafts.ts';

export const openModeMenu = new Signal();

export function ModeBar({ session }: { readonly session: SessionSummary | undefined }): ReactNode {
  const start = useStartChoices();
  const { mode, grants, stopsOnLoss, triesCards = false } = session ?? start;
  const [open, setOpen] = useState(false);
  const [typed, setTyped] = useState(false);
  useEffect(
    () =>
      openModeMenu.on(() => {
        setOpen(true);
        setTyped(true);
      }),
    [],
  );
  return (
    <div className="mode-bar row">
      <ModeMenu
        mode={mode}
        grants={grants}
        rules={session?.rules ?? []}
        stopsOnLoss={stopsOnLoss}
        onPick={pickMode}
        onStopOnLoss={(on) =>
          session
            ? attempt('session.setStopsOnLoss', { sessionId: session.id, on })
            : useStartPicks.setState({ stopsOnLoss: on })
        }
        onShowRules={session && (() => showDialog('SessionRules', { sessionId: session.id }))}
        open={open}
        onOpenChange={setOpen}
        onCloseAutoFocus={(event) => {
          if (!typed) return;
          event.preventDefault();
          setTyped(false);
          focusMessageBox.emit();
        }}
      >
        <MenuSeparator />
        <MenuCheck
          checked={triesCards}
          description="Shows the result before you answer"
          onChange={(on) =>
            session
              ? attempt('session.setTriesCards', { sessionId: session.id, on })
              : useStartPicks.setState({ triesCards: on })
          }
        >
          Try each card
        </MenuCheck>
      </ModeMenu>
      {session?.chat && (
        <ModelPicker {...session.chat} onPick={(model) => attempt('chat.setModel', { sessionId: session.id, model })} />
      )}
      {!session && start.agent && (
        <ModelPicker
          agentId={start.agent.id}
          model={start.model}
          models={start.agent.models}
          onPick={(model) => useStartPicks.setState({ model })}
        />
      )}
    </div>
  );
}

const DEFAULT_MODEL = { id: '', name: 'Default model' };

interface ModelPickerProps extends Pick<ChatDetails, 'agentId' | 'model' | 'models'> {
  onPick(model: string | null): void;
}

function ModelPicker({ agentId, model, models, onPick }: ModelPickerProps): ReactNode {
  // An ACP agent says which of its models is in use, so it has no unnamed one.
  const isAcp = useSettings((settings) => settings?.acpAgents.some(({ id }) => id === agentId));
  if (models.length === 0) return null;
  const name = models.find(({ id }) => id === model)?.name ?? model ?? DEFAULT_MODEL.name;
  const trigger = (
    <Button small variant="quiet" className="model-button" aria-label={`Model: ${name}`}>
      <span className="truncate">{name}</span>
      <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger} side="top" align="end">
      <MenuChoices
        value={model ?? DEFAULT_MODEL.id}
        choices={isAcp ? models : [DEFAULT_MODEL, ...models]}
        onPick={(id) => onPick(id || null)}
      />
    </Menu>
  );
}
