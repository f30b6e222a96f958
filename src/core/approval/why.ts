// An agent's own words on why it asks.

import { z } from 'zod';
import { isJsonObject } from '../json.ts';
import { cutToBytes } from '../text.ts';

const WHY_BYTES = 500;

/** The input that every tool which may ask takes. */
export const whyInput = {
  why: z.string().optional().describe('Always give it: a sentence for the person, who may deny.'),
};

/** One paragraph, so that no part of it can pass for a line of Sayso's. Too long a one is cut, and fails no call. */
export function whyOf(input: unknown): string | undefined {
  if (!isJsonObject(input) || typeof input.why !== 'string') return undefined;
  const text = input.why.replace(/\s+/g, ' ').trim();
  const kept = cutToBytes(text, WHY_BYTES);
  return kept === text ? text || undefined : `${kept.trimEnd()}…`;
}
