// A value that is too large to travel in a patch is fetched when it comes into view.

import { useEffect, useState } from 'react';
import { messageOf } from '../../core/errors.ts';
import type { MimeValue } from '../../protocol/notebook.ts';

const fetched = new WeakMap<MimeValue, string>();

export async function fetchText(
  url: string,
  failure = 'This output could not be loaded.',
  get: (url: string) => Promise<Response> = fetch,
): Promise<string> {
  const response = await get(url);
  if (!response.ok) throw new Error(failure);
  return response.text();
}

/** The value as text, or its JSON for one that is not a string, if it is at hand. */
export function textOf(value: MimeValue | undefined): string | undefined {
  if (!value) return undefined;
  if ('url' in value) return fetched.get(value);
  return typeof value.value === 'string' ? value.value : JSON.stringify(value.value);
}

/** Renders again once `textOf(value)` has the text. Returns why it never will, if so. */
export function useFetched(value: MimeValue | undefined): string | undefined {
  const [outcome, setOutcome] = useState<{ value: MimeValue; failure?: string }>();
  useEffect(() => {
    if (!value || !('url' in value) || fetched.has(value)) return;
    fetchText(value.url).then(
      (text) => {
        fetched.set(value, text);
        setOutcome({ value });
      },
      (error) => setOutcome({ value, failure: messageOf(error) }),
    );
  }, [value]);
  return outcome?.value === value ? outcome?.failure : undefined;
}

export function addressOf(value: MimeValue, mime: string): string {
  return 'url' in value ? value.url : imageAddress(mime, value.value);
}

/** `data` is base64, or for SVG, text. */
export function imageAddress(mime: string, data: unknown): string {
  const text = [data].flat().join('');
  return mime === 'image/svg+xml' && text.includes('<')
    ? `data:${mime},${encodeURIComponent(text.toWellFormed())}`
    : `data:${mime};base64,${text.replace(/\s/g, '')}`;
}
