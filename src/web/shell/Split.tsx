import './split.css';
import { type CSSProperties, type KeyboardEvent, type PointerEvent, type ReactNode, useRef } from 'react';
import { keptStore } from '../../ui/kept-store.ts';

const STEP_PX = 40;

/** Sayso 0.1.0 kept a percentage for each part, under a key for each set of parts. */
function releasedSizes(): Record<string, string | null> {
  const layouts = Object.entries(localStorage).filter(([key]) => key.startsWith('react-resizable-panels:sayso.'));
  const shares = layouts.flatMap(([, layout]) => Object.entries(JSON.parse(layout)));
  return Object.fromEntries(shares.map(([id, percent]) => [id, `${percent}%`]));
}

/** The sizes that the person gave, by the part's id. */
const useSizes = keptStore('localStorage', 'sayso.sizes', releasedSizes());

interface PartProps {
  /** A CSS length. */
  readonly least: string;
  readonly children: ReactNode;
}

/** In an element of the class `split`, the part that takes the room which the others leave. */
export function Rest({ least, children }: PartProps): ReactNode {
  return (
    <div className="split-part split-rest" style={{ '--least': least } as CSSProperties}>
      {children}
    </div>
  );
}

interface ResizableProps extends PartProps {
  readonly id: string;
  /** The name of its handle. */
  readonly label: string;
  /** Where it lies, as seen from the `Rest`. */
  readonly side: 'left' | 'right' | 'below';
  /** A part in pixels keeps its size as the window changes, and one in percent its share. */
  readonly initial: `${number}px` | `${number}%`;
  readonly mostPx?: number;
}

/** A part with a handle, for the pointer or the arrow keys. A double click on that gives it its first size again. */
export function Resizable({ id, label, side, initial, least, mostPx, children }: ResizableProps): ReactNode {
  const size = useSizes((sizes) => sizes[id]) ?? initial;
  const part = useRef<HTMLDivElement>(null);
  const drag = useRef<{ readonly from: number; moveBy(distance: number): void }>(null);
  const stacked = side === 'below';

  /** Gives a function that puts the handle at a distance from where it is now. */
  const takeHandle = (): ((distance: number) => void) => {
    const lengthOf = (element: Element): number => element.getBoundingClientRect()[stacked ? 'height' : 'width'];
    const split = part.current?.parentElement as Element;
    const rest = split.querySelector(':scope > .split-rest') as Element;
    const [start, whole] = [lengthOf(part.current as Element), lengthOf(split)];
    const spare = lengthOf(rest) - inPixels(getComputedStyle(rest).getPropertyValue('--least'), whole);
    const most = Math.min(start + spare, mostPx ?? whole);
    return (distance) => {
      const wanted = side === 'left' ? start + distance : start - distance;
      const px = Math.max(inPixels(least, whole), Math.min(wanted, most));
      useSizes.setState({
        [id]: initial.endsWith('%') ? `${((100 * px) / whole).toFixed(2)}%` : `${Math.round(px)}px`,
      });
    };
  };
  const placeOf = ({ clientX, clientY }: PointerEvent): number => (stacked ? clientY : clientX);
  const startDrag = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    // Or the drag would select text, and take the keyboard from a cell.
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    drag.current = { from: placeOf(event), moveBy: takeHandle() };
  };
  const step = (event: KeyboardEvent): void => {
    const [back, on] = stacked ? ['ArrowUp', 'ArrowDown'] : ['ArrowLeft', 'ArrowRight'];
    const distance = { [back]: -STEP_PX, [on]: STEP_PX, Home: -Infinity, End: Infinity }[event.key];
    if (distance === undefined) return;
    event.preventDefault();
    takeHandle()(distance);
  };

  const handle = (
    // biome-ignore lint/a11y/useSemanticElements: an hr can't have the wider target that a pseudo-element gives
    <div
      className="split-handle"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={stacked ? 'horizontal' : 'vertical'}
      aria-valuenow={Number.parseFloat(size)}
      aria-valuemax={mostPx}
      aria-valuetext={size}
      onPointerDown={startDrag}
      onPointerMove={(event) => drag.current?.moveBy(placeOf(event) - drag.current.from)}
      onLostPointerCapture={() => {
        drag.current = null;
      }}
      onDoubleClick={() => useSizes.setState({ [id]: null })}
      onKeyDown={step}
    />
  );
  return (
    <>
      {side !== 'left' && handle}
      <div ref={part} className="split-part" style={{ '--least': least, flexBasis: size } as CSSProperties}>
        {children}
      </div>
      {side === 'left' && handle}
    </>
  );
}

function inPixels(length: string, whole: number): number {
  return Number.parseFloat(length) * (length.endsWith('%') ? whole / 100 : 1);
}
