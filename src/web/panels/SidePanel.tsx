import './panels.css';
import { type ReactNode, useEffect, useRef } from 'react';
import { IconButton } from '../../ui/controls/index.ts';
import { closePanel, showPanel, usePanelFocusWish, useSidePanel } from './store.ts';
import { keysOf, PANELS, type PanelKind } from './table.ts';

export function SidePanel(): ReactNode {
  const { open } = useSidePanel();
  const panel = PANELS.find(({ id }) => id === open);
  if (!panel) return null;
  return (
    <aside className="side-panel stack" aria-label={panel.title}>
      <h2>{panel.title}</h2>
      <PanelBody key={panel.id} panel={panel} />
    </aside>
  );
}

function PanelBody({ panel }: { readonly panel: PanelKind }): ReactNode {
  const Body = panel.body.useLoaded() ?? panel.body.request();
  const body = useRef<HTMLDivElement>(null);
  const wished = usePanelFocusWish();
  useEffect(() => {
    if (!wished || !Body) return;
    (body.current?.querySelector<HTMLElement>('[data-panel-focus]') ?? body.current)?.focus();
    usePanelFocusWish.setState(false, true);
  }, [wished, Body]);
  return (
    <div ref={body} className="side-panel-body stack" tabIndex={-1}>
      {Body && <Body />}
    </div>
  );
}

/** It keeps to the page's corner whether a panel is open or not, so a second click finds the same button. */
export function PanelSwitch({ children }: { readonly children: ReactNode }): ReactNode {
  const { open } = useSidePanel();
  return (
    <nav className="panel-switch" aria-label="Side panels">
      {children}
      {PANELS.map((panel) => (
        <IconButton
          key={panel.id}
          small
          icon={panel.icon}
          label={panel.title}
          keys={keysOf(panel)}
          aria-pressed={open === panel.id}
          onClick={() => (open === panel.id ? closePanel() : showPanel(panel.id))}
        />
      ))}
    </nav>
  );
}
