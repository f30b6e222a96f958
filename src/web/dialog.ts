import { type ComponentProps, type ComponentType, createElement, type ReactNode } from 'react';
import { create } from 'zustand';
import { newId } from '../core/text.ts';
import { lazyModule } from '../ui/lazy-module.tsx';

type Dialogs = typeof import('./shell/all-dialogs.ts');
type PropsOf<Name extends keyof Dialogs> = Omit<ComponentProps<Dialogs[Name]>, 'onClose'>;

const dialogs = lazyModule(() => import('./shell/all-dialogs.ts'));

/** The page shows one dialog at a time. */
export const useDialog = create<{ readonly name: keyof Dialogs; readonly props: object } | null>(() => null);

export function showDialog<Name extends keyof Dialogs>(name: Name, props: PropsOf<Name>): void {
  useDialog.setState({ name, props: { ...props, key: newId(), onClose: closeDialog } }, true);
}

export function closeDialog(): void {
  useDialog.setState(null, true);
}

export function askToDiscard(name: string, act: () => void): void {
  const description = 'It has typing that could not be saved, which will be lost.';
  showDialog('Confirm', { title: `Close ${name}?`, description, label: 'Close without saving', danger: true, act });
}

export function ShownDialog(): ReactNode {
  const shown = useDialog();
  const all = dialogs.useLoaded() ?? (shown && dialogs.request());
  return shown && all && createElement(all[shown.name] as ComponentType<object>, shown.props);
}
