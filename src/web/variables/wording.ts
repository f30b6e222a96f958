import { inDigits } from '../../core/text.ts';
import type { KernelReadiness, VariableView } from '../../protocol/workspace.ts';

export const NOT_READY: Readonly<Record<Exclude<KernelReadiness, 'ready'>, string>> = {
  off: 'The kernel isn’t running. Run a cell to see its variables.',
  busy: 'The kernel is busy. This updates when the run ends.',
  'other-language': 'Variables can be shown only for a Python kernel.',
};

/** Such as "DataFrame · 150 × 4" or "ndarray · 3 · float64". */
export function describeKind({ type, shape, length, dtype }: VariableView): string {
  const size = shape?.map(inDigits).join(' × ') ?? (length === undefined ? '' : inDigits(length));
  return [type, size, dtype].filter(Boolean).join(' · ');
}
