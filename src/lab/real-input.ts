// An output's JavaScript runs in this very page. What it can't do is make an event that the browser calls trusted.

const PRESSES = ['pointerdown', 'pointerup', 'mouseup', 'click', 'keydown'];

let latest: Event | undefined;
for (const type of PRESSES) {
  const note = (event: Event): void => {
    if (event.isTrusted) latest = event;
  };
  window.addEventListener(type, note, true);
}

/** Where the person is clicking or pressing Return or the space bar, if that is what is being handled right now. */
function pressed(): { readonly target: Element; readonly byKey: boolean } | undefined {
  if (!(latest?.target instanceof Element) || latest.eventPhase === Event.NONE) return undefined;
  if (!(latest instanceof KeyboardEvent)) return { target: latest.target, byKey: false };
  return latest.key === 'Enter' || latest.key === ' ' ? { target: latest.target, byKey: true } : undefined;
}

/** Keeps a script's clicks and keys from all that is inside. React must come to listen there later. */
export function takeOnlyRealInput(surface: HTMLElement): void {
  const screen = (event: Event): void => {
    // Our menus answer a real key, or the release of a drag, by clicking their own item.
    if (event.isTrusted || event.target === pressed()?.target.closest('[role^="menuitem"]')) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of PRESSES) surface.addEventListener(type, screen, true);
}

/** Whether the person is choosing this command right now, in the palette or in one of JupyterLab's menus. */
export function isChosenByPerson(command: string): boolean {
  const { target, byKey } = pressed() ?? {};
  const item = byKey
    ? target?.closest('.lm-CommandPalette, .lm-Menu')?.querySelector('.lm-mod-active[data-command]')
    : target?.closest('[data-command]');
  return item?.getAttribute('data-command') === command;
}
