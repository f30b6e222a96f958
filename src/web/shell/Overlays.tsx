import '../settings/settings.css';
import type { ReactNode } from 'react';
import { Dialog } from '../../ui/controls/index.ts';
import { DeleteDialog, RenameDialog, SessionRules } from '../sessions/SessionDialogs.tsx';
import { SessionList } from '../sessions/SessionList.tsx';
import { ConnectDialog } from '../settings/ConnectDialog.tsx';
import { RulesDialog } from '../settings/RulesDialog.tsx';
import { SettingsDialog } from '../settings/SettingsDialog.tsx';
import { KeySheet } from './KeySheet.tsx';
import { closeOverlay, type Overlay } from './overlay.ts';
import { Palette } from './Palette.tsx';

export function Overlays({ overlay }: { readonly overlay: Overlay }): ReactNode {
  switch (overlay.kind) {
    case 'palette':
      return <Palette />;
    case 'keys':
      return <KeySheet />;
    case 'settings':
      return <SettingsDialog />;
    case 'connect':
      return <ConnectDialog />;
    case 'rules':
      return <RulesDialog />;
    case 'session-rules':
      return <SessionRules sessionId={overlay.sessionId} />;
    case 'rename':
      return <RenameDialog sessionId={overlay.sessionId} />;
    case 'delete':
      return <DeleteDialog sessionId={overlay.sessionId} />;
    case 'sessions':
      return (
        <Dialog title="Sessions" bare onClose={closeOverlay}>
          <SessionList drawer />
        </Dialog>
      );
  }
}
