import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import '../ui/base.css';
import { createRoot } from 'react-dom/client';
import { pressOnce } from '../ui/controls/index.ts';
import { loadAhead } from '../ui/lazy-module.tsx';
import { LostRowsContext } from '../ui/report/lost-rows.ts';
import { connect, onEvent } from './connection.ts';
import { dropCaretWithFocus } from './editor-caret.ts';
import { checkFilesOnReturn } from './notebook/actions/read-files.ts';
import { applyTheme } from './settings/preferences.ts';
import { App } from './shell/App.tsx';
import { callForAttention } from './shell/attention.ts';
import { installCommands } from './shell/commands.ts';
import { followSocket, send } from './socket.ts';
import { openLostRows } from './viewer/store.ts';

const AT_REST_MS = 1000;

applyTheme();
installCommands();
pressOnce(document.documentElement);
dropCaretWithFocus();
callForAttention();
checkFilesOnReturn();
// A notebook starts this sooner, once its first cells are painted.
onEvent('welcome', () => setTimeout(loadAhead, AT_REST_MS));
connect({ followSocket, send });
if ('modelContext' in document) void import('./webmcp.ts').then(({ serveWebMcp }) => serveWebMcp());
createRoot(document.getElementById('root') as HTMLElement).render(
  <LostRowsContext value={openLostRows}>
    <App />
  </LostRowsContext>,
);
