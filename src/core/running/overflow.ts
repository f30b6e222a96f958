// What is kept of a cell's output once there is too much of it, as there is from an endless loop.

import { CELL_OUTPUT, MEGABYTE } from '../limits.ts';
import type { Output } from '../notebook/output.ts';
import { inDigits } from '../text.ts';

export type Amount = typeof CELL_OUTPUT;

const share = (part: number): Amount => ({ size: CELL_OUTPUT.size * part, count: CELL_OUTPUT.count * part });
/** What is kept at either end. It is saved again and again for as long as the flood lasts. */
const END = share(1 / 16);
/** The tail can double before it is cut back again. */
const ROOM_ONCE_CUT = share(3 / 16);

const notes = new WeakSet<Output>();
const isNote = (output: Output): boolean => notes.has(output);

function newNote(): Output {
  const limit = `${CELL_OUTPUT.size / MEGABYTE} MB, or ${inDigits(CELL_OUTPUT.count)} separate outputs`;
  const text = `… Output was left out here. The cell gave more than the limit of ${limit}. …`;
  const note: Output = { output_type: 'display_data', data: { 'text/plain': text }, metadata: {} };
  notes.add(note);
  return note;
}

const sizes = new WeakMap<Output, number>();

/** In characters. */
export function sizeOf(output: Output): number {
  if (output.output_type === 'stream') return output.text.length;
  const parts = output.output_type === 'error' ? [output] : [...Object.values(output.data), output.metadata];
  const lengthOf = (part: unknown) => (typeof part === 'string' ? part : JSON.stringify(part ?? null)).length;
  const size = sizes.get(output) ?? parts.reduce<number>((sum, part) => sum + lengthOf(part), 0);
  sizes.set(output, size);
  return size;
}

export function roomOf(outputs: readonly Output[]): Amount {
  return outputs.some(isNote) ? ROOM_ONCE_CUT : CELL_OUTPUT;
}

/** Whole lines where there are any, and never half of a character. */
function firstOf(text: string, size: number): string {
  const part = text.slice(0, size);
  return (
    part.slice(0, part.lastIndexOf('\n') + 1) || part.slice(0, /[\ud800-\udbff]/.test(part.at(-1) ?? '') ? -1 : size)
  );
}

function lastOf(text: string, size: number): string {
  const part = text.slice(text.length - size);
  return part.slice(part.indexOf('\n') + 1).replace(/^[\udc00-\udfff]/, '') || part.replace(/^[\udc00-\udfff]/, '');
}

/** A slice of a string keeps all of it in memory, unless it is copied. */
function detached(slice: string): string {
  return ` ${slice}`.slice(1);
}

function takeWithin(outputs: readonly Output[], { size, count }: Amount, cut: typeof firstOf): Output[] {
  const taken: Output[] = [];
  let left = size;
  for (const output of outputs.slice(0, count)) {
    if (sizeOf(output) > left) {
      return output.output_type === 'stream' && left > 0
        ? [...taken, { ...output, text: detached(cut(output.text, left)) }]
        : taken;
    }
    left -= sizeOf(output);
    taken.push(output);
  }
  return taken;
}

/** The first and the last of the outputs, with a note between them. */
export function keepEnds(outputs: readonly Output[]): Output[] {
  const noteAt = outputs.findIndex(isNote);
  const head = takeWithin(noteAt < 0 ? outputs : outputs.slice(0, noteAt), END, firstOf);
  const tail = takeWithin(outputs.slice(noteAt + 1).reverse(), END, lastOf).reverse();
  return [...head, outputs[noteAt] ?? newNote(), ...tail];
}
