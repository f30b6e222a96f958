import './controls.css';
import './overlays.css';
import './tabs.css';

export { OverlayHome } from './Anchor.tsx';
export { Button, IconButton } from './Button.tsx';
export { Confirm } from './Confirm.tsx';
export { Dialog } from './Dialog.tsx';
export { FieldDialog } from './FieldDialog.tsx';
export { hasMod, Kbd } from './Kbd.tsx';
export { Menu, type Point, triggerAt } from './Menu.tsx';
export { MenuCheck, MenuChoices, MenuItem, MenuLabel, MenuSeparator, Submenu } from './menu-items.tsx';
export { markMore, markMoreOnFoot } from './more.ts';
export { pressOnce } from './single-presses.ts';
export { useSubmit } from './submit.tsx';
export { Tooltip } from './Tooltip.tsx';
