import {
  type ComponentProps,
  cloneElement,
  type ReactElement,
  type ReactNode,
  type SyntheticEvent,
  use,
  useEffect,
  useId,
  useState,
} from 'react';
import { Anchor, OverlayHome, popups } from './Anchor.tsx';
import { Kbd } from './Kbd.tsx';

const HOVER_MS = 400;

interface TooltipProps {
  readonly text: ReactNode;
  readonly keys?: string;
  readonly children: ReactElement<ComponentProps<'button'>>;
}

export function Tooltip({ children, ...content }: TooltipProps): ReactNode {
  const id = useId();
  const [wish, setWish] = useState<{ readonly over: Element; readonly delay: number } | null>(null);
  const hide = (): void => setWish(null);
  const showAfter = (delay: number, { currentTarget: over }: SyntheticEvent): void => {
    popups.request();
    setWish({ over, delay });
  };
  // In the capturing phase or on other events than the child's own handlers, so as not to displace them.
  const child = cloneElement(children, {
    'aria-describedby': wish ? id : undefined,
    onMouseEnter: (event) => showAfter(HOVER_MS, event),
    onMouseLeave: hide,
    // Focus that a closing menu hands back after a click is no request for a tooltip.
    onFocusCapture: (event) => event.currentTarget.matches(':focus-visible') && showAfter(0, event),
    onBlurCapture: hide,
    onPointerDownCapture: hide,
    onClickCapture: hide,
  });
  return (
    <>
      {child}
      {wish && <Tip id={id} onClose={hide} {...wish} {...content} />}
    </>
  );
}

interface TipProps extends Omit<TooltipProps, 'children'> {
  readonly id: string;
  readonly over: Element;
  readonly delay: number;
  onClose(): void;
}

function Tip({ id, over, delay, text, keys, onClose }: TipProps): ReactNode {
  const Radix = popups.useLoaded()?.Tooltip;
  const [due, setDue] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setDue(true), delay);
    return () => clearTimeout(timer);
  }, [delay]);
  if (!Radix || !due) return null;
  return (
    <Radix.Provider disableHoverableContent>
      <Radix.Root open onOpenChange={(open) => open || onClose()}>
        <Radix.Trigger asChild>
          <Anchor over={over} />
        </Radix.Trigger>
        <Radix.Portal container={use(OverlayHome)}>
          <Radix.Content className="tooltip" sideOffset={6} collisionPadding={8}>
            <span id={id}>{text}</span>
            {keys && <Kbd keys={keys} />}
          </Radix.Content>
        </Radix.Portal>
      </Radix.Root>
    </Radix.Provider>
  );
}
