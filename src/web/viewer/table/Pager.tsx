import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, type LucideIcon } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useCallback } from 'react';
import { inDigits } from '../../../core/text.ts';
import { IconButton } from '../../../ui/controls/index.ts';

interface PagerProps {
  readonly noun: 'row' | 'column';
  /** From 0. The person sees and types numbers from 1. */
  readonly first: number;
  readonly size: number;
  readonly count: number;
  onGo(first: number): void;
}

export function Pager({ noun, first, size, count, onGo }: PagerProps): ReactNode {
  // The field stays the same element from page to page, and so keeps the keyboard.
  const field = useCallback(
    (input: HTMLInputElement | null) => {
      if (input) input.value = inDigits(first + 1);
    },
    [first],
  );
  const total = `${inDigits(count)} ${noun}${count === 1 ? '' : 's'}`;
  if (count <= size) return <span>{total}</span>;
  const last = Math.floor((count - 1) / size) * size;
  // Not `disabled`, which would drop the keyboard at the last page.
  const step = (name: string, icon: LucideIcon, to: number, possible: boolean): ReactNode => (
    <IconButton
      small
      data-repeats
      icon={icon}
      label={`${name} ${noun}s`}
      aria-disabled={!possible}
      onClick={() => possible && onGo(to)}
    />
  );
  const jump = ({ key, currentTarget }: KeyboardEvent<HTMLInputElement>): void => {
    const wanted = Number.parseInt(currentTarget.value.replace(/[,\s]/g, ''), 10);
    if (key === 'Enter' && wanted >= 0) onGo(Math.max(1, Math.min(wanted, count)) - 1);
  };
  const more = first + size < count;
  return (
    <span className="pager row">
      {step('First', ChevronFirst, 0, first > 0)}
      {step('Previous', ChevronLeft, Math.max(0, first - size), first > 0)}
      <input
        ref={field}
        className="field"
        inputMode="numeric"
        size={inDigits(count).length}
        aria-label={`Go to ${noun}`}
        onFocus={({ target }) => target.select()}
        onKeyDown={jump}
      />
      <span>
        –{inDigits(Math.min(count, first + size))} of {total}
      </span>
      {step('Next', ChevronRight, first + size, more)}
      {step('Last', ChevronLast, last, more)}
    </span>
  );
}
