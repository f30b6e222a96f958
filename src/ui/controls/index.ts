import './controls.css';
import './overlays.css';
import './tabs.css';

export { Button, IconButton } from './Button.tsx';
export { Confirm } from './Confirm.tsx';
export { Dialog } from './Dialog.tsx';
export { hasMod, Kbd } from './Kbd.tsx';
export { Menu } from './Menu.tsx';
export { MenuCheck, MenuChoices, MenuItem, MenuLabel, MenuSeparator, Submenu } from './menu-items.tsx';
export { Naming } from './Naming.tsx';
export { OverlayHome } from './overlay-home.ts';
export { type Point, triggerAt } from './point-trigger.tsx';
export { pressOnce } from './single-presses.ts';
export { Tooltip } from './Tooltip.tsx';
