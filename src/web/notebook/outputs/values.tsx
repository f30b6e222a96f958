// A value that is too large to travel in a patch is fetched when it comes into view.

import { type ReactNode, useEffect, useState } from 'react';
import { messageOf } from '../../../core/errors.ts';
import type { MimeValue } from '../../../protocol/notebook.ts';

const fetched = new WeakMap<MimeValue, string>();

export async function fetchText(url: string): Promise<string> {
  const response = await fetch(url);
  if (!response.ok) throw new Error('This output could not be loaded.');
  return response.text();
}

export function inlineText(value: MimeValue | undefined): string | undefined {
  if (!value || !('value' in value)) return undefined;
  return typeof value.value === 'string' ? value.value : JSON.stringify(value.value);
}

/** Renders `children` with the value as text, or with its JSON for a value that is not a string. */
export function WithText({ value, children }: { value: MimeValue; children(text: string): ReactNode }): ReactNode {
  const [outcome, setOutcome] = useState<{ value: MimeValue; failure?: string }>();
  useEffect(() => {
    if (!('url' in value) || fetched.has(value)) return;
    fetchText(value.url).then(
      (text) => {
        fetched.set(value, text);
        setOutcome({ value });
      },
      (error) => setOutcome({ value, failure: messageOf(error) }),
    );
  }, [value]);
  const text = inlineText(value) ?? fetched.get(value);
  if (text !== undefined) return children(text);
  return <p className="nb-aside">{(outcome?.value === value && outcome.failure) || 'Loading…'}</p>;
}

export function addressOf(value: MimeValue, mime: string): string {
  if ('url' in value) return value.url;
  const text = inlineText(value) ?? '';
  return mime === 'image/svg+xml' ? `data:${mime},${encodeURIComponent(text)}` : `data:${mime};base64,${text}`;
}
