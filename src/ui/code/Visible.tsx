// biome-ignore-all lint/suspicious/noArrayIndexKey: the parts of a text have no identity but their place
import type { ReactNode } from 'react';
import { codePointOf, INVISIBLE } from './invisible.ts';

/** Text in which each invisible or direction-changing character is replaced by its code point. */
export function Visible({ text }: { readonly text: string }): ReactNode {
  return text.split(INVISIBLE).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span key={index} className="invisible-character" title="An invisible character">
        {codePointOf(part)}
      </span>
    ),
  );
}
