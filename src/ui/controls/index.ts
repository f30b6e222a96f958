import './controls.css';
import './overlays.css';

export { Button, IconButton } from './Button.tsx';
export { Dialog } from './Dialog.tsx';
export { hasMod, Kbd } from './Kbd.tsx';
export { Menu, MenuCheck, MenuChoices, MenuItem, MenuLabel, MenuSeparator } from './Menu.tsx';
export { Tooltip } from './Tooltip.tsx';
