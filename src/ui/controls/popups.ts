// The library behind menus and tooltips. The first view is drawn without it.

export * as DropdownMenu from '@radix-ui/react-dropdown-menu';
export * as Tooltip from '@radix-ui/react-tooltip';
