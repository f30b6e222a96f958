const CONTROL = 'button, a[href], summary, label, [type=checkbox], [role^=menuitem], [role=option]';

/**
 * Makes a double click, or a held Return, press a control once. After the first press a control may mean something
 * else, as Run becomes Interrupt, or another may lie under the pointer, as in a list that closes up. One that is
 * meant to be pressed again and again, such as Next, says so with `data-repeats`. React must come to listen later.
 */
export function pressOnce(root: HTMLElement): void {
  let first: Element | null = null;
  const controlOf = ({ target }: Event): Element | null => (target instanceof Element ? target.closest(CONTROL) : null);
  const swallow = (event: Event): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };

  const onMouse = (event: MouseEvent): void => {
    const control = controlOf(event);
    if (event.detail < 2) {
      if (event.type === 'mousedown') first = control;
    } else if (first && control !== first) swallow(event);
    else if (event.type === 'click' && control && !first?.hasAttribute('data-repeats')) swallow(event);
  };
  for (const type of ['mousedown', 'click', 'dblclick'] as const) root.addEventListener(type, onMouse, true);

  const onKey = (event: KeyboardEvent): void => {
    const held = event.repeat && event.key === 'Enter';
    if (held && controlOf(event)?.matches(':not(label, [data-repeats])')) swallow(event);
  };
  root.addEventListener('keydown', onKey, true);
}
