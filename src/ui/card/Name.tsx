// biome-ignore-all lint/suspicious/noArrayIndexKey: the parts of a phrase have no identity but their place

import type { ReactNode } from 'react';
import { needsQuotes, type Phrase } from '../../core/approval/phrase.ts';
import { Visible } from '../code/index.ts';

/** A cell's name in a sentence. The quotes are for those who hear it or copy it. */
export function Name({ name }: { readonly name: string }): ReactNode {
  const quote = (mark: string): ReactNode => needsQuotes(name) && <span className="name-quote">{mark}</span>;
  return (
    <span className="name">
      {quote('“')}
      <Visible text={name} />
      {quote('”')}
    </span>
  );
}

export function Worded({ phrase }: { readonly phrase: Phrase }): ReactNode {
  return phrase.map((part, index) =>
    typeof part === 'string' ? <Visible key={index} text={part} /> : <Name key={index} name={part.name} />,
  );
}
