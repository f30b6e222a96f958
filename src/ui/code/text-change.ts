import type { ChangeSpec } from '@codemirror/state';
import { sharedEnds } from '../../core/notebook/shared-ends.ts';

/** Replaces only the part that differs, which leaves an editor's cursor where it was. */
export function changeBetween(old: string, text: string): ChangeSpec {
  const { head, tail } = sharedEnds(old, text);
  return { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
}
